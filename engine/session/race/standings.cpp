#include "session/race/standings.h"

#include "base/text.h"
#include "study/benchmark_charts.h"
#include "study/benchmark_report.h"

#include <fmt/format.h>

namespace tessera {

std::string Standings::Lane::heading() const {
    const std::string threads =
        execution.backend == Backend::OpenMp ? ", " + formatCount(execution.threads, "thread") : "";
    return (rowOf(execution.backend).isDevice
                ? std::string(rowOf(execution.backend).title) + threads
                : titleOf(execution)) +
           (speedUp ? ": " + formatSpeedUp(SpeedUp{*speedUp, 0}) : "");
}

std::string Standings::Lane::progress() const {
    if (!isReady) {
        return ending.empty() ? "Getting ready…" : "Cannot run: " + ending;
    }
    return "Generation " + formatCount(generation) + (ending.empty() ? "" : ": " + ending);
}

std::string Standings::Lane::rates(const Model& model) const {
    return fmt::format("{} gen/s · {} {}/s", formatRate(stepsPerSecond),
                       formatRate(updatesPerSecond), model.traits().workUnit.value_or("cells"));
}

std::string Standings::verdict() const {
    if (differedAt) {
        return "The checksums DIFFER at generation " + formatCount(*differedAt) +
               ". This is a fault in Tessera or in the hardware.";
    }
    const double seconds = lanes.empty() ? 0 : std::ranges::max(lanes, {}, &Lane::seconds).seconds;
    const std::string time = fmt::format("Each has had {:.1f} s.", seconds);
    return comparedAt ? fmt::format("{} Checksums agree so far: {} have reached generation {}.",
                                    time, comparedLanes, formatCount(*comparedAt))
                      : time;
}

} // namespace tessera
