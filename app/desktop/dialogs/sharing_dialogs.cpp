#include "desktop/dialogs/sharing_dialogs.h"

#include "desktop/widgets/controls.h"
#include "desktop/widgets/theme.h"
#include "distribute/teams/workers.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QSettings>
#include <QSpinBox>

namespace tessera {
namespace {

/// Of all devices but the last, as the grid is cut now.
double presentSplit(const Status& status) {
    Index cells = 0;
    for (const GridPart& part : status.parts) {
        cells += part.box.cells();
    }
    return status.execution.backend == Backend::Hybrid && status.parts.size() > 1
               ? 1 - shareOf(status.parts.back().box.cells(), cells)
               : 0.75;
}

} // namespace

SplitDialog::SplitDialog(QWidget* parent, Document& document)
    : FormDialog(parent, "Hybrid Split", "Run on Hybrid"), document_(document),
      pinned_(new QCheckBox("&Pin the split")), share_(new QSpinBox) {
    const std::optional<double> split = document.status().execution.split;
    share_->setRange(0, 100);
    share_->setSuffix("% of the cells");
    share_->setValue(qRound(100 * split.value_or(presentSplit(document.status()))));
    pinned_->setChecked(split.has_value());
    share_->setEnabled(split.has_value());
    connect(pinned_, &QCheckBox::toggled, share_, &QWidget::setEnabled);
    addRow("", "pinned", pinned_);
    addRow("&GPU's share", "share", share_);
    setNote("Unless it is pinned, the split follows the measured speeds. A device that does not "
            "help is left out.");
}

void SplitDialog::apply() {
    const auto split = pinned_->isChecked() ? std::optional(share_->value() / 100.0) : std::nullopt;
    document_.changeExecution([split](Execution& execution) {
        execution.backend = Backend::Hybrid;
        execution.split = split;
    });
}

WorkersDialog::WorkersDialog(QWidget* parent, Document& document)
    : FormDialog(parent, "MPI Workers", "Start"), document_(document), ranks_(new QSpinBox),
      backend_(new QComboBox), launcher_(new QLineEdit) {
    const Cluster& cluster = document.status().execution.cluster;
    ranks_->setRange(0, kRankLimit);
    ranks_->setSpecialValueText("One for each core or GPU here");
    ranks_->setValue(cluster.ranks);
    for (const Backend backend : kDeviceBackends) {
        backend_->addItem(backendTitle(backend));
    }
    backend_->setCurrentIndex(static_cast<int>(std::ranges::find(kDeviceBackends, cluster.backend) -
                                               kDeviceBackends.begin()));
    launcher_->setPlaceholderText(qt(kDefaultLauncher));
    launcher_->setText(qt(cluster.launcher));
    addRow("&Ranks", "ranks", ranks_);
    addRow("&Each runs", "rank-backend", backend_);
    addRow("&Launcher", "launcher", launcher_);
    setNote("For other machines, try srun -p gpu or mpirun --hostfile hosts.txt. They need "
            "tessera-worker at the same path.");
}

void WorkersDialog::apply() {
    const Cluster cluster{.ranks = ranks_->value(),
                          .backend = kDeviceBackends.at(backend_->currentIndex()),
                          .launcher = launcher_->text().trimmed().toStdString()};
    QSettings settings;
    settings.setValue("workers/ranks", cluster.ranks);
    settings.setValue("workers/backend", backend_->currentIndex());
    settings.setValue("workers/launcher", qt(cluster.launcher));
    document_.changeExecution([cluster](Execution& execution) {
        execution.backend = Backend::Mpi;
        execution.cluster = cluster;
    });
}

Cluster rememberedCluster() {
    const QSettings settings;
    const int backend =
        settings.value("workers/backend", static_cast<int>(Backend::Serial)).toInt();
    return {.ranks = std::clamp(settings.value("workers/ranks").toInt(), 0, kRankLimit),
            .backend =
                kDeviceBackends.at(std::clamp<Index>(backend, 0, kDeviceBackends.size() - 1)),
            .launcher = settings.value("workers/launcher").toString().toStdString()};
}

} // namespace tessera
