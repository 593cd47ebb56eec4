#pragma once

#include "study/benchmark.h"

namespace tessera {

/// How a race stands.
struct Standings {
    struct Lane {
        Execution execution;
        bool isReady = false;
        /// Why it makes no more steps. Empty while it does.
        std::string ending;
        BigCount generation;
        /// The time that it has had for stepping.
        double seconds = 0;
        /// Both over about the last second.
        double stepsPerSecond = 0;
        double updatesPerSecond = 0;
        /// Over the slowest lane, on the same steps: those up to the last checkpoint of them all.
        std::optional<double> speedUp;

        /// "OpenMP, 8 threads, dynamic: 7.1x"
        std::string heading() const;
        /// "Generation 12,345", or why it is not running.
        std::string progress() const;
        /// "1.20 k gen/s · 35.1 G cells/s"
        std::string rates(const Model& model) const;
    };

    std::vector<Lane> lanes;
    /// The latest generation at which two lanes or more have been compared, and how many have.
    std::optional<BigCount> comparedAt;
    Index comparedLanes = 0;
    /// The first generation at which any two were found to differ.
    std::optional<BigCount> differedAt;
    bool running = false;
    std::optional<Index> recordedFrames;

    /// What the checksums say, in a sentence.
    std::string verdict() const;
};

} // namespace tessera
