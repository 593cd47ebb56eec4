#include "desktop/menus/run_menu.h"

#include "desktop/dialogs/go_to_dialog.h"
#include "desktop/widgets/controls.h"
#include "desktop/widgets/icons.h"
#include "desktop/widgets/preferences.h"

#include <QBoxLayout>
#include <QSlider>

namespace tessera {
QString speedText(double speed) {
    return speed == kUnlimitedSpeed ? "Unlimited" : qt(formatCount(qRound64(speed)) + " gen/s");
}

int rememberedSpeed() {
    constexpr int kUsualNotch = 5;
    return std::clamp<int>(Preferences::value(Preferences::kSpeed, kUsualNotch).toInt(), 0,
                           kSpeeds.size() - 1);
}

RunMenu::RunMenu(const Workbench& bench)
    : QMenu("&Run", bench.window), document_(bench.document),
      play_(addCommand(*this, "play", "&Play or Pause", "Return; Enter",
                       [this] { document_.runner().togglePlay(); })),
      speedControl_(new QWidget), speed_(new QSlider(Qt::Horizontal)),
      speedText_(plainLabel("speed-text")) {
    Runner& runner = document_.runner();
    play_->setAutoRepeat(false);
    addCommand(*this, "step", "&Step", "Space", [&] { runner.step(1); });
    addCommand(*this, "step-ten", "Step &Ten", "Tab", [&] { runner.step(10); });
    addCommand(*this, "step-back", "Step &Back", "Backspace", [this] { document_.stepBack(); });
    addCommand(*this, "reset", "&Reset", "Ctrl+R", [&] { runner.goTo(0); });
    addCommand(*this, "go-to", "&Go to Generation…", "Ctrl+G",
               [this, window = bench.window] { openDialog(new GoToDialog(window, document_)); });
    addSeparator();
    addCommand(*this, "faster", "&Faster",
               "+; =", [this] { speed_->setValue(speed_->value() + 1); });
    addCommand(*this, "slower", "S&lower", "-; _",
               [this] { speed_->setValue(speed_->value() - 1); });
    addCommand(*this, "unlimited", "&Unlimited Speed", "U",
               [this] { speed_->setValue(speed_->maximum()); });

    addSeparator();
    const auto resize = [this](int by) {
        return [this, by] {
            constexpr int kLargestExponent = 1000;
            exponent_ = std::clamp(exponent_ + by, 0, kLargestExponent);
            sendStride();
        };
    };
    addCommand(*this, "larger-step", "Larger Ste&p", "PgUp", resize(1));
    addCommand(*this, "smaller-step", "S&maller Step", "PgDown", resize(-1));
    byTens_ = addToggle(*this, "steps-by-tens", "Steps in Powers of T&en", "Ctrl+PgUp", false,
                        [this](bool) { sendStride(); });
    accelerate_ = addToggle(*this, "accelerate", "&Accelerate", "Shift+U", false,
                            [this](bool) { sendStride(); });
    connect(&document_, &Document::opened, this, [this] {
        exponent_ = 0;
        accelerate_->setChecked(false);
        sendStride();
        document_.runner().setLimits({});
        if (std::exchange(isBorrowed_, false)) {
            setSpeed(kSpeeds.at(rememberedSpeed()));
        }
    });
    makeSpeedControl();
    connect(&document_, &Document::modelReplaced, this, &RunMenu::takePace);
    connect(&document_, &Document::updated, this, &RunMenu::refresh);
}

void RunMenu::makeSpeedControl() {
    speedText_->setMinimumWidth(speedText_->fontMetrics().horizontalAdvance(speedText(10000)) + 4);
    speed_->setObjectName("speed");
    speed_->setToolTip("Speed (+ and -)");
    speed_->setRange(0, kSpeeds.size() - 1);
    speed_->setPageStep(1);
    speed_->setFixedWidth(110);
    speed_->setFocusPolicy(Qt::TabFocus);
    connect(speed_, &QSlider::valueChanged, this, [this](int index) {
        setSpeed(kSpeeds.at(index));
        isBorrowed_ = false;
        // A model that has its own pace says nothing of how the user likes patterns.
        if (pace_ == 0) {
            Preferences::set(Preferences::kSpeed, index);
        }
    });
    connect(&Preferences::instance(), &Preferences::changed, this, [this](const QString& key) {
        if (key == Preferences::kSpeed && speed_->isVisible()) {
            setSpeed(kSpeeds.at(rememberedSpeed()));
        }
    });
    setSpeed(kSpeeds.at(rememberedSpeed()));

    auto* row = new QHBoxLayout(speedControl_);
    row->setContentsMargins(6, 0, 0, 0);
    row->addWidget(speed_);
    row->addWidget(speedText_);
    speedControl_->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
}

void RunMenu::setSpeed(double speed) {
    const QSignalBlocker blocker(speed_);
    speed_->setValue(static_cast<int>(std::ranges::lower_bound(kSpeeds, speed) - kSpeeds.begin()));
    stepsPerSecond_ = speed;
    document_.runner().setSpeed(speed);
    showSpeed();
}

void RunMenu::playAt(std::optional<double> stepsPerSecond, Index stride) {
    isBorrowed_ = stepsPerSecond.has_value();
    setSpeed(stepsPerSecond.value_or(stepsPerSecond_));
    document_.runner().setStride(stride, false);
}

void RunMenu::takePace() {
    const Index pace = document_.model().traits().pace;
    if (std::exchange(pace_, pace) != pace) {
        const auto notches = std::span(kSpeeds).first(kSpeeds.size() - 1);
        setSpeed(kSpeeds.at(pace > 0
                                ? std::ranges::lower_bound(notches, static_cast<double>(pace)) -
                                      notches.begin()
                                : rememberedSpeed()));
    }
}

void RunMenu::sendStride() {
    mpz_class steps;
    mpz_ui_pow_ui(steps.get_mpz_t(), byTens_->isChecked() ? 10 : 2, exponent_);
    document_.runner().setStride(BigCount(steps), accelerate_->isChecked());
}

void RunMenu::showSpeed() {
    const double speed = stepsPerSecond_;
    const BigCount& stride = document_.status().stride;
    const std::string digits = stride.digits();
    const bool isTens = byTens_->isChecked() &&
                        digits.find_first_not_of('0', 1) == std::string::npos &&
                        digits.front() == '1';
    const QString step = isTens ? QString("10^%1").arg(digits.size() - 1)
                                : (mpz_popcount(stride.number().get_mpz_t()) == 1
                                       ? QString("2^%1").arg(stride.bits() - 1)
                                       : qt(digits));
    speedText_->setText(stride == 1 ? speedText(speed)
                                    : speedText(speed).replace(" gen", "") + " × " + step);
}

void RunMenu::refresh() {
    showSpeed();
    if (std::exchange(playing_, document_.status().playing) != document_.status().playing) {
        play_->setIcon(themedIcon(playing_ ? "pause" : "play"));
    }
}

} // namespace tessera
