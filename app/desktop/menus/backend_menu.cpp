#include "desktop/menus/backend_menu.h"

#include "desktop/dialogs/compare_dialog.h"
#include "desktop/dialogs/sharing_dialogs.h"
#include "desktop/race/race_dialog.h"
#include "desktop/widgets/controls.h"
#include "desktop/widgets/icons.h"
#include "desktop/widgets/preferences.h"
#include "desktop/widgets/theme.h"

namespace tessera {

std::optional<Backend> rememberedBackend() {
    const auto* row = std::ranges::find(
        kBackendTable, Preferences::value(Preferences::kBackend).toString().toStdString(),
        &BackendRow::name);
    return row != kBackendTable.end() ? std::optional(row->backend) : std::nullopt;
}

BackendMenu::BackendMenu(const Workbench& bench)
    : QMenu("&Backend", bench.window), document_(bench.document), algorithm_(new QComboBox) {
    setToolTipsVisible(true);
    for (const Backend backend : kBackends) {
        // Ctrl+5 fills at random, as in Golly.
        const qsizetype digit = switches_.size() + (switches_.size() < 4 ? 1 : 2);
        QAction* action = addToggle(*this, qt(nameOf(backend)), backendTitle(backend),
                                    QString("Ctrl+%1").arg(digit), false,
                                    [this, backend](bool) { choose(backend); });
        action->setIcon(dotIcon(backendColour(backend)));
        switches_ << action;
    }
    addSeparator();
    algorithm_->setObjectName("algorithm");
    algorithm_->setToolTip(
        "The algorithm (Ctrl+Shift+A). Auto keeps moving the state to the fastest.");
    algorithm_->setFocusPolicy(Qt::TabFocus);
    algorithm_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    connect(algorithm_, &QComboBox::activated, this, &BackendMenu::chooseAlgorithm);
    addCommand(*this, "next-algorithm", "Next &Algorithm", "Ctrl+Shift+A", [this] {
        // Those that cannot run are passed over, or the key would be stuck at the first of them.
        const Status& status = document_.status();
        const std::vector<std::string> all = status.model->algorithms();
        const Backend backend =
            status.execution.automatic ? Backend::OpenMp : status.execution.backend;
        const auto next = std::find_if(all.begin() + algorithm_->currentIndex(), all.end(),
                                       [&](const std::string& name) {
                                           return status.model->obstacleTo(name, backend).empty();
                                       });
        chooseAlgorithm(next == all.end() ? 0 : next - all.begin() + 1);
    });
    addSeparator();
    settings_[Backend::Hybrid] =
        addCommand(*this, "hybrid-split", "&Hybrid Split…", "Ctrl+Alt+6",
                   [bench] { openDialog(new SplitDialog(bench.window, bench.document)); });
    settings_[Backend::Mpi] =
        addCommand(*this, "mpi-workers", "&MPI Workers…", "Ctrl+Alt+7",
                   [bench] { openDialog(new WorkersDialog(bench.window, bench.document)); });
    for (const Backend backend : kBackends) {
        present(backend, rowOf(backend).home == Home::Gpu ? BackendInfo{false, "looking for a GPU"}
                                                          : describe(backend));
    }
    addSeparator();
    addComparisons(bench);
    connect(&document_, &Document::updated, this, &BackendMenu::refresh);
    refresh();
}

void BackendMenu::addComparisons(const Workbench& bench) {
    const auto compare = [bench](CompareDialog::Kind kind) {
        return [bench, kind] {
            bench.pauseEveryTab();
            openDialog(new CompareDialog(bench.window, bench.document, kind));
        };
    };
    addCommand(*this, "race", "&Race…", "Shift+R", [bench] { startRace(bench); });
    addCommand(*this, "compare", "&Compare Backends…", "Ctrl+B",
               compare(CompareDialog::Kind::Backends));
    addCommand(*this, "chart", "Scaling S&weep…", "Ctrl+Shift+B",
               compare(CompareDialog::Kind::Sweep));
}

void BackendMenu::findCuda(bool adopt, const Execution& execution) {
    finding_ = std::async(std::launch::async, [this, adopt, execution] {
        std::map<Backend, BackendInfo> infos;
        for (const Backend backend : kBackends) {
            infos[backend] = describe(backend, execution);
        }
        const auto found = [this, adopt, infos] {
            for (const auto& [backend, info] : infos) {
                present(backend, info);
            }
            if (const BackendInfo& cuda = infos.at(Backend::Cuda); !cuda.available) {
                emit cudaUnavailable(qt(cuda.detail));
            } else if (adopt && !userHasChosen_ &&
                       rowOf(document_.status().execution.backend).home == Home::Host) {
                document_.changeExecution([](Execution& moved) { moved.backend = Backend::Cuda; },
                                          false);
            }
        };
        QMetaObject::invokeMethod(this, found, Qt::QueuedConnection);
    });
}

void BackendMenu::choose(Backend backend) {
    userHasChosen_ = true;
    // Workers are started only on request.
    if (backend != Backend::Mpi) {
        Preferences::set(Preferences::kBackend, qt(nameOf(backend)));
    }
    document_.changeExecution([backend](Execution& execution) { execution.backend = backend; });
    refresh();
}

void BackendMenu::present(Backend backend, const BackendInfo& info) {
    QAction* action = switches_.at(static_cast<qsizetype>(backend));
    action->setEnabled(info.available);
    if (const auto dialog = settings_.find(backend); dialog != settings_.end()) {
        dialog->second->setEnabled(info.available);
    }
    action->setToolTip(
        QString("%1 (%2)\n%3\n%4%5")
            .arg(backendTitle(backend), action->shortcut().toString(QKeySequence::NativeText),
                 qt(rowOf(backend).about), info.available ? "" : "Unavailable: ", qt(info.detail)));
}

void BackendMenu::refresh() {
    for (const Backend backend : kBackends) {
        switches_.at(static_cast<qsizetype>(backend))
            ->setChecked(backend == document_.status().running.backend);
    }
    const Status& status = document_.status();
    QStringList titles{"Auto"};
    for (const std::string& algorithm : status.model->algorithms()) {
        titles << sentence(algorithm);
    }
    if (std::exchange(algorithmTitles_, titles) != titles) {
        algorithm_->clear();
        algorithm_->addItems(titles);
    }
    algorithm_->setEnabled(titles.size() > 2);
    algorithm_->setCurrentIndex(static_cast<int>(
        std::max<qsizetype>(0, titles.indexOf(sentence(status.execution.algorithm)))));
}

void BackendMenu::chooseAlgorithm(qsizetype index) {
    const std::string name = index > 0 ? lowerCase(algorithmTitles_.at(index).toStdString()) : "";
    document_.changeExecution([name](Execution& execution) { execution.algorithm = name; }, false);
}

} // namespace tessera
