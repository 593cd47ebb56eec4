#include "kinds/stencils/compiler/assignments.h"

namespace tessera::stencil {

void Assignments::within(NodeId condition, bool holds, const std::function<void()>& body) {
    const auto isConstant = [&](NodeId id, Index value) {
        return graph_[id].op == Op::Constant && graph_[id].number == value;
    };
    // `not c` is lowered to `if c then false else true`.
    while (graph_[condition].op == Op::Select && isConstant(graph_[condition].operands[1], 0) &&
           isConstant(graph_[condition].operands[2], 1)) {
        condition = graph_[condition].operands[0];
        holds = !holds;
    }
    // A constant condition is a switch that its author sets either way.
    const NodeId key = graph_[condition].op == Op::Constant ? nextUnknown_-- : condition;
    const bool isNew = guard_.emplace(key, holds).second;
    body();
    if (isNew) {
        guard_.erase(key);
    }
}

void Assignments::add(const Statement& statement, Index component) {
    made_[component].push_back({&statement, guard_});
}

const Statement* Assignments::discarderOf(Guard known, std::span<const Made> later) {
    // The cases double with each condition, so a block that is too tangled is let through.
    constexpr Index kMostEffort = 1'000'000;
    constexpr std::size_t kMostConditions = 200;
    std::optional<NodeId> undecided;
    for (const Made& made : later) {
        effort_ += 1 + std::ssize(made.guard) + std::ssize(known);
        if (effort_ > kMostEffort || known.size() > kMostConditions) {
            return nullptr;
        }
        std::optional<NodeId> open;
        bool possible = true;
        for (const auto& [condition, holds] : made.guard) {
            const auto found = known.find(condition);
            open = found == known.end() ? condition : open;
            possible = possible && (found == known.end() || found->second == holds);
        }
        if (possible && !open) {
            return made.statement;
        }
        undecided = possible && !undecided ? open : undecided;
    }
    const Statement* discarder = nullptr;
    for (const bool holds : {true, false}) {
        if (undecided) {
            known[*undecided] = holds;
            discarder = discarderOf(known, later);
            undecided = discarder != nullptr ? undecided : std::nullopt;
        }
    }
    return discarder;
}

std::optional<Assignments::Discard> Assignments::firstDiscard() {
    struct Fate {
        Discard discard;
        bool everKept = false;
    };
    std::map<Place, Fate> fates;
    for (const auto& [component, all] : made_) {
        for (std::size_t at = 0; at < all.size(); ++at) {
            const Discard found{all[at].statement,
                                discarderOf(all[at].guard, std::span(all).subspan(at + 1))};
            if (found.by == found.lost) {
                return found;
            }
            fates.try_emplace(found.lost->name.place, Fate{found}).first->second.everKept |=
                found.by == nullptr;
        }
    }
    const auto lost =
        std::ranges::find_if(fates, [](const auto& each) { return !each.second.everKept; });
    return lost != fates.end() ? std::optional(lost->second.discard) : std::nullopt;
}

} // namespace tessera::stencil
