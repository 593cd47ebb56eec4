#pragma once

#include "model/kind.h"
#include "support/checks.h"

#include <fmt/format.h>

namespace tessera::test {

/// A soup of each family of rules in turn, on each kind of grid that can be cut.
inline Scenario cuttableSoup(int index, Dice& dice, Index leastHeight) {
    constexpr std::array kRules{"B3/S23", "345/2/4", "Bosco", "B2/S34H", "B0134/S0125"};
    constexpr std::array kEdgeKinds{"torus", "plane", "open"};
    const std::string rule = kRules.at(index % kRules.size());
    const std::size_t kinds = rule.starts_with("B0") ? 2 : 3;
    return loadScenario(
        {.rule = rule,
         .size = fmt::format("{}x{}", dice.between(20, 300), leastHeight + dice.between(0, 200)),
         .edges = kEdgeKinds.at(index % kinds),
         .seed = index});
}

inline constexpr int kCuttableSoups = 15;

/// A picture with cuts running through its samples.
inline std::vector<std::uint8_t> pictureOf(const Simulation& simulation, const Region& region,
                                           Index stride) {
    Samples samples;
    simulation.sample({region.origin() - Point{3, 5},
                       {region.width() / stride + 9, region.height() / stride + 9},
                       stride},
                      Residence::Host, samples);
    return samples.host;
}

} // namespace tessera::test
