#pragma once

namespace tessera {

/// The base of a class that cannot be copied or moved, as it holds a resource or is pointed at.
struct Pinned {
    Pinned() = default;
    Pinned(const Pinned&) = delete;
    Pinned& operator=(const Pinned&) = delete;
};

/// The base of a class with virtual functions.
struct Interface : Pinned {
    virtual ~Interface() = default;
};

} // namespace tessera
