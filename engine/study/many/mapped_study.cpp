#include "study/many/mapped_study.h"

#include "base/files.h"
#include "base/stopwatch.h"
#include "study/many/census.h"
#include "study/many/misfit.h"
#include "study/many/sweep.h"

#include <nlohmann/json.hpp>

namespace tessera {
namespace {

constexpr auto kCheckpointFormat = "tessera-study";
constexpr int kCheckpointVersion = 1;

/// Names and paths need not be UTF-8.
std::string dumped(const nlohmann::json& value) {
    return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

} // namespace

Mapper mapperFor(Message recipe, const Execution& execution) {
    switch (recipe.take<StudyKind>()) {
    case StudyKind::Census:
        return SoupCensus::mapper(recipe, execution);
    case StudyKind::Sweep:
        return ParameterSweep::mapper(recipe, execution);
    default:
        return Misfit::mapper(recipe, execution);
    }
}

void MappedStudy::markDone(Index first, Index end) {
    doneCount_ += end - first;
    if (const auto after = done_.extract(end)) {
        end = after.mapped();
    }
    const auto next = done_.upper_bound(first);
    const bool joins = next != done_.begin() && std::prev(next)->second == first;
    done_[joins ? std::prev(next)->first : first] = end;
}

std::optional<RunBatch> MappedStudy::nextBatch(Index& from) const {
    const auto next = done_.upper_bound(from);
    const Index first = next != done_.begin() ? std::max(from, std::prev(next)->second) : from;
    from = std::min(first + mostInBatch_, next != done_.end() ? next->first : end_);
    return first < end_ ? std::optional(RunBatch{first, from - first}) : std::nullopt;
}

void MappedStudy::saveCheckpoint(const std::filesystem::path& path) const {
    writeFile(path, dumped({{"format", kCheckpointFormat},
                            {"version", kCheckpointVersion},
                            {"study", identity()},
                            {"done", done_},
                            {"results", results()}}) +
                        '\n');
}

void MappedStudy::resume(const std::filesystem::path& path) try {
    const auto saved = nlohmann::json::parse(readFile(path).value_or(""));
    if (saved.at("format") != kCheckpointFormat || saved.at("version") != kCheckpointVersion) {
        throw InputError("it is in a format that this release does not know");
    }
    const auto own = nlohmann::json::parse(dumped(identity()));
    for (const auto& [key, value] : own.items()) {
        if (saved.at("study").value(key, nlohmann::json()) != value) {
            throw InputError("it is the checkpoint of a study with another " + key +
                             ": name another file");
        }
    }
    Index from = first_;
    for (const auto& [first, end] : saved.at("done").get<std::map<Index, Index>>()) {
        if (first < from || end <= first || end > end_) {
            throw InputError("it has runs that are not among those asked for");
        }
        markDone(first, from = end);
    }
    restore(saved.at("results"));
} catch (const nlohmann::json::exception&) {
    throw InputError("it is damaged, or is no study's checkpoint");
}

bool MappedStudy::run(const StudySetting& setting) {
    constexpr double kLeastBetweenSaves = 10;
    constexpr double kSaveRarity = 50;
    std::optional<FileLock> lock;
    double saveAt = HUGE_VAL;
    const Stopwatch age;
    const auto keep = [&] {
        if (const Stopwatch spent; setting.checkpoint) {
            saveCheckpoint(*setting.checkpoint);
            saveAt = age.seconds() + std::max(kLeastBetweenSaves, kSaveRarity * spent.seconds());
        }
    };
    if (const auto& path = setting.checkpoint) {
        const AtomicFile rehearsal(*path);
        lock.emplace(*path);
        if (exists(*path)) {
            naming(path->string(), [&] { resume(*path); });
        }
        saveAt = kLeastBetweenSaves;
    }
    RunCrew crew(mapperFor, recipe(), setting.execution, setting.ranks,
                 ceilDiv(runs() - doneCount_, mostInBatch_));
    Index from = first_;
    const Stopwatch working;
    madeHere_ = 0;
    const auto take = [&](RunBatch& batch) {
        reduce(batch);
        markDone(batch.first, batch.first + batch.count);
        madeHere_ += batch.count;
        seconds_ = working.seconds();
    };
    const auto interrupt = [&] {
        if (age.seconds() >= saveAt) {
            keep();
        }
        return setting.progress && setting.progress(shareOf(doneCount_, runs()));
    };
    const bool isFinished = crew.map([&] { return nextBatch(from); }, take, interrupt);
    keep();
    return isFinished;
}

} // namespace tessera
