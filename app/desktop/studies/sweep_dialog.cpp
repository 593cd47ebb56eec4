#include "base/text.h"
#include "desktop/studies/tuning_dialog.h"
#include "desktop/widgets/controls.h"
#include "study/many/live_sweep.h"

#include <QFormLayout>
#include <QMouseEvent>
#include <QPainter>
#include <QSpinBox>

#include <numeric>

namespace tessera {
namespace {

/// The pictures of a sweep, with the first axis across and the second rising.
class SweepView final : public QWidget {
public:
    /// Is given the run that was clicked.
    std::function<void(Index)> chosen;

    void setAxes(std::vector<SweepAxis> axes) {
        axes_ = std::move(axes);
        setCells({});
    }
    void setCells(std::vector<LiveSweep::Cell> cells) {
        cells_ = std::move(cells);
        update();
    }

private:
    int countAlong(std::size_t axis) const {
        return axis < axes_.size() ? static_cast<int>(axes_[axis].values.size()) : 1;
    }

    QRect placeOf(Index run) const {
        const int line = fontMetrics().height();
        const int left = 6 * line;
        const int pitch =
            std::min((width() - left) / countAlong(0), (height() - 3 * line) / countAlong(1));
        return {left + static_cast<int>(run / countAlong(1)) * pitch,
                (countAlong(1) - 1 - static_cast<int>(run % countAlong(1))) * pitch, pitch - 2,
                pitch - 2};
    }

    void paintAxes(QPainter& painter) const {
        const int line = fontMetrics().height();
        const auto labelOf = [&](std::size_t axis, int place) {
            return QString::number(qt(axes_[axis].values[place]).toDouble(), 'g', 3);
        };
        const QRect all = placeOf(0).united(placeOf(std::ssize(cells_) - 1));
        for (int place = 0; place < countAlong(0); ++place) {
            const QRect cell = placeOf(Index{place} * countAlong(1));
            painter.drawText(QRect(cell.left(), all.bottom() + 4, cell.width(), line),
                             Qt::AlignCenter, labelOf(0, place));
        }
        painter.drawText(QRect(all.left(), all.bottom() + 3 * line / 2, all.width(), line),
                         Qt::AlignCenter, qt(axes_[0].name));
        for (int place = 0; axes_.size() > 1 && place < countAlong(1); ++place) {
            painter.drawText(
                QRect(0, placeOf(place).top(), all.left() - 6, placeOf(place).height()),
                Qt::AlignRight | Qt::AlignVCenter, labelOf(1, place));
        }
        painter.translate(line, all.bottom());
        painter.rotate(-90);
        painter.drawText(QRect(0, 0, all.height(), line), Qt::AlignCenter,
                         axes_.size() > 1 ? qt(axes_[1].name) : "");
    }

    void paintEvent(QPaintEvent* /*event*/) override {
        if (cells_.empty()) {
            return;
        }
        QPainter painter(this);
        painter.setRenderHint(QPainter::SmoothPixmapTransform);
        for (Index run = 0; run < std::ssize(cells_); ++run) {
            if (cells_[run].failure.empty()) {
                painter.drawImage(placeOf(run), toQImage(cells_[run].picture));
            } else {
                painter.drawText(placeOf(run), Qt::AlignCenter, "Failed");
            }
        }
        paintAxes(painter);
    }

    void mouseReleaseEvent(QMouseEvent* event) override {
        for (Index run = 0; run < std::ssize(cells_) && event->button() == Qt::LeftButton; ++run) {
            if (placeOf(run).contains(event->pos())) {
                chosen(run);
            }
        }
    }

    std::vector<SweepAxis> axes_;
    std::vector<LiveSweep::Cell> cells_;
};

/// Small copies of the model, running side by side over two parameters.
class SweepDialog final : public TuningDialog {
public:
    SweepDialog(Workspace& window, SweepView* view)
        : TuningDialog(window, "Sweep Parameters", view), view_(view), count_(new QSpinBox) {
        view_->setObjectName("sweep-view");
        view_->setCursor(Qt::PointingHandCursor);
        view_->chosen = std::bind_front(&SweepDialog::openRun, this);
        addAxis("Across", 0);
        if (model().expect<Tunable>().knobs().size() > 1) {
            addAxis("Up", 1);
        }
        count_->setObjectName("sweep-count");
        count_->setRange(2, 12);
        count_->setValue(6);
        form().addRow("Values of each", count_);
        startOrStop();
    }

private:
    struct AxisFields {
        QComboBox* name;
        QLineEdit* from;
        QLineEdit* to;
    };

    /// As many cells as a grid of this side has are swept as they are.
    static constexpr Index kLargestSide = 256;

