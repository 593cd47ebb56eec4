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
    /// The files that it includes, under the names it uses for them.
    std::vector<File> headers;
    std::vector<std::string> options;
};

} // namespace tessera
