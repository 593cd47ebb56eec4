#pragma once

#include "base/region.h"

#include <span>
#include <vector>

namespace tessera {

/// Chooses between the dense kernel, which is fastest but skips nothing, and stepping by patches.
/// While the dense kernel runs, the gauge cheaply watches a few scattered samples of the grid.
class BusyGauge {
public:
    /// Patches are faster while less than `breakEven` of them are awake. A busy patch wakes its
    /// neighbours: about `spread` patches in all.
    BusyGauge(const Region& extent, Size sampleSize, double breakEven, double spread);

    const std::vector<Region>& samples() const { return samples_; }
    /// Whether patches are worth trying, given each sample's `signatureOf`: enough samples must be
    /// empty, or as they were at one of the last two looks.
    bool looksQuiet(std::span<const std::uint64_t> signatures, Index generation);
    /// Whether too many patches are awake to pay. If so, `looksQuiet` says no for a while.
    bool isTooBusy(double awakeShare, Index generation);
    /// Patches have made these steps, with this share of them awake.
    void notePatches(Index steps, double awakeShare);

private:
    static constexpr Index kShortestRest = 1024;

    /// A run of patches starts with all that are occupied, so short runs may not pay.
    void endRun(bool paid, Index generation);

    std::vector<Region> samples_;
    double breakEven_;
    double spread_;
    std::vector<std::uint64_t> last_;
    std::vector<std::uint64_t> beforeLast_;
    Index lookedAt_ = -1;
    /// When patches were last given up.
    Index gaveUpAt_ = -1;
    /// The generations to wait before trying patches again. It doubles while they keep failing.
    Index rest_ = kShortestRest / 2;
    double runSteps_ = 0;
    double runAwakeSteps_ = 0;
};

} // namespace tessera
