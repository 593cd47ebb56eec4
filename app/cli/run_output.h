#pragma once

#include "cli/output_options.h"
#include "cli/run_host.h"
#include "cli/safety_net.h"
#include "cli/series_file.h"
#include "cli/vtk_series.h"
#include "picture/recorder.h"

#include <filesystem>

namespace tessera {

/// The files that a run writes. Making one checks the options, before any work is done.
class RunOutput {
public:
    /// Without `steps`, the model runs to its end.
    RunOutput(SafetyNet& net, const OutputOptions& options, const Scenario& scenario,
              std::optional<Index> steps);

    /// How many steps after step `done` the next paced output is due, up to `left`.
    BigCount stepsToNext(const BigCount& done, const BigCount& left) const;
    /// Writes what is due after this many steps.
    void reached(const Simulation& simulation, const BigCount& done);
    /// Writes every file that it can, and then throws for any that failed.
    void finish(const Simulation& simulation, const BigCount& done);

private:
    /// A file of --out or --figure.
    struct Target {
        NumberedPath path;
        bool isFigure = false;
        /// Null unless it is a .pvd.
        std::unique_ptr<VtkSeries> collection;

        bool isPaced() const { return path.numbered() || collection; }
    };

    void addOut(const std::string& pattern, const BigCount& start, bool runsToEnd);
    void begin(const Simulation& simulation);
    bool isDue(const BigCount& done) const { return every_ && (done + lead_) % *every_ == 0; }
    void chooseView(const OutputOptions& options);

    void save(const Target& target, const Simulation& simulation) const;
    Saving savingOf(const Simulation& simulation) const;
    Shot shotOf(const Target& target, const Simulation& simulation) const;

    SafetyNet& net_;
    std::shared_ptr<const Model> model_;
    Recording recording_;
    /// The shot as the user asked for it.
    Shot asked_;
    Region bounds_;
    std::vector<std::string> comments_;
    std::optional<std::string> field_;
    std::string layerName_;
    std::vector<Target> targets_;
    std::optional<BigCount> every_;
    /// The steps from the first entry of a series that is carried on, whose pace is kept.
    BigCount lead_;
    std::optional<SeriesFile> series_;
    std::vector<std::pair<Format, std::filesystem::path>> extras_;
    bool pacedCheckpoint_;
    std::unique_ptr<Recorder> recorder_;
};

} // namespace tessera
