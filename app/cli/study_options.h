#pragma once

#include "cli/run_host.h"

namespace tessera {

/// What `census`, `sweep` and `fit` all take.
struct StudyOptions {
    ExecutionOptions execution;
    std::optional<std::filesystem::path> checkpoint;
    bool json = false;

    void declare(Command& command, RunHost& host);
    void declareCheckpoint(Command& command);

    /// Makes the runs, and shows its progress. If it ends early it keeps what is done, and throws
    /// Error.
    void complete(MappedStudy& study, const RunHost& host, const std::string& command) const;
};

/// Throws InputError if two of the files are one, and Error if an output cannot be written.
void requireOutputsApart(const ModelOptions& inputs,
                         const std::vector<std::optional<std::filesystem::path>>& outputs);

} // namespace tessera
