#include "base/text.h"
#include "desktop/menus/file_menu.h"
#include "desktop/studies/tuning_dialog.h"
#include "desktop/view/colouring.h"
#include "desktop/widgets/chart_view.h"
#include "desktop/widgets/controls.h"
#include "study/many/fit.h"

#include <QFileDialog>
#include <QFormLayout>
#include <QListWidget>
#include <QPushButton>
#include <QSpinBox>

#include <cmath>

namespace tessera {
namespace {

/// Looks for the parameters that minimise a report or match data, and charts the objective.
class FitDialog final : public TuningDialog {
public:
    FitDialog(Workspace& window, ChartView* chart)
        : TuningDialog(window, "Fit Parameters", chart), chart_(chart), free_(new QListWidget),
          goal_(new QComboBox), steps_(new QSpinBox), use_(new QPushButton("Use These Values")) {
        free_->setObjectName("fit-free");
        for (const Tunable::Knob& knob : model().expect<Tunable>().knobs()) {
            (new QListWidgetItem(qt(knob.name), free_))->setCheckState(Qt::Checked);
        }
        goal_->setObjectName("fit-goal");
        goal_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        for (const auto& [name, value] : window.workbench().document.status().summary.values) {
            addGoal("Minimise " + qt(name), {FitGoal::Kind::Report, name});
        }
        addGoal("Match a series…", {FitGoal::Kind::Series});
        for (const std::string& name : model().expect<Layered>().layerNames()) {
            addGoal(qt("Match " + name + " to a file…"), {FitGoal::Kind::Field, name});
        }
        steps_->setObjectName("fit-steps");
        steps_->setRange(0, std::numeric_limits<int>::max());
        steps_->setValue(static_cast<int>(std::min<Index>(
            window.workbench().document.status().generation.clamped(), steps_->maximum())));
        form().addRow("Goal", goal_);
        form().addRow("After steps", steps_);
        form().addRow("Free", free_);
        use_->setEnabled(false);
        addButton(use_);
        connect(use_, &QPushButton::clicked, this, &FitDialog::useBest);
        connect(goal_, &QComboBox::activated, this, &FitDialog::askForData);
    }

private:
    void addGoal(const QString& text, FitGoal goal) {
        goal_->addItem(text);
        goals_.push_back(std::move(goal));
    }

    void askForData() {
        FitGoal& goal = goals_[goal_->currentIndex()];
        const bool isSeries = goal.kind == FitGoal::Kind::Series;
        steps_->setEnabled(!isSeries);
        if (goal.kind != FitGoal::Kind::Report) {
            goal.file = QFileDialog::getOpenFileName(
                            this, "Data to Match", FileMenu::lastFolder().path(),
                            isSeries ? "Tables (*.csv)" : "Arrays and images (*.npy *.png)")
                            .toStdString();
            say(qt(goal.file));
        }
    }

    std::function<void()> jobFor(const Scenario& start, bool /*isStartValues*/) override {
        constexpr double kSecondsBetweenLooks = 0.1;
        if (const FitGoal& goal = goals_[goal_->currentIndex()];
            goal.kind != FitGoal::Kind::Report && goal.file.empty()) {
            askForData();
        }
        FitPlan plan{.scenario = start, .goal = goals_[goal_->currentIndex()]};
        if (plan.goal.kind != FitGoal::Kind::Series) {
            plan.goal.steps = steps_->value();
        }
        for (int row = 0; row < free_->count(); ++row) {
            if (free_->item(row)->checkState() == Qt::Checked) {
                plan.free.push_back({free_->item(row)->text().toStdString()});
            }
        }
        trace_.clear();
        say("Starting…");
        return [this, &thread = studyThread(), plan,
                execution = workspace().workbench().document.status().execution] {
            std::vector<Chart::Sample> gains;
            const auto tell = [&](const FitResult& best, bool hasEnded) {
                thread.post([this, best, hasEnded, news = std::exchange(gains, {})] {
                    showBest(best, news, hasEnded);
                });
            };
            Stopwatch sinceLook;
            double least = HUGE_VAL;
            const auto watch = [&](const FitResult& best) {
                if (best.objective < std::exchange(least, best.objective)) {
                    gains.push_back({static_cast<double>(best.evaluations), least});
                }
                if (sinceLook.seconds() > kSecondsBetweenLooks) {
                    tell(best, false);
                    sinceLook.restart();
                }
                return thread.isStopping();
            };
            // The ranks of mpi take orders from the tab alone.
            const Execution own = execution.backend == Backend::Mpi
                                      ? Execution{.backend = Backend::OpenMp}
                                      : execution;
            tell(fitParameters(plan, {}, ModelRunner::on(own), watch), true);
        };
    }

    void showBest(const FitResult& best, std::vector<Chart::Sample> gains, bool hasEnded) {
        if (!std::isfinite(best.objective)) {
            return;
        }
        best_ = best.parameters;
        use_->setEnabled(true);
        gains.push_back({static_cast<double>(best.evaluations), best.objective});
        for (const Chart::Sample& sample : gains) {
            addToTrace(trace_, sample);
        }
        chart_->setChart(
            {.x = {"Evaluations", Chart::Axis::Unit::Count},
             .y = {.title = "Least objective", .logarithmic = best.objective > 0},
             .series = {{.colour = toColour(palette().color(QPalette::Highlight).lighter(130)),
                         .samples = trace_}}});
        QString text = QString("%1 after %2\n")
                           .arg(best.objective)
                           .arg(qt(formatCount(best.evaluations, "evaluation")));
        for (const auto& [name, value] : best.parameters) {
            text += QString("\n%1 = %2").arg(qt(name)).arg(value);
        }
        say((hasEnded
                 ? (best.ending == FitResult::Ending::Converged ? "Converged to " : "Stopped at ")
                 : "") +
            text);
    }

    void useBest() {
        workspace().workbench().document.changeModel("Fit", [best = best_](const Model& now) {
            return now.expect<Tunable>().varied(best, {});
        });
    }

    ChartView* chart_;
    QListWidget* free_;
    QComboBox* goal_;
    QSpinBox* steps_;
    QPushButton* use_;
    std::vector<FitGoal> goals_;
    std::vector<Chart::Sample> trace_;
    ParameterValues best_;
};

} // namespace

QDialog* makeFitDialog(Workspace& window) {
    return new FitDialog(window,
                         new ChartView("fit-chart", "The objective is charted here as it falls."));
}

} // namespace tessera
