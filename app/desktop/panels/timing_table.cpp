#include "desktop/panels/timing_table.h"

#include "desktop/widgets/baseline_box.h"
#include "desktop/widgets/controls.h"
#include "desktop/widgets/icons.h"
#include "desktop/widgets/theme.h"
#include "device/host/processor.h"
#include "distribute/backends.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QTreeWidget>

namespace tessera {
namespace {

enum Column { Name, Computed, WithSkipped, Gain, Columns };

/// "OpenMP ×8, no skip"
QString briefTitle(const Execution& execution) {
    QString title = backendTitle(execution.backend);
    if (execution.backend == Backend::OpenMp) {
        title += QString(execution.automatic ? " ≤%1" : " ×%1").arg(execution.threads);
    } else if (execution.backend == Backend::Mpi) {
        title += QString(" ×%1 %2")
                     .arg(execution.cluster.ranks)
                     .arg(backendTitle(execution.cluster.backend));
    } else if (execution.split) {
        title += ' ' + qt(formatShare(*execution.split));
    }
    title += execution.algorithm.empty() ? "" : qt(", " + execution.algorithm);
    return title + (execution.skip || execution.backend == Backend::Reference ? "" : ", no skip");
}

} // namespace

TimingTable::TimingTable(Document& document, TimingLog& log)
    : document_(document), log_(log), rows_(new QTreeWidget), caption_(faintLabel("sprint")) {
    rows_->setObjectName("medians");
    rows_->setHeaderLabels({"Backend", "Computed\na second", "With\nskipped", "Speed-up"});
    rows_->setRootIsDecorated(false);
    rows_->setSelectionMode(QAbstractItemView::NoSelection);
    rows_->setFocusPolicy(Qt::NoFocus);
    rows_->setFrameShape(QFrame::NoFrame);

    rows_->header()->setStretchLastSection(false);
    rows_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    rows_->header()->setSectionResizeMode(Name, QHeaderView::Stretch);
    caption_->setWordWrap(true);
    caption_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    caption_->setFixedHeight(2 * fontMetrics().height());

    auto* below = new QHBoxLayout;
    below->addWidget(caption_, 1);
    below->addWidget(new BaselineBox(document));
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    layout->addWidget(rows_);
    layout->addLayout(below);

    connect(&document, &Document::executionChosen, this,
            [this](const Execution& before, const Execution& after) {
                sprint({after, before});
            });
    connect(&document, &Document::baselineChanged, this,
            [this] { sprint({essentialsOf(resolved(document_.status().execution))}); });
    connect(&document, &Document::modelReplaced, this, [this] { sprinting_ = false; });
    connect(&document, &Document::sprinted, this, [this](const Sprint& sprint) {
        sprinting_ = false;
        log_.add(sprint);
        redraw();
    });
}

void TimingTable::sprint(const std::vector<Execution>& chosen) {
    Execution baseline = document_.status().execution;
    baseline.backend = document_.baseline();
    baseline.skip = chosen.front().skip;
    baseline.automatic = false;
    baseline = baseline.backend == chosen.front().backend ? chosen.front()
                                                          : essentialsOf(resolved(baseline));
    sprinting_ = true;
    document_.runner().sprint(log_.entrants(baseline, chosen));
    redraw();
}

QString TimingTable::caption() const {
    const std::optional<Sprint>& sprint = log_.sprint();
    if (sprinting_ || !sprint) {
        return sprinting_ ? "Timing the same steps on each…" : "Switch backend to compare.";
    }
    const auto failed = std::ranges::find_if_not(sprint->trials, &Trial::ran);
    if (sprint->trials.empty() || failed != sprint->trials.end()) {
        return sentence(sprint->trials.empty() ? sprint->problem : failed->problem);
    }
    return qt("Each made " + formatCount(sprint->trials.front().steps, "step") +
              " from generation " + formatCount(sprint->generation) + '.');
}

void TimingTable::redraw() {
    const std::vector<TimingLog::Summary> summaries = log_.summaries(document_.baseline());
    const auto rows = static_cast<int>(std::clamp<std::size_t>(summaries.size(), 3, 5));
    rows_->setFixedHeight(rows_->header()->sizeHint().height() +
                          rows * (fontMetrics().height() + 4));
    if (rows_->topLevelItemCount() > std::ssize(summaries)) {
        rows_->clear();
    }
    for (int row = 0; row < std::ssize(summaries); ++row) {
        const TimingLog::Summary& summary = summaries[row];
        const bool isOtherWork = !summary.sprinted && summaries.size() > 1;
        QTreeWidgetItem* item = row < rows_->topLevelItemCount() ? rows_->topLevelItem(row)
                                                                 : new QTreeWidgetItem(rows_);
        item->setIcon(Name, dotIcon(backendColour(summary.execution.backend)));
        item->setText(Name, briefTitle(summary.execution));
        item->setText(Computed, qt(formatRate(summary.computedRate)));
        item->setText(WithSkipped, qt(formatRate(summary.totalRate)));
        item->setText(Gain, isOtherWork ? "other work" : qt(formatSpeedUp(summary.speedUp)));
        for (int column = Name; column < Columns; ++column) {
            item->setTextAlignment(column, (column == Name ? Qt::AlignLeft : Qt::AlignRight) |
                                               Qt::AlignVCenter);
            item->setForeground(
                column, palette().brush(isOtherWork ? QPalette::PlaceholderText : QPalette::Text));
            item->setToolTip(column,
                             executionTitle(summary.execution) +
                                 qt(": " + formatSeconds(summary.secondsPerStep)) +
                                 (summary.sprinted ? " a step, on the same steps as the others"
                                                   : " a step, as the median while it played"));
        }
    }
    caption_->setText(caption());
    caption_->setToolTip(plainToolTip(caption_->text()));
}

} // namespace tessera
