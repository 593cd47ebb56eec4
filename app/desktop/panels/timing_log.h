#pragma once

#include "session/runner_status.h"
#include "study/benchmark_report.h"

#include <deque>

namespace tessera {

/// Remembers recent measurements of one model, and the latest sprint between its backends.
///
/// What a backend does while playing cannot be set against what another did earlier, since the work
/// changes: a soup settles, say. So speed-ups come only from a sprint.
class TimingLog {
public:
    struct Entry {
        Measurement measurement;
        /// Seconds spent painting during it.
        double render = 0;
    };
    struct Summary {
        Execution execution;
        double secondsPerStep = 0;
        /// Of the cells that were computed, and of all, skipped or not.
        double computedRate = 0;
        double totalRate = 0;
        /// Whether the figures come from the sprint. Otherwise they are medians from playing.
        bool sprinted = false;
        std::optional<SpeedUp> speedUp;
    };

    void add(const Measurement& measurement, double render);
    void add(const Sprint& sprint);
    /// Forgets everything if the model is a new one.
    void follow(const std::shared_ptr<const Model>& model);

    const std::deque<Entry>& recent() const { return recent_; }
    /// The share of cells skipped in about the last second of stepping. Unset before any steps.
    std::optional<double> skippedShare() const;
    const std::optional<Sprint>& sprint() const { return sprint_; }
    /// A summary for each execution: those of the sprint first, with the slowest at the top.
    std::vector<Summary> summaries(Backend baseline) const;
    /// The executions to sprint, five at most: the baseline, the first of `chosen`, and then any
    /// others from `chosen` or `summaries` that are quick to start and to time.
    std::vector<Execution> entrants(const Execution& baseline,
                                    const std::vector<Execution>& chosen) const;

private:
    struct Record {
        Execution execution;
        std::deque<Measurement> measurements;
    };

    std::shared_ptr<const Model> model_;
    double speed_ = 0;
    std::deque<Entry> recent_;
    std::vector<Record> records_;
    std::optional<Sprint> sprint_;
};

} // namespace tessera
