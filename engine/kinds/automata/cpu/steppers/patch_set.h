#pragma once

#include "base/cell_words.h"

#include <bit>
#include <vector>

namespace tessera {

/// A set of patches' numbers, at a bit each.
class PatchSet {
public:
    explicit PatchSet(Index capacity)
        : capacity_(capacity), words_(static_cast<std::size_t>(ceilDiv(capacity, kWordCells))) {}

    bool contains(Index patch) const { return (words_[wordOf(patch)] >> bitOf(patch) & 1U) != 0; }
    void insert(Index patch) { words_[wordOf(patch)] |= CellWord{1} << bitOf(patch); }
    void erase(Index patch) { words_[wordOf(patch)] &= ~(CellWord{1} << bitOf(patch)); }
    void insert(const PatchSet& others) {
        for (std::size_t word = 0; word < words_.size(); ++word) {
            words_[word] |= others.words_[word];
        }
    }
    void clear() { std::fill(words_.begin(), words_.end(), 0); }
    void fill() {
        std::fill(words_.begin(), words_.end(), kAllCells);
        words_.back() = columnMask(wordOf(capacity_ - 1), 0, capacity_);
    }

    Index size() const {
        Index count = 0;
        for (const CellWord word : words_) {
            count += std::popcount(word);
        }
        return count;
    }
    /// In order. `visit` may erase the patch that it is given.
    template <class Visit> void forEach(const Visit& visit) const {
        for (Index word = 0; word < std::ssize(words_); ++word) {
            for (CellWord rest = words_[word]; rest != 0; rest &= rest - 1) {
                visit(word * kWordCells + std::countr_zero(rest));
            }
        }
    }

private:
    Index capacity_;
    std::vector<CellWord> words_;
};

} // namespace tessera
