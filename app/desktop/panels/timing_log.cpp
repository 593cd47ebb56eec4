#include "desktop/panels/timing_log.h"

#include "backends/backends.h"
#include "runner/benchmark.h"
#include "runner/model_kinds.h"

#include <utility>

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
    if (const auto old = std::exchange(model_, model); !old || !runAlike(*old, *model)) {
        recent_.clear();
        records_.clear();
    }
}

void TimingLog::add(const Measurement& measurement, double render) {
    follow(measurement.model);
    appendBounded(recent_, {measurement, render});
    if (!measurement.speed) {
        return;
    }
    if (std::exchange(speed_, *measurement.speed) != *measurement.speed) {
        records_.clear();
    }
    const Execution key = essentialsOf(measurement.execution);
    auto record = std::find_if(records_.begin(), records_.end(),
                               [&](const Record& known) { return known.execution == key; });
    if (record == records_.end()) {
        record = records_.insert(record, {key, {}, {}});
    }
    appendBounded(record->secondsPerStep, measurement.secondsPerStep());
    appendBounded(record->rates, measurement.rate());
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

std::vector<TimingLog::Summary> TimingLog::summaries() const {
    std::vector<Summary> rows;
    for (const Record& record : records_) {
        const double seconds = median({record.secondsPerStep.begin(), record.secondsPerStep.end()});
        rows.push_back(
            {record.execution, seconds, median({record.rates.begin(), record.rates.end()})});
    }
    std::sort(rows.begin(), rows.end(),
              [](const Summary& a, const Summary& b) { return a.rate < b.rate; });
    for (Summary& row : rows) {
        row.speedUp = row.rate / rows.front().rate;
    }
    return rows;
}

} // namespace tessera
