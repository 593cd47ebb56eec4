#include "desktop/dialogs/trial_charts.h"

#include "desktop/widgets/controls.h"
#include "desktop/widgets/theme.h"
#include "study/benchmark_report.h"

#include <cmath>
#include <numeric>

namespace tessera {
namespace {

Plot::Data scalingPlot(const QString& across) {
    return {.x = {true, [](double value) { return QString::number(qRound64(value)); }, across},
            .y = {true, [](double value) { return qt(formatRate(value)); }, "Computed cells/s"},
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

std::vector<BarChart::Bar> trialBars(const std::vector<Trial>& trials, Backend baseline,
                                     std::string_view unit) {
    double slowest = HUGE_VAL;
    double fastest = 0;
    for (const Trial& trial : trials) {
        slowest = trial.computedRate() > 0 ? std::min(slowest, trial.computedRate()) : slowest;
        fastest = std::max(fastest, trial.computedRate());
    }
    // The scale starts a factor of two below the slowest.
    const auto octaves = [&](double rate) { return 1 + std::log2(rate / slowest); };
    const Index mostSteps = trials.empty() ? 0 : std::ranges::max(trials, {}, &Trial::steps).steps;
    std::vector<BarChart::Bar> bars;
    for (const Trial& trial : trials) {
        const std::optional<SpeedUp> gain = speedUp(trial, baseline, trials);
        const bool isOtherWork = trial.steps != mostSteps || trial.timedSize != trial.size;
        QColor colour = backendColour(trial.execution.backend);
        colour.setAlphaF(isOtherWork ? 0.4F : 1);
        const std::string remark =
            isOtherWork ? "  (other work)" : (gain ? "  (" + formatSpeedUp(gain) + ')' : "");
        bars.push_back(
            {executionTitle(trial.execution),
             trial.computedRate() > 0 ? octaves(trial.computedRate()) / octaves(fastest) : 0,
             trial.ran() ? qt(formatRates(trial.work, trial.seconds, unit) + remark)
                         : sentence(trial.problem),
             colour});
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
        if (trial.computedRate() > 0 &&
            (backend != Backend::OpenMp || trial.execution.threads == mostThreads)) {
            addPoint(data, backendTitle(backend), backendColour(backend),
                     {meanSideOf(trial.size), trial.computedRate()});
        }
    }
    return data;
}

Plot::Data rateByThreads(const std::vector<Trial>& trials) {
    constexpr std::array<QRgb, 5> kSizeColours{0x56B4E9, 0xD55E00, 0x9B8AFB, 0xB5A300, 0x8A93A3};
    Plot::Data data = scalingPlot("OpenMP threads");
    for (const Trial& trial : trials) {
        if (trial.computedRate() > 0 && trial.execution.backend == Backend::OpenMp) {
            addPoint(data, qt(formatSides(trial.size)),
                     kSizeColours.at(data.series.size() % kSizeColours.size()),
                     {static_cast<double>(trial.execution.threads), trial.computedRate()});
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
