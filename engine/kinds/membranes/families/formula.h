#pragma once

#include "kinds/membranes/kernels/sat_kernels.h"
#include "language/source_text.h"
#include "model/simulation.h"

namespace tessera::membrane {

inline constexpr Index kVariableLimit = 34;
inline constexpr Index kClauseLimit = 2000;

/// In conjunctive normal form.
struct Formula {
    Index variables = 0;
    Index clauses = 0;
    /// Without repeats. By clause, and then from the last variable: the order of their rules for
    /// ageing.
    std::vector<Literal> literals;

    /// The leaf's assignment, as DIMACS would have it. A variable's second daughter makes it false.
    std::vector<Index> assignmentIn(Index leaf) const;
    /// `satisfiable` once the system has said so, and the first solution's `assignment`.
    Values answer(const NamedCounts& output, std::span<const Index> solutions) const;
};

/// Throws SourceError.
Formula readDimacs(const SourceText& source);

} // namespace tessera::membrane
