#pragma once

#include "arrays/frame.h"
#include "arrays/kernels/operations.h"
#include "core/simulation.h"

#include <atomic>

namespace tessera::array {

/// Unwinds a step that `Device::cancel` has stopped.
struct Abandoned : std::exception {};

/// c = a b, where a is `rows` by `inner`, and b `inner` by `columns`. None of those is zero.
struct Product {
    const double* a;
    const double* b;
    double* c;
    Index rows;
    Index inner;
    Index columns;

    Product rowsFrom(Index first, Index count) const {
        return {a + first * inner, b, c + first * columns, count, inner, columns};
    }
};

/// What a device is made for.
struct Assignment {
    const Program& program;
    Execution execution;
    bool hasProducts;
    /// It adds to `compile` and `transfer`.
    Timings& timings;
};

/// Keeps parallel variables, and runs launches. By default, its memory is the host's. Its work may
/// run behind its caller until `finish`.
class Device {
public:
    explicit Device(Assignment assignment) : assignment_(std::move(assignment)) {}
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    virtual ~Device() = default;

    /// Its cells hold anything. It must not outlive the device. Throws InputError if it does not
    /// fit.
    Array allocate(const Sizes& sizes, Space space);
    Array zeros(const Sizes& sizes, Space space);
    /// Any thread may ask.
    MemoryUse memory() const { return {hostBytes_, deviceBytes_}; }
    virtual bool hasOwnMemory() const { return false; }

    virtual void clear(Address cells, Index count);
    virtual void copy(Address to, Address from, Index count);
    /// A copy between the host's variables and the parallel ones, which is timed apart.
    void transfer(Address to, Address from, Index count);

    /// The frame is a kernel's, with its inputs.
    virtual void launch(const Frame& kernel, const Geometry& geometry) = 0;
    virtual void multiply(const Product& product) = 0;
    /// Of one value or more.
    virtual Cell fold(Fold fold);
    /// Throws SourceError for the first launch that failed, or Abandoned.
    virtual void finish() {}

    /// From any thread. Work stops soon, leaving arrays half written, until it is called with
    /// false.
    void cancel(bool cancelled);
    bool isCancelled() const { return std::atomic_ref(*cancelled_).load() != 0; }
    void throwIfCancelled() const;

protected:
    const Program& program() const { return assignment_.program; }
    const Execution& execution() const { return assignment_.execution; }
    Timings& timings() const { return assignment_.timings; }

    /// Throws InputError if it does not fit.
    virtual std::shared_ptr<void> reserve(Index bytes, bool remote);
    [[noreturn]] void report(const Failure& failure) const;

    const int* cancelFlag() const { return cancelled_; }
    /// For kernels that cannot read ordinary memory.
    void moveCancelFlagTo(int* flag) { cancelled_ = flag; }

private:
    struct Reserved {
        Address address;
        Index bytes;
        std::shared_ptr<void> memory;
    };

    Reserved spareOrNew(Index bytes, bool remote);
    void keepSpare(Reserved released);
    std::atomic<Index>& bytesOf(bool remote) { return remote ? deviceBytes_ : hostBytes_; }

    Assignment assignment_;
    /// Loops make arrays of the same sizes again and again, and fresh memory is slow.
    std::vector<Reserved> spares_;
    std::atomic<Index> hostBytes_ = 0;
    std::atomic<Index> deviceBytes_ = 0;
    int ownFlag_ = 0;
    int* cancelled_ = &ownFlag_;
};

/// For a resolved execution. Throws UnavailableError.
std::unique_ptr<Device> makeDevice(const Assignment& assignment);

std::unique_ptr<Device> makeReferenceDevice(const Assignment& assignment);
/// Only in a build with CUDA.
std::unique_ptr<Device> makeCudaDevice(const Assignment& assignment);
std::unique_ptr<Device> makeHybridDevice(const Assignment& assignment);

} // namespace tessera::array
