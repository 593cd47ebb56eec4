#pragma once

#include "base/region.h"

#include <memory>
#include <string_view>

namespace tessera {

/// The bytes that this process could still use without swapping or passing a limit on its memory.
Index availableHostMemory();
Index residentHostMemory();
/// Lowers `availableHostMemory` to a fair share. Ranks on one machine allocate at the same moment,
/// and would otherwise each count on all of it.
void shareMemoryAmong(int processes);

/// Throws MemoryError: "`what` needs 3 GiB of `kind`, but only 1 GiB is available".
void requireMemory(std::string_view what, double needed, Index available,
                   std::string_view kind = "memory");

/// Zeroed, page-aligned memory. A page is placed near the thread that first writes to it.
class HostBuffer {
public:
    HostBuffer() = default;
    explicit HostBuffer(Index bytes);

    template <class Element> Element* as() const { return static_cast<Element*>(memory_.get()); }
    Index size() const { return memory_ ? static_cast<Index>(memory_.get_deleter().bytes) : 0; }

    /// Keeps the contents, without copying them. The address may change.
    void resize(Index bytes);

private:
    struct Unmap {
        std::size_t bytes;
        void operator()(void* memory) const;
    };
    std::unique_ptr<void, Unmap> memory_;
};

} // namespace tessera
