#include "distribute/box_exchange.h"

#include "fields/host_cells.h"

namespace tessera {
namespace {

constexpr Index kWordBytes = sizeof(std::uint64_t);

CellArray packedLike(const CellArray& cells, std::span<std::uint64_t> words) {
    return CellArray::packed(words.data(), cells.storage, cells.size);
}

} // namespace

std::span<std::uint64_t> BoxExchange::wordsFor(const CellArray& cells,
                                               std::vector<std::uint64_t>& buffer) {
    const Index bytes = cells.cells() * bytesOf(cells.storage);
    const auto count = static_cast<std::size_t>(ceilDiv(bytes, kWordBytes));
    const Triple gapless = CellArray::packed(nullptr, cells.storage, cells.size).stride;
    bool isFit =
        bytes % kWordBytes == 0 && reinterpret_cast<std::uintptr_t>(cells.first) % kWordBytes == 0;
    for (int axis = 0; axis < kAxes; ++axis) {
        isFit = isFit && (cells.size[axis] == 1 || cells.stride[axis] == gapless[axis]);
    }
    if (isFit) {
        return {reinterpret_cast<std::uint64_t*>(cells.first), count};
    }
    buffer.resize(std::max(buffer.size(), count));
    return {buffer.data(), count};
}

void BoxExchange::begin(const Dealing& from, const Dealing& to) {
    const int self = team_.rank();
    const auto partOf = [&](const Dealing& dealing, const Box& box) {
        return dealing.own.part(box.from(dealing.boxes[self].first));
    };
    outgoing_.clear();
    incoming_.clear();
    unpacking_.clear();
    buffers_.resize(2 * from.boxes.size());
    // Each starts with its next neighbour, so that they do not all call on the same rank.
    for (int turn = 1; turn < team_.size(); ++turn) {
        const int rank = (self + turn) % team_.size();
        if (const Box sent = from.boxes[self].within(to.boxes[rank]); sent.cells() > 0) {
            const CellArray cells = partOf(from, sent);
            const auto words = wordsFor(cells, buffers_[rank]);
            outgoing_.push_back({rank, 0, words});
            if (const CellArray packed = packedLike(cells, words); packed.first != cells.first) {
                copyCells(cells, packed);
            }
        }
        if (const Box taken = from.boxes[rank].within(to.boxes[self]); taken.cells() > 0) {
            const CellArray cells = partOf(to, taken);
            const auto words = wordsFor(cells, buffers_[team_.size() + rank]);
            incoming_.push_back({rank, 0, words});
            if (const CellArray packed = packedLike(cells, words); packed.first != cells.first) {
                unpacking_.emplace_back(packed, cells);
            }
        }
    }
    team_.beginExchange(outgoing_, incoming_);
    if (const Box kept = from.boxes[self].within(to.boxes[self]); kept.cells() > 0) {
        copyCells(partOf(from, kept), partOf(to, kept));
    }
    team_.helpExchange();
}

void BoxExchange::finish() {
    team_.finishExchange();
    for (const auto& [packed, cells] : unpacking_) {
        copyCells(packed, cells);
    }
}

} // namespace tessera
