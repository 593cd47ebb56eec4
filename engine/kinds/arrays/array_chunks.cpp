// The part of ArraySimulation that hands its state to another. The first chunk outlines the calls
// that are under way, and the others hold the arrays' cells.

#include "kinds/arrays/array_simulation.h"

#include <bit>
#include <set>

namespace tessera {
namespace {

constexpr std::size_t kGeometryWords = sizeof(array::Geometry) / sizeof(Chunk::value_type);

void requireSuits(bool suits) {
    if (!suits) {
        throw InputError("the saved state is damaged, or belongs to another program");
    }
}

bool isSound(const array::Geometry& threads) {
    constexpr double kMostItems = 0x1p38;
    double items = 1;
    for (int axis = 0; axis < array::kMostDimensions; ++axis) {
        if (threads.size[axis] < 0 || threads.groupSize[axis] < 1 ||
            threads.groupSize[axis] > 1024 || threads.size[axis] % threads.groupSize[axis] != 0) {
            return false;
        }
        items *= static_cast<double>(threads.size[axis]);
    }
    return items <= kMostItems && threads.groupItems() <= 1024;
}

/// Subscripts are checked against these sizes, and not the array's own.
bool hasDeclaredSizes(const array::Array& array, const array::Variable& variable) {
    return std::ranges::equal(
        variable.sizes, std::span(array.sizes).first(variable.rank()),
        [](std::optional<Index> declared, Index size) { return declared.value_or(size) == size; });
}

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
        for (const array::CallFrame& frame : machine_.frames()) {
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
    for (const array::CallFrame& frame : machine_.frames()) {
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
    const auto take = [&] {
        requireSuits(next < outline.size());
        return static_cast<Index>(outline[next++]);
    };
    const auto takeUpTo = [&](Index most) {
        const Index number = take();
        requireSuits(number >= 0 && number <= most);
        return number;
    };
    std::array<Index, kGeometryWords> words{};
    std::ranges::generate(words, take);
    const auto threads = std::bit_cast<array::Geometry>(words);
    requireSuits(isSound(threads));
    machine_.threads() = threads;
    std::vector<array::CallFrame>& frames = machine_.frames();
    frames.clear();
    pieces_.clear();
    midStep_ = false;
    executor_->cancel(false);
    std::vector<array::Array> blocks(1);
    for (Index called = signature_.function; frames.empty() || next < outline.size();) {
        requireSuits(called >= 0 && take() == called);
        const array::Function& function = program_->functions[called];
        array::CallFrame& frame = frames.emplace_back(*program_, called);
        frame.position = takeUpTo(std::ssize(function.code));
        const bool calls = frame.position < std::ssize(function.code) &&
                           function.code[frame.position].kind == array::Instruction::Kind::Call;
        called = calls ? function.code[frame.position].number : -1;
        std::ranges::generate(frame.scalars, [&] { return array::Cell{take()}; });
        for (std::size_t number = 0; number < frame.arrays.size(); ++number) {
            const array::Variable& variable = function.variables[number];
            array::Array& array = frame.arrays[number];
            std::ranges::generate(array.sizes, [&] { return takeUpTo(array::kMostWhole); });
            const Index block = takeUpTo(std::ssize(blocks));
            if (block == std::ssize(blocks)) {
                blocks.push_back(executor_->allocate(array.sizes, variable.space));
            }
            array.block = blocks[block].block;
            requireSuits(
                block == 0
                    ? variable.space == array::Space::Local || std::ranges::min(array.sizes) == 0
                    : blocks[block].sizes == array.sizes && hasDeclaredSizes(array, variable));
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
    requireSuits(index <= std::ssize(pieces()) && pieces()[index - 1].count == std::ssize(chunk));
    const Piece& piece = pieces()[index - 1];
    std::vector<array::Cell> cells(piece.count);
    for (Index at = 0; at < piece.count; ++at) {
        cells[at].whole = static_cast<Index>(chunk.at(at));
    }
    executor_->copy(piece.first, {cells.data()}, piece.count);
}

} // namespace tessera
