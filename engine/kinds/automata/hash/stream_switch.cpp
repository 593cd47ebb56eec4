#include "kinds/automata/hash/stream_switch.h"

namespace tessera {
namespace {

/// Each jump ends by merging its layers, which a shorter one does not repay.
constexpr int kLeastExponent = StreamEvolver::kHighestMerge;

} // namespace

std::optional<BigCount> StreamSwitch::advance(const BigCount& steps, const Interrupt& interrupt) {
    using enum StreamEvolver::Outcome;
    if (steps.bits() <= kLeastExponent) {
        return std::nullopt;
    }
    // The first jump must also sort the whole pattern into layers.
    if (!streams_ && steps.bits() > kLeastExponent + 2) {
        lookForStreams();
    }
    while (streams_) {
        if (streams_->isVoid()) {
            streams_.emplace(tree_, evolver_, mergedLevel_, memory_);
        }
        const int exponent = std::min(steps.bits() - 1, mostExponent_);
        const bool isFresh = streams_->bytes() == 0;
        const StreamEvolver::Outcome outcome = streams_->jump(exponent, interrupt);
        if (outcome == Interrupted) {
            return 0;
        }
        if (outcome == Done) {
            ++jumps_;
            if (!streams_->hasPaid()) {
                stop();
            }
            return BigCount(mpz_class(1) << exponent);
        }
        // Such a jump cannot go on after a collection. If it filled the memory alone, it is too
        // long.
        mostExponent_ = isFresh ? exponent - 2 : mostExponent_;
        if (mostExponent_ < kLeastExponent) {
            stop();
        } else {
            evolver_.forget();
        }
    }
    return std::nullopt;
}

/// Looking costs some milliseconds, so it waits until half as much work again has been done.
void StreamSwitch::lookForStreams() {
    const Index computed = evolver_.counts().computed;
    if (computed < lookAt_) {
        return;
    }
    lookAt_ = computed + computed / 2;
    mergedLevel_ = StreamEvolver::mergedLevelFor(tree_);
    mostExponent_ = Motions::kMostLevel;
    if (!streams_.emplace(tree_, evolver_, mergedLevel_, memory_).seesPassingStreams()) {
        streams_.reset();
    }
}

void StreamSwitch::stop() {
    streams_.reset();
    lookAt_ = 3 * evolver_.counts().computed;
}

} // namespace tessera
