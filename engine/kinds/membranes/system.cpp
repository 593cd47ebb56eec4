#include "kinds/membranes/system.h"

#include <fmt/format.h>

namespace tessera::membrane {

std::string ObjectName::text() const {
    return indices.empty() ? name : fmt::format("{}{{{}}}", name, fmt::join(indices, ","));
}

bool System::isFlat() const {
    return std::ranges::max(start, {}, &Membrane::parent).parent < outerCount();
}

std::vector<Index> System::rulesTriggeredBy(std::span<const Index> present) const {
    std::vector<Index> found;
    for (const Index object : present) {
        found.insert(found.end(), triggers[object].begin(), triggers[object].end());
    }
    std::ranges::sort(found);
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return found;
}

Multiset System::exhaustible(const Multiset& wanted) const {
    Multiset counted;
    for (const auto& [object, count] : wanted) {
        counted.add(object, inexhaustible[object] ? 0 : count);
    }
    return counted;
}

void System::put(Index symbol, Count count, Membrane& membrane) const {
    if (isObject(symbol)) {
        membrane.objects.add(symbol, count);
    } else if (count != 0) {
        membrane.label = (symbol - tagOf(0)) / kCharges;
        membrane.charge = static_cast<Charge>((symbol - tagOf(0)) % kCharges);
    }
}

Index System::objectNamed(const ObjectName& name) const {
    return std::ranges::lower_bound(objects, name) - objects.begin();
}

Index System::labelNamed(std::string_view name) const {
    return std::ranges::find(labels, name) - labels.begin();
}

std::string System::textOf(const Multiset& multiset) const {
    std::string text;
    for (const auto& [object, count] : multiset) {
        text += (text.empty() ? "" : ",") + objects[object].text() +
                (count > 1 ? fmt::format("*{}", count) : "");
    }
    return text;
}

std::string System::textOf(const Rule& rule) const {
    const auto membrane = [&](Charge charge, const std::string& inside, Index label) {
        return fmt::format("{}[{}]'{}", std::array{"", "+", "-"}.at(static_cast<Index>(charge)),
                           inside, labels[label]);
    };
    const auto holding = [&](const Rule::Outcome& outcome) {
        return membrane(outcome.charge, textOf(outcome.objects), rule.label);
    };
    const std::string before = holding({rule.takes, rule.charge});
    const std::string given = rule.gives.objects.empty() ? "#" : textOf(rule.gives.objects);
    switch (rule.kind) {
    case Rule::Kind::Evolution:
        return membrane(rule.charge, textOf(rule.takes) + " --> " + given, rule.label);
    case Rule::Kind::SendIn:
        return textOf(rule.takes) + ' ' + holding({{}, rule.charge}) + " --> " +
               holding(rule.gives);
    case Rule::Kind::SendOut:
        return before + " --> " + holding({{}, rule.gives.charge}) + ' ' + given;
    case Rule::Kind::Dissolution:
        return before + " --> " + given;
    case Rule::Kind::Division:
        return before + " --> " + holding(rule.gives) + ' ' + holding(rule.second);
    default:
        return before + " <--> " + membrane(Charge::Neutral, given, rule.partner);
    }
}

} // namespace tessera::membrane
