#pragma once

#include "cli/run_host.h"
#include "picture/recorder.h"

#include <filesystem>

namespace tessera {

struct OutputOptions {
    std::optional<std::string> out;
    std::optional<std::string> record;
    std::optional<std::filesystem::path> checkpoint;
    std::optional<std::filesystem::path> carpet;
    std::optional<Index> every;
    /// These say what to show of a model without states.
    std::optional<std::string> field;
    std::optional<ColourMap> colours;
    std::optional<std::pair<int, Index>> slice;
    bool volume = false;
    /// Without its path.
    Recording recording;

    void declare(Command& command);
};

/// A file name that may hold one %d or %0Nd for the generation.
class NumberedPath {
public:
    explicit NumberedPath(const std::string& pattern);

    bool numbered() const { return digits_.has_value(); }
    std::filesystem::path at(Index generation) const;

private:
    std::string before_;
    std::optional<int> digits_;
    std::string after_;
};

/// The files that a run writes. Making one checks the options, before any work is done.
class RunOutput {
public:
    RunOutput(RunHost& host, const OutputOptions& options, const Scenario& scenario);

    /// How many steps after step `done` the next paced output is due.
    Index stepsToNext(Index done) const;
    /// Writes what is due after this many steps.
    void reached(const Simulation& simulation, Index done);
    void finish(const Simulation& simulation, Index done);
    /// Saves the checkpoint, if there is one and it is not up to date. Returns its path.
    std::optional<std::filesystem::path> keep(const Simulation& simulation);

private:
    void chooseView(const OutputOptions& options);
    void requireFormat(const std::filesystem::path& path) const;
    void save(const Simulation& simulation) const;
    void saveState(const Simulation& simulation, const std::filesystem::path& path) const;

    RunHost& host_;
    std::shared_ptr<const Model> model_;
    std::vector<std::string> comments_;
    Recording recording_;
    Region bounds_;
    /// The layers to save, if `--field` names any.
    std::vector<Index> named_;
    std::optional<NumberedPath> out_;
    std::optional<Index> every_;
    std::optional<std::filesystem::path> checkpoint_;
    std::optional<std::filesystem::path> carpet_;
    /// Without --every, a checkpoint is saved only at the end.
    bool pacedCheckpoint_;
    std::optional<Index> keptGeneration_;
    std::unique_ptr<Recorder> recorder_;
};

} // namespace tessera
