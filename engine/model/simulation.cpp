#include "model/simulation.h"

#include "base/errors.h"
#include "base/text.h"

#include <fmt/format.h>

#include <cstdlib>
#include <limits>
#include <utility>

namespace tessera {
namespace {

struct ValueFormatter {
    std::string operator()(Index count) const { return formatCount(count); }
    std::string operator()(double number) const { return fmt::format("{:.10g}", number); }
    std::string operator()(const LargeWhole& number) const { return number.digits; }
    std::string operator()(bool truth) const { return truth ? "yes" : "no"; }
    std::string operator()(const std::vector<Index>& list) const {
        return list.empty() ? "none" : fmt::to_string(fmt::join(list, " "));
    }
    std::string operator()(const NamedCounts& counts) const {
        std::vector<std::string> items;
        for (const auto& [name, count] : counts) {
            items.push_back(count == 1 ? name : fmt::format("{}*{}", name, count));
        }
        return items.empty() ? "nothing" : fmt::to_string(fmt::join(items, ", "));
    }
};

} // namespace

std::string formatValue(const Value& value) {
    return std::visit(ValueFormatter(), value);
}

std::optional<double> numberIn(const Value& value) {
    if (const auto* large = std::get_if<LargeWhole>(&value)) {
        return std::strtod(large->digits.c_str(), nullptr);
    }
    if (const auto* whole = std::get_if<Index>(&value)) {
        return static_cast<double>(*whole);
    }
    const auto* real = std::get_if<double>(&value);
    return real != nullptr ? std::optional(*real) : std::nullopt;
}

Advance Simulation::advance(Index steps, const Interrupt& interrupt) {
    if (steps > std::numeric_limits<Index>::max() - generation_) {
        throw InputError("the generation would pass its limit of 2^63 - 1");
    }
    const Interrupt interrupted = [&] { return interrupt && interrupt(); };
    Index done = 0;
    while (done < steps) {
        const Index made = done > 0 && interrupted() ? 0 : advanceSome(steps - done, interrupted);
        if (made == 0) {
            return {done, hasStopped() ? Stop::ByModel : Stop::Interrupted};
        }
        done += made;
        generation_ += made;
    }
    return {done, Stop::Finished};
}

void Simulation::continueCosts(const Simulation& before) {
    const double compile = timings_.compile;
    timings_ = before.timings_;
    timings_.compile += compile;
    work_ = before.work_;
}

Interrupt betweenPasses(const Simulation& simulation, Interrupt wanted) {
    // The first call after the generation has changed is such a moment.
    return [&simulation, wanted = std::move(wanted), seen = simulation.generation()]() mutable {
        return std::exchange(seen, simulation.generation()) != simulation.generation() && wanted();
    };
}

void copyState(const Simulation& from, Simulation& to) {
    for (Index index = 0; index < from.chunkCount(); ++index) {
        to.restoreChunk(index, from.saveChunk(index));
    }
    to.setGeneration(from.generation());
}

} // namespace tessera
