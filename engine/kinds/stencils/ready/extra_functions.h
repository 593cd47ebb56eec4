#pragma once

#include <string_view>
#include <vector>

namespace tessera::ready {

/// A function that a translation defines for itself, in the stencil language.
struct ExtraFunction {
    std::string_view name;
    /// What follows the name. {0} is the fields' type, {1} to {3} are Ready's coordinates, and {4}
    /// to {6} the grid's sides.
    std::string_view definition;
    std::vector<std::string_view> needs;
};

const std::vector<ExtraFunction>& extraFunctions();

} // namespace tessera::ready
