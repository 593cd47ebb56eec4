#include "session/sprint.h"

#include "base/stopwatch.h"
#include "device/host/host_memory.h"
#include "model/alarm.h"

namespace tessera {
namespace {

constexpr double kLongestSprintSeconds = 30;
constexpr double kPatienceSeconds = 0.3;
/// A step of a system or a program cannot yield, and a larger one's would hold up the window.
constexpr Index kMostBytesWithoutGrid = Index{256} << 20;

std::string obstacleTo(const Model& model, const Simulation& simulation) {
    if (simulation.hasStopped()) {
        return "there are no steps left to time";
    }
    const MemoryUse used = simulation.memory();
    // The copy, and each backend's two generations.
    const bool fits = 4 * simulation.stateBytes() < static_cast<double>(availableHostMemory());
    return fits && (model.traits().hasEvenSteps() ||
                    used.host + used.device < kMostBytesWithoutGrid)
               ? ""
               : "this is too large to compare while it runs";
}

} // namespace

bool Sprinter::compileFor(const std::shared_ptr<const Model>& model,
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
        // Any exception is left in the future, since the trial meets it again and reports it.
        if (rowOf(execution.backend).home == Home::Host) {
            compiling_ = std::async(std::launch::async,
                                    [model, execution] { model->instantiate(execution); });
        }
    }
    return finish();
}

std::optional<Sprint> Sprinter::run(const std::shared_ptr<const Model>& model,
                                    const Simulation& simulation, std::vector<Execution> executions,
                                    const Yield& yield) {
    Sprint sprint{model, simulation.generation(), {}, obstacleTo(*model, simulation)};
    if (!sprint.problem.empty()) {
        return sprint;
    }
    std::vector<Record> records;
    simulation.save([&](Record record) {
        records.push_back(record.isPacked ? record.unpacked() : std::move(record));
    });
    const Scenario start{
        .model = sprint.model, .generation = sprint.generation, .fill = [&](Simulation& target) {
            for (const Record& record : records) {
                target.restore(record);
                yield();
            }
        }};
    std::ranges::stable_sort(executions, {},
                             [](const Execution& each) { return rowOf(each.backend).pace; });
    if (!compileFor(sprint.model, executions, yield)) {
        return std::nullopt;
    }
    const Stopwatch spent;
    bool givenUp = false;
    // A step that is long enough to be watched is too long to wait for.
    const Alarm alarm([](double) { return true; });
    sprint.trials = compareBackends(start,
                                    {.executions = executions,
                                     .patience = kPatienceSeconds,
                                     .brief = true,
                                     .algorithm = simulation.running().algorithm},
                                    [&](double) {
                                        givenUp = yield();
                                        return givenUp || spent.seconds() > kLongestSprintSeconds;
                                    });
    sprint.problem = sprint.trials.empty() ? "the steps are too slow to compare while it runs" : "";
    return givenUp ? std::nullopt : std::optional(sprint);
}

} // namespace tessera
