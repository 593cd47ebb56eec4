#include "kinds/membranes/plingua/system_draft.h"

#include <fmt/format.h>

#include <utility>

namespace tessera::membrane {
namespace {

using syntax::Bracket;
using syntax::Statement;

void requireRoom(std::size_t present, std::string_view what, const syntax::Spot& spot) {
    if (static_cast<Index>(present) >= kSystemLimit) {
        spot.fail(fmt::format("the {} pass their limit of {}", what, formatCount(kSystemLimit)));
    }
}

/// By where its objects and brackets stand.
Rule::Kind kindOfRule(const Statement& statement) {
    const syntax::Side& right = statement.right;
    const Bracket& before = statement.left.brackets.front();
    const bool fromOutside = !statement.left.outside.empty();
    if (before.products && !fromOutside) {
        return Rule::Kind::Evolution;
    }
    if (fromOutside && before.items.empty() && right.brackets.size() == 1 &&
        right.outside.empty()) {
        return Rule::Kind::SendIn;
    }
    if (!fromOutside && right.brackets.empty()) {
        return Rule::Kind::Dissolution;
    }
    if (!fromOutside && right.brackets.size() == 1 && right.brackets.front().items.empty()) {
        return Rule::Kind::SendOut;
    }
    if (!fromOutside && right.brackets.size() == 2 && right.outside.empty()) {
        return Rule::Kind::Division;
    }
    statement.spot.fail("this form of rule is not supported: it is not evolution, send-in, "
                        "send-out, dissolution or division in two");
}

void checkCooperation(const Rule& rule, const syntax::Spot& spot) {
    const Total taken = rule.takes.size();
    if (taken == 0) {
        spot.fail("a rule must take an object");
    }
    if (taken > 1 && (rule.kind != Rule::Kind::Evolution || taken > 2 ||
                      rule.gives.objects.size() != 1 || rule.charge != Charge::Neutral)) {
        spot.fail("only minimal cooperation is supported: two objects evolve into one, in a "
                  "membrane without a charge");
    }
}

} // namespace

SystemDraft::SystemDraft(bool isTissue) {
    system_.isTissue = isTissue;
    // No text can name the environment round a skin.
    system_.labels = {isTissue ? "0" : ""};
    labels_[system_.labels.front()] = kEnvironment;
}

Index SystemDraft::labelOf(const syntax::Label& label, const Scope& scope) {
    const auto [found, isNew] = labels_.try_emplace(
        label.name.empty() ? std::to_string(scope.valueOf(label.number)) : label.name,
        std::ssize(labels_));
    if (isNew) {
        system_.labels.push_back(found->first);
    }
    return found->second;
}

Index SystemDraft::labelOf(const Bracket& bracket, const Scope& scope) {
    if (!bracket.label) {
        bracket.spot.fail("this membrane needs a label, as in []'1");
    }
    return labelOf(*bracket.label, scope);
}

std::vector<Amount> SystemDraft::amountsOf(const syntax::Items& items, const Scope& scope) {
    std::vector<Amount> amounts;
    for (const syntax::Item& item : items) {
        ObjectName name{item.name};
        for (const syntax::Expression& index : item.indices) {
            name.indices.push_back(scope.valueOf(index));
            effort_ += std::ssize(index) / 8;
        }
        const Count count = item.count.empty() ? 1 : scope.valueOf(item.count);
        if (count < 0) {
            item.spot.fail(fmt::format("there cannot be {} copies of {}", count, name.text()));
        }
        const auto [found, isNew] = objects_.try_emplace(std::move(name), std::ssize(objects_));
        if (isNew) {
            requireRoom(objects_.size() - 1, "objects", item.spot);
        }
        amounts.push_back({found->second, count});
        effort_ += 1 + std::ssize(item.indices) / 4 + std::ssize(item.count) / 8;
    }
    return amounts;
}

Multiset SystemDraft::multisetOf(const syntax::Items& items, const Scope& scope) {
    return Multiset(amountsOf(items, scope));
}

void SystemDraft::addStructure(const Statement& statement, const Scope& scope) {
    const Bracket& tree = statement.right.brackets.front();
    if (!statement.label) {
        if (!system_.start.empty()) {
            statement.spot.fail("@mu has been set already");
        }
        system_.start.resize(system_.isTissue ? 0 : 1);
        addTree(tree, kEnvironment, scope);
        return;
    }
    const Index label = labelOf(*statement.label, scope);
    std::vector<Index> parents;
    for (auto [next, end] = membranesByLabel_.equal_range(label); next != end; ++next) {
        parents.push_back(next->second);
    }
    if (parents.empty()) {
        statement.label->spot.fail("no membrane has the label " + system_.labels[label] + " yet");
    }
    for (const Index parent : parents) {
        addTree(tree, parent, scope);
    }
}

void SystemDraft::addTree(const Bracket& tree, Index parent, const Scope& scope) {
    const Index number = std::ssize(system_.start);
    const Index label = labelOf(tree, scope);
    if (tree.products) {
        tree.spot.fail("a rule cannot stand in @mu");
    }
    if (system_.isTissue && (parent != kEnvironment || tree.charge != Charge::Neutral ||
                             (label == kEnvironment) != (number == kEnvironment))) {
        tree.spot.fail("a tissue has cells without charges directly within its environment, 0, as "
                       "in [[]'1 []'2]'0");
    }
    requireRoom(system_.start.size(), "membranes", tree.spot);
    system_.start.push_back({label, tree.charge, parent, multisetOf(tree.items, scope)});
    membranesByLabel_.emplace(label, number);
    ++effort_;
    for (const Bracket& child : tree.children) {
        addTree(child, number, scope);
    }
}

void SystemDraft::addContents(const Statement& statement, const Scope& scope) {
    Contents& contents = contents_[labelOf(*statement.label, scope)];
    if (!statement.adds) {
        contents = {.replaces = true};
    }
    contents.spot = statement.label->spot;
    std::ranges::copy(amountsOf(statement.right.outside, scope),
                      std::back_inserter(contents.objects));
}

void SystemDraft::addRule(const Statement& statement, const Scope& scope) {
    for (const syntax::Side* side : {&statement.left, &statement.right}) {
        for (const Bracket& bracket : side->brackets) {
            if (!bracket.children.empty() ||
                (side == &statement.left ? side->brackets.size() > 1 : !!bracket.products)) {
                bracket.spot.fail("rules over several membranes are not supported");
            }
            if (system_.isTissue && bracket.charge != Charge::Neutral) {
                bracket.spot.fail("the cells of a tissue have no charges");
            }
        }
    }
    requireRoom(system_.rules.size(), "rules", statement.spot);
    system_.rules.push_back(statement.kind == Statement::Kind::Exchange
                                ? exchangeOf(statement, scope)
                                : ruleOf(statement, scope));
    spots_.push_back(statement.spot);
}

Rule SystemDraft::exchangeOf(const Statement& statement, const Scope& scope) {
    if (!system_.isTissue) {
        statement.spot.fail("<--> needs a tissue model, such as @model<tissue_division>");
    }
    const Bracket* one = &statement.left.brackets.front();
    if (statement.right.brackets.size() != 1 || one->products || !statement.left.outside.empty() ||
        !statement.right.outside.empty()) {
        statement.spot.fail("an exchange has one cell on each side, as in [a]'1 <--> [b]'2");
    }
    const Bracket* other = &statement.right.brackets.front();
    if (labelOf(*one, scope) == kEnvironment) {
        std::swap(one, other);
    }
    Rule rule{.kind = Rule::Kind::Exchange,
              .label = labelOf(*one, scope),
              .takes = multisetOf(one->items, scope),
              .gives = {multisetOf(other->items, scope)},
              .partner = labelOf(*other, scope)};
    if (rule.label == rule.partner) {
        statement.spot.fail("an exchange between cells of one label is not supported");
    }
    return rule;
}

Rule SystemDraft::ruleOf(const Statement& statement, const Scope& scope) {
    const Bracket& before = statement.left.brackets.front();
    Rule rule{kindOfRule(statement), labelOf(before, scope), before.charge};
    if (system_.isTissue && (rule.kind != Rule::Kind::Division || rule.label == kEnvironment)) {
        statement.spot.fail("a tissue has only exchanges, with <-->, and the division of cells");
    }
    rule.takes =
        multisetOf(rule.kind == Rule::Kind::SendIn ? statement.left.outside : before.items, scope);
    Rule::Outcome* outcome = &rule.gives;
    for (const Bracket& after : statement.right.brackets) {
        if (after.label && labelOf(after, scope) != rule.label) {
            after.label->spot.fail("changing a membrane's label is not supported");
        }
        *std::exchange(outcome, &rule.second) = {multisetOf(after.items, scope), after.charge};
    }
    rule.gives.objects.add(
        multisetOf(before.products ? *before.products : statement.right.outside, scope));
    checkCooperation(rule, statement.spot);
    return rule;
}

System SystemDraft::finish(syntax::Spot main) && {
    if (system_.start.empty()) {
        main.fail("there are no membranes: set @mu, as in @mu = [[]'2]'1;");
    }
    fillMembranes();
    sortObjects();
    system_.inexhaustible.resize(system_.objects.size());
    for (const Amount& listed : std::exchange(system_.start[kEnvironment].objects, {})) {
        system_.inexhaustible[listed.item] = true;
    }
    checkAndIndexRules();
    return std::move(system_);
}

void SystemDraft::fillMembranes() {
    constexpr Index kMostPlaced = 16 * kSystemLimit;
    Index placed = 0;
    for (auto& [label, contents] : contents_) {
        const auto membranes = static_cast<Index>(membranesByLabel_.count(label));
        if (membranes == 0) {
            contents.spot.fail("no membrane has the label " + system_.labels[label]);
        }
        const Multiset objects(std::move(contents.objects));
        if (placed += membranes * objects.distinct(); placed > kMostPlaced) {
            contents.spot.fail("the objects of all membranes pass their limit of " +
                               formatCount(kMostPlaced));
        }
        for (auto [next, end] = membranesByLabel_.equal_range(label); next != end; ++next) {
            Multiset& held = system_.start[next->second].objects;
            held = contents.replaces ? Multiset() : held;
            held.add(objects);
        }
    }
}

void SystemDraft::sortObjects() {
    std::vector<Index> places(objects_.size());
    for (const auto& [name, number] : objects_) {
        places[number] = std::ssize(system_.objects);
        system_.objects.push_back(name);
    }
    const auto renumber = [&](Multiset& multiset) {
        std::vector<Amount> amounts(multiset.begin(), multiset.end());
        for (Amount& amount : amounts) {
            amount.item = places[amount.item];
        }
        multiset = Multiset(std::move(amounts));
    };
    for (Membrane& membrane : system_.start) {
        renumber(membrane.objects);
    }
    for (Rule& rule : system_.rules) {
        renumber(rule.takes);
        renumber(rule.gives.objects);
        renumber(rule.second.objects);
    }
}

void SystemDraft::checkAndIndexRules() {
    const auto needsOf = [&](const Rule& rule) {
        if (!rule.takes.empty()) {
            return rule.takes;
        }
        return rule.partner == kEnvironment ? system_.exhaustible(rule.gives.objects)
                                            : rule.gives.objects;
    };
    std::vector<Index> takers(system_.objects.size());
    for (const Rule& rule : system_.rules) {
        for (const Amount& amount : rule.takes) {
            ++takers[amount.item];
        }
    }
    const bool skinHasOwnLabel =
        !system_.isTissue && membranesByLabel_.count(system_.start[kSkin].label) == 1;
    system_.triggers.resize(system_.objects.size());
    for (Index number = 0; number < std::ssize(system_.rules); ++number) {
        const Rule& rule = system_.rules[number];
        const Multiset needs = needsOf(rule);
        if (needs.empty()) {
            spots_[number].fail("this exchange uses up nothing, so it could fire without bound");
        }
        if (skinHasOwnLabel && rule.label == system_.start[kSkin].label &&
            rule.kind != Rule::Kind::Evolution && rule.kind != Rule::Kind::SendOut) {
            spots_[number].fail("the skin cannot take objects in, dissolve or divide");
        }
        // The object that the fewest rules take says most about which can fire.
        const Amount rarest =
            std::ranges::min(needs, {}, [&](const Amount& amount) { return takers[amount.item]; });
        system_.triggers[rarest.item].push_back(number);
    }
}

} // namespace tessera::membrane
