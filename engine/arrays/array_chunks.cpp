// The part of ArraySimulation that hands its state to another. The first chunk outlines the calls
// that are under way, and the others hold the arrays' cells.

#include "arrays/array_simulation.h"

#include <bit>
#include <set>

namespace tessera {
namespace {

constexpr std::size_t kGeometryWords = sizeof(array::Geometry) / sizeof(Chunk::value_type);

} // namespace

std::vector<ArraySimulation::Piece> ArraySimulation::piecesOf(const array::Array& array) {
    constexpr Index kPieceCells = Index{1} << 20;
    std::vector<Piece> pieces;
    for (Index first = 0; array.block && first < array.cells(); first += kPieceCells) {
        pieces.push_back({array.address() + first, std::min(kPieceCells, array.cells() - first)});
    }
    return pieces;
}

const std::vector<ArraySimulation::Piece>& ArraySimulation::pieces() const {
    if (pieces_.empty()) {
        std::set<const array::Address*> seen;
        for (const array::Frame& frame : machine_.frames()) {
            for (const array::Array& array : frame.arrays) {
                if (seen.insert(array.block.get()).second) {
                    std::ranges::copy(piecesOf(array), std::back_inserter(pieces_));
                }
            }
        }
    }
    return pieces_;
}

Chunk ArraySimulation::outline() const {
    const auto threads =
        std::bit_cast<std::array<std::uint64_t, kGeometryWords>>(machine_.threads());
    Chunk words(threads.begin(), threads.end());
    // Arrays that share cells have the same number. Those without any have 0.
    std::map<const array::Address*, Index> blocks{{nullptr, 0}};
    for (const array::Frame& frame : machine_.frames()) {
        words.push_back(frame.function);
        words.push_back(frame.position);
        std::ranges::transform(frame.scalars, std::back_inserter(words), &array::Cell::whole);
        for (const array::Array& array : frame.arrays) {
            std::ranges::copy(array.sizes, std::back_inserter(words));
            words.push_back(blocks.emplace(array.block.get(), blocks.size()).first->second);
        }
    }
    return words;
}

void ArraySimulation::restoreOutline(const Chunk& outline) {
    std::size_t next = 0;
    const auto take = [&] { return static_cast<Index>(outline.at(next++)); };
    std::array<Index, kGeometryWords> threads{};
    std::ranges::generate(threads, take);
    machine_.threads() = std::bit_cast<array::Geometry>(threads);
    machine_.frames().clear();
    pieces_.clear();
    midStep_ = false;
    device_->cancel(false);

    std::vector<std::shared_ptr<const array::Address>> blocks(1);
    while (next < outline.size()) {
        array::Frame& frame = machine_.frames().emplace_back(*program_, take());
        frame.position = take();
        std::ranges::generate(frame.scalars, [&] { return array::Cell{take()}; });
        for (std::size_t number = 0; number < frame.arrays.size(); ++number) {
            array::Array& array = frame.arrays[number];
            std::ranges::generate(array.sizes, take);
            const Index block = take();
            if (block == std::ssize(blocks)) {
                const array::Space space =
                    program_->functions[frame.function].variables[number].space;
                blocks.push_back(device_->allocate(array.sizes, space).block);
            }
            array.block = blocks.at(block);
        }
    }
}

Chunk ArraySimulation::saveChunk(Index index) const {
    if (index == 0) {
        return outline();
    }
    const std::vector<array::Cell> cells = download(pieces().at(index - 1));
    Chunk chunk(cells.size());
    std::ranges::transform(cells, chunk.begin(), &array::Cell::whole);
    return chunk;
}

void ArraySimulation::restoreChunk(Index index, const Chunk& chunk) {
    if (index == 0) {
        return restoreOutline(chunk);
    }
    const Piece& piece = pieces().at(index - 1);
    std::vector<array::Cell> cells(piece.count);
    for (Index at = 0; at < piece.count; ++at) {
        cells[at].whole = static_cast<Index>(chunk.at(at));
    }
    device_->copy(piece.first, {cells.data()}, piece.count);
}

} // namespace tessera
