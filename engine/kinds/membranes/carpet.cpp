#include "kinds/membranes/carpet.h"

#include "device/host/host_memory.h"

namespace tessera::membrane {

std::span<const Carpet::Entry> Carpet::entriesOf(Index first, Index last) const {
    const auto begin = std::ranges::lower_bound(entries_, first, {}, &Entry::step);
    return {begin, std::ranges::upper_bound(begin, entries_.end(), last, {}, &Entry::step)};
}

std::span<const Carpet::Entry> Carpet::piece(Index number) const {
    const auto rest = std::span(entries_).subspan(number * kPieceEntries);
    return rest.first(std::min(kPieceEntries, std::ssize(rest)));
}

Values Carpet::descriptors(Index rules) const {
    const Index surface = rules * steps();
    const auto cells = static_cast<long double>(std::max<Index>(surface, 1));
    const long double mean = static_cast<long double>(weight_) / cells;
    long double squares = 0;
    for (const Entry& entry : entries_) {
        squares += static_cast<long double>(entry.count) * static_cast<long double>(entry.count);
    }
    return {{"weight", weight_ <= kCountLimit ? Value(static_cast<Count>(weight_))
                                              : Value(static_cast<double>(weight_))},
            {"surface", surface},
            {"height", height_},
            {"average_weight", static_cast<double>(mean)},
            {"variance", static_cast<double>(std::max(0.0L, squares / cells - mean * mean))}};
}

void Carpet::clear() {
    entries_.clear();
    weight_ = 0;
    height_ = 0;
}

void Carpet::reserveStep(Index rules) {
    constexpr std::size_t kWorthAsking = 1 << 20;
    if (const std::size_t wanted = entries_.size() + rules; wanted > entries_.capacity()) {
        if (wanted > kWorthAsking) {
            requireMemory("the carpet", 2.0 * sizeof(Entry) * static_cast<double>(wanted),
                          availableHostMemory());
        }
        entries_.reserve(2 * wanted);
    }
}

void Carpet::addStep(const Firings& firings) {
    const Index step = steps() + 1;
    for (const auto& [rule, count] : firings) {
        add({step, rule, count});
    }
}

void Carpet::add(const Entry& entry) {
    entries_.push_back(entry);
    weight_ += entry.count;
    height_ = std::max(height_, entry.count);
}

} // namespace tessera::membrane
