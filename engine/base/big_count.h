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
    const mpz_class& number() const { return value_; }
    /// How many binary digits its magnitude has. Zero has one.
    int bits() const { return static_cast<int>(mpz_sizeinbase(value_.get_mpz_t(), 2)); }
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
    friend BigCount operator*(const BigCount& a, const BigCount& b) {
        return BigCount(a.value_ * b.value_);
    }
    /// Of numbers that are not negative.
    friend BigCount operator%(const BigCount& a, const BigCount& b) {
        return BigCount(a.value_ % b.value_);
    }
    friend bool operator==(const BigCount& a, const BigCount& b) { return a.value_ == b.value_; }
    friend std::strong_ordering operator<=>(const BigCount& a, const BigCount& b) {
        return cmp(a.value_, b.value_) <=> 0;
    }

private:
    mpz_class value_;
};

struct BigPoint {
    BigCount x;
    BigCount y;

    bool operator==(const BigPoint&) const = default;
};

/// A rectangle of any size. `end` lies just past its bottom-right cell.
struct BigRegion {
    BigPoint first;
    BigPoint end;

    static BigRegion of(const Region& near) {
        return {{near.left, near.top}, {near.right, near.bottom}};
    }
    bool operator==(const BigRegion&) const = default;
    bool empty() const { return end.x <= first.x || end.y <= first.y; }
    BigCount width() const { return end.x - first.x; }
    BigCount height() const { return end.y - first.y; }
};

/// Lets 64-bit coordinates reach any part of an endless plane, at any scale: the point (x, y)
/// stands for the square of 2^shift cells at `origin` + (x, y) * 2^shift.
struct Lens {
    BigPoint origin;
    int shift = 0;

    bool operator==(const Lens&) const = default;
    BigPoint cellAt(Point point) const;
    /// The points that cover a region, as far as they lie within kCoordinateLimit.
    Region covering(const BigRegion& cells) const;
    /// Whether `covering` leaves nothing out.
    bool reaches(const BigRegion& cells) const;
};

/// "1,234,567"
std::string formatCount(const BigCount& count);

inline double shareOf(const BigCount& part, const BigCount& whole) {
    return whole == 0 ? 1 : mpq_class(part.number(), whole.number()).get_d();
}

} // namespace tessera
