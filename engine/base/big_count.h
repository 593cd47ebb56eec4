#pragma once

#include "base/region.h"

#include <gmpxx.h>

#include <compare>
#include <optional>
#include <string>
#include <string_view>

namespace tessera {

/// A whole number of any size, such as a generation or a population.
class BigCount {
public:
    /// Longer numbers are refused, which bounds the time that reading and printing take.
    static constexpr std::size_t kMostDigits = 100'000;

    /// Implicit, because every Index is a valid BigCount.
    BigCount(Index value = 0) : value_(value) {}
    explicit BigCount(mpz_class value) : value_(std::move(value)) {}
    /// Reads a decimal number. Returns nothing for any other text, or past kMostDigits digits.
    static std::optional<BigCount> parse(std::string_view digits);

    /// In decimal, after any minus sign.
    std::string digits() const { return value_.get_str(); }
    double nearestDouble() const;
    bool fitsIndex() const { return value_.fits_slong_p(); }
    /// The nearest Index.
    Index clamped() const;
    /// The remainder of a division by a positive number.
    Index modulo(Index divisor) const {
        return static_cast<Index>(mpz_fdiv_ui(value_.get_mpz_t(), divisor));
    }

    friend BigCount operator+(const BigCount& a, const BigCount& b) {
        return BigCount(a.value_ + b.value_);
    }
    friend BigCount operator-(const BigCount& a, const BigCount& b) {
        return BigCount(a.value_ - b.value_);
    }
    friend bool operator==(const BigCount& a, const BigCount& b) { return a.value_ == b.value_; }
    friend std::strong_ordering operator<=>(const BigCount& a, const BigCount& b) {
        return cmp(a.value_, b.value_) <=> 0;
    }

private:
    mpz_class value_;
};

/// "1,234,567"
std::string formatCount(const BigCount& count);

inline double shareOf(const BigCount& part, const BigCount& whole) {
    return shareOf(part.clamped(), whole.clamped());
}

} // namespace tessera
