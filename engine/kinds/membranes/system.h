#pragma once

// A membrane system with its rules expanded, and its objects and labels numbered.

#include "kinds/membranes/multiset.h"

#include <compare>
#include <span>
#include <string>

namespace tessera::membrane {

enum class Charge { Neutral, Plus, Minus };

inline constexpr Index kCharges = 3;
/// The number of a membrane, and of its label.
inline constexpr Index kEnvironment = 0;
inline constexpr Index kSkin = 1;

struct Membrane {
    Index label = kEnvironment;
    Charge charge = Charge::Neutral;
    /// The parent's number, which is lower than the membrane's. The environment is its own parent.
    Index parent = kEnvironment;
    /// The membrane's objects, not counting the environment's inexhaustible ones.
    Multiset objects;

    bool operator==(const Membrane&) const = default;
};

/// The environment comes first.
using Configuration = std::vector<Membrane>;

struct Rule {
    /// All but the first and the last occupy their membrane for the step.
    enum class Kind { Evolution, SendIn, SendOut, Dissolution, Division, Exchange };

    /// What a rule leaves in a membrane, or delivers outside it.
    struct Outcome {
        Multiset objects;
        Charge charge = Charge::Neutral;
    };

    Kind kind = Kind::Evolution;
    Index label = 0;
    Charge charge = Charge::Neutral;
    Multiset takes;
    Outcome gives;
    /// Of a division.
    Outcome second;
    /// Of an exchange: the label that hands over `gives`. The environment is always on this side.
    Index partner = 0;
};

struct ObjectName {
    std::string name;
    std::vector<Index> indices;

    auto operator<=>(const ObjectName&) const = default;
    /// "x{1,2}"
    std::string text() const;
};

struct System {
    bool isTissue = false;
    /// In ascending order.
    std::vector<ObjectName> objects;
    std::vector<std::string> labels;
    /// In the order of the text, which is the order in which they choose.
    std::vector<Rule> rules;
    Configuration start;
    /// For each object: whether a tissue's environment never runs out of it.
    std::vector<bool> inexhaustible;
    /// For each object: rules that cannot fire without it. Each rule is listed once.
    std::vector<std::vector<Index>> triggers;

    /// The environment, and the skin if there is one.
    Index outerCount() const { return isTissue ? 1 : 2; }
    /// Whether all other membranes lie directly within those.
    bool isFlat() const;
    /// In ascending order: every rule that could fire if just these objects were present.
    std::vector<Index> rulesTriggeredBy(std::span<const Index> present) const;
    /// Of these objects, those that the environment keeps count of.
    Multiset exhaustible(const Multiset& wanted) const;

    /// A membrane's label and charge act like one more object in it, its tag. Objects and tags
    /// are symbols.
    Index tagOf(Index label, Charge charge = Charge::Neutral) const {
        return std::ssize(objects) + label * kCharges + static_cast<Index>(charge);
    }
    Index symbolCount() const { return tagOf(std::ssize(labels)); }
    bool isObject(Index symbol) const { return symbol < std::ssize(objects); }
    /// Gives the membrane so many of an object, or the label and charge of a tag.
    void put(Index symbol, Count count, Membrane& membrane) const;

    /// The object or label must exist.
    Index objectNamed(const ObjectName& name) const;
    Index labelNamed(std::string_view name) const;

    /// In P-Lingua.
    std::string textOf(const Multiset& multiset) const;
    std::string textOf(const Rule& rule) const;
};

} // namespace tessera::membrane
