#pragma once

#include "core/execution.h"
#include "core/viewport.h"
#include "membranes/kernels/lanes.h"

#include <functional>
#include <span>

namespace tessera::membrane {

/// A kernel, ready for either kind of processor. See kernels/lanes.h.
struct Launch {
    Index words;
    Index parts;
    /// For a GPU: the entry, its argument, and the words of a thread.
    const char* name;
    const void* kernel;
    int deviceWords;
    /// For the CPU: does the words from `first` to before `end`, which are multiples of these.
    int hostWords;
    std::function<void(Index first, Index end, Index part, Word* tallies)> onHost;
};

/// Its launcher must outlive it.
using Memory = std::shared_ptr<Word>;

/// Holds memory on the CPU or a GPU, and runs kernels on it, in order.
class Launcher {
public:
    explicit Launcher(Execution execution) : execution_(std::move(execution)) {}
    Launcher(const Launcher&) = delete;
    Launcher& operator=(const Launcher&) = delete;
    virtual ~Launcher() = default;

    bool onGpu() const { return execution_.backend == Backend::Cuda; }
    const Execution& execution() const { return execution_; }
    Index bytesInUse() const { return bytesInUse_; }

    /// Not cleared. Throws InputError, saying that `what` needs more than there is.
    Memory allocate(double words, std::string_view what);
    virtual void write(Word* to, std::span<const Word> words) = 0;
    virtual std::vector<Word> read(const Word* from, Index words) = 0;

    /// Starts a round of launches, which share so many tallies.
    virtual void begin(Index tallies) = 0;
    /// For the kernels of this round. The items must last until it ends.
    template <class Item> const Item* stage(const std::vector<Item>& items) {
        return static_cast<const Item*>(stageBytes(std::as_bytes(std::span(items))));
    }
    template <class Kernel> void launch(const Kernel& kernel, Index words, Index parts = 1);
    /// Ends the round, and returns its tallies.
    virtual std::vector<Word> finish() = 0;

    /// Has `paint` write so many samples, and leaves them where they are wanted if it can.
    virtual void sample(Index count, Residence residence, Samples& samples,
                        const std::function<void(std::uint8_t*)>& paint) = 0;

protected:
    virtual Index availableBytes() const = 0;
    virtual Memory allocateBytes(Index bytes) = 0;
    virtual const void* stageBytes(std::span<const std::byte> bytes) = 0;
    virtual void run(const Launch& launch) = 0;

private:
    Execution execution_;
    Index bytesInUse_ = 0;
    /// With their sizes. A system that grows would otherwise spend its time on allocations.
    std::vector<std::pair<Index, Memory>> spares_;
};

/// For a resolved execution on one device. Throws UnavailableError.
std::unique_ptr<Launcher> makeLauncher(const Execution& execution);
/// Only in a build with CUDA.
std::unique_ptr<Launcher> makeCudaLauncher(const Execution& execution);

template <int kRunWords> struct HostLanes {
    static constexpr int kWords = kRunWords;

    Index first;
    Index part;
    Word* tallies;

    Index word(int index) const { return first + index; }
    bool any(bool truth) const { return truth; }
    void tally(Index slot, Word amount) const { tallies[slot] += amount; }
};

/// Everything that the kernel calls is compiled into these, and so for their instruction set.
template <class Kernel> struct OnHost {
    // NOLINTBEGIN(readability-non-const-parameter): the lanes write to the tallies
    [[gnu::flatten]] static void sse2(Kernel kernel, Index first, Index end, Index part,
                                      Word* tallies) {
        for (; first < end; first += Kernel::kHostWords) {
            kernel(HostLanes<Kernel::kHostWords>{first, part, tallies});
        }
    }
    // NOLINTEND(readability-non-const-parameter)
    [[gnu::flatten, gnu::target("avx2")]] static void avx2(const Kernel& kernel, Index first,
                                                           Index end, Index part, Word* tallies) {
        sse2(kernel, first, end, part, tallies);
    }
    [[gnu::flatten, gnu::target("avx512f,avx512bw,avx512dq,avx512vl")]] static void
    avx512(const Kernel& kernel, Index first, Index end, Index part, Word* tallies) {
        sse2(kernel, first, end, part, tallies);
    }
};

template <class Kernel> void Launcher::launch(const Kernel& kernel, Index words, Index parts) {
    if (words == 0 || parts == 0) {
        return;
    }
    const auto onHost = [&, set = execution_.instructionSet](auto... where) {
        if (set == InstructionSet::Avx512) {
            OnHost<Kernel>::avx512(kernel, where...);
        } else if (set == InstructionSet::Avx2) {
            OnHost<Kernel>::avx2(kernel, where...);
        } else {
            OnHost<Kernel>::sse2(kernel, where...);
        }
    };
    run({words, parts, Kernel::kName, &kernel, Kernel::kDeviceWords, Kernel::kHostWords, onHost});
}

} // namespace tessera::membrane
