#pragma once

#include "fields/cell_array.h"

#include <vector>

namespace tessera {

/// A 1-D layer's past, on the host. As the run grows, its rows are thinned so that they span all of
/// it.
class SpaceTime {
public:
    /// A longer layer is thinned out.
    static constexpr Index kMostColumns = 2048;

    struct Row {
        Index step;
        /// The model's time, or else the step.
        double time;
        std::vector<double> values;
    };

    bool isDue(Index step) const { return step % interval_ == 0; }
    Index stepsToNext(Index step) const { return interval_ - step % interval_; }
    /// Forgets any rows that are not earlier. The rest of the class needs at least one row.
    void add(Row row);

    double firstTime() const { return rows_.front().time; }
    double lastTime() const { return rows_.back().time; }
    /// Rows at even times from the first to the last, one after another.
    std::vector<double> evenRows() const;
    Triple size() const { return {std::ssize(rows_.front().values), std::ssize(rows_), 1}; }

private:
    std::vector<Row> rows_;
    /// The steps between rows. The first and the last may lie anywhere.
    Index interval_ = 1;
};

} // namespace tessera