    void addAxis(const QString& label, int first) {
        const AxisFields fields =
            axes_.emplace_back(AxisFields{new QComboBox, new QLineEdit, new QLineEdit});
        fields.name->setObjectName("sweep-" + label.toLower());
        const std::vector<Tunable::Knob> knobs = model().expect<Tunable>().knobs();
        for (const Tunable::Knob& knob : knobs) {
            fields.name->addItem(qt(knob.name));
        }
        const auto showRange = [=](int index) {
            const Tunable::Knob& knob = knobs[index];
            // Half of its range, round the value that it has.
            const double reach = knob.value != 0 ? std::abs(knob.value) : 1;
            const ValueRange range =
                knob.range.value_or(ValueRange{knob.value - reach, knob.value + reach});
            const double half = (range.most - range.least) / 2;
            const double least = std::clamp(knob.value - half / 2, range.least, range.least + half);
            const double most = least + half;
            fields.from->setText(QString::number(least));
            fields.to->setText(QString::number(most));
        };
        fields.name->setCurrentIndex(first);
        showRange(first);
        connect(fields.name, &QComboBox::currentIndexChanged, this, showRange);
        auto* range = new QHBoxLayout;
        range->addWidget(fields.from);
        range->addWidget(new QLabel("to"));
        range->addWidget(fields.to);
        form().addRow(label, fields.name);
        form().addRow("", range);
    }

    SweepPlan planInForm() const {
        SweepPlan plan;
        for (const auto& [name, from, to] : axes_) {
            plan.axes.push_back(
                SweepAxis::parse(QString("%1=%2:%3:%4")
                                     .arg(name->currentText(), from->text(), to->text())
                                     .arg(count_->value())
                                     .toStdString()));
        }
        if (plan.axes.size() > 1 && plan.axes[0].name == plan.axes[1].name) {
            throw InputError("choose two different parameters");
        }
        return plan;
    }

    static Scenario smallCopyOf(const Scenario& start, bool isStartValues) {
        std::vector<Index> sides = start.model->sides();
        const auto cells = [&] {
            return std::accumulate(sides.begin(), sides.end(), Index{1}, std::multiplies());
        };
        if (!isStartValues) {
            return cells() <= kLargestSide * kLargestSide
                       ? start
                       : throw InputError("this grid is too large to sweep as it is: begin from "
                                          "its start values");
        }
        while (4 * cells() > kLargestSide * kLargestSide) {
            std::ranges::transform(sides, sides.begin(),
                                   [](Index side) { return ceilDiv(side, 2); });
        }
        return start.model->expect<Resizable>().resized(sides);
    }

    std::function<void()> jobFor(const Scenario& start, bool isStartValues) override {
        constexpr double kFrameSeconds = 0.1;
        const Scenario small = smallCopyOf(start, isStartValues);
        plan_ = planInForm();
        start_ = start;
        view_->setAxes(plan_.axes);
        say("Starting…");
        return [this, &thread = studyThread(), small, plan = plan_] {
            const Region frame = small.model->frameOf(small.model->firstView());
            LiveSweep sweep(small, plan,
                            std::min(kLargestSide, std::max(frame.width(), frame.height())));
            const Index mostSteps = std::max<Index>(1, small.model->traits().pace / 2);
            for (Index steps = 0, made = 0;;) {
                const Stopwatch spent;
                if (!sweep.advance(steps, [&] { return thread.isStopping(); })) {
                    return;
                }
                made += steps;
                thread.post([this, made, cells = sweep.cells(), sides = small.model->sides()] {
                    view_->setCells(cells);
                    say(qt(formatCount(made, "step") + ", on grids of " + formatSides(sides) +
                           ". Click one to open it at full size."));
                });
                steps = std::clamp<Index>(spent.seconds() < kFrameSeconds ? steps + steps / 2 + 1
                                                                          : steps * 3 / 4,
                                          1, mostSteps);
                std::this_thread::sleep_for(
                    std::chrono::duration<double>(kFrameSeconds - spent.seconds()));
            }
        };
    }

    void openRun(Index run) {
        const Variation variation = plan_.variationOf(run);
        QStringList values;
        for (const auto& [name, value] : variation.parameters) {
            values << QString("%1 %2").arg(qt(name)).arg(value, 0, 'g', 3);
        }
        emit workspace().newTabWanted(
            {.load =
                 [start = start_, variation](const Progress&) {
                     return ModelRunner(start, {}, {}).scenarioOf(variation);
                 },
             .title = values.join(", ")});
        close();
    }

    SweepView* view_;
    QSpinBox* count_;
    std::vector<AxisFields> axes_;
    SweepPlan plan_;
    /// At full size.
    Scenario start_;
};

} // namespace

QDialog* makeSweepDialog(Workspace& window) {
    return new SweepDialog(window, new SweepView);
}

} // namespace tessera
