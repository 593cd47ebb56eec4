#include "cli/safety_net.h"

#include "cli/terminal.h"
#include "device/host/host_memory.h"
#include "model/saving.h"
#include "session/state_copy.h"

#include <fmt/format.h>

#include <cmath>

namespace tessera {
namespace {

namespace fs = std::filesystem;

/// In seconds.
constexpr double kShortestInterval = 2;
constexpr double kWorthRescuing = 10;
/// Checkpoints, and restore points, each come at intervals of so many times their cost.
constexpr double kCheckpointRarity = 80;
constexpr double kRestorePointRarity = 200;
/// For the first guess at those costs.
constexpr double kPackedBytesPerSecond = 4e8;

double packingSeconds(const Simulation& simulation) {
    return simulation.stateBytes() / kPackedBytesPerSecond;
}

} // namespace

SafetyNet::SafetyNet(Settings settings, const Scenario& start)
    : settings_(std::move(settings)), model_(start.model), comments_(start.comments),
      firstGeneration_(start.generation),
      restorePoint_(model_->traits().passesYield ? std::nullopt : std::optional(start)),
      checkpointAt_(settings_.checkpoint && settings_.byTheClock ? kShortestInterval : HUGE_VAL),
      restorePointAt_(restorePoint_ ? kShortestInterval : HUGE_VAL) {
    if (settings_.checkpoint) {
        const AtomicFile rehearsal(*settings_.checkpoint);
        lock_.emplace(*settings_.checkpoint);
    }
}

void SafetyNet::tend(const Simulation& simulation) {
    // A job is put off while the run is too young to afford it.
    const auto whenDue = [&](double& dueAt, double rarity, const std::function<double()>& job) {
        if (age_.seconds() >= dueAt) {
            dueAt = rarity * packingSeconds(simulation);
        }
        if (const Stopwatch spent; age_.seconds() >= dueAt) {
            const double inBackground = job();
            dueAt = age_.seconds() +
                    std::max(kShortestInterval, rarity * (spent.seconds() + inBackground));
        }
    };
    whenDue(checkpointAt_, kCheckpointRarity, [&] {
        keep(simulation);
        return 0.0;
    });
    whenDue(restorePointAt_, kRestorePointRarity, [&] {
        if (4 * simulation.stateBytes() < static_cast<double>(availableHostMemory())) {
            restorePoint_ = takeSnapshot(model_, simulation);
        }
        return packingSeconds(simulation);
    });
}

void SafetyNet::keep(const Simulation& simulation) {
    if (settings_.checkpoint && keptGeneration_ != simulation.generation()) {
        saveAs(*settings_.checkpoint, simulation);
        keptGeneration_ = simulation.generation();
    }
}

void SafetyNet::saveAs(const fs::path& path, const Simulation& simulation) const {
    saveSnapshot(*model_, path,
                 {.simulation = simulation,
                  .comments = comments_,
                  .generation = model_->traits().hasLongSteps ? wholeGeneration_ : std::nullopt});
}

void SafetyNet::rewind(Simulation& simulation) {
    if (wholeGeneration_ && restorePoint_) {
        restorePoint_->applyTo(simulation);
        // A snapshot can leave long steps to whoever opens it.
        if (!model_->traits().hasLongSteps) {
            simulation.advance((*wholeGeneration_ - simulation.generation()).clamped(),
                               stopRequested);
            wholeGeneration_.reset();
        }
    }
    restorePoint_.reset();
}

/// The checkpoint, and then for long work, new files here and in the temporary folder.
std::vector<fs::path> SafetyNet::refuges(const BigCount& generation) const {
    // A name must stay short enough for a file.
    const std::string digits = generation.digits().substr(0, 40);
    std::vector<fs::path> paths(settings_.checkpoint ? 1 : 0, settings_.checkpoint.value_or(""));
    for (const fs::path& folder :
         {fs::path(), fs::path(environmentValue("TMPDIR").value_or("/tmp"))}) {
        fs::path path = folder / fmt::format("{}-{}.tessera", settings_.name, digits);
        std::error_code unknown;
        for (int copy = 2; fs::exists(path, unknown); ++copy) {
            path = folder / fmt::format("{}-{}-{}.tessera", settings_.name, digits, copy);
        }
        paths.insert(paths.end(), age_.seconds() > kWorthRescuing ? 1 : 0, path);
    }
    return paths;
}

SafetyNet::Salvage SafetyNet::salvage(Simulation& simulation) {
    const auto generation = [&] { return wholeGeneration_.value_or(simulation.generation()); };
    if (generation() < firstGeneration_ || refuges(generation()).empty()) {
        return {};
    }
    try {
        rewind(simulation);
    } catch (const std::exception& error) {
        return lastCheckpoint(causeOf(error));
    }
    std::string problem;
    for (const fs::path& path : refuges(generation())) {
        try {
            if (path != settings_.checkpoint || keptGeneration_ != generation()) {
                saveAs(path, simulation);
            }
            return {path, generation()};
        } catch (const std::exception& error) {
            problem = causeOf(error);
        }
    }
    return lastCheckpoint(problem);
}

SafetyNet::Salvage SafetyNet::salvageWithoutDevice() try {
    wholeGeneration_.reset();
    if (restorePoint_ && restorePoint_->generation > keptGeneration_.value_or(firstGeneration_)) {
        return salvage(*restorePoint_->start({.backend = Backend::Reference}));
    }
    return lastCheckpoint("");
} catch (const std::exception& error) {
    return lastCheckpoint(causeOf(error));
}

SafetyNet::Salvage SafetyNet::lastCheckpoint(std::string problem) const {
    return {keptGeneration_ ? *settings_.checkpoint : "", keptGeneration_.value_or(0),
            std::move(problem)};
}

} // namespace tessera
