#pragma once

// The rows of a patch: in memory, in registers, and on their way between threads.

#include "kinds/stencils/kernels/common.h"

namespace tessera::stencil {

/// The generated code has one of these for each field.
template <int kIndex, class StoredType, class ValueType, Whole kColumn, Whole kRow, Whole kSlice>
struct FieldOf {
    using Stored = StoredType;
    using Value = ValueType;
    static constexpr int kComponent = kIndex;
    static constexpr Whole kColumnStride = kColumn;
    static constexpr Whole kRowStride = kRow;
    static constexpr Whole kSliceStride = kSlice;
};

template <class Cell, int kCount>
struct alignas(sizeof(Cell) * kCount < 16 ? sizeof(Cell) * kCount : 16) Row {
    Cell cells[kCount];
};

/// A field's cells as they lie in memory.
template <class Field, int kCount,
          bool =
              (sizeof(typename Field::Stored) < 4 && sizeof(typename Field::Stored) * kCount >= 4)>
struct Packed {
    Row<typename Field::Stored, kCount> row;

    TESSERA_INLINE typename Field::Value at(int column) const { return row.cells[column]; }
    TESSERA_INLINE void add(int column, typename Field::Stored cell) { row.cells[column] = cell; }
};

/// Small cells stay several to a register. Otherwise a thread would wait for a load to unpack it.
template <class Field, int kCount> struct Packed<Field, kCount, true> {
    using Stored = typename Field::Stored;
    static constexpr int kBits = 8 * sizeof(Stored);

    Row<unsigned, kCount * kBits / 32> words;

    TESSERA_INLINE typename Field::Value at(int column) const {
        const unsigned word = words.cells[column * kBits / 32];
        const unsigned first = column * kBits % 32 / 8;
        if constexpr (kBits == 8) {
            return __byte_perm(word, 0, 0x4440 + first);
        } else {
            return Half{static_cast<unsigned short>(word >> 8 * first)};
        }
    }

    /// In order, onto zeros.
    TESSERA_INLINE void add(int column, Stored cell) {
        unsigned bits = 0;
        if constexpr (kBits == 8) {
            bits = cell;
        } else {
            bits = cell.bits;
        }
        words.cells[column * kBits / 32] += bits << column * kBits % 32;
    }
};

/// From so many lanes to the east.
template <int kLanes, class Value> TESSERA_INLINE Value fromLane(Value value) {
    return kLanes < 0 ? __shfl_up_sync(0xFFFFFFFF, value, -kLanes)
                      : __shfl_down_sync(0xFFFFFFFF, value, kLanes);
}

template <class Value> TESSERA_INLINE bool isFinite(Value value) {
    if constexpr (Value(0.5) == 0) {
        return true;
    } else {
        return op::isFinite(value);
    }
}

} // namespace tessera::stencil
