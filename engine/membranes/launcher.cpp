#include "membranes/launcher.h"

#include "compute/gpu.h"
#include "compute/host_memory.h"
#include "compute/parallel_for.h"
#include "core/errors.h"

namespace tessera::membrane {
namespace {

class HostLauncher final : public Launcher {
public:
    using Launcher::Launcher;

    void write(Word* to, std::span<const Word> words) override { std::ranges::copy(words, to); }
    std::vector<Word> read(const Word* from, Index words) override { return {from, from + words}; }

    void begin(Index tallies) override {
        count_ = tallies;
        tallies_.resize(execution().threads);
        std::ranges::for_each(tallies_, &std::vector<Word>::clear);
    }

    std::vector<Word> finish() override {
        std::vector<Word> sums(count_);
        for (const std::vector<Word>& own : tallies_) {
            if (!own.empty()) {
                std::ranges::transform(sums, own, sums.begin(), std::plus());
            }
        }
        return sums;
    }

    void sample(Index count, Residence /*residence*/, Samples& samples,
                const std::function<void(std::uint8_t*)>& paint) override {
        samples.onDevice = false;
        samples.host.resize(count);
        paint(samples.host.data());
    }

private:
    /// Some is left for the rest of the program.
    Index availableBytes() const override { return availableHostMemory() / 8 * 7; }

    Memory allocateBytes(Index bytes) override {
        const auto buffer = std::make_shared<HostBuffer>(bytes);
        return {buffer, buffer->as<Word>()};
    }

    const void* stageBytes(std::span<const std::byte> bytes) override { return bytes.data(); }

    void run(const Launch& launch) override {
        constexpr Index kCacheLineWords = 8;
        const Index end = ceilDiv(launch.words, launch.hostWords) * launch.hostWords;
        const Index tasks = ceilDiv(end, kPaddedWords);
        parallelFor(execution(), tasks * launch.parts, [&](Index task, int thread) {
            tallies_[thread].resize(count_ + kCacheLineWords);
            const Index first = task % tasks * kPaddedWords;
            launch.onHost(first, std::min(first + kPaddedWords, end), task / tasks,
                          tallies_[thread].data());
        });
    }

    Index count_ = 0;
    /// For each thread. Empty until it has had a task.
    std::vector<std::vector<Word>> tallies_;
};

} // namespace

Memory Launcher::allocate(double words, std::string_view what) {
    constexpr Index kLargestSpare = Index{512} << 20;
    constexpr Index kSmallest = Index{1} << 20;
    constexpr std::size_t kSpares = 3;

    const double needed = words * sizeof(Word);
    const double most = execution_.deviceMemory > 0 && onGpu()
                            ? static_cast<double>(execution_.deviceMemory - bytesInUse_)
                            : 0x1p62;
    const std::string_view kind = onGpu() ? "GPU memory" : "memory";
    requireMemory(what, needed, static_cast<Index>(most), kind);
    const auto bytes = static_cast<Index>(needed);

    std::pair<Index, Memory> held;
    if (const auto spare =
            std::ranges::find_if(spares_, [&](const auto& other) { return other.first >= bytes; });
        spare != spares_.end()) {
        held = std::move(*spare);
        spares_.erase(spare);
    } else {
        // Room for the next few doublings costs nothing until it is used.
        held.first = std::max(bytes, std::min(kLargestSpare, std::max(kSmallest, 8 * bytes)));
        if (held.first > kSmallest && held.first > availableBytes() / 2) {
            spares_.clear();
            requireMemory(what, needed, availableBytes(), kind);
            held.first = std::max<Index>(bytes, sizeof(Word));
        }
        held.second = allocateBytes(held.first);
    }
    bytesInUse_ += bytes;
    Word* const first = held.second.get();
    return {first, [this, held = std::move(held), bytes](Word*) mutable {
                bytesInUse_ -= bytes;
                if (held.first <= kLargestSpare) {
                    spares_.insert(std::ranges::upper_bound(spares_, held), std::move(held));
                    spares_.erase(spares_.begin(),
                                  spares_.end() - std::min(spares_.size(), std::size_t{kSpares}));
                }
            }};
}

std::unique_ptr<Launcher> makeLauncher(const Execution& execution) {
    if (execution.backend == Backend::Cuda && !gpu().available()) {
        throw UnavailableError(gpu().problem);
    }
#if TESSERA_WITH_CUDA
    if (execution.backend == Backend::Cuda) {
        return makeCudaLauncher(execution);
    }
#endif
    return std::make_unique<HostLauncher>(execution);
}

} // namespace tessera::membrane
