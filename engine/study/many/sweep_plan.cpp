#include "study/many/sweep_plan.h"

#include "base/text.h"

#include <fmt/format.h>

#include <cmath>

namespace tessera {
namespace {

double finiteNumber(std::string_view text) {
    const double number = parseNumber<double>(trimmed(text)).value_or(NAN);
    return std::isfinite(number) ? number
                                 : throw InputError("expected a number, not " + inQuotes(text));
}

InputError tooManyRuns() {
    return InputError{"a sweep passes the limit of " + formatCount(kSweepLimit, "run")};
}

} // namespace

SweepAxis SweepAxis::between(std::string name, double from, double to, Index count) {
    if (count < 1 || (count == 1) != (from == to)) {
        throw InputError("a range needs two different ends, and a count of 2 or more");
    }
    if (count > kSweepLimit) {
        throw tooManyRuns();
    }
    SweepAxis axis{std::move(name)};
    for (Index place = 0; place < count; ++place) {
        const double value = std::lerp(from, to, shareOf(place, count - 1));
        // With fewer digits than a double has, 0.1 + 0.2 is the 0.3 that was meant.
        const bool isZero =
            std::abs(value) < 1e-14 * std::abs(to - from) && place > 0 && place + 1 < count;
        axis.values.push_back(fmt::format("{:.15g}", isZero ? 0 : value));
    }
    return axis;
}

SweepAxis SweepAxis::parse(std::string_view text) {
    const std::size_t equals = text.find('=');
    SweepAxis axis{std::string(trimmed(text.substr(0, equals)))};
    text = equals != std::string::npos ? trimmed(text.substr(equals + 1)) : "";
    if (axis.name.empty() || text.empty()) {
        throw InputError("expected NAME=FROM:TO:COUNT or NAME=A,B,C, as in feed=0.01:0.06:11");
    }
    const bool isRule = axis.name == "rule";
    if (!isRule && std::ranges::count(text, ':') == 2) {
        const double from = finiteNumber(takeWord(text, ":"));
        const double to = finiteNumber(takeWord(text, ":"));
        return between(axis.name, from, to, parseNumber<Index>(trimmed(text)).value_or(0));
    }
    // Some rules have commas of their own.
    const std::string_view separator = text.find(';') != std::string::npos ? ";" : ",";
    while (!text.empty()) {
        const std::string_view word = trimmed(takeWord(text, separator));
        if (!word.empty()) {
            axis.values.push_back(isRule ? std::string(word)
                                         : fmt::format("{}", finiteNumber(word)));
        }
    }
    return !axis.values.empty() ? axis : throw InputError("the list is empty");
}

void SweepAxis::apply(Index place, Variation& variation) const {
    if (name == "rule") {
        variation.rule = values[place];
    } else if (name == "random") {
        variation.density = finiteNumber(values[place]);
    } else {
        variation.parameters.emplace_back(name, finiteNumber(values[place]));
    }
}

Index SweepPlan::runs() const {
    Index count = std::min(seeds.value_or(1), kSweepLimit + 1);
    for (const SweepAxis& axis : axes) {
        count = std::min(count * std::ssize(axis.values), kSweepLimit + 1);
    }
    return count <= kSweepLimit ? count : throw tooManyRuns();
}

std::vector<Index> SweepPlan::placeOf(Index run) const {
    std::vector<Index> place(axes.size());
    run /= seeds.value_or(1);
    for (Index axis = std::ssize(axes) - 1; axis >= 0; --axis) {
        place[axis] = run % std::ssize(axes[axis].values);
        run /= std::ssize(axes[axis].values);
    }
    return place;
}

Variation SweepPlan::variationOf(Index run) const {
    Variation variation{.seed = seeds ? std::optional(seedOf(run)) : std::nullopt};
    const std::vector<Index> place = placeOf(run);
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        axes[axis].apply(place[axis], variation);
    }
    return variation;
}

} // namespace tessera
