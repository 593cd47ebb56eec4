#include "study/benchmark_charts.h"

#include "base/text.h"
#include "distribute/backends.h"
#include "picture/palette.h"
#include "study/benchmark_report.h"

#include <cmath>
#include <fmt/format.h>
#include <numeric>

namespace tessera {
namespace {

using Style = Chart::Series::Style;
using AxisUnit = Chart::Axis::Unit;

constexpr Colour kGuideGrey = hexColour(0x8A93A3);

Colour colourOf(const Trial& trial) {
    return hexColour(rowOf(trial.execution.backend).colour);
}

int workersOf(const Trial& trial) {
    return trial.execution.backend == Backend::Mpi ? trial.execution.cluster.ranks
                                                   : trial.execution.threads;
}

/// "OpenMP ×8"
std::string briefTitleOf(const Trial& trial) {
    const Backend backend = trial.execution.backend;
    return std::string(rowOf(backend).title) +
           (backend == Backend::OpenMp || backend == Backend::Mpi
                ? fmt::format(" ×{}", workersOf(trial))
                : "");
}

Chart::Series& seriesNamed(Chart& chart, const std::string& name, Colour colour) {
    const auto found = std::ranges::find(chart.series, name, &Chart::Series::name);
    return found != chart.series.end()
               ? *found
               : chart.series.emplace_back(Chart::Series{name, colour, Style::Measured});
}

void addTick(Chart::Axis& axis, double value) {
    if (std::ranges::count(axis.ticks, value) == 0) {
        axis.ticks.insert(std::ranges::lower_bound(axis.ticks, value), value);
    }
}

/// Whether no trial of the same backend and grid had more workers.
bool isFullTeam(const Trial& trial, const std::vector<Trial>& trials) {
    return std::ranges::none_of(trials, [&](const Trial& other) {
        return other.execution.backend == trial.execution.backend && other.size == trial.size &&
               workersOf(other) > workersOf(trial);
    });
}

Chart rateBySize(const std::vector<Trial>& trials) {
    Chart chart{.title = "Speed by size",
                .x = {.title = "Cells a side", .logarithmic = true},
                .y = {.title = "Computed a second", .logarithmic = true}};
    for (const Trial& trial : trials) {
        if (const double rate = trial.computedRate(); rate > 0 && isFullTeam(trial, trials)) {
            const std::string name = std::string(rowOf(trial.execution.backend).title) +
                                     (trial.program.empty() ? "" : ", " + trial.program);
            seriesNamed(chart, name, colourOf(trial))
                .samples.push_back({meanSideOf(trial.size), rate, rate * trial.spread / 2});
            addTick(chart.x, meanSideOf(trial.size));
        }
    }
    return chart;
}

Chart shareOfLimits(const std::vector<Trial>& trials) {
    Chart chart{.title = "How near to this machine's limit", .x = {.unit = AxisUnit::Share}};
    for (const Trial& trial : trials) {
        if (trial.limit && trial.size == trials.back().size && isFullTeam(trial, trials)) {
            const double share = trial.computedRate() / trial.limit->rate;
            chart.bars.push_back({briefTitleOf(trial), share, share * trial.spread / 2,
                                  fmt::format("{} of {}, set by {}",
                                              share < 0.01 ? fmt::format("{:.2g}%", 100 * share)
                                                           : formatShare(share),
                                              formatRate(trial.limit->rate), trial.limit->cause()),
                                  colourOf(trial)});
        }
    }
    chart.notes = {
        "The limit is the cell updates a second that the same hardware would make if it did "
        "nothing but the model's arithmetic, or nothing but move its cells, whichever is slower."};
    return chart;
}

/// A series for each grid, over one worker of the same backend. Serial stands in for one thread.
Chart speedUpOf(Backend backend, const std::vector<Trial>& trials, const std::string& title) {
    constexpr std::array kSizeColours{0x56B4E9U, 0xD55E00U, 0x9B8AFBU,
                                      0x009E73U, 0xB5A300U, 0xCC79A7U};
    Chart chart{.title = title,
                .x = {.title = backend == Backend::Mpi ? "MPI ranks" : "OpenMP threads"},
                .y = {.title = "Times one worker's speed", .fromZero = true}};
    for (const Trial& trial : trials) {
        const auto aloneOn = [&](Backend wanted) {
            return std::ranges::find_if(trials, [&](const Trial& other) {
                return other.execution.backend == wanted && workersOf(other) == 1 &&
                       other.computedRate() > 0 && other.size == trial.size &&
                       other.program == trial.program;
            });
        };
        const auto one =
            aloneOn(backend) != trials.end() ? aloneOn(backend) : aloneOn(Backend::Serial);
        if (trial.execution.backend == backend && trial.computedRate() > 0 && one != trials.end()) {
            const double gain = trial.computedRate() / one->computedRate();
            seriesNamed(chart, formatSides(trial.size),
                        hexColour(kSizeColours.at(chart.series.size() % kSizeColours.size())))
                .samples.push_back({static_cast<double>(workersOf(trial)), gain,
                                    &*one == &trial ? 0 : gain * (trial.spread + one->spread) / 2});
            addTick(chart.x, workersOf(trial));
        }
    }
    return chart;
}

/// Adds the ideal and the fitted lines to a chart of speed-ups, and a chart of efficiency after it.
void addScaling(std::vector<Chart>& charts, Chart speedUp, bool fitsAmdahl = true) {
    constexpr int kCurveSamples = 32;
    if (speedUp.x.ticks.size() < 2) {
        return;
    }
    const double most = speedUp.x.ticks.back();
    Chart efficiency{
        .title = "Efficiency",
        .x = speedUp.x,
        .y = {.title = "Speed-up for each worker", .unit = AxisUnit::Share, .fromZero = true},
        .series = speedUp.series};
    for (Chart::Series& series : efficiency.series) {
        std::ranges::sort(series.samples, {}, &Chart::Sample::x);
        if (fitsAmdahl) {
            const double serial = serialShareOf(series.samples);
            Chart::Series fitted{.colour = series.colour, .style = Style::Guide};
            for (int index = 0; index <= kCurveSamples; ++index) {
                const double workers = std::lerp(1.0, most, shareOf(index, kCurveSamples));
                fitted.samples.push_back({workers, 1 / (serial + (1 - serial) / workers)});
            }
            std::ranges::find(speedUp.series, series.name, &Chart::Series::name)->name +=
                fmt::format(": {:.1f}% serial", 100 * serial);
            speedUp.series.push_back(std::move(fitted));
        }
        for (Chart::Sample& sample : series.samples) {
            sample = {sample.x, sample.y / sample.x, sample.error / sample.x};
        }
    }
    speedUp.series.push_back({"Ideal", kGuideGrey, Style::Guide, {{1, 1}, {most, most}}});
    efficiency.series.push_back({"Ideal", kGuideGrey, Style::Guide, {{1, 1}, {most, 1}}});
    speedUp.notes = {std::string(fitsAmdahl ? "Dashes fit Amdahl's law. " : "") +
                     "Bars span the repeats."};
    charts.push_back(std::move(speedUp));
    charts.push_back(std::move(efficiency));
}

} // namespace

std::string titleOf(const Execution& execution) {
    return std::string(rowOf(execution.backend).title) +
           labelOf(execution).substr(nameOf(execution.backend).size());
}

double meanSideOf(const std::vector<Index>& sides) {
    const double cells =
        std::accumulate(sides.begin(), sides.end(), 1.0, [](double product, Index side) {
            return product * static_cast<double>(side);
        });
    return std::pow(cells, shareOf(1, std::ssize(sides)));
}

double serialShareOf(std::span<const Chart::Sample> speedUps) {
    double products = 0;
    double squares = 0;
    for (const auto& [workers, gain, error] : speedUps) {
        products += (1 / gain - 1 / workers) * (1 - 1 / workers);
        squares += (1 - 1 / workers) * (1 - 1 / workers);
    }
    return squares > 0 ? std::clamp(products / squares, 0.0, 1.0) : 0;
}

std::vector<Chart> backendCharts(const std::vector<Trial>& trials, Backend baseline,
                                 const Model& model) {
    const std::string_view unit = model.traits().workUnit.value_or("cells");
    Chart rates{.title = model.name() +
                         (model.traits().hasEvenSteps() ? " on " + formatSides(model.sides()) : ""),
                .x = {.title = fmt::format("Computed {} a second, on a log scale", unit),
                      .logarithmic = true}};
    const Index mostSteps = trials.empty() ? 0 : std::ranges::max(trials, {}, &Trial::steps).steps;
    for (const Trial& trial : trials) {
        const std::optional<SpeedUp> gain = speedUp(trial, baseline, trials);
        const bool isOtherWork = trial.steps != mostSteps || trial.timedSize != trial.size;
        const std::string remark =
            isOtherWork ? " (other work)" : (gain ? " (" + formatSpeedUp(gain) + ')' : "");
        rates.bars.push_back(
            {briefTitleOf(trial), trial.computedRate(), trial.computedRate() * trial.spread / 2,
             trial.ran() ? formatRates(trial.work, trial.seconds, unit) + remark : trial.problem,
             colourOf(trial), isOtherWork});
        if (const std::string about(rowOf(trial.execution.backend).about);
            std::ranges::count(rates.notes, about) == 0) {
            rates.notes.push_back(about);
        }
    }
    std::vector<Chart> charts{std::move(rates), shareOfLimits(trials)};
    std::erase_if(charts, std::mem_fn(&Chart::empty));
    return charts;
}

std::vector<Chart> sweepCharts(const std::vector<Trial>& trials,
                               const std::vector<ScalingStudy>& studies) {
    std::vector<Chart> charts{rateBySize(trials), shareOfLimits(trials)};
    addScaling(charts, speedUpOf(Backend::OpenMp, trials, "Speed-up"));
    addScaling(charts, speedUpOf(Backend::Mpi, trials, "Speed-up"));
    for (ScalingStudy study : studies) {
        // Under weak scaling the grid grows with the ranks, but it is one series.
        for (Trial& trial : study.trials) {
            trial.size = study.trials.front().size;
        }
        addScaling(charts,
                   speedUpOf(Backend::Mpi, study.trials,
                             fmt::format("Speed-up, {} scaling", nameOf(study.kind))),
                   study.kind == Scaling::Strong);
    }
    std::erase_if(charts, std::mem_fn(&Chart::empty));
    return charts;
}

} // namespace tessera
