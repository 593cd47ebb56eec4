#include "desktop/kinds/automata/rule_field.h"

#include "desktop/widgets/controls.h"
#include "kinds/automata/formats/grid_suffix.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QCoreApplication>
#include <QFileDialog>
#include <QPointer>
#include <QPushButton>
#include <QSettings>
#include <QStandardPaths>
#include <QThreadPool>

namespace tessera {
namespace {

constexpr auto kRuleFolderKey = "rules/folder";
constexpr int kTypingPauseMilliseconds = 150;

/// The current rule is not sought again: its file may be gone, or have come inside a pattern.
RuleField::Reading readingOf(const QString& text, const std::shared_ptr<const Automaton>& kept,
                             const RuleSearch& search) {
    try {
        if (kept) {
            return {.name = kept->name(),
                    .states = kept->states(),
                    .on = [kept](const Grid& on) { return kept->on(on); },
                    .grid = gridInRule(text.toStdString())};
        }
        const RuleOnGrid parsed = parseRuleOnGrid(text.toStdString(), search);
        const std::shared_ptr<const Rule>& rule = parsed.rule;
        return {.name = rule->name,
                .states = rule->states,
                .on = [rule](const Grid& on) { return std::make_shared<Automaton>(rule, on); },
                .grid = parsed.grid};
    } catch (const std::exception& error) {
        return {.problem = error.what()};
    }
}

} // namespace

RuleField::RuleField(std::shared_ptr<const Automaton> current,
                     std::optional<std::filesystem::path> folder)
    : current_(std::move(current)), folder_(std::move(folder)), firstText_(qt(current_->name())) {
    QStringList names;
    for (const auto& [name, rule] : namedRules()) {
        names << qt(name);
    }
    const auto named = std::ranges::find(namedRules(), current_->name(), &NamedRule::rule);
    firstText_ = named == namedRules().end() ? firstText_ : qt(named->name);
    text_ = editableChoice(names, firstText_);
    text_->setObjectName("rule");
    text_->setMaxVisibleItems(20);
    text_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    auto* file = new QPushButton("Rule &File…");
    file->setAutoDefault(false);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->addWidget(text_, 1);
    row->addWidget(file);
    setFocusProxy(text_);

    pause_.setSingleShot(true);
    pause_.setInterval(kTypingPauseMilliseconds);
    connect(&pause_, &QTimer::timeout, this, &RuleField::read);
    connect(text_, &QComboBox::currentTextChanged, this, &RuleField::followText);
    connect(file, &QPushButton::clicked, this, &RuleField::browse);
    reading_ = readingOf(firstText_, current_, {});
}

bool RuleField::keepsRule() const {
    const QString name = text_->currentText().section(':', 0, 0).trimmed();
    return name == firstText_ || name == qt(current_->name());
}

void RuleField::followText() {
    reading_.reset();
    pause_.start();
    emit edited();
}

void RuleField::read() {
    const QString text = text_->currentText();
    const auto deliver = [self = QPointer(this), text](const Reading& reading) {
        if (!self.isNull() && self->text_->currentText() == text) {
            self->reading_ = reading;
            emit self->finishedReading();
        }
    };
    QThreadPool::globalInstance()->start(
        [deliver, text, kept = keepsRule() ? current_ : nullptr, folder = folder_] {
            const Reading reading = readingOf(text, kept, {.folder = folder, .allowPath = true});
            QMetaObject::invokeMethod(
                QCoreApplication::instance(), [deliver, reading] { deliver(reading); },
                Qt::QueuedConnection);
        });
}

void RuleField::browse() {
    const QString golly = QStandardPaths::locate(QStandardPaths::GenericDataLocation, "golly/Rules",
                                                 QStandardPaths::LocateDirectory);
    const QString path = QFileDialog::getOpenFileName(
        this, "Choose a Rule File", QSettings().value(kRuleFolderKey, golly).toString(),
        "Rule files (*.rule);;All files (*)");
    if (!path.isEmpty()) {
        QSettings().setValue(kRuleFolderKey, QFileInfo(path).absolutePath());
        text_->setEditText(path);
        // The same file may have been edited since.
        followText();
    }
}

} // namespace tessera
