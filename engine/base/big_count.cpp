#include "base/big_count.h"

#include <cstdlib>
#include <limits>

namespace tessera {

std::optional<BigCount> BigCount::parse(std::string_view digits) {
    if (digits.empty() || digits.size() > kMostDigits ||
        digits.find_first_not_of("0123456789") != std::string::npos) {
        return std::nullopt;
    }
    return BigCount(mpz_class(std::string(digits), 10));
}

double BigCount::nearestDouble() const {
    // GMP's own conversion rounds towards zero.
    return fitsIndex() ? static_cast<double>(clamped()) : std::strtod(digits().c_str(), nullptr);
}

Index BigCount::clamped() const {
    return fitsIndex() ? value_.get_si() : sgn(value_) * std::numeric_limits<Index>::max();
}

BigPoint Lens::cellAt(Point point) const {
    return {origin.x + BigCount(mpz_class(point.x) << shift),
            origin.y + BigCount(mpz_class(point.y) << shift)};
}

Region Lens::covering(const BigRegion& cells) const {
    const auto pointOf = [this](const BigCount& offset, Index past) {
        const Index point = BigCount((offset - past).number() >> shift).clamped();
        return std::clamp(point, -kCoordinateLimit - past, kCoordinateLimit - past) + past;
    };
    const Region points{pointOf(cells.first.x - origin.x, 0), pointOf(cells.first.y - origin.y, 0),
                        pointOf(cells.end.x - origin.x, 1), pointOf(cells.end.y - origin.y, 1)};
    return cells.empty() || points.empty() ? Region{} : points;
}

bool Lens::reaches(const BigRegion& cells) const {
    const BigPoint first = cellAt({-kCoordinateLimit, -kCoordinateLimit});
    const BigPoint end = cellAt({kCoordinateLimit, kCoordinateLimit});
    return cells.empty() || (cells.first.x >= first.x && cells.first.y >= first.y &&
                             cells.end.x <= end.x && cells.end.y <= end.y);
}

std::string formatCount(const BigCount& count) {
    const std::string digits = count.digits();
    std::string grouped;
    for (std::size_t at = 0; at < digits.size(); ++at) {
        const bool startsGroup = at > 0 && digits[at - 1] != '-' && (digits.size() - at) % 3 == 0;
        grouped.append(startsGroup ? 1 : 0, ',') += digits[at];
    }
    return grouped;
}

} // namespace tessera
