#pragma once

#include "kinds/automata/rules/rule.h"

namespace tessera {

/// Any rule on the 3x3 block as a tree, which kernels can walk without being compiled for it.
struct GeneralTree {
    explicit GeneralTree(const Rule& rule);

    bool alternates() const { return oddRoot != tree.root; }

    TreeRule tree;
    /// In place of the tree's root, for odd generations.
    std::uint32_t oddRoot = 0;
};

} // namespace tessera
