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
