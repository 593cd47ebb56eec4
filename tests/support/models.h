#pragma once

#include "kinds/automata/automaton.h"
#include "kinds/automata/rules/rule_parser.h"
#include "support/checks.h"

namespace tessera::test {

inline const Execution kTextbook{.backend = Backend::Reference};

inline Automaton automaton(std::string_view rule, const Grid& grid) {
    return {parseRule(rule), grid};
}

/// Each of these is a rule's text, drawn at random from one family.
std::string randomCountingRule(Dice& dice, int neighbours = 8, bool withB0 = false);
std::string randomIsotropicRule(Dice& dice);
std::string randomMapRule(Dice& dice, int cells = 9);
std::string randomLargerThanLifeRule(Dice& dice, int radius, int states, char neighbourhood);
std::string randomHrotRule(Dice& dice, int radius, int states, std::string_view neighbourhood);
/// A whole rule file.
std::string randomTable(Dice& dice, std::string_view name, int states,
                        std::string_view neighbourhood, std::string_view symmetries);

/// Every bounded topology that a grid of this size can have, as Golly spells it.
std::vector<std::string> gridSuffixes(Size size);

} // namespace tessera::test
