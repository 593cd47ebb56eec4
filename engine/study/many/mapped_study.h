#pragma once

#include "distribute/runs/run_crew.h"

#include <nlohmann/json_fwd.hpp>

#include <filesystem>
#include <map>

namespace tessera {

/// The start of every recipe.
enum class StudyKind { Census, Sweep, Fit };

/// The factory for the recipes of all studies.
Mapper mapperFor(Message recipe, const Execution& execution);

/// Where and how a study is run. Nothing here changes its result.
struct StudySetting {
    Execution execution{.backend = Backend::OpenMp};
    /// For `mpi`, if there are ranks already.
    std::shared_ptr<Leader> ranks;
    /// It is resumed from if it exists, and written now and then, and at the end.
    std::optional<std::filesystem::path> checkpoint;
    /// It may look at the results so far.
    Progress progress;
};

/// Numbered runs, whose results may be put together in any order.
class MappedStudy : public Interface {
public:
    /// Makes the runs that are not done. Returns false if `progress` stopped it. Throws InputError,
    /// before any run, if the checkpoint is of something else.
    bool run(const StudySetting& setting);
    void saveCheckpoint(const std::filesystem::path& path) const;

    Index runs() const { return end_ - first_; }
    Index runsDone() const { return doneCount_; }
    /// Of those that were made here, and not taken from a checkpoint.
    double runsPerSecond() const {
        return seconds_ > 0 ? static_cast<double>(madeHere_) / seconds_ : 0;
    }

protected:
    MappedStudy(Index first, Index count, Index mostInBatch)
        : first_(first), end_(first + count), mostInBatch_(mostInBatch) {}

    virtual Message recipe() const = 0;
    virtual void reduce(RunBatch& batch) = 0;
    /// All that sets the result of each run.
    virtual nlohmann::json identity() const = 0;
    virtual nlohmann::json results() const = 0;
    /// May throw the JSON library's exceptions.
    virtual void restore(const nlohmann::json& results) = 0;

private:
    void resume(const std::filesystem::path& path);
    void markDone(Index first, Index end);
    /// From this run on.
    std::optional<RunBatch> nextBatch(Index& from) const;

    Index first_;
    Index end_;
    Index mostInBatch_;
    /// The first run of each stretch that is done, and the one after its last.
    std::map<Index, Index> done_;
    Index doneCount_ = 0;
    Index madeHere_ = 0;
    double seconds_ = 0;
};

} // namespace tessera
