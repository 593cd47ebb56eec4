#pragma once

#include "kinds/membranes/families/family.h"

#include <fmt/format.h>

namespace tessera::membrane {

/// What the two designs share: a leaf for each assignment, and a counter that stalls at the first
/// clause that is not satisfied.
class SatFamily : public Family {
public:
    Index divisions() const final { return n_; }
    std::string candidateIn(Index leaf) const final {
        return fmt::format("assignment {}", fmt::join(formula_.assignmentIn(leaf), " "));
    }
    Values answer(const NamedCounts& output, std::span<const Index> solutions) const final {
        return formula_.answer(output, solutions);
    }

protected:
    explicit SatFamily(Formula formula)
        : formula_(std::move(formula)), n_(formula_.variables), m_(formula_.clauses) {}

    std::string problem() const {
        return fmt::format("SAT for {} and {}", formatCount(n_, "variable"),
                           formatCount(m_, "clause"));
    }

    /// Before the check: the literals that a leaf has found true, which are its objects r.
    Score scoreOfLiterals(const System& system) const {
        Score score{.top = std::ssize(formula_.literals) + 1};
        for (Index object = 0; object < std::ssize(system.objects); ++object) {
            if (system.objects[object].name == "r") {
                score.weights.push_back({object, 1});
            }
        }
        return score;
    }

    /// The score during the check: the clauses passed. The counter starts at `firstIndex`.
    Score scoreOfCounter(const System& system, const std::string& counter, Index firstIndex,
                         bool decided) const {
        Score score{m_, {}, m_, decided};
        for (Index passed = 0; passed < m_; ++passed) {
            score.weights.push_back(
                {system.objectNamed({counter, {firstIndex + passed}}), passed - m_});
        }
        return score;
    }

    /// The counter of each leaf, after so many clauses. `passed` is the first clause's plane.
    static void describeCounter(Leaves& leaves, const std::string& counter, Index firstIndex,
                                Index passed, Index clauses) {
        for (Index done = 0; done <= clauses; ++done) {
            leaves.add({counter, {firstIndex + done}}, 1,
                       done > 0 ? std::optional(passed + done - 1) : std::nullopt,
                       done < clauses ? std::optional(passed + done) : std::nullopt);
        }
    }

    const Formula formula_;
    /// Variables and clauses.
    const Index n_;
    const Index m_;
};

} // namespace tessera::membrane
