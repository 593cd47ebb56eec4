#pragma once

// What bench-arrays holds generated code against: the shipped programs' loops, as one would write
// them by hand.

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <vector>

namespace by_hand {

using Index = std::int64_t;

constexpr Index kTile = 32;
constexpr Index kStrip = 4;
constexpr int kSweeps = 100;
constexpr int kHalvings = 4;

/// Prints the median seconds of five runs, after one to warm up.
template <class Work> void report(const Work& work) {
    std::vector<double> seconds;
    for (int run = 0; run < 6; ++run) {
        const auto start = std::chrono::steady_clock::now();
        work();
        seconds.push_back(
            std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
    std::sort(seconds.begin() + 1, seconds.end());
    std::printf("%g\n", seconds[3]);
}

} // namespace by_hand
