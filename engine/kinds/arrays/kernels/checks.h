#pragma once

// What generated code calls where it may fail. A driver defines `fail`, which ends the work item.

namespace tessera::array {

TESSERA_INLINE Whole inRange(const Item& item, Whole place, Whole subscript, Whole size) {
    if (static_cast<Bits>(subtract(subscript, 1)) >= static_cast<Bits>(size)) {
        fail(item, {Fault::Subscript, place, subscript, size});
    }
    return subscript;
}

TESSERA_INLINE Whole nonZero(const Item& item, Whole place, Whole value) {
    if (value == 0) {
        fail(item, {Fault::Zero, place, 0, 0});
    }
    return value;
}

TESSERA_INLINE Whole defined(const Item& item, Whole place, Whole holds, Whole cause) {
    if (holds == 0) {
        fail(item, {Fault::Undefined, place, holds, cause});
    }
    return holds;
}

TESSERA_INLINE Whole sameSize(const Item& item, Whole place, Whole size, Whole needed) {
    if (size != needed) {
        fail(item, {Fault::Size, place, size, needed});
    }
    return size;
}

} // namespace tessera::array
