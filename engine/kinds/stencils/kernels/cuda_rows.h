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

/// The most that one instruction moves of a row.
template <class Row> inline constexpr int kPieceBytes = sizeof(Row) < 16 ? sizeof(Row) : 16;

template <int kBytes> struct PieceOf {
    using Type = Row<unsigned, kBytes / 4>;
};
template <> struct PieceOf<2> {
    using Type = unsigned short;
};
template <> struct PieceOf<1> {
    using Type = unsigned char;
};
template <int kBytes> using Piece = typename PieceOf<kBytes>::Type;

/// Left to itself, the compiler would often store the cells one by one.
template <class Row> TESSERA_INLINE void storeRow(void* place, const Row& row) {
#ifdef __CUDACC_RTC__
    if constexpr (kPieceBytes<Row> >= 8) {
        struct Words {
            unsigned at[sizeof(Row) / 4];
        };
        const auto words = op::sameBits<Words>(row);
#pragma unroll
        for (int word = 0; word < sizeof(Row) / 4; word += 4) {
            const unsigned* from = words.at + word;
            if constexpr (kPieceBytes<Row> == 16) {
                asm volatile("st.global.v4.b32 [%0], {%1, %2, %3, %4};" ::"l"(
                                 static_cast<unsigned*>(place) + word),
                             "r"(from[0]), "r"(from[1]), "r"(from[2]), "r"(from[3]));
            } else {
                asm volatile("st.global.v2.b32 [%0], {%1, %2};" ::"l"(place), "r"(from[0]),
                             "r"(from[1]));
            }
        }
        return;
    }
#endif
    *static_cast<Row*>(place) = row;
}

/// Starts to copy a piece of a row into shared memory, or zeros if it is not wanted. Loads into
/// registers would not do: the compiler puts them off until just before they are needed.
template <int kBytes, bool kSharesSectors>
TESSERA_INLINE void startCopy(void* to, const void* from, bool isWanted) {
#if __CUDA_ARCH__ >= 800
    if constexpr (kBytes >= 4) {
        const auto place = static_cast<unsigned>(__cvta_generic_to_shared(to));
        const int bytes = isWanted ? kBytes : 0;
        if constexpr (kBytes == 16 && !kSharesSectors) {
            asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(place), "l"(from),
                         "r"(bytes));
        } else {
            asm volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;" ::"r"(place), "l"(from),
                         "n"(kBytes), "r"(bytes));
        }
        return;
    }
#endif
    *static_cast<Piece<kBytes>*>(to) =
        isWanted ? *static_cast<const Piece<kBytes>*>(from) : Piece<kBytes>{};
}

/// Ends a group of copies, and waits for all but so many of the latest groups.
template <int kGroups> TESSERA_INLINE void awaitCopiesBut() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.commit_group; cp.async.wait_group %0;" ::"n"(kGroups) : "memory");
#endif
}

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
