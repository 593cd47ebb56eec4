#include "picture/charts/scale.h"

#include "base/text.h"

#include <fmt/format.h>

namespace tessera {
namespace {

using Unit = Chart::Axis::Unit;

/// Writes a value to the nearest multiple of `step`, with the prefix that suits `size`.
std::string tickLabel(Unit unit, double value, double size, double step) {
    constexpr std::array kPrefixes{"p", "n", "µ", "m", "", "k", "M", "G", "T", "P"};
    const auto decimalsFor = [](double least) {
        return std::max(0, static_cast<int>(std::ceil(-std::log10(least) - 1e-9)));
    };
    if (unit == Unit::Share) {
        return fmt::format("{:.{}f}%", 100 * value, decimalsFor(100 * step));
    }
    if (value == 0) {
        return "0";
    }
    const int digits = decimalsFor(step / std::pow(10, std::floor(std::log10(size)))) + 1;
    const bool wantsPrefix = unit == Unit::Seconds ? size < 1 : size >= 1e4 && digits <= 4;
    const int thousands =
        wantsPrefix ? static_cast<int>(std::floor(std::log10(size) / 3 + 1e-9)) : 0;
    if (thousands < -4 || size >= 1e18 || (size < 1e-3 && thousands == 0)) {
        return fmt::format("{:.{}g}{}", value, digits, unit == Unit::Seconds ? " s" : "");
    }
    const double factor = std::pow(1000, thousands);
    const int decimals = decimalsFor(step / factor);
    const std::string number = decimals == 0 ? formatCount(std::llround(value / factor))
                                             : fmt::format("{:.{}f}", value / factor, decimals);
    const std::string suffix =
        std::string(kPrefixes.at(thousands + 4)) + (unit == Unit::Seconds ? "s" : "");
    return suffix.empty() ? number : number + ' ' + suffix;
}

} // namespace

Scale::Scale(const Chart::Axis& axis) : axis_(axis) {
    if (axis.fromZero) {
        include(0);
    }
}

void Scale::include(double value) {
    // The difference of any two values must be finite.
    constexpr double kLargest = 1e300;
    if (shows(value)) {
        const double place = std::clamp(warped(value), -kLargest, kLargest);
        low_ = std::min(low_, place);
        high_ = std::max(high_, place);
    }
}

double Scale::stepFor(int mostTicks) const {
    if (roundedTo_) {
        return *roundedTo_;
    }
    const double size = std::max(std::abs(low_), std::abs(high_));
    const bool isWhole = axis_.unit == Unit::Count || axis_.logarithmic;
    const double span = high_ > low_ || isWhole ? high_ - low_ : (size > 0 ? size / 10 : 1);
    const double least =
        std::max({isWhole ? 1 : 1e-300, 1e-12 * size, span / std::max(1, mostTicks)});
    const double power = std::pow(10, std::floor(std::log10(least)));
    for (const double factor : {1, 2, 5}) {
        if (factor * power >= least * (1 - 1e-9)) {
            return factor * power;
        }
    }
    return 10 * power;
}

void Scale::round(int mostTicks) {
    if (low_ > high_) {
        low_ = high_ = 0;
    }
    const double step = stepFor(mostTicks);
    roundedTo_ = step;
    const bool isFlat = low_ == high_ && low_ != 0 && !axis_.logarithmic;
    low_ = std::floor(low_ / step - (isFlat ? 0.5 : 0)) * step;
    high_ = std::max(std::ceil(high_ / step + (isFlat ? 0.5 : 0)) * step, low_ + step);
}

double Scale::share(double value) const {
    return high_ > low_ ? std::clamp((warped(value) - low_) / (high_ - low_), 0.0, 1.0) : 0.5;
}

std::vector<double> Scale::tickValues(int most) const {
    std::vector<double> values;
    const double step = stepFor(most);
    const bool subdivides = axis_.logarithmic && 3 * (high_ - low_) <= most;
    const double first = std::floor(low_ / step);
    for (int index = 0; index <= most + 3; ++index) {
        const double place = (first + index) * step;
        for (const double factor : {1, 2, 5}) {
            const double value = axis_.logarithmic ? factor * std::pow(10, place) : place;
            if ((factor == 1 || subdivides) && warped(value) >= low_ - 1e-6 * step &&
                warped(value) <= high_ + 1e-6 * step) {
                values.push_back(value);
            }
        }
    }
    return values;
}

std::vector<Scale::Tick> Scale::ticks(int most) const {
    std::vector<Tick> ticks;
    if (axis_.unit == Unit::None || low_ > high_) {
        return ticks;
    }
    for (const double value : axis_.ticks) {
        ticks.push_back({value, formatCount(std::llround(value))});
    }
    const double size = std::max(std::abs(low_), std::abs(high_));
    for (const double value : ticks.empty() ? tickValues(most) : std::vector<double>()) {
        ticks.push_back({value, axis_.logarithmic
                                    ? tickLabel(axis_.unit, value, value, value)
                                    : tickLabel(axis_.unit, value, size, stepFor(most))});
    }
    return ticks;
}

} // namespace tessera
