#pragma once

#include <string>
#include <vector>

namespace tessera {

/// All that a compiler is given for one kernel.
struct KernelSource {
    struct File {
        std::string name;
        std::string text;
    };

    File main;
    /// The headers that `main` includes, under the names that it uses for them.
    std::vector<File> headers;
    std::vector<std::string> options;
};

} // namespace tessera
