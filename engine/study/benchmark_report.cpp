#include "study/benchmark_report.h"

#include "distribute/backends.h"
#include "picture/charts/chart_files.h"

#include <fmt/format.h>

#include <cmath>

namespace tessera {
namespace {

std::string csvNumber(std::optional<double> value) {
    return value ? fmt::format("{:.6g}", *value) : "";
}

/// 1 along an axis that the grid lacks, and 0 if there is no grid.
Index sideOf(const std::vector<Index>& sides, std::size_t axis) {
    return axis < sides.size() ? sides[axis] : std::min<Index>(1, std::ssize(sides));
}

std::string csvEnding(const Trial& trial, Backend baseline, const std::vector<Trial>& trials) {
    return fmt::format(",{},{},{:.6g},{},{:.6g},{},{},{},{}\n", sideOf(trial.size, 2),
                       sideOf(trial.timedSize, 2), trial.transferSeconds, trial.program,
                       trial.computedRate(), nameOf(baseline),
                       csvNumber(factorOf(speedUp(trial, baseline, trials))),
                       csvNumber(trial.shareOfLimit()), trial.limit ? trial.limit->cause() : "");
}

std::string csvRow(const Trial& trial, const std::vector<Trial>& trials) {
    const Execution& execution = trial.execution;
    return fmt::format(
        "{},{},{},{},{},{},{},{},{:.6g},{:.6g},{:.3g},{:.6g},{},{},{},{},{},{:.3g},{:.6g},{}",
        sideOf(trial.size, 0), sideOf(trial.size, 1), nameOf(execution.backend), execution.threads,
        nameOf(execution.schedule), trial.steps, sideOf(trial.timedSize, 0),
        sideOf(trial.timedSize, 1), trial.fillSeconds, trial.seconds, trial.spread,
        trial.totalRate(), csvNumber(factorOf(speedUp(trial, Backend::Reference, trials))),
        csvNumber(factorOf(speedUp(trial, Backend::Serial, trials))),
        trial.checksum ? formatChecksum(*trial.checksum) : "", nameOf(trial.check),
        csvText(trial.problem), trial.work.skippedShare(), trial.haloSeconds,
        execution.backend == Backend::Mpi
            ? fmt::format("{},{}", execution.cluster.ranks, nameOf(execution.cluster.backend))
            : ",");
}

std::string problemRow(const Trial& trial) {
    return fmt::format("{:<13} {:<27} {}\n", formatSides(trial.size), labelOf(trial.execution),
                       trial.problem);
}

} // namespace

std::string_view nameOf(Check check) {
    constexpr std::array kNames{"none", "checksum", "light cones", "tolerance", "FAILED"};
    return kNames.at(static_cast<std::size_t>(check));
}

std::optional<SpeedUp> speedUp(const Trial& trial, Backend baseline,
                               const std::vector<Trial>& trials) {
    for (const Trial& other : trials) {
        if (other.execution.backend == baseline && other.ran() && trial.ran() &&
            std::tie(other.size, other.timedSize, other.program, other.steps) ==
                std::tie(trial.size, trial.timedSize, trial.program, trial.steps)) {
            return SpeedUp{other.seconds / trial.seconds,
                           &other == &trial ? 0 : other.spread + trial.spread};
        }
    }
    return std::nullopt;
}

std::optional<double> factorOf(const std::optional<SpeedUp>& speedUp) {
    return speedUp ? std::optional(speedUp->factor) : std::nullopt;
}

std::string formatSpeedUp(const std::optional<SpeedUp>& speedUp) {
    constexpr double kNoisy = 0.2;
    if (!speedUp) {
        return "-";
    }
    const auto [factor, spread] = *speedUp;
    const int decimals = factor < 1 ? 1 - static_cast<int>(std::floor(std::log10(factor))) : 1;
    return (factor < 100 ? fmt::format("{:.{}f}x", factor, decimals)
                         : formatCount(std::llround(factor)) + "x") +
           (spread > kNoisy ? fmt::format(" ±{:.0f}%", 50 * spread) : "");
}

std::string formatRates(const Work& work, double seconds, std::string_view unit) {
    const auto rate = [&](double updates) {
        return formatRate(seconds > 0 ? updates / seconds : 0);
    };
    return work.skipped > 0 ? fmt::format("{} {}/s computed, {} with skipped",
                                          rate(work.computed()), unit, rate(work.updates))
                            : fmt::format("{} {}/s", rate(work.updates), unit);
}

bool anyDisagree(const std::vector<Trial>& trials) {
    return std::any_of(trials.begin(), trials.end(),
                       [](const Trial& trial) { return trial.check == Check::Failed; });
}

std::string benchmarkTable(const std::vector<Trial>& trials, Backend baseline) {
    constexpr std::string_view kRow = "{:<13} {:<27} {:>6} {:>9} {:>6} {:>10} {:>12} {:>12}  {}\n";
    std::string table =
        fmt::format(kRow, "size", "backend", "steps", "evolve", "spread", "computed/s",
                    "with skipped", fmt::format("vs {}", nameOf(baseline)), "check");
    std::string_view program;
    for (const Trial& trial : trials) {
        if (std::exchange(program, trial.program) != trial.program) {
            table += fmt::format("\n{}\n", program);
        }
        if (!trial.problem.empty()) {
            table += problemRow(trial);
            continue;
        }
        const std::string part = trial.timedSize == trial.size
                                     ? ""
                                     : fmt::format(" (timed on {})", formatSides(trial.timedSize));
        table += fmt::format(
            kRow, formatSides(trial.size), labelOf(trial.execution), trial.steps,
            formatSeconds(trial.seconds),
            trial.spread > 0 ? fmt::format("{:.0f}%", 100 * trial.spread) : "-",
            formatRate(trial.computedRate()), formatRate(trial.totalRate()),
            formatSpeedUp(speedUp(trial, baseline, trials)),
            std::string(nameOf(trial.check)) +
                (trial.difference ? fmt::format(", differs by {:.1e}", *trial.difference) : "") +
                part +
                (trial.transferSeconds > 0
                     ? fmt::format(" (and {} of transfers)", formatSeconds(trial.transferSeconds))
                     : ""));
    }
    return table;
}

std::string limitTable(const std::vector<Trial>& trials) {
    constexpr std::string_view kRow = "{:<18} {:<13} {:<27} {:>10} {:>6} {:>8} {:>6}  {:<10}  {}\n";
    std::string table = fmt::format(kRow, "work", "size", "backend", "computed/s", "spread",
                                    "limit", "share", "limited by", "check");
    for (const Trial& trial : trials) {
        const std::optional<double> share = trial.shareOfLimit();
        table += !trial.problem.empty()
                     ? fmt::format("{:<18} {}", trial.program, problemRow(trial))
                     : fmt::format(kRow, trial.program, formatSides(trial.size),
                                   labelOf(trial.execution), formatRate(trial.computedRate()),
                                   formatShare(trial.spread),
                                   trial.limit ? formatRate(trial.limit->rate) : "-",
                                   share ? formatShare(*share) : "-",
                                   trial.limit ? trial.limit->cause() : "-", nameOf(trial.check));
    }
    return table;
}

std::string scalingTable(const ScalingStudy& study) {
    constexpr std::string_view kRow = "{:<13} {:<27} {:>6} {:>9} {:>6} {:>10} {:>10}  {}\n";
    std::string table = fmt::format("\n{} scaling\n", nameOf(study.kind)) +
                        fmt::format(kRow, "size", "backend", "steps", "evolve", "halo",
                                    "computed/s", "efficiency", "check");
    for (const Trial& trial : study.trials) {
        const std::optional<double> efficiency = study.efficiency(trial);
        table +=
            !trial.problem.empty()
                ? problemRow(trial)
                : fmt::format(kRow, formatSides(trial.size), labelOf(trial.execution), trial.steps,
                              formatSeconds(trial.seconds),
                              formatShare(trial.haloSeconds / trial.seconds),
                              formatRate(trial.computedRate()),
                              efficiency ? formatShare(*efficiency) : "-", nameOf(trial.check));
    }
    return table;
}

std::string benchmarkCsv(const std::vector<Trial>& trials, Backend baseline,
                         const std::vector<ScalingStudy>& studies) {
    std::string csv =
        "width,height,backend,threads,schedule,steps,timed_width,timed_height,fill_seconds,"
        "evolve_seconds,spread,cell_updates_per_second,speedup_over_reference,"
        "speedup_over_serial,checksum,check,problem,skipped_share,halo_seconds,ranks,rank_backend,"
        "scaling,efficiency,depth,timed_depth,transfer_seconds,program,"
        "computed_cell_updates_per_second,baseline,speedup,share_of_limit,limited_by\n";
    for (const Trial& trial : trials) {
        csv += csvRow(trial, trials) + ",," + csvEnding(trial, baseline, trials);
    }
    for (const ScalingStudy& study : studies) {
        for (const Trial& trial : study.trials) {
            csv += fmt::format("{},{},{}", csvRow(trial, trials), nameOf(study.kind),
                               csvNumber(study.efficiency(trial))) +
                   csvEnding(trial, baseline, trials);
        }
    }
    return csv;
}

} // namespace tessera
