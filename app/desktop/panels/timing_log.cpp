#include "desktop/panels/timing_log.h"

#include "distribute/backends.h"

namespace tessera {
namespace {

/// About half a minute.
constexpr std::size_t kKeptMeasurements = 300;

template <class Value> void appendBounded(std::deque<Value>& values, Value value) {
    values.push_back(std::move(value));
    if (values.size() > kKeptMeasurements) {
        values.pop_front();
    }
}

} // namespace

void TimingLog::follow(const std::shared_ptr<const Model>& model) {
    if (const auto old = std::exchange(model_, model); !old || !old->runsLike(*model)) {
        recent_.clear();
        records_.clear();
        sprint_.reset();
    }
}

void TimingLog::add(const Sprint& sprint) {
    if (model_ && model_->runsLike(*sprint.model)) {
        sprint_ = sprint;
    }
}

void TimingLog::add(const Measurement& measurement, double render) {
    follow(measurement.model);
    appendBounded(recent_, {measurement, render});
    if (!measurement.speed) {
        return;
    }
    if (std::exchange(speed_, *measurement.speed) != *measurement.speed && !records_.empty()) {
        records_.clear();
        sprint_.reset();
    }
    const Execution key = essentialsOf(measurement.execution);
    auto record = std::find_if(records_.begin(), records_.end(),
                               [&](const Record& known) { return known.execution == key; });
    if (record == records_.end()) {
        record = records_.insert(record, {key, {}});
    }
    appendBounded(record->measurements, measurement);
}

std::optional<double> TimingLog::skippedShare() const {
    constexpr Index kSummed = 10;
    Work work;
    for (auto entry = recent_.end() - std::min(kSummed, std::ssize(recent_));
         entry != recent_.end(); ++entry) {
        if (entry->measurement.execution == recent_.back().measurement.execution) {
            work = work + entry->measurement.costs.work;
        }
    }
    return recent_.empty() ? std::nullopt : std::optional(work.skippedShare());
}

std::vector<TimingLog::Summary> TimingLog::summaries(Backend baseline) const {
    std::vector<Summary> rows;
    const std::vector<Trial> trials = sprint_ ? sprint_->trials : std::vector<Trial>();
    for (const Trial& trial : trials) {
        if (trial.ran()) {
            rows.push_back({essentialsOf(trial.execution),
                            trial.seconds / static_cast<double>(trial.steps), trial.computedRate(),
                            trial.totalRate(), true, speedUp(trial, baseline, trials)});
        }
    }
    for (const Record& record : records_) {
        const auto typical = [&](double (Measurement::*figure)() const) {
            std::vector<double> figures(record.measurements.size());
            std::ranges::transform(record.measurements, figures.begin(), figure);
            return median(figures);
        };
        if (std::ranges::count(rows, record.execution, &Summary::execution) == 0) {
            rows.push_back({record.execution, typical(&Measurement::secondsPerStep),
                            typical(&Measurement::computedRate), typical(&Measurement::totalRate)});
        }
    }
    std::ranges::sort(
        rows, {}, [](const Summary& row) { return std::pair(!row.sprinted, -row.secondsPerStep); });
    return rows;
}

std::vector<Execution> TimingLog::entrants(const Execution& baseline,
                                           const std::vector<Execution>& chosen) const {
    constexpr std::size_t kMostEntrants = 5;
    std::vector<Execution> entrants{baseline};
    const auto enter = [&](const Execution& execution) {
        if (entrants.size() < kMostEntrants && std::ranges::count(entrants, execution) == 0) {
            entrants.push_back(execution);
        }
    };
    const auto isQuick = [](const Execution& execution) {
        return rowOf(execution.backend).isDevice && execution.backend != Backend::Reference;
    };
    for (const Execution& execution : chosen) {
        if (&execution == &chosen.front() || isQuick(execution)) {
            enter(execution);
        }
    }
    for (const Summary& row : summaries(baseline.backend)) {
        if (isQuick(row.execution)) {
            enter(row.execution);
        }
    }
    return entrants;
}

} // namespace tessera
