#pragma once

#include "kinds/automata/formats/pattern_writer.h"
#include "options/command_line.h"

namespace tessera {

/// What a run on several ranks adds to its report.
struct TeamReport {
    /// Seconds, over the ranks.
    struct Spread {
        std::string_view name;
        double least;
        double most;
    };

    /// How many there are along each axis.
    std::vector<Index> blocks;
    std::vector<Spread> spreads;
    /// Whether MPI takes halos straight from a GPU's memory.
    bool cudaAware = false;
};

/// Where `run` keeps its grid. By default, in this process.
class RunHost {
public:
    RunHost() = default;
    RunHost(const RunHost&) = delete;
    RunHost& operator=(const RunHost&) = delete;
    virtual ~RunHost() = default;

    /// The options that say how the grid is shared out.
    virtual void declare(Command& command, Execution& execution) {
        command.sharingOptions(execution);
    }
    virtual Scenario load(const ModelOptions& options) { return loadScenario(options); }
    virtual std::unique_ptr<Simulation>
    instantiate(const Model& model, const ExecutionOptions& options, std::optional<Index> steps);
    virtual void save(const std::filesystem::path& path, const PatternSource& source) {
        savePattern(path, source);
    }
    virtual std::optional<TeamReport> report() { return std::nullopt; }
};

} // namespace tessera
