#pragma once

#include "device/blas.h"
#include "kinds/arrays/frame.h"
#include "kinds/arrays/kernels/operations.h"
#include "model/simulation.h"

#include <atomic>

namespace tessera::array {

/// Unwinds a step that `Executor::cancel` has stopped.
struct Abandoned : std::exception {};

/// What an executor is made for.
struct Assignment {
    const Program& program;
    Execution execution;
    bool hasProducts;
    /// It adds to `compile` and `transfer`.
    Timings& timings;
};

/// Holds an array program's parallel variables, and runs its launches. The work may lag behind the
/// caller until `finish`.
class Executor : public Interface {
public:
    /// `hostSource` is as in Device::Policy.
    explicit Executor(Assignment assignment, std::function<Memory(Index)> hostSource = {});

    /// Makes an uninitialised array, which must not outlive the executor. Throws InputError if it
    /// does not fit.
    Array allocate(const Sizes& sizes, Space space);
    Array zeros(const Sizes& sizes, Space space);
    /// Any thread may ask.
    MemoryUse memory() const { return host_.memory() + (gpu_ ? gpu_->memory() : MemoryUse{}); }
    /// Whether parallel variables lie apart from the host's.
    bool hasOwnMemory() const { return gpu_.has_value(); }
    /// For work that is always done on the host.
    Execution hostExecution() const;
    const Device& deviceOf(bool remote) const { return remote ? gpu_.value() : host_; }

    void copy(Address to, Address from, Index count) const;
    /// A copy between the host's variables and the parallel ones, which is timed apart.
    void transfer(Address to, Address from, Index count);

    /// The frame is a kernel's, with its inputs.
    virtual void launch(const CallFrame& kernel, const Geometry& geometry) = 0;
    virtual void multiply(const Product& product) = 0;
    /// Of one value or more.
    virtual Cell fold(Fold fold);
    /// Throws SourceError for the first launch that failed, or Abandoned.
    virtual void finish() {}

    /// Sets or clears the cancel flag, from any thread. While it is set, work stops early and
    /// leaves arrays half written.
    void cancel(bool cancelled);
    bool isCancelled() const { return std::atomic_ref(*cancelled_).load() != 0; }
    void throwIfCancelled() const;

protected:
    const Program& program() const { return assignment_.program; }
    const Execution& execution() const { return assignment_.execution; }
    Timings& timings() const { return assignment_.timings; }

    [[noreturn]] void report(const Failure& failure) const;

    const int* cancelFlag() const { return cancelled_; }
    /// For kernels that cannot read ordinary memory.
    void moveCancelFlagTo(int* flag) { cancelled_ = flag; }

private:
    Assignment assignment_;
    Device host_;
    std::optional<Device> gpu_;
    int ownFlag_ = 0;
    int* cancelled_ = &ownFlag_;
};

/// For a resolved execution. Throws UnavailableError.
std::unique_ptr<Executor> makeExecutor(const Assignment& assignment);

std::unique_ptr<Executor> makeReferenceExecutor(const Assignment& assignment);
std::unique_ptr<Executor> makeCudaExecutor(const Assignment& assignment);
std::unique_ptr<Executor> makeHybridExecutor(const Assignment& assignment);

} // namespace tessera::array
