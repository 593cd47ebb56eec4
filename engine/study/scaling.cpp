#include "study/scaling.h"

namespace tessera {

std::optional<double> ScalingStudy::efficiency(const Trial& trial) const {
    const auto perRank = [](const Trial& one) {
        return one.computedRate() / one.execution.cluster.ranks;
    };
    const double first = perRank(trials.front());
    return first > 0 && trial.ran() ? std::optional(perRank(trial) / first) : std::nullopt;
}

std::vector<int> doublingsUpTo(int most) {
    std::vector<int> counts;
    for (int count = 1; count < most; count *= 2) {
        counts.push_back(count);
    }
    counts.push_back(most);
    return counts;
}

ScalingStudy studyScaling(Scaling kind, const ScenarioOfSize& scenario,
                          const std::vector<Index>& size, const BenchmarkSettings& settings,
                          const Progress& progress) {
    ScalingStudy study{kind, {}};
    for (const Execution& execution : settings.executions) {
        BenchmarkSettings pair = settings;
        pair.executions = {execution, {.backend = Backend::OpenMp}};
        std::vector<Index> sides = scenario(size).model->sides();
        sides.back() *= kind == Scaling::Weak ? execution.cluster.ranks : 1;
        const std::vector<Trial> trials = sweepSizes(scenario, {sides}, pair, [&](double share) {
            return progress && progress((static_cast<double>(study.trials.size()) + share) /
                                        static_cast<double>(settings.executions.size()));
        });
        if (trials.empty()) {
            break;
        }
        study.trials.push_back(trials.front());
    }
    return study;
}

} // namespace tessera
