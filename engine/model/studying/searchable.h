#pragma once

#include "model/capabilities.h"

#include <atomic>

namespace tessera {

/// A numbered sequence of random starts.
struct Soups {
    std::string root;
    std::string symmetry = "C1";

    bool operator==(const Soups&) const = default;
};

struct ObjectCount {
    static constexpr std::size_t kMostSamples = 10;

    Index count = 0;
    /// The first soups that have it, in rising order.
    std::vector<Index> samples;

    bool operator==(const ObjectCount&) const = default;
};

/// By apgcode.
using ObjectCounts = std::map<std::string, ObjectCount>;

/// One thread uses it at a time.
class ObjectCounter : public Interface {
public:
    /// What these soups leave once they have settled. Throws Cancelled.
    virtual ObjectCounts inSoups(const Soups& soups, Index first, Index count,
                                 const std::atomic<bool>& cancelled) = 0;
    /// What a state of the model would leave on an endless plane. Throws InputError if it is large.
    virtual ObjectCounts inState(const Simulation& simulation) = 0;
};

/// A model whose patterns settle into objects that have names.
class Searchable : public Capability {
public:
    virtual std::vector<std::string> symmetries() const = 0;
    /// As a file's text. Throws InputError for an unknown symmetry, or a rule that has no census.
    virtual std::string soupText(const Soups& soups, Index index) const = 0;
    /// Throws InputError or UnavailableError.
    virtual std::unique_ptr<ObjectCounter> makeCounter(const Execution& execution) const = 0;
};

} // namespace tessera
