#include "kinds/automata/cpu/host_sampler.h"

#include "kinds/automata/kernels/word_operations.h"

#include <bit>
#include <cstring>

namespace tessera {

HostSampler::HostSampler(const HostPlanes& words, const Viewport& viewport)
    : words_(words), viewport_(viewport) {
    const Region& grid = words.layout.extent;
    for (Index index = 0; index < viewport.size.width; ++index) {
        const Region square = viewport.cellsOfSample(index, 0);
        const Region cells = grid.intersected({square.left, grid.top, square.right, grid.bottom});
        for (Index word = wordOf(cells.left); word <= wordOf(cells.right - 1); ++word) {
            parts_.push_back({word, columnMask(word, cells.left, cells.right)});
        }
        if (!cells.empty()) {
            columns_.push_back({index, cells.width(), wordsAcross(cells)});
        }
    }
}

void HostSampler::sampleRow(Index row, std::span<std::uint8_t> values) const {
    std::fill(values.begin(), values.end(), 0);
    const Region& grid = words_.layout.extent;
    const Region square = viewport_.cellsOfSample(0, row);
    const Region band = grid.intersected({grid.left, square.top, grid.right, square.bottom});
    if (band.empty()) {
        return;
    }
    // Copies, since a byte store could otherwise alias them.
    const Index pitch = words_.layout.pitch;
    const Index firstWord = words_.layout.firstWord;
    const CellWord* topRow = words_.at(firstWord, band.top, 0);
    const int planes = words_.layout.planes;
    const Index planeWords = words_.layout.planeWords();
    const Part* part = parts_.data();
    for (const Column& column : columns_) {
        Index population = 0;
        Point first{0, band.height()};
        for (const Part* end = part + column.partCount; part != end; ++part) {
            for (Index y = 0; y < band.height(); ++y) {
                const CellWord* word = topRow + y * pitch + part->word - firstWord;
                CellWord live = *word;
                for (int plane = 1; plane < planes; ++plane) {
                    live |= word[plane * planeWords];
                }
                live &= part->mask;
                population += std::popcount(live);
                if (planes > 1 && live != 0 && y < first.y) {
                    first = {part->word * kWordCells + std::countr_zero(live), y};
                }
            }
        }
        const std::uint8_t value = sampleValue(population, column.width * band.height());
        values[column.index] =
            planes > 1 && population > 0
                ? tintedSample(value, stateAt(words_, first + Point{0, band.top}), planes)
                : value;
    }
}

void HostSampler::readCells(Index row, std::span<std::uint8_t> values) const {
    std::fill(values.begin(), values.end(), 0);
    const Region cells = words_.layout.extent.intersected(
        Region::at(viewport_.origin + Point{0, row}, {viewport_.size.width, 1}));
    const int planes = words_.layout.planes;
    for (Index word = wordOf(cells.left); word <= wordOf(cells.right - 1); ++word) {
        std::array<std::uint64_t, 8> bytes{};
        for (int plane = 0; plane < planes; ++plane) {
            const CellWord bits = words_.load(word, cells.top, plane);
            for (std::size_t eighth = 0; eighth < bytes.size(); ++eighth) {
                bytes[eighth] |=
                    spreadToBytes(bits >> 8 * eighth) * (planes == 1 ? 255 : 1U << plane);
            }
        }
        const Index left = std::max(cells.left, word * kWordCells);
        std::memcpy(&values[left - viewport_.origin.x],
                    std::as_bytes(std::span(bytes)).data() + bitOf(left),
                    std::min(cells.right, (word + 1) * kWordCells) - left);
    }
}

} // namespace tessera
