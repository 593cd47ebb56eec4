#pragma once

#include "picture/charts/chart.h"

#include <cmath>

namespace tessera {

/// Maps an axis's values to shares of its length, and gives it ticks that all read differently.
class Scale {
public:
    struct Tick {
        double value;
        std::string label;
    };

    /// The axis must outlive it.
    explicit Scale(const Chart::Axis& axis);

    /// Whether the axis has a place for a value: a logarithmic one has none for zero.
    bool shows(double value) const {
        return std::isfinite(value) && (!axis_.logarithmic || value > 0);
    }
    void include(double value);
    /// Widens the range to the next ticks, so that it seldom moves.
    void round(int mostTicks);

    double share(double value) const;
    /// At most about so many.
    std::vector<Tick> ticks(int most) const;

private:
    double warped(double value) const { return axis_.logarithmic ? std::log10(value) : value; }
    /// 1, 2 or 5 times a power of ten.
    double stepFor(int mostTicks) const;
    std::vector<double> tickValues(int most) const;

    const Chart::Axis& axis_;
    // Both warped.
    double low_ = HUGE_VAL;
    double high_ = -HUGE_VAL;
    /// The step that both ends are multiples of. Ticks keep to it, so that each end has one.
    std::optional<double> roundedTo_;
};

} // namespace tessera
