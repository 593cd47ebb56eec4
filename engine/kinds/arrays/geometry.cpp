#include "kinds/arrays/geometry.h"

#include <fmt/format.h>

namespace tessera::array {
namespace {

constexpr Index kDefaultItems = 65536;
constexpr double kMostItems = 0x1p38;
constexpr Index kMostGroupItems = 1024;
constexpr Index kDeepestGroup = 64;
constexpr double kMostLocalBytes = 48 << 10;
/// A CPU thread keeps them on its stack.
constexpr double kMostGroupPrivateBytes = 2 << 20;

Index largestGroupIn(Index items) {
    Index size = kBlockThreads;
    while (items % size != 0) {
        --size;
    }
    return size;
}

} // namespace

Geometry defaultThreads() {
    return threadsOf(std::array{kDefaultItems}, {});
}

Geometry threadsOf(std::span<const Index> global, std::span<const Index> local) {
    if (global.size() == 1 && global[0] == 0) {
        return defaultThreads();
    }
    if (global.empty() || global.size() > kMostDimensions ||
        (!local.empty() && local.size() != global.size())) {
        throw InputError("give one to three global sizes, and as many local ones");
    }
    Sizes sizes{1, 1, 1};
    std::ranges::copy(global, sizes.begin());
    Geometry geometry = iterationsOf(sizes, std::ssize(global));
    geometry.groupSize[0] = largestGroupIn(global[0]);
    if (std::ranges::count(local, 0) < std::ssize(local)) {
        std::ranges::copy(local, geometry.groupSize);
    }
    for (int axis = 0; axis < kMostDimensions; ++axis) {
        const Index group = geometry.groupSize[axis];
        if (sizes[axis] < 1 || group < 1 || sizes[axis] % group != 0) {
            throw InputError(
                fmt::format("{} work items do not make whole groups of {}", sizes[axis], group));
        }
    }
    if (geometry.groupItems() > kMostGroupItems || geometry.groupSize[2] > kDeepestGroup) {
        throw InputError(fmt::format("a group has at most {} items, and {} along dimension 3",
                                     kMostGroupItems, kDeepestGroup));
    }
    return geometry;
}

Geometry iterationsOf(const Sizes& sizes, Index dimensions) {
    double items = 1;
    for (const Index size : sizes) {
        items *= static_cast<double>(std::max<Index>(size, 1));
    }
    if (items > kMostItems) {
        throw InputError("a launch has at most 2^38 work items");
    }
    return {dimensions, {sizes[0], sizes[1], sizes[2]}};
}

void checkGroupMemory(const Function& kernel, const CallFrame& inputs, const Geometry& geometry) {
    Index local = 0;
    Index own = 0;
    for (Index number = 0; number < std::ssize(kernel.variables); ++number) {
        const Variable& variable = kernel.variables[number];
        local += variable.space == Space::Local ? inputs.arrays[number].cells() : 0;
        own += variable.space == Space::Private ? variable.fixedCells() : 0;
    }
    const auto require = [](std::string_view what, Index cells, double limit) {
        if (const double bytes = static_cast<double>(cells) * sizeof(Cell); bytes > limit) {
            throw InputError(fmt::format("a group's {} take {}, and the limit is {}", what,
                                         formatBytes(bytes), formatBytes(limit)));
        }
    };
    require("parlocal variables", local, kMostLocalBytes);
    require("items' own variables", own * geometry.groupItems(), kMostGroupPrivateBytes);
}

} // namespace tessera::array
