#include "kinds/membranes/launcher.h"

#include "base/errors.h"
#include "device/host/parallel_for.h"

namespace tessera::membrane {
namespace {

constexpr Index kLargestSpare = Index{512} << 20;

class HostLauncher final : public Launcher {
public:
    using Launcher::Launcher;

    void begin(Index tallies) override {
        count_ = tallies;
        tallies_.resize(device().execution().threads);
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

private:
    const void* stageBytes(std::span<const std::byte> bytes) override { return bytes.data(); }

    void run(const Launch& launch) override {
        constexpr Index kCacheLineWords = 8;
        const Index end = ceilDiv(launch.words, launch.hostWords) * launch.hostWords;
        const Index tasks = ceilDiv(end, kPaddedWords);
        parallelFor(device().execution(), tasks * launch.parts, [&](Index task, int thread) {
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

Launcher::Launcher(Execution execution)
    : device_(std::move(execution),
              {.spares = 3, .largestSpare = kLargestSpare, .hostShare = 0.875}) {}

WordMemory Launcher::allocate(double words, std::string_view what) {
    // A system that grows would otherwise spend its time on allocations. Room for the next few
    // doublings costs nothing until it is used.
    const double bytes = words * sizeof(Word);
    const double reserve = std::clamp<double>(8 * bytes, 1 << 20, kLargestSpare);
    return std::static_pointer_cast<Word>(
        device_.allocate(what, bytes, static_cast<Index>(reserve)));
}

void Launcher::write(Word* to, std::span<const Word> words) const {
    device_.transfer(to, words.data(), static_cast<Index>(words.size_bytes()));
}

std::vector<Word> Launcher::read(const Word* from, Index words) const {
    std::vector<Word> copied(words);
    device_.transfer(copied.data(), from, words * Index{sizeof(Word)});
    return copied;
}

std::unique_ptr<Launcher> makeLauncher(const Execution& execution) {
    if (execution.backend == Backend::Cuda) {
        return makeCudaLauncher(execution);
    }
    return std::make_unique<HostLauncher>(execution);
}

} // namespace tessera::membrane
