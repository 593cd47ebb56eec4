#pragma once

#include "kinds/arrays/compiler/program.h"

#include <memory>
#include <numeric>
#include <span>

namespace tessera::array {

struct Address {
    Cell* cells = nullptr;
    /// In a GPU's memory.
    bool remote = false;

    Address operator+(Index offset) const { return {cells + offset, remote}; }
};

/// An array's size along each dimension. Dimensions that it lacks have size 1.
using Sizes = std::array<Index, kMostDimensions>;

inline Index cellsIn(std::span<const Index> sizes) {
    return std::accumulate(sizes.begin(), sizes.end(), Index{1}, std::multiplies());
}

/// An array, with its cells row after row. A called function shares its caller's cells.
struct Array {
    Sizes sizes{};
    /// Null if it has no cells, or is parlocal and outside a group.
    std::shared_ptr<const Address> block;

    Index cells() const { return cellsIn(sizes); }
    Address address() const { return block ? *block : Address{}; }
};

/// One call of a function.
struct CallFrame {
    Index function = 0;
    /// The instruction that comes next.
    Index position = 0;
    /// By variable. `arrays` ends with the last array.
    std::vector<Cell> scalars;
    std::vector<Array> arrays;

    CallFrame(const Program& program, Index number)
        : function(number), scalars(program.functions[number].variables.size()) {
        const std::vector<Variable>& variables = program.functions[number].variables;
        arrays.resize(variables.rend() - std::ranges::find_if(variables.rbegin(), variables.rend(),
                                                              &Variable::isArray));
    }
};

} // namespace tessera::array
