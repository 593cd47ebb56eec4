#pragma once

#include "kinds/arrays/executors/executor.h"

namespace tessera::array {

/// Carries out code an instruction at a time: the host's on every backend, and a work item's on
/// `reference`.
class Interpreter {
public:
    /// Work items' functions answer from `geometry`, which must outlive it.
    Interpreter(const Program& program, Executor& executor, const Geometry& geometry)
        : program_(program), executor_(executor), geometry_(geometry) {}

    /// The call stack. The first frame stays after the program has finished.
    std::vector<CallFrame>& frames() { return frames_; }
    const std::vector<CallFrame>& frames() const { return frames_; }
    bool finished() const;
    /// Counting from 0.
    void setItem(const Sizes& id) { id_ = id; }

    /// Runs up to an instruction that the owner must carry out and then `skip`. Returns null at the
    /// end, or when `fuel`, of which each instruction uses one, runs out. Throws SourceError.
    const Instruction* run(Index& fuel);
    void skip() { ++frames_.back().position; }

    // In the innermost frame.
    Cell evaluate(const Expr& expr) const;
    Array& array(Index variable) { return frames_.back().arrays[variable]; }
    const Variable& variable(Index number) const {
        return program_.functions[frames_.back().function].variables[number];
    }
    /// The sizes that an instruction's values give.
    Sizes sizesIn(const Instruction& instruction) const;

private:
    /// Returns the position that comes next.
    Index carryOut(const Instruction& instruction, CallFrame& frame, const Code& code);
    void enter(const Instruction& call);
    void leave();
    Index itemNumber(Op op, int axis) const;

    const Program& program_;
    Executor& executor_;
    const Geometry& geometry_;
    Sizes id_{};
    std::vector<CallFrame> frames_;
};

} // namespace tessera::array
