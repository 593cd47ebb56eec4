#pragma once

#include "base/pinned.h"
#include "base/region.h"

#include <functional>

namespace tessera {

/// One of the documents that are open in this process. Their histories share one budget of memory,
/// in equal parts. For the cores, see CoreShare.
class Tenant : Pinned {
public:
    /// `onChange` is called, on any thread, when another tenant arrives or leaves.
    explicit Tenant(std::function<void()> onChange);
    ~Tenant();

    /// The bytes that each tenant's history may take.
    static Index historyBudget();

private:
    std::function<void()> onChange_;
};

} // namespace tessera
