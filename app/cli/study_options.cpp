#include "cli/study_options.h"

#include "base/files.h"
#include "base/text.h"
#include "cli/terminal.h"

#include <fmt/format.h>

namespace tessera {

StudySetting RunHost::settingFor(const ExecutionOptions& options) const {
    StudySetting setting{options.settings};
    setting.execution.backend = options.backend.value_or(Backend::OpenMp);
    return setting;
}

void StudyOptions::declare(Command& command, RunHost& host) {
    command.executionOptions(execution);
    host.declare(command, execution.settings);
    command.flag("--json", json, "Print one JSON object");
}

void StudyOptions::declareCheckpoint(Command& command) {
    command.option("--checkpoint", "FILE", "Keep what is done in this file, and resume from it",
                   [this](const std::string& text) { checkpoint = text; });
}

void StudyOptions::complete(MappedStudy& study, const RunHost& host,
                            const std::string& command) const {
    constexpr double kSecondsWorthKeeping = 10;
    StudySetting setting = host.settingFor(execution);
    setting.checkpoint = checkpoint;
    ProgressBar bar;
    setting.progress = [&](double share) {
        bar.show(share);
        return stopRequested();
    };
    catchStopSignals();
    const Stopwatch spent;
    std::string cause = "it was stopped";
    try {
        if (study.run(setting)) {
            return;
        }
    } catch (const std::exception& error) {
        if (study.runsPerSecond() == 0) {
            throw;
        }
        cause = causeOf(error);
    }
    cause += fmt::format(" after {} of {}", formatCount(study.runsDone()),
                         formatCount(study.runs(), "run"));
    if (!checkpoint && spent.seconds() < kSecondsWorthKeeping) {
        throw Error(cause);
    }
    std::filesystem::path kept = checkpoint.value_or(command + ".checkpoint");
    for (int number = 2; !checkpoint && exists(kept); ++number) {
        kept = fmt::format("{}-{}.checkpoint", command, number);
    }
    study.saveCheckpoint(kept);
    throw Error(cause + ". To go on, run it again with --checkpoint " + kept.string());
}

void requireOutputsApart(const ModelOptions& inputs,
                         const std::vector<std::optional<std::filesystem::path>>& outputs) {
    std::vector<std::filesystem::path> taken{inputs.source.value_or(""), inputs.rule.value_or("")};
    for (const auto& [field, path] : inputs.starts) {
        taken.emplace_back(path);
    }
    std::erase_if(taken, [](const auto& path) { return !is_regular_file(path); });
    for (const auto& output : outputs) {
        if (!output) {
            continue;
        }
        if (std::ranges::any_of(taken, std::bind_front(isSameFile, *output))) {
            throw InputError(inQuotes(output->string()) +
                             " is named twice, and would be replaced: name another file");
        }
        const AtomicFile rehearsal(taken.emplace_back(*output));
    }
}

} // namespace tessera
