#include "session/tenant.h"

#include "device/host/host_memory.h"

#include <mutex>
#include <set>

namespace tessera {
namespace {

struct Tenancy {
    std::mutex mutex;
    std::set<const Tenant*> tenants;
    Index budget = std::clamp(availableHostMemory() / 8, Index{64} << 20, Index{4} << 30);
};

Tenancy& tenancy() {
    static Tenancy shared;
    return shared;
}

} // namespace

Tenant::Tenant(std::function<void()> onChange) : onChange_(std::move(onChange)) {
    const std::scoped_lock lock(tenancy().mutex);
    std::ranges::for_each(tenancy().tenants, [](const Tenant* other) { other->onChange_(); });
    tenancy().tenants.insert(this);
}

Tenant::~Tenant() {
    const std::scoped_lock lock(tenancy().mutex);
    tenancy().tenants.erase(this);
    std::ranges::for_each(tenancy().tenants, [](const Tenant* other) { other->onChange_(); });
}

Index Tenant::historyBudget() {
    const std::scoped_lock lock(tenancy().mutex);
    return tenancy().budget / std::max<Index>(1, std::ssize(tenancy().tenants));
}

} // namespace tessera
