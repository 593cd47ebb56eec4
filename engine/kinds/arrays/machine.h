#pragma once

#include "kinds/arrays/array_fourier.h"
#include "kinds/arrays/interpreter.h"

namespace tessera::array {

/// Runs a program's serial code, and hands its launches to a device.
class Machine {
public:
    Machine(const Program& program, Executor& executor)
        : program_(program), executor_(executor), host_(program, executor, threads_),
          fourier_(executor.hostExecution()) {}

    std::vector<CallFrame>& frames() { return host_.frames(); }
    const std::vector<CallFrame>& frames() const { return host_.frames(); }
    /// What kernels run on.
    Geometry& threads() { return threads_; }
    const Geometry& threads() const { return threads_; }
    bool finished() const { return host_.finished(); }

    void start(CallFrame first);
    /// Goes towards the first launch, but only so far as takes a moment.
    void prepare();
    /// Makes the next launch, and goes on up to the one after. Returns its work items. It throws
    /// SourceError or Abandoned, and the state is then of no use.
    double step();

private:
    /// Runs serial code, and returns the launch that it reached, if any.
    const Instruction* runSerialCode(Index fuel);
    /// Both return how many cells or items they handled.
    Index carryOut(const Instruction& instruction);
    Index dispatch(const Instruction& instruction);

    Index assignArray(const Instruction& instruction);
    Array copyOf(const Array& array, Space from, Space to);
    void setThreads(const Instruction& instruction);
    Index launch(const Instruction& instruction);
    Index multiply(const Instruction& instruction);
    Index transform(const Instruction& instruction);
    void fold(const Instruction& instruction);

    const Program& program_;
    Executor& executor_;
    Geometry threads_;
    Interpreter host_;
    ArrayFourier fourier_;
};

} // namespace tessera::array
