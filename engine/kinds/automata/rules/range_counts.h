#pragma once

#include <vector>

namespace tessera {

/// Both ends included.
struct CountRange {
    int low = 0;
    int high = 0;

    bool operator==(const CountRange&) const = default;
};

/// The counts at which a cell is born, or survives. They can run to millions.
class CountSet {
public:
    CountSet() = default;
    /// In any order. They may overlap or be empty.
    explicit CountSet(std::vector<CountRange> ranges);

    bool operator==(const CountSet&) const = default;
    /// Ascending, with gaps between them.
    const std::vector<CountRange>& ranges() const { return ranges_; }
    bool contains(int count) const;

    CountSet shifted(int offset) const;
    /// Has `highest - n` for each n from 0 to `highest` that this has, and nothing else.
    CountSet reversed(int highest) const;
    /// Has the counts from 0 to `highest` that this lacks, and nothing else.
    CountSet inverted(int highest) const;
    CountSet united(const CountSet& other) const;

private:
    std::vector<CountRange> ranges_;
};

} // namespace tessera
