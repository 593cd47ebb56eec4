#include "desktop/dialogs/trial_charts.h"

#include "core/text.h"
#include "desktop/widgets/controls.h"
#include "desktop/widgets/theme.h"
#include "runner/benchmark_report.h"

#include <cmath>
#include <numeric>

namespace tessera {
namespace {

Plot::Data scalingPlot(const QString& across) {
    return {.x = {true, [](double value) { return QString::number(qRound64(value)); }, across},
            .y = {true, [](double value) { return qt(formatRate(value)); }, "Cell updates/s"},
            .dots = true};
}

void addPoint(Plot::Data& data, const QString& name, const QColor& colour, QPointF point) {
    auto series = std::find_if(data.series.begin(), data.series.end(),
                               [&](const Plot::Series& known) { return known.name == name; });
    if (series == data.series.end()) {
        series = data.series.insert(series, {name, colour, {}});
    }
    series->points << point;
    if (!data.x.ticks.contains(point.x())) {
        data.x.ticks << point.x();
    }
}

} // namespace

double meanSideOf(const std::vector<Index>& sides) {
    return std::pow(std::accumulate(sides.begin(), sides.end(), 1.0,
                                    [](double product, Index factor) {
                                        return product * static_cast<double>(factor);
                                    }),
                    shareOf(1, std::ssize(sides)));
}

std::vector<BarChart::Bar> trialBars(const std::vector<Trial>& trials) {
    double slowest = HUGE_VAL;
    double fastest = 0;
    for (const Trial& trial : trials) {
        slowest = trial.rate() > 0 ? std::min(slowest, trial.rate()) : slowest;
        fastest = std::max(fastest, trial.rate());
    }
    // The scale starts a factor of two below the slowest.
    const auto octaves = [&](double rate) { return 1 + std::log2(rate / slowest); };
    std::vector<BarChart::Bar> bars;
    for (const Trial& trial : trials) {
        const bool ran = trial.rate() > 0;
        bars.push_back({executionTitle(trial.execution),
                        ran ? octaves(trial.rate()) / octaves(fastest) : 0,
                        ran ? qt(formatRate(trial.rate()) + "  (" +
                                 formatSpeedUp(trial.rate() / slowest) + ')')
                            : sentence(trial.problem),
                        backendColour(trial.execution.backend)});
    }
    return bars;
}

Plot::Data rateBySize(const std::vector<Trial>& trials) {
    int mostThreads = 1;
    for (const Trial& trial : trials) {
        if (trial.execution.backend == Backend::OpenMp) {
            mostThreads = std::max(mostThreads, trial.execution.threads);
        }
    }
    Plot::Data data = scalingPlot("Cells a side");
    for (const Trial& trial : trials) {
        const Backend backend = trial.execution.backend;
        if (trial.rate() > 0 &&
            (backend != Backend::OpenMp || trial.execution.threads == mostThreads)) {
            addPoint(data, backendTitle(backend), backendColour(backend),
                     {meanSideOf(trial.size), trial.rate()});
        }
    }
    return data;
}

Plot::Data rateByThreads(const std::vector<Trial>& trials) {
    constexpr std::array<QRgb, 5> kSizeColours{0x56B4E9, 0xD55E00, 0x9B8AFB, 0xB5A300, 0x8A93A3};
    Plot::Data data = scalingPlot("OpenMP threads");
    for (const Trial& trial : trials) {
        if (trial.rate() > 0 && trial.execution.backend == Backend::OpenMp) {
            addPoint(data, qt(formatSides(trial.size)),
                     kSizeColours.at(data.series.size() % kSizeColours.size()),
                     {static_cast<double>(trial.execution.threads), trial.rate()});
        }
    }
    return data;
}

QString verdictOn(const std::vector<Trial>& trials) {
    const auto any = [&](Check check) {
        return std::any_of(trials.begin(), trials.end(),
                           [&](const Trial& trial) { return trial.check == check; });
    };
    if (any(Check::Failed)) {
        return "The backends DISAGREE. This is a fault in Tessera or in the hardware; the CSV has "
               "the checksums.";
    }
    if (any(Check::Tolerance)) {
        return "The results agree to six digits: BLAS rounds a product its own way.";
    }
    if (!any(Check::Checksum) && !any(Check::LightCones)) {
        return "Fewer than two backends ran, so nothing was checked.";
    }
    QString verdict = any(Check::Checksum) ? "The checksums agree. " : "";
    if (any(Check::LightCones)) {
        verdict += "Reference made fewer steps, and agrees on nine sample windows.";
    }
    return verdict;
}

} // namespace tessera
