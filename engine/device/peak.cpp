#include "device/peak.h"

#include "base/stopwatch.h"
#include "device/device.h"
#include "device/gpu.h"
#include "device/host/parallel_for.h"
#include "device/kernels/peak_loop.h"

#include <cmath>
#include <cstring>

namespace tessera {
namespace {

/// The shortest time of one run, out of all that fit in a few hundredths of a second.
double bestSeconds(const std::function<void()>& run) {
    constexpr double kPatience = 0.03;
    double best = HUGE_VAL;
    const Stopwatch spent;
    for (int count = 0; count < 3 || spent.seconds() < kPatience; ++count) {
        const Stopwatch one;
        run();
        best = std::min(best, one.seconds());
    }
    return best;
}

/// The empty assembly keeps the compiler from folding the operations.
#define TESSERA_PEAK_LOOP(name, features, bytes)                                                   \
    template <class Number> __attribute__((target(features))) void name() {                        \
        typedef Number Vector                                                                      \
            __attribute__((vector_size(bytes))); /* NOLINT(modernize-use-using) */                 \
        Vector words[kPeakChains]{};             /* NOLINT(modernize-avoid-c-arrays) */            \
        Vector other{};                                                                            \
        asm volatile("" : "+v"(other));                                                            \
        runPeakLoop(                                                                               \
            words, [&](Vector & word, int turn) __attribute__((target(features))) {                \
                if constexpr (std::is_integral_v<Number>) {                                        \
                    word ^= other;                                                                 \
                } else {                                                                           \
                    word = turn % 2 == 0 ? word + other : word * other;                            \
                }                                                                                  \
                asm volatile("" : "+v"(word));                                                     \
            });                                                                                    \
    }

TESSERA_PEAK_LOOP(peakOnSse2, "sse2", 16)
TESSERA_PEAK_LOOP(peakOnAvx2, "avx2", 32)
TESSERA_PEAK_LOOP(peakOnAvx512, "avx512f", 64)

/// In bytes of results a second.
template <class Number> double peakOnHost(const Execution& execution) {
    constexpr Index kLoopsForThread = 128;
    const auto set =
        static_cast<std::size_t>(execution.instructionSet.value_or(InstructionSet::Sse2));
    const auto loop =
        std::array{peakOnSse2<Number>, peakOnAvx2<Number>, peakOnAvx512<Number>}.at(set);
    const Index loops = kLoopsForThread * execution.threads;
    const double seconds =
        bestSeconds([&] { parallelFor(execution, loops, [&](Index, int) { loop(); }); });
    return static_cast<double>((loops * kPeakChains * kPeakRounds * 16) << set) / seconds;
}

/// In instructions of single threads a second.
double peakOnGpu(const std::string& name) {
    constexpr int kThreads = 256;
    const DeviceModule module(builtInImage("cuda_peak"));
    GpuKernel kernel = module.kernel(name);
    const Index blocks = 2 * residentBlocks(kernel, kThreads);
    const DeviceBuffer words(Index{sizeof(double)} * (kPeakChains + 1));
    Stream().clear(words);
    const double seconds = bestSeconds([&] {
        Stream().launch(kernel, blocks, kThreads, words.as<void>());
        Stream().wait();
    });
    return static_cast<double>(blocks * kThreads * kPeakChains * kPeakRounds) / seconds;
}

} // namespace

double peakOperations(const Execution& execution, Arithmetic arithmetic) {
    const bool onGpu = execution.backend == Backend::Cuda;
    switch (arithmetic) {
    case Arithmetic::Logic:
        return onGpu ? 32 * peakOnGpu("peakLogic") : 8 * peakOnHost<long long>(execution);
    case Arithmetic::Single:
        return onGpu ? peakOnGpu("peakSingle") : peakOnHost<float>(execution) / sizeof(float);
    case Arithmetic::Double:
        break;
    }
    return onGpu ? peakOnGpu("peakDouble") : peakOnHost<double>(execution) / sizeof(double);
}

double peakCopying(const Execution& execution, double bytes) {
    // More would only take longer: it is far beyond any cache.
    constexpr double kMostBytes = 512 << 20;
    constexpr double kLeastCopied = 64 << 20;
    const Index shares = execution.backend == Backend::Cuda ? 1 : execution.threads;
    const Index share =
        static_cast<Index>(std::clamp(bytes, 1e5, kMostBytes)) / (128 * shares) * 64 + 64;
    const auto laps = static_cast<Index>(kLeastCopied) / (share * shares) + 1;
    Device device(execution);
    const Memory memory =
        device.allocate("the copy that is timed", static_cast<double>(2 * share * shares));
    auto* const first = static_cast<std::byte*>(memory.get());
    device.clear(first, 2 * share * shares);
    const double seconds = bestSeconds([&] {
        parallelFor(execution, shares, [&](Index own, int) {
            for (Index lap = 0; lap < laps; ++lap) {
                device.copy(first + (2 * own + 1) * share, first + 2 * own * share, share);
            }
        });
        if (device.isGpu()) {
            Stream().wait();
        }
    });
    return static_cast<double>(2 * share * shares * laps) / seconds;
}

} // namespace tessera
