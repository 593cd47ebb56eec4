#include "kinds/stencils/views/space_time.h"

#include <algorithm>
#include <cmath>

namespace tessera {

void SpaceTime::add(Row row) {
    constexpr std::size_t kMostRows = 1024;
    while (!rows_.empty() && (rows_.back().step >= row.step || rows_.back().time >= row.time ||
                              (rows_.size() > 1 && !isDue(rows_.back().step)))) {
        rows_.pop_back();
    }
    interval_ = rows_.empty() ? 1 : interval_;
    if (rows_.size() == kMostRows) {
        interval_ *= 2;
        rows_.erase(std::remove_if(rows_.begin() + 1, rows_.end(),
                                   [this](const Row& old) { return !isDue(old.step); }),
                    rows_.end());
    }
    rows_.push_back(std::move(row));
}

std::vector<double> SpaceTime::evenRows() const {
    std::vector<double> values;
    values.reserve(rows_.size() * rows_.front().values.size());
    auto nearest = rows_.begin();
    for (Index row = 0; row < std::ssize(rows_); ++row) {
        const double time = std::lerp(firstTime(), lastTime(),
                                      shareOf(row, std::max<Index>(1, std::ssize(rows_) - 1)));
        while (nearest + 1 != rows_.end() && nearest[1].time - time < time - nearest->time) {
            ++nearest;
        }
        values.insert(values.end(), nearest->values.begin(), nearest->values.end());
    }
    return values;
}

} // namespace tessera
