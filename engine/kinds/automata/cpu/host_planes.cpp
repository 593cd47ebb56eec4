#include "kinds/automata/cpu/host_planes.h"

#include "kinds/automata/kernels/word_operations.h"

namespace tessera {

bool isEmpty(const HostPlanes& words, const Region& cells) {
    for (int plane = 0; plane < words.layout.planes; ++plane) {
        for (Index word = wordOf(cells.left); word <= wordOf(cells.right - 1); ++word) {
            for (Index y = cells.top; y < cells.bottom; ++y) {
                if (loadWithin(words, cells, word, y, plane) != 0) {
                    return false;
                }
            }
        }
    }
    return true;
}

Region liveBoundsIn(const HostPlanes& words, const Region& cells) {
    Region bounds;
    const Index pitch = words.layout.pitch;
    for (int plane = 0; plane < words.layout.planes; ++plane) {
        for (Index word = wordOf(cells.left); word <= wordOf(cells.right - 1); ++word) {
            const CellWord mask = columnMask(word, cells.left, cells.right);
            const CellWord* rows = words.at(word, cells.top, plane);
            CellWord columns = 0;
            for (Index row = 0; row < cells.height(); ++row) {
                columns |= rows[row * pitch];
            }
            columns &= mask;
            if (columns == 0) {
                continue;
            }
            Region live{word * kWordCells + bits::lowestOne(columns), 0,
                        word * kWordCells + bits::highestOne(columns) + 1, cells.height()};
            while ((rows[live.top * pitch] & mask) == 0) {
                ++live.top;
            }
            while ((rows[(live.bottom - 1) * pitch] & mask) == 0) {
                --live.bottom;
            }
            bounds = bounds.united(live.moved({0, cells.top}));
        }
    }
    return bounds;
}

} // namespace tessera
