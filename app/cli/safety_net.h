#pragma once

#include "base/stopwatch.h"
#include "model/scenario.h"

namespace tessera {

/// Sees to it that a run loses no work: it keeps the checkpoint, and saves the last whole state of
/// a run that ends early.
class SafetyNet {
public:
    struct Settings {
        std::optional<std::filesystem::path> checkpoint;
        /// Whether to save the checkpoint as often as is cheap.
        bool byTheClock = false;
        /// What to name a snapshot after, if one is needed and there is no checkpoint.
        std::string name;
    };

    /// What became of the state of a run that ended early.
    struct Salvage {
        /// Empty if nothing is saved.
        std::filesystem::path path;
        BigCount generation;
        /// Why the last state could not be saved.
        std::string problem;
    };

    /// Throws Error if the checkpoint cannot be written, or another run is writing it.
    SafetyNet(Settings settings, const Scenario& start);

    /// Whether to pause between two steps, and call `tend`. It is quick.
    bool isDue() const { return age_.seconds() >= std::min(checkpointAt_, restorePointAt_); }
    void tend(const Simulation& simulation);
    /// Saves the checkpoint, if there is one and it is not up to date.
    void keep(const Simulation& simulation);

    /// Says that a step has failed halfway, so that the last whole state must be made again.
    void noteSpoilt(const BigCount& wholeGeneration) { wholeGeneration_ = wholeGeneration; }
    /// For a run that ends early.
    Salvage salvage(Simulation& simulation);
    /// Like `salvage`, for when a device has failed and taken the state with it.
    Salvage salvageWithoutDevice();

private:
    Salvage lastCheckpoint(std::string problem) const;
    void saveAs(const std::filesystem::path& path, const Simulation& simulation) const;
    void rewind(Simulation& simulation);
    std::vector<std::filesystem::path> refuges(const BigCount& generation) const;

    Settings settings_;
    std::shared_ptr<const Model> model_;
    std::vector<std::string> comments_;
    BigCount firstGeneration_;
    std::optional<FileLock> lock_;
    /// A whole state to go back to. A model whose passes yield needs none.
    std::optional<Scenario> restorePoint_;
    std::optional<BigCount> wholeGeneration_;
    std::optional<BigCount> keptGeneration_;
    Stopwatch age_;
    /// When the next checkpoint and restore point are due, in seconds on `age_`.
    double checkpointAt_;
    double restorePointAt_;
};

} // namespace tessera
