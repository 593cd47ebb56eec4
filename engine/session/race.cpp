#include "session/race.h"

#include "base/stopwatch.h"
#include "device/host/host_memory.h"
#include "distribute/backends/backends.h"
#include "session/snapshot.h"

#include <thread>

namespace tessera {
namespace {

constexpr double kLongestRaceSeconds = 30;
constexpr double kPatienceSeconds = 0.3;
/// A step of a system or a program cannot yield, and a larger one's would hold up the window.
constexpr Index kMostBytesWithoutGrid = Index{256} << 20;

std::string obstacleTo(const Model& model, const Simulation& simulation) {
    if (simulation.hasStopped()) {
        return "there are no steps left to time";
    }
    const MemoryUse used = simulation.memory();
    // The copy, and each backend's two generations.
    const bool fits = 4 * snapshotBytes(simulation) < static_cast<double>(availableHostMemory());
    return fits && (model.hasGrid() || used.host + used.device < kMostBytesWithoutGrid)
               ? ""
               : "this is too large to compare while it runs";
}

} // namespace

bool Racer::compileFor(const std::shared_ptr<const Model>& model,
                       const std::vector<Execution>& executions, const Yield& yield) {
    const auto finish = [&] {
        while (compiling_.valid() &&
               compiling_.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready) {
            if (yield()) {
                return false;
            }
        }
        return true;
    };
    for (const Execution& execution : executions) {
        if (!finish()) {
            return false;
        }
        // What it throws is left in the future, since the trial meets that again and tells it.
        if (rowOf(execution.backend).home == Home::Host) {
            compiling_ = std::async(std::launch::async,
                                    [model, execution] { instantiateOn(*model, execution); });
        }
    }
    return finish();
}

std::optional<Race> Racer::run(const std::shared_ptr<const Model>& model,
                               const Simulation& simulation, std::vector<Execution> executions,
                               const Yield& yield) {
    Race race{model, simulation.generation(), {}, obstacleTo(*model, simulation)};
    if (!race.problem.empty()) {
        return race;
    }
    std::vector<Chunk> chunks;
    for (Index index = 0; index < simulation.chunkCount(); ++index) {
        chunks.push_back(simulation.saveChunk(index));
    }
    const Scenario start{
        .model = race.model, .generation = race.generation, .fill = [&](Simulation& target) {
            for (Index index = 0; index < std::ssize(chunks); ++index) {
                target.restoreChunk(index, chunks[index]);
                yield();
            }
        }};
    std::ranges::stable_sort(executions, {},
                             [](const Execution& each) { return rowOf(each.backend).pace; });
    if (!compileFor(race.model, executions, yield)) {
        return std::nullopt;
    }
    const Stopwatch spent;
    bool givenUp = false;
    race.trials = compareBackends(
        start, {.executions = executions, .patience = kPatienceSeconds, .brief = true},
        [&, stepping = std::this_thread::get_id()](double) {
            // A program's watchdog calls once a step is too long to wait for.
            if (std::this_thread::get_id() != stepping) {
                return true;
            }
            givenUp = yield();
            return givenUp || spent.seconds() > kLongestRaceSeconds;
        });
    race.problem = race.trials.empty() ? "the steps are too slow to compare while it runs" : "";
    return givenUp ? std::nullopt : std::optional(race);
}

} // namespace tessera
