#pragma once

#include "base/pinned.h"
#include "device/device.h"
#include "kinds/membranes/kernels/lanes.h"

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
using WordMemory = std::shared_ptr<Word>;

/// Runs the kernels of membrane systems on a device, in rounds.
class Launcher : public Interface {
public:
    explicit Launcher(Execution execution);

    const Device& device() const { return device_; }

    /// Not cleared. Throws MemoryError, saying that `what` needs more than there is.
    WordMemory allocate(double words, std::string_view what);
    void write(Word* to, std::span<const Word> words) const;
    std::vector<Word> read(const Word* from, Index words) const;

    /// Starts a round of launches, which share so many tallies.
    virtual void begin(Index tallies) = 0;
    /// For the kernels of this round. The items must last until it ends.
    template <class Item> const Item* stage(const std::vector<Item>& items) {
        return static_cast<const Item*>(stageBytes(std::as_bytes(std::span(items))));
    }
    template <class Kernel> void launch(const Kernel& kernel, Index words, Index parts = 1);
    /// Ends the round, and returns its tallies.
    virtual std::vector<Word> finish() = 0;

protected:
    virtual const void* stageBytes(std::span<const std::byte> bytes) = 0;
    virtual void run(const Launch& launch) = 0;

private:
    Device device_;
};

/// For a resolved execution on one device. Throws UnavailableError.
std::unique_ptr<Launcher> makeLauncher(const Execution& execution);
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
    const auto onHost = [&, set = device_.execution().instructionSet](auto... where) {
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
