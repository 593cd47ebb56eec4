#pragma once

#include "base/region.h"

#include <exception>
#include <limits>
#include <vector>

namespace tessera::membrane {

/// Copies of an object, or applications of a rule.
using Count = Index;
/// Of counts over many membranes.
__extension__ using Total = __int128;

inline constexpr Count kCountLimit = std::numeric_limits<Count>::max();

/// Thrown when a count overflows. A caller that knows the step or statement makes the message.
struct CountOverflow : std::exception {};

inline Count checkedCount(Total total) {
    if (total > kCountLimit) {
        throw CountOverflow();
    }
    return static_cast<Count>(total);
}

struct Amount {
    /// The number of an object or a rule.
    Index item;
    Count count;

    bool operator==(const Amount&) const = default;
};

/// Items in ascending order, each with a positive count. Adding throws CountOverflow.
class Multiset {
public:
    Multiset() = default;
    /// From any order, with repeats and zeros.
    explicit Multiset(std::vector<Amount> amounts);

    bool operator==(const Multiset&) const = default;
    auto begin() const { return amounts_.begin(); }
    auto end() const { return amounts_.end(); }
    bool empty() const { return amounts_.empty(); }
    Index distinct() const { return std::ssize(amounts_); }
    Total size() const;

    Count operator[](Index item) const;
    /// How many times it holds the other. An empty one fits kCountLimit times.
    Count fits(const Multiset& other) const;

    /// `use` removes `times` copies of `other`. For speed it leaves zeros, which `plus` drops.
    void use(const Multiset& other, Count times);
    Multiset plus(std::vector<Amount> more) const;
    /// Appends its amounts, multiplied.
    void listIn(std::vector<Amount>& list, Count times) const;

    /// A negative count removes.
    void add(Index item, Total count);
    void add(const Multiset& other, Count times = 1);

private:
    std::vector<Amount> amounts_;
};

/// How often each rule was applied in one step.
using Firings = Multiset;

} // namespace tessera::membrane
