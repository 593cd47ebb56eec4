#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace tessera::test {

/// One of the parsers that users' bytes reach.
struct Reader {
    std::string name;
    /// It may throw InputError, and nothing else.
    std::function<void(std::string_view)> read;
    /// Inputs that it accepts.
    std::function<std::vector<std::string>()> samples;
};

const std::vector<Reader>& readers();

} // namespace tessera::test
