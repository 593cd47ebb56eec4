#pragma once

#include "device/kernel_source.h"
#include "kinds/arrays/compiler/guards.h"

namespace tessera::array {

/// What one compiled form of a kernel is made for.
struct Variant {
    Guards guards;
    /// Only for a kernel with groups: their size, and the cells of each parlocal input.
    Sizes groupSize{};
    std::vector<Index> localCells;

    bool covers(const Variant& other) const {
        return groupSize == other.groupSize && localCells == other.localCells &&
               guards.covers(other.guards);
    }
};

Variant variantFor(const Program& program, const CallFrame& kernel, const Geometry& geometry);
/// Puts a kernel's inputs where its printed form expects them.
void packInputs(const Program& program, const CallFrame& kernel, Call& call);

/// The kernel as C++, which is the same for a CPU and a GPU: their drivers differ.
std::string printKernel(const Program& program, Index kernel, const Variant& variant);
/// Puts code after one of the headers in kernels/.
KernelSource sourceAround(const std::string& name, std::string_view header, std::string_view code,
                          std::vector<std::string> options);

} // namespace tessera::array
