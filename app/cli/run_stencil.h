#pragma once

#include "cli/run_output.h"
#include "language/source_text.h"

namespace tessera {

/// The options of `run` that only stencil models take.
struct StencilOptions {
    std::optional<std::string> preset;
    std::vector<std::pair<std::string, double>> settings;
    std::optional<std::string> field;

    void declare(Command& command);
    bool any() const { return preset || field || !settings.empty(); }
};

struct RunOptions {
    ModelOptions model;
    StencilOptions stencil;
    ExecutionOptions execution;
    OutputOptions output;
    Index steps = 100;
    bool json = false;
};

void runStencil(const SourceText& source, const RunOptions& options);

} // namespace tessera
