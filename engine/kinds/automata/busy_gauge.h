#pragma once

#include "base/region.h"

#include <span>
#include <vector>

namespace tessera {

/// Chooses between a dense kernel, which is fastest and skips nothing, and patches. While the dense
/// one runs it watches a few scattered samples of the grid, which costs next to nothing.
class BusyGauge {
public:
    /// Patches are faster while less than `breakEven` of them are awake. A busy patch wakes its
    /// neighbours: about `spread` patches in all.
    BusyGauge(const Region& extent, Size sampleSize, double breakEven, double spread);

    const std::vector<Region>& samples() const { return samples_; }
    /// Given each sample's `signatureOf`: whether enough are empty, or as they were at one of the
    /// last two looks.
    bool looksQuiet(std::span<const std::uint64_t> signatures, Index generation);
    /// Given the share of patches that are awake. After a yes, nothing looks quiet for a while.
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
    /// In generations. It doubles while patches keep failing.
    Index rest_ = kShortestRest / 2;
    double runSteps_ = 0;
    double runAwakeSteps_ = 0;
};

} // namespace tessera
