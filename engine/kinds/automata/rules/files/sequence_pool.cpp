#include "kinds/automata/rules/files/sequence_pool.h"

#include <string_view>

namespace tessera {

std::uint32_t SequencePool::numberOf(Sequence sequence) {
    std::uint32_t& slot = slotOf(sequence);
    if (slot != kFree) {
        return slot;
    }
    slot = size();
    values_.insert(values_.end(), sequence.begin(), sequence.end());
    starts_.push_back(static_cast<std::uint32_t>(values_.size()));
    if (2 * starts_.size() > slots_.size()) {
        slots_.assign(2 * slots_.size(), kFree);
        for (std::uint32_t number = 0; number < size(); ++number) {
            slotOf((*this)[number]) = number;
        }
    }
    return size() - 1;
}

std::uint32_t& SequencePool::slotOf(Sequence sequence) {
    const std::string_view bytes(reinterpret_cast<const char*>(sequence.data()),
                                 sequence.size_bytes());
    for (std::size_t place = std::hash<std::string_view>{}(bytes);; ++place) {
        std::uint32_t& slot = slots_[place & (slots_.size() - 1)];
        if (slot == kFree || std::ranges::equal((*this)[slot], sequence)) {
            return slot;
        }
    }
}

} // namespace tessera
