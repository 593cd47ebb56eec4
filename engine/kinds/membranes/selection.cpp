#include "kinds/membranes/selection.h"

namespace tessera::membrane {

Membrane Choice::executed(const System& system, const Membrane& before) const {
    std::vector<Amount> made;
    for (const auto& [number, times] : firings) {
        if (const Rule& rule = system.rules[number];
            rule.kind != Rule::Kind::SendOut && rule.kind != Rule::Kind::Division) {
            rule.gives.objects.listIn(made, times);
        }
    }
    return {before.label, occupier != nullptr ? occupier->gives.charge : before.charge,
            before.parent, left.plus(std::move(made))};
}

Choice choose(const System& system, std::span<const Index> candidates, const Membrane& membrane,
              const Multiset* outside) {
    Choice choice{membrane.objects};
    for (const Index number : candidates) {
        const Rule& rule = system.rules[number];
        const bool occupies = rule.kind != Rule::Kind::Evolution;
        if (rule.label != membrane.label || rule.charge != membrane.charge ||
            (occupies && choice.occupier != nullptr) ||
            (occupies && outside == nullptr && rule.kind != Rule::Kind::SendOut)) {
            continue;
        }
        const bool fromOutside = outside != nullptr && rule.kind == Rule::Kind::SendIn;
        const Count times = std::min((fromOutside ? *outside : choice.left).fits(rule.takes),
                                     occupies ? 1 : kCountLimit);
        if (times == 0) {
            continue;
        }
        choice.firings.push_back({number, times});
        choice.occupier = occupies ? &rule : choice.occupier;
        if (!fromOutside) {
            choice.left.use(rule.takes, times);
        }
    }
    return choice;
}

OuterStep::OuterStep(const System& system, const Configuration& outer)
    : system_(system), before_(outer), made_(outer.size()) {
    for (const Membrane& membrane : outer) {
        choices_.push_back({membrane.objects});
    }
    if (system.isTissue) {
        return;
    }
    std::vector<Index> present;
    for (const Amount& amount : outer[kSkin].objects) {
        present.push_back(amount.item);
    }
    const Choice& skin = choices_[kSkin] =
        choose(system, system.rulesTriggeredBy(present), outer[kSkin], nullptr);
    firings_ = skin.firings;
    if (skin.occupier != nullptr) {
        skin.occupier->gives.objects.listIn(made_[kEnvironment], 1);
    }
}

Count OuterStep::spares(const Multiset& objects) const {
    Count times = kCountLimit;
    for (const auto& [object, count] : objects) {
        times = system_.inexhaustible[object]
                    ? times
                    : std::min(times, choices_.back().left[object] / count);
    }
    return times;
}

void OuterStep::apply(Index rule, Count times) {
    if (times == 0) {
        return;
    }
    firings_.push_back({rule, times});
    const Rule& fired = system_.rules[rule];
    if (fired.kind == Rule::Kind::SendIn) {
        trade(kSkin, fired.takes, {}, times);
    } else if (fired.kind == Rule::Kind::SendOut) {
        trade(kSkin, {}, fired.gives.objects, times);
    }
    for (Index index = 0; fired.kind == Rule::Kind::Exchange && index < std::ssize(before_);
         ++index) {
        if (before_[index].label == fired.label) {
            trade(index, fired.takes, fired.gives.objects, times);
        } else if (before_[index].label == fired.partner) {
            trade(index, fired.gives.objects, fired.takes, times);
        }
    }
}

void OuterStep::trade(Index membrane, const Multiset& out, const Multiset& in, Count times) {
    if (membrane == kEnvironment) {
        choices_[membrane].left.use(system_.exhaustible(out), times);
        system_.exhaustible(in).listIn(made_[membrane], times);
    } else {
        choices_[membrane].left.use(out, times);
        in.listIn(made_[membrane], times);
    }
}

std::pair<Configuration, Firings> OuterStep::finish() && {
    Configuration next;
    for (std::size_t index = 0; index < before_.size(); ++index) {
        Membrane& membrane = next.emplace_back(choices_[index].executed(system_, before_[index]));
        membrane.objects = membrane.objects.plus(std::move(made_[index]));
    }
    return {std::move(next), Firings(std::move(firings_))};
}

} // namespace tessera::membrane
