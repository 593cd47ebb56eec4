#include "kinds/membranes/multiset.h"

namespace tessera::membrane {

Multiset::Multiset(std::vector<Amount> amounts) : amounts_(std::move(amounts)) {
    if (!std::ranges::is_sorted(amounts_, {}, &Amount::item)) {
        std::ranges::sort(amounts_, {}, &Amount::item);
    }
    std::size_t kept = 0;
    for (const Amount& amount : amounts_) {
        if (kept > 0 && amounts_[kept - 1].item == amount.item) {
            amounts_[kept - 1].count = checkedCount(Total{amounts_[kept - 1].count} + amount.count);
        } else if (amount.count != 0) {
            amounts_[kept++] = amount;
        }
    }
    amounts_.resize(kept);
}

Total Multiset::size() const {
    Total total = 0;
    for (const Amount& amount : amounts_) {
        total += amount.count;
    }
    return total;
}

Count Multiset::operator[](Index item) const {
    const auto found = std::ranges::lower_bound(amounts_, item, {}, &Amount::item);
    return found != amounts_.end() && found->item == item ? found->count : 0;
}

Count Multiset::fits(const Multiset& other) const {
    Count times = kCountLimit;
    for (const auto& [item, count] : other) {
        times = std::min(times, (*this)[item] / count);
    }
    return times;
}

void Multiset::use(const Multiset& other, Count times) {
    for (const auto& [item, count] : other) {
        std::ranges::lower_bound(amounts_, item, {}, &Amount::item)->count -= count * times;
    }
}

Multiset Multiset::plus(std::vector<Amount> more) const {
    const Multiset sorted(std::move(more));
    std::vector<Amount> merged;
    merged.reserve(amounts_.size() + sorted.amounts_.size());
    std::ranges::merge(amounts_, sorted, std::back_inserter(merged), {}, &Amount::item,
                       &Amount::item);
    return Multiset(std::move(merged));
}

void Multiset::listIn(std::vector<Amount>& list, Count times) const {
    for (const auto& [item, count] : amounts_) {
        list.push_back({item, checkedCount(Total{count} * times)});
    }
}

void Multiset::add(Index item, Total count) {
    const auto found = std::ranges::lower_bound(amounts_, item, {}, &Amount::item);
    if (found == amounts_.end() || found->item != item) {
        amounts_.insert(found, count != 0 ? 1 : 0, {item, checkedCount(count)});
    } else if (found->count + count == 0) {
        amounts_.erase(found);
    } else {
        found->count = checkedCount(found->count + count);
    }
}

void Multiset::add(const Multiset& other, Count times) {
    for (const auto& [item, count] : other) {
        add(item, Total{count} * times);
    }
}

} // namespace tessera::membrane
