#include "study/limits.h"

#include "model/capabilities.h"

#include <cmath>
#include <numeric>

namespace tessera {

void measureLimits(const Model& model, std::span<Trial> trials) {
    constexpr int kAttempts = 4;
    const auto* demanding = model.as<Demanding>();
    for (Trial& trial : trials) {
        const Backend backend = trial.execution.backend;
        if (demanding == nullptr || trial.computedRate() <= 0 || !rowOf(backend).isDevice) {
            continue;
        }
        const auto [operations, arithmetic, bytes] = demanding->demandOn(trial.execution);
        const double cells = std::accumulate(
            trial.timedSize.begin(), trial.timedSize.end(), 1.0,
            [](double product, Index side) { return product * static_cast<double>(side); });
        try {
            // Other programs can only lower a peak, so one that was beaten is measured again.
            double byArithmetic = operations > 0 ? 0 : HUGE_VAL;
            double byMemory = 0;
            for (int attempt = 0;
                 attempt < kAttempts && std::min(byArithmetic, byMemory) < trial.computedRate();
                 ++attempt) {
                byArithmetic = std::max(
                    byArithmetic,
                    operations > 0 ? peakOperations(trial.execution, arithmetic) / operations : 0);
                byMemory = std::max(byMemory, peakCopying(trial.execution, cells * bytes) / bytes *
                                                  static_cast<double>(trial.depth));
            }
            // A grid may stay on the chip for longer than a pass, and so beat any copy.
            byMemory = byMemory < trial.computedRate() && operations > 0 ? HUGE_VAL : byMemory;
            trial.limit = {std::min(byArithmetic, byMemory), byMemory < byArithmetic};
        } catch (const MemoryError&) {
            // With no room to time a copy, the limit stays unknown.
        }
    }
}

} // namespace tessera
