#pragma once

#include "base/pinned.h"

namespace tessera {

/// While it lives, this thread's denormal numbers count as zero.
class DenormalsFlushed : Pinned {
public:
    DenormalsFlushed();
    ~DenormalsFlushed();

private:
    unsigned before_;
};

} // namespace tessera
