#include "kinds/automata/blocks/block_samples.h"

namespace tessera {
namespace {

struct SharedSample {
    Index index;
    Index population;
    /// See `firstCellKey`.
    unsigned long long firstCell;
};

/// The columns and rows of the samples that hold any of these cells.
Region samplesOver(const Region& cells, const Viewport& view) {
    const Region inside = cells.intersected(view.cells()).moved(Point{} - view.origin);
    return cells.intersected(view.cells()).empty()
               ? Region{}
               : Region{inside.left / view.stride, inside.top / view.stride,
                        ceilDiv(inside.right, view.stride), ceilDiv(inside.bottom, view.stride)};
}

/// Counts the live cells in a row or a column of samples.
void countShared(const GridSimulation& block, const Viewport& view, const Region& line,
                 std::vector<SharedSample>& shared) {
    if (line.empty()) {
        return;
    }
    const Region cells = view.cellsOfSample(line.left, line.top)
                             .united(view.cellsOfSample(line.right - 1, line.bottom - 1));
    for (const Region& piece : piecesOf(cells.intersected(block.extent()))) {
        const Bitmap part = block.read(piece);
        const Region samples = samplesOver(piece, view);
        for (Index row = samples.top; row < samples.bottom; ++row) {
            for (Index column = samples.left; column < samples.right; ++column) {
                const Region square = view.cellsOfSample(column, row);
                const Bitmap own = part.cropped(square.intersected(piece));
                const Index top = own.liveBounds().top;
                const Point first{own.findOtherThan({own.region().left, top}, 0), top};
                const Index population = own.population();
                shared.push_back(
                    {row * view.size.width + column, population,
                     population > 0 ? firstCellKey(first - square.origin(), own.get(first)) : 0});
            }
        }
    }
}

} // namespace

Message sampleBlock(const GridSimulation& block, const Region& own, const Region& grid,
                    const Viewport& viewport) {
    const Region touched = samplesOver(own, viewport);
    Region whole = touched;
    // The block would count its halos as dead cells of the grid.
    const Region counted = grid.united(block.extent());
    const Region first = viewport.cellsOfSample(touched.left, touched.top).intersected(counted);
    const Region last =
        viewport.cellsOfSample(touched.right - 1, touched.bottom - 1).intersected(counted);
    whole.left += first.left < own.left ? 1 : 0;
    whole.top += first.top < own.top ? 1 : 0;
    whole.right = std::max(whole.left, whole.right - (last.right > own.right ? 1 : 0));
    whole.bottom = std::max(whole.top, whole.bottom - (last.bottom > own.bottom ? 1 : 0));

    Samples samples;
    std::vector<SharedSample> shared;
    if (!whole.empty()) {
        block.sample(
            {viewport.cellsOfSample(whole.left, whole.top).origin(), whole.size(), viewport.stride},
            Residence::Host, samples);
    }
    for (const Region& line : {Region{touched.left, touched.top, touched.right, whole.top},
                               Region{touched.left, whole.bottom, touched.right, touched.bottom},
                               Region{touched.left, whole.top, whole.left, whole.bottom},
                               Region{whole.right, whole.top, touched.right, whole.bottom}}) {
        countShared(block, viewport, line.intersected(touched), shared);
    }
    return Message::of(whole.empty() ? Region{} : whole, samples.host, shared);
}

std::vector<std::uint8_t> joinSamples(std::span<Message> parts, const Region& grid,
                                      const Viewport& viewport, int planes) {
    const Index width = viewport.size.width;
    std::vector<std::uint8_t> values(viewport.sampleCount());
    std::map<Index, SharedSample> totals;
    for (Message& part : parts) {
        const auto whole = part.take<Region>();
        const auto own = part.take<std::vector<std::uint8_t>>();
        for (Index row = 0; row < whole.height(); ++row) {
            std::copy_n(&own[row * whole.width()], whole.width(),
                        &values[(whole.top + row) * width + whole.left]);
        }
        for (const auto [index, population, firstCell] : part.take<std::vector<SharedSample>>()) {
            SharedSample& total = totals[index];
            total.population += population;
            total.firstCell = std::max(total.firstCell, firstCell);
        }
    }
    for (const auto& [index, total] : totals) {
        const Region cells = viewport.cellsOfSample(index % width, index / width).intersected(grid);
        values[index] = tintedSample(sampleValue(total.population, cells.width() * cells.height()),
                                     static_cast<State>(total.firstCell), planes);
    }
    return values;
}

} // namespace tessera
