// The notations for rules on the 3x3 block: B/S with Hensel's letters, MAP, Wn, Generations and
// History.

#include "base/text.h"
#include "kinds/automata/rules/files/tree_builder.h"
#include "kinds/automata/rules/map_notation.h"
#include "kinds/automata/rules/neighbour_shapes.h"
#include "kinds/automata/rules/rule_parser.h"

#include <fmt/format.h>

#include <algorithm>

namespace tessera {
namespace {

constexpr std::string_view kDecimalDigits = "0123456789";

/// A rule as it is stated, before B0 is emulated.
struct StatedRule {
    BlockTable table;
    unsigned neighbours = kMooreCells;
    /// Given only in Generations.
    std::optional<int> states;
    std::string name;
};

/// Removes and returns the first character if it is one of these. Otherwise 0.
char takeOneOf(std::string_view& text, std::string_view characters) {
    if (text.empty() || characters.find(text.front()) == std::string_view::npos) {
        return 0;
    }
    const char first = text.front();
    text.remove_prefix(1);
    return first;
}

std::string_view takeAllOf(std::string_view& text, std::string_view characters) {
    const std::string_view taken = text.substr(0, text.find_first_not_of(characters));
    text.remove_prefix(taken.size());
    return taken;
}

int parseGenerationsStates(std::string_view digits) {
    const auto states = parseNumber<int>(digits);
    if (!states || *states < 2 || *states > kStateLimit) {
        throw InputError("the number of states must be from 2 to 256, as in 345/2/4");
    }
    return *states;
}

/// The parts of a B/S or Generations rule.
struct ListedParts {
    std::string_view birth;
    std::string_view survival;
    /// 'h', 'v' or 0.
    char neighbourhood = 0;
    std::optional<int> states;
};

ListedParts splitListedRule(std::string_view text) {
    ListedParts parts;
    if (takeOneOf(text, "g") != 0) {
        parts.states = parseGenerationsStates(takeAllOf(text, kDecimalDigits));
        takeOneOf(text, "/_");
    }
    const char firstLetter = takeOneOf(text, "bs");
    const std::string_view first = takeAllOf(text, kShapeListCharacters);
    const bool divided = takeOneOf(text, "/_") != 0;
    const char secondLetter = takeOneOf(text, "bs");
    const std::string_view second = takeAllOf(text, kShapeListCharacters);
    parts.neighbourhood = takeOneOf(text, "hv");
    if (!parts.states && takeOneOf(text, "/_g") != 0) {
        takeOneOf(text, "cg");
        parts.states = parseGenerationsStates(takeAllOf(text, kDecimalDigits));
        if (parts.neighbourhood == 0) {
            parts.neighbourhood = takeOneOf(text, "hv");
        }
    }
    if (!text.empty() || (firstLetter == 0 && secondLetter == 0 && !divided)) {
        throw InputError("expected birth and survival counts, as in B3/S23");
    }
    if (firstLetter != 0 && firstLetter == secondLetter) {
        throw InputError(fmt::format("it has two {} lists", firstLetter == 'b' ? 'B' : 'S'));
    }
    // With no letters to say otherwise, survival comes first.
    const bool birthFirst = firstLetter == 'b' || secondLetter == 's';
    parts.birth = birthFirst ? first : second;
    parts.survival = birthFirst ? second : first;
    return parts;
}

StatedRule parseListedRule(std::string_view text) {
    const ListedParts parts = splitListedRule(text);
    StatedRule rule{.states = parts.states};
    std::string_view suffix;
    if (parts.neighbourhood != 0) {
        rule.neighbours = parts.neighbourhood == 'h' ? kHexagonalCells : kVonNeumannCells;
        suffix = parts.neighbourhood == 'h' ? "H" : "V";
    }
    const ShapeList birth = parseShapeList(parts.birth, rule.neighbours);
    const ShapeList survival = parseShapeList(parts.survival, rule.neighbours);
    for (unsigned block = 0; block < rule.table.size(); ++block) {
        rule.table[block] = ((block & kBlockCentre) != 0 ? survival : birth).blocks[block];
    }
    rule.name = rule.states
                    ? fmt::format("{}/{}/{}{}", survival.text, birth.text, *rule.states, suffix)
                    : fmt::format("B{}/S{}{}", birth.text, survival.text, suffix);
    return rule;
}

StatedRule parseMappedRule(std::string_view data, HexagonalRows rows) {
    // Base64 has slashes too, so only the length tells whether a number of states follows.
    const std::size_t slash = data.rfind('/');
    if (hasRuleMapLength(data) || !hasRuleMapLength(data.substr(0, slash))) {
        const RuleMap map = parseRuleMap(data, rows);
        return {map.table, map.neighbours, std::nullopt, map.name};
    }
    const RuleMap map = parseRuleMap(data.substr(0, slash), HexagonalRows::TopDown);
    std::string_view count = data.substr(slash + 1);
    takeOneOf(count, "CGcg");
    const int states = parseGenerationsStates(count);
    return {map.table, map.neighbours, states, fmt::format("{}/{}", map.name, states)};
}

StatedRule parseWolframRule(std::string_view digits) {
    const auto code = parseNumber<unsigned>(digits);
    if (!code || *code > 254 || *code % 2 != 0) {
        throw InputError("Wolfram's number must be even, from 0 to 254, as in W110");
    }
    StatedRule rule{.name = fmt::format("W{}", *code)};
    for (unsigned block = 0; block < rule.table.size(); ++block) {
        const unsigned above = ((block & 1U) << 2U) | (block & 2U) | ((block >> 2U) & 1U);
        rule.table[block] = (block & kBlockCentre) != 0 || ((*code >> above) & 1U) != 0;
    }
    return rule;
}

std::optional<StatedRule> parseStatedRule(std::string_view typed, HexagonalRows rows) {
    std::string text(typed);
    std::erase_if(text, [](char character) { return character == ' ' || character == '\t'; });
    const std::string lower = lowerCase(text);
    if (lower.starts_with("map")) {
        return parseMappedRule(std::string_view(text).substr(3), rows);
    }
    std::string_view rest = lower;
    if (takeOneOf(rest, "wg") != 0) {
        if (rest.find_first_of(kDecimalDigits) != 0) {
            return std::nullopt;
        }
        return lower.front() == 'w' ? parseWolframRule(rest) : parseListedRule(lower);
    }
    takeAllOf(rest, "bshv");
    if (rest.empty() || rest.find_first_of("0123456789/") == 0) {
        return parseListedRule(lower);
    }
    return std::nullopt;
}

/// Under B0, Golly holds the complement of the true cells whenever the background is live.
TwoStateRule withDeadBackground(const BlockTable& table) {
    if (!table[0]) {
        return {{table}};
    }
    BlockTable ofComplement;
    for (std::size_t block = 0; block < table.size(); ++block) {
        ofComplement[block] = table[table.size() - 1 - block];
    }
    return ofComplement[0] ? TwoStateRule{{~ofComplement}} : TwoStateRule{{~table, ofComplement}};
}

/// HistoryRule lets a wall kill from any side, which is wrong in a smaller neighbourhood.
TreeRule historyTree(const HistoryRule& history, unsigned neighbours) {
    std::vector<Point> order{{0, 0}};
    for (int cell = 0; cell < 9; ++cell) {
        if (((neighbours >> cell) & 1U) != 0) {
            order.push_back({cell % 3 - 1, cell / 3 - 1});
        }
    }
    return tabulateTree(HistoryRule::kStates, order,
                        [&](const BlockStates& around) { return history.next(around); });
}

} // namespace

std::optional<Rule> TwoStateRule::parse(std::string_view text) {
    const std::optional<StatedRule> stated = parseStatedRule(text, HexagonalRows::BottomUp);
    if (!stated) {
        return std::nullopt;
    }
    if (stated->states && stated->table[0]) {
        throw InputError("Generations rules cannot have B0, birth with no neighbours");
    }
    Rule rule{stated->name, withDeadBackground(stated->table)};
    if (const int states = stated->states.value_or(2); states > 2) {
        rule.dynamics = GenerationsRule{stated->table, states};
        for (int state = 2; state < states; ++state) {
            rule.states.push_back({states == 3 ? "Dying" : fmt::format("Dying {}", state - 1)});
        }
    }
    return rule;
}

std::optional<Rule> HistoryRule::parse(std::string_view text) {
    constexpr std::string_view kSuffix = "history";
    if (text.size() <= kSuffix.size() || !lowerCase(text).ends_with(kSuffix)) {
        return std::nullopt;
    }
    const std::string_view base = text.substr(0, text.size() - kSuffix.size());
    const std::optional<StatedRule> stated =
        parseStatedRule(ruleNamed(base).value_or(base), HexagonalRows::TopDown);
    if (!stated) {
        return std::nullopt;
    }
    if (stated->states) {
        throw InputError("History follows only a two-state rule, not Generations");
    }
    if (stated->table[0]) {
        throw InputError("History rules cannot have B0, birth with no neighbours");
    }
    // Golly has no WnHistory, but reads the same rule as a map.
    const std::string name =
        stated->name.starts_with('W') ? ruleMapName(stated->table) : stated->name;
    const HistoryRule history{stated->table};
    Rule rule{(name == "B3/S23" ? "Life" : name) + "History",
              history,
              {{"Dead"},
               {"Alive", Colour{0, 255, 0}},
               {"Once alive", Colour{0, 0, 128}},
               {"Marked, alive", Colour{216, 255, 216}},
               {"Marked, dead", Colour{255, 0, 0}},
               {"Alive from the start", Colour{255, 255, 0}},
               {"Wall", Colour{96, 96, 96}}}};
    rule.meaning = StateMeaning::History;
    if (stated->neighbours != kMooreCells) {
        rule.dynamics = historyTree(history, stated->neighbours);
    }
    return rule;
}

} // namespace tessera
