#pragma once

// The type in which a field's cells are stored. Device code uses this too.

#include "base/anywhere.h"
#include "base/box.h"
#include "base/cell_words.h"
#include "language/kernels/half.h"

#include <limits>
#include <string>
#include <string_view>

namespace tessera {

enum class Storage { U8, I32, I64, F32, F64, F16 };

inline constexpr std::array kStorages{Storage::U8,  Storage::I32, Storage::I64,
                                      Storage::F16, Storage::F32, Storage::F64};

constexpr std::string_view nameOf(Storage storage) {
    return std::array{"u8", "i32", "i64", "f32", "f64", "f16"}.at(
        static_cast<std::size_t>(storage));
}

constexpr Index bytesOf(Storage storage) {
    return std::array{1, 4, 8, 4, 8, 2}[static_cast<std::size_t>(storage)];
}

constexpr bool isWhole(Storage storage) {
    return storage < Storage::F32;
}

/// A box of cells in their own type, packed together with x fastest.
using Cells = std::string;

/// Cells that someone else owns, on the host or on a device.
struct CellArray {
    std::byte* first = nullptr;
    Storage storage = Storage::F32;
    Triple size{};
    /// The distance between neighbours along each axis, in cells.
    Triple stride{};

    /// With x fastest, and no gaps.
    static CellArray packed(const void* first, Storage storage, const Triple& size) {
        // Only those who own the cells write to them.
        // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast)
        return {static_cast<std::byte*>(const_cast<void*>(first)),
                storage,
                size,
                {1, size[0], size[0] * size[1]}};
    }

    constexpr Index cells() const { return size[0] * size[1] * size[2]; }

    TESSERA_ANYWHERE std::byte* at(const Triple& cell) const {
        return first +
               (cell[0] * stride[0] + cell[1] * stride[1] + cell[2] * stride[2]) * bytesOf(storage);
    }

    CellArray part(const Box& box) const {
        return {at(box.first),
                storage,
                box.count,
                {stride[0] * box.spacing, stride[1] * box.spacing, stride[2] * box.spacing}};
    }

    /// Calls `use` with a cell's address, as a pointer to its own type.
    template <class Use> TESSERA_ANYWHERE auto visit(const Triple& cell, const Use& use) const {
        void* address = at(cell);
        switch (storage) {
        case Storage::U8:
            return use(static_cast<std::uint8_t*>(address));
        case Storage::I32:
            return use(static_cast<std::int32_t*>(address));
        case Storage::I64:
            return use(static_cast<std::int64_t*>(address));
        case Storage::F16:
            return use(static_cast<Half*>(address));
        case Storage::F32:
            return use(static_cast<float*>(address));
        default:
            return use(static_cast<double*>(address));
        }
    }

    TESSERA_ANYWHERE double value(const Triple& cell) const {
        return visit(cell, [](const auto* stored) { return static_cast<double>(*stored); });
    }

    /// Like `visit`, but the pointer is to an unsigned integer of the cell's size.
    template <class Use> TESSERA_ANYWHERE auto visitBits(const Triple& cell, const Use& use) const {
        void* address = at(cell);
        if (bytesOf(storage) == 2) {
            return use(static_cast<std::uint16_t*>(address));
        }
        if (bytesOf(storage) == 4) {
            return use(static_cast<std::uint32_t*>(address));
        }
        return bytesOf(storage) == 1 ? use(static_cast<std::uint8_t*>(address))
                                     : use(static_cast<std::uint64_t*>(address));
    }
};

/// The range and checksum of some cells. The surveys of a layer's parts add up to the layer's.
struct Survey {
    double least = std::numeric_limits<double>::infinity();
    double most = -std::numeric_limits<double>::infinity();
    /// Zero unless it was asked for.
    std::uint64_t checksum = 0;

    constexpr Survey operator+(const Survey& other) const {
        return {std::min(least, other.least), std::max(most, other.most),
                checksum + other.checksum};
    }
};

struct SurveyCall {
    CellArray cells;
    /// Where the first of the cells lies on the whole grid.
    Triple origin;
    Index layer;
    bool withChecksum;

    /// Surveys every `spacing`th cell of a row, from `begin` up to `end`.
    TESSERA_ANYWHERE Survey ofRow(Index row, Index begin, Index end, Index spacing) const {
        const Index y = row % cells.size[1];
        const Index z = row / cells.size[1];
        Survey survey;
        cells.visit({0, y, z}, [&](const auto* stored) {
            for (Index x = begin; x < end; x += spacing) {
                const auto value = static_cast<double>(stored[x * cells.stride[0]]);
                survey = survey + Survey{value, value};
            }
        });
        const std::uint64_t key = hashPosition(layer, origin[1] + y, origin[2] + z) + origin[0];
        cells.visitBits({0, y, z}, [&](const auto* bits) {
            for (Index x = begin; x < end && withChecksum; x += spacing) {
                const auto own = bits[x * cells.stride[0]];
                survey.checksum += own == 0 ? 0 : scramble(scramble(key + x) ^ own);
            }
        });
        return survey;
    }
};

} // namespace tessera
