#pragma once

#include "distribute/teams/team.h"
#include "fields/cell_array.h"

namespace tessera {

/// Cells of a grid in the host's memory, shared among ranks.
struct Dealing {
    /// For every rank. They may be empty.
    std::vector<Box> boxes;
    /// Those of this rank's box.
    CellArray own;
};

/// Moves cells from the ranks that have them to those that want them, all to all. Every rank with a
/// box must take part.
class BoxExchange {
public:
    explicit BoxExchange(Team& team) : team_(team) {}

    /// The cells of both must be left alone until `finish` returns.
    void begin(const Dealing& from, const Dealing& to);
    void finish();

private:
    /// The cells' own memory if that is fit to travel, and otherwise the buffer's.
    static std::span<std::uint64_t> wordsFor(const CellArray& cells,
                                             std::vector<std::uint64_t>& buffer);

    Team& team_;
    std::vector<Parcel> outgoing_;
    std::vector<Parcel> incoming_;
    /// Two for each rank.
    std::vector<std::vector<std::uint64_t>> buffers_;
    /// From a buffer to its place.
    std::vector<std::pair<CellArray, CellArray>> unpacking_;
};

} // namespace tessera
