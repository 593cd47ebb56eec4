#include "fields/host_cells.h"

#include "base/errors.h"

#include <fmt/format.h>

#include <cmath>

namespace tessera {
namespace {

template <class Visit> void forEachRowOf(const CellArray& cells, const Visit& visit) {
    for (Index z = 0; z < cells.size[2]; ++z) {
        for (Index y = 0; y < cells.size[1]; ++y) {
            visit(y, z);
        }
    }
}

} // namespace

void copyCells(const CellArray& from, const CellArray& to) {
    forEachRowOf(from, [&](Index y, Index z) {
        from.visitBits({0, y, z}, [&]<class Bits>(const Bits* source) {
            auto* target = reinterpret_cast<Bits*>(to.at({0, y, z}));
            if (from.stride[0] == 1 && to.stride[0] == 1) {
                std::copy_n(source, from.size[0], target);
                return;
            }
            for (Index x = 0; x < from.size[0]; ++x) {
                target[x * to.stride[0]] = source[x * from.stride[0]];
            }
        });
    });
}

Cells packCells(const CellArray& from) {
    Cells cells(from.cells() * bytesOf(from.storage), '\0');
    copyCells(from, CellArray::packed(cells.data(), from.storage, from.size));
    return cells;
}

void storeValue(const CellArray& cells, const Triple& cell, double value) {
    cells.visit(cell, [&]<class Stored>(Stored* stored) {
        constexpr bool kIsHalf = std::is_same_v<Stored, Half>;
        using Limits = std::numeric_limits<std::conditional_t<kIsHalf, float, Stored>>;
        const double nearest = Limits::is_integer ? std::round(value) : value;
        const double highest = kIsHalf ? Half::kLargest : static_cast<double>(Limits::max());
        const double lowest = kIsHalf ? -highest : static_cast<double>(Limits::lowest());
        // The highest i64 has no double, and rounds up to one that is too high.
        if (const bool fits = nearest >= lowest &&
                              (Limits::is_integer ? nearest < highest + 1 : nearest <= highest);
            !fits) {
            throw InputError(
                fmt::format("a field of {} cannot hold {}", nameOf(cells.storage), value));
        }
        if constexpr (kIsHalf) {
            *stored = Half::nearest(static_cast<float>(nearest));
        } else {
            // Backends differ on denormal numbers, which they never make themselves.
            const auto exact = static_cast<Stored>(nearest);
            *stored = std::fpclassify(exact) == FP_SUBNORMAL ? Stored{0} : exact;
        }
    });
}

Cells convertedCells(const CellArray& from, Storage storage) {
    if (from.storage == storage && isWhole(storage)) {
        return packCells(from);
    }
    Cells cells(from.cells() * bytesOf(storage), '\0');
    const auto to = CellArray::packed(cells.data(), storage, from.size);
    forEachRowOf(from, [&](Index y, Index z) {
        for (Index x = 0; x < from.size[0]; ++x) {
            storeValue(to, {x, y, z}, from.value({x, y, z}));
        }
    });
    return cells;
}

} // namespace tessera
