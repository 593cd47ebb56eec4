#pragma once

#include "model/capabilities.h"
#include "options/command_line.h"
#include "study/many/mapped_study.h"

namespace tessera {

/// What a run on several ranks adds to its report.
struct TeamReport {
    /// The least and the most seconds that any rank spent on one activity.
    struct Spread {
        std::string_view name;
        double least;
        double most;
    };

    std::vector<Spread> spreads;
    /// Whether MPI takes halos straight from a GPU's memory.
    bool cudaAware = false;
};

/// Where `run` keeps its grid, and a study makes its runs. By default, in this process.
class RunHost : public Interface {
public:
    /// The options that say how the grid is shared out.
    virtual void declare(Command& command, Execution& execution) {
        command.sharingOptions(execution);
    }
    /// For a study: where its runs are made.
    virtual StudySetting settingFor(const ExecutionOptions& options) const;
    virtual Loading loading() const { return {}; }
    virtual std::unique_ptr<Simulation>
    instantiate(const Model& model, const ExecutionOptions& options, std::optional<Index> steps);
    virtual std::optional<TeamReport> report() { return std::nullopt; }
};

/// A host must outlive the parse.
void addRunCommand(RunHost& host, Command program);
void addCensusCommand(RunHost& host, Command program);
void addSweepCommand(RunHost& host, Command program);
void addFitCommand(RunHost& host, Command program);
void addBenchCommand(Command program);
void addConvertCommand(Command program);
void addIdentifyCommand(Command program);
void addListCommand(Command program);
void addInfoCommand(Command program);

/// Shows its progress. Throws InputError unless the scenario is of a pattern.
Identity identityOf(const Scenario& scenario, std::optional<Index> steps = {});

/// What a run measured outside its simulation.
struct RunCosts {
    BigCount steps;
    double fill = 0;
    double output = 0;
    double total = 0;
    std::optional<TeamReport> team;
};

void printRunJson(const Model& model, const Simulation& simulation, const RunCosts& costs);
void printRunText(const Model& model, const Simulation& simulation, const RunCosts& costs);

} // namespace tessera
