#include "model/identity.h"

#include "base/text.h"

#include <array>
#include <fmt/format.h>
#include <numeric>

namespace tessera {

std::string_view nameOf(Identity::Kind kind) {
    constexpr std::array kNames{"empty",         "still life", "oscillator", "spaceship",
                                "linear growth", "scattering", "unknown"};
    return kNames.at(static_cast<std::size_t>(kind));
}

std::string speedOf(const Identity& identity) {
    if (identity.kind != Identity::Kind::Spaceship) {
        return "";
    }
    const auto [minor, major] =
        std::minmax({std::abs(identity.displacement.x), std::abs(identity.displacement.y)});
    if (minor != 0 && minor != major) {
        return fmt::format("({},{})c/{} oblique", major, minor, identity.period);
    }
    const Index common = std::gcd(major, identity.period);
    return fmt::format("{}c{} {}", major == common ? "" : std::to_string(major / common),
                       identity.period == common ? ""
                                                 : fmt::format("/{}", identity.period / common),
                       minor == 0 ? "orthogonal" : "diagonal");
}

std::vector<std::pair<std::string, std::string>> factsOf(const Identity& identity) {
    std::vector<std::pair<std::string, std::string>> facts{
        {"kind", std::string(nameOf(identity.kind))}};
    const auto add = [&](bool known, const char* name, const std::string& text) {
        if (known) {
            facts.emplace_back(name, text);
        }
    };
    add(identity.kind == Identity::Kind::Unknown, "because",
        "nothing repeated in " + formatCount(identity.steps, "generation"));
    add(identity.settlesAfter > 0, "after", formatCount(identity.settlesAfter, "generation"));
    add(identity.period > 0, "period",
        formatCount(identity.period) + (identity.repeats() ? "" : ", of its population"));
    add(identity.kind == Identity::Kind::Spaceship, "speed",
        fmt::format("{}, by ({}, {}) a period", speedOf(identity), identity.displacement.x,
                    identity.displacement.y));
    add(identity.repeats(), "population",
        formatCount(identity.leastPopulation) + (identity.mostPopulation > identity.leastPopulation
                                                     ? " to " + formatCount(identity.mostPopulation)
                                                     : ""));
    add(identity.repeats(), "heat", fmt::format("{:.2f}", identity.heat));
    add(identity.kind == Identity::Kind::Oscillator, "volatility",
        fmt::format("{:.2f}", identity.volatility));
    add(!identity.apgcode.empty(), "apgcode", identity.apgcode);
    return facts;
}

} // namespace tessera
