#include "kinds/automata/rules/files/rule_lines.h"

#include "base/errors.h"
#include "base/text.h"
#include "kinds/automata/rules/files/transition_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>

namespace tessera {
namespace {

/// With bound variables and symmetries, other than permute, written out.
constexpr Index kTransitionLimit = 1'000'000;
constexpr Index kTableVariableLimit = 100'000;

struct TableSymmetry {
    std::string_view name;
    /// Of the ring of neighbours, in equal steps.
    std::size_t turns = 1;
    bool mirrored = false;
};

struct TableNeighbourhood {
    std::string_view name;
    /// The centre, then the ring of neighbours.
    std::vector<Point> cells;
    std::vector<TableSymmetry> symmetries;
};

const std::vector<TableNeighbourhood>& tableNeighbourhoods() {
    static const std::vector<TableNeighbourhood> kAll{
        {"vonNeumann",
         {{0, 0}, {0, -1}, {1, 0}, {0, 1}, {-1, 0}},
         {{"none"},
          {"permute"},
          {"reflect_horizontal", 1, true},
          {"rotate4", 4},
          {"rotate4reflect", 4, true}}},
        {"Moore",
         {{0, 0}, {0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}},
         {{"none"},
          {"permute"},
          {"reflect_horizontal", 1, true},
          {"rotate4", 4},
          {"rotate4reflect", 4, true},
          {"rotate8", 8},
          {"rotate8reflect", 8, true}}},
        {"hexagonal",
         {{0, 0}, {0, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 0}, {-1, -1}},
         {{"none"},
          {"permute"},
          {"rotate2", 2},
          {"rotate3", 3},
          {"rotate6", 6},
          {"rotate6reflect", 6, true}}},
        {"oneDimensional", {{0, 0}, {-1, 0}, {1, 0}}, {{"none"}, {"permute"}, {"reflect", 2}}},
    };
    return kAll;
}

template <class Named>
const Named& tableChoice(const RuleLines& lines, std::string_view word,
                         const std::vector<Named>& choices) {
    std::vector<std::string_view> names;
    for (const Named& choice : choices) {
        if (lowerCase(choice.name) == lowerCase(word)) {
            return choice;
        }
        names.push_back(choice.name);
    }
    lines.fail(word,
               fmt::format("expected one of {}, not {}", fmt::join(names, ", "), inQuotes(word)));
}

struct TableHeader {
    int states = 0;
    const TableNeighbourhood* neighbourhood = nullptr;
    TableSymmetry symmetry;
};

TableHeader readTableHeader(RuleLines& lines) {
    TableHeader header;
    // The symmetries depend on the neighbourhood, which may come after them.
    std::optional<RuleLines> symmetries;
    while (header.states == 0 || header.neighbourhood == nullptr || !symmetries) {
        const bool more = lines.next();
        const auto& words = lines.words(":=");
        const std::string key = more && words.size() >= 2 ? lowerCase(words[0]) : "";
        if (key == "n_states") {
            header.states = lines.number(words[1], 2, kStateLimit, "a number of states");
        } else if (key == "neighborhood" || key == "neighbourhood") {
            header.neighbourhood = &tableChoice(lines, words[1], tableNeighbourhoods());
        } else if (key == "symmetries") {
            symmetries = lines;
        } else {
            lines.fail("a table starts with n_states:, neighborhood: and symmetries:");
        }
    }
    header.symmetry =
        tableChoice(*symmetries, symmetries->words(":=")[1], header.neighbourhood->symmetries);
    return header;
}

class TableReader {
public:
    explicit TableReader(RuleLines lines)
        : lines_(std::move(lines)), start_(lines_), header_(readTableHeader(lines_)),
          cells_(header_.neighbourhood->cells.size()),
          table_(header_.states, header_.neighbourhood->cells, header_.symmetry.name == "permute") {
        for (int state = 0; state < header_.states; ++state) {
            singleStates_.push_back(table_.numberOf(StateSet().set(state)));
        }
    }

    TreeRule read() {
        while (lines_.next()) {
            const auto& words = lines_.words(",");
            if (!words.empty() && lowerCase(words[0]) == "var") {
                readVariable();
            } else {
                readTransition(words);
            }
        }
        return withinLimits([&] { return table_.finish(); });
    }

private:
    struct Variable {
        /// In the order listed, which decides between a line's transitions.
        std::vector<State> values;
        std::uint32_t set = 0;
    };

    /// A variable that a line names more than once, and the value that it has for now.
    struct Binding {
        const Variable* variable = nullptr;
        std::vector<std::size_t> places;
        std::size_t choice = 0;
    };

    template <class Action> std::invoke_result_t<Action> withinLimits(const Action& action) {
        try {
            return action();
        } catch (const InputError& error) {
            start_.fail(error.what());
        }
    }

    const Variable* variableNamed(std::string_view word) const {
        const auto found = variables_.find(word);
        return found == variables_.end() ? nullptr : &found->second;
    }

    State stateOf(std::string_view word) const {
        return static_cast<State>(
            lines_.number(word, 0, header_.states - 1, "an earlier variable or a state"));
    }

    void readVariable() {
        const auto& words = lines_.words("={,}");
        if (words.size() < 3) {
            lines_.fail("expected a variable and its states, as in var a={0,1}");
        }
        if (++variableLines_ > kTableVariableLimit) {
            lines_.fail(fmt::format("a table may have at most {} variables",
                                    formatCount(kTableVariableLimit)));
        }
        Variable variable;
        StateSet set;
        const auto include = [&](State state) {
            if (!set[state]) {
                set.set(state);
                variable.values.push_back(state);
            }
        };
        for (const std::string_view word : std::span(words).subspan(2)) {
            if (const Variable* earlier = variableNamed(word)) {
                std::ranges::for_each(earlier->values, include);
            } else {
                include(stateOf(word));
            }
        }
        variable.set = table_.numberOf(set);
        variables_[words[1]] = std::move(variable);
    }

    /// The inputs and the output. Golly ignores what follows them.
    std::vector<std::string_view> entriesOf(std::vector<std::string_view> words) const {
        if (!words.empty() && words[0].size() > cells_ && header_.states <= 10 &&
            lines_.line().find(',') == std::string_view::npos &&
            variableNamed(words[0]) == nullptr) {
            const std::string_view digits = words[0];
            words.clear();
            for (std::size_t place = 0; place <= cells_; ++place) {
                words.push_back(digits.substr(place, 1));
            }
        }
        if (words.size() <= cells_) {
            lines_.fail(fmt::format("a transition of this table has {} entries, not {}", cells_ + 1,
                                    words.size()));
        }
        words.resize(cells_ + 1);
        return words;
    }

    void readTransition(const std::vector<std::string_view>& words) {
        const std::vector<std::string_view> entries = entriesOf(words);
        std::vector<std::uint32_t> sets(entries.size());
        std::map<std::string_view, Binding> bindings;
        for (std::size_t place = 0; place < entries.size(); ++place) {
            const std::string_view entry = entries[place];
            const Variable* variable = variableNamed(entry);
            sets[place] = variable != nullptr ? variable->set : singleStates_[stateOf(entry)];
            if (variable != nullptr && std::ranges::count(entries, entry) > 1) {
                bindings[entry].variable = variable;
                bindings[entry].places.push_back(place);
            } else if (variable != nullptr && place == cells_ && variable->values.size() > 1) {
                lines_.fail(entry, fmt::format("the new state {} has several values, so it must be "
                                               "among the inputs too",
                                               inQuotes(entry)));
            }
        }
        countTransitions(bindings);
        withinLimits([&] { addForEveryValue(sets, bindings); });
    }

    void countTransitions(const std::map<std::string_view, Binding>& bindings) {
        auto count =
            static_cast<Index>(header_.symmetry.turns) * (header_.symmetry.mirrored ? 2 : 1);
        for (const auto& [name, binding] : bindings) {
            count *= std::ssize(binding.variable->values);
        }
        transitions_ += count;
        if (transitions_ > kTransitionLimit) {
            lines_.fail(fmt::format("the table is too large: by this line it expands to {} "
                                    "transitions, and the limit is {}",
                                    formatCount(transitions_), formatCount(kTransitionLimit)));
        }
    }

    /// As in Golly, the variable whose name sorts first varies fastest.
    void addForEveryValue(std::vector<std::uint32_t>& sets,
                          std::map<std::string_view, Binding>& bindings) {
        for (bool finished = false; !finished;) {
            finished = true;
            for (auto& [name, binding] : bindings) {
                for (const std::size_t place : binding.places) {
                    sets[place] = singleStates_[binding.variable->values[binding.choice]];
                }
                if (finished) {
                    binding.choice = (binding.choice + 1) % binding.variable->values.size();
                    finished = binding.choice == 0;
                }
            }
            addImages(sets);
        }
    }

    void addImages(const std::vector<std::uint32_t>& sets) {
        const auto output = static_cast<State>(std::ranges::find(singleStates_, sets.back()) -
                                               singleStates_.begin());
        const std::size_t ring = cells_ - 1;
        std::vector<std::uint32_t> image(cells_, sets.front());
        for (int side = 0; side < (header_.symmetry.mirrored ? 2 : 1); ++side) {
            for (std::size_t turn = 0; turn < ring; turn += ring / header_.symmetry.turns) {
                for (std::size_t place = 0; place < ring; ++place) {
                    image[1 + place] = sets[1 + (turn + (side == 0 ? place : ring - place)) % ring];
                }
                table_.add(image, output);
            }
        }
    }

    RuleLines lines_;
    /// Where faults of the whole table are placed.
    RuleLines start_;
    TableHeader header_;
    std::size_t cells_;
    TransitionTable table_;
    /// The number of each state's set.
    std::vector<std::uint32_t> singleStates_;
    std::unordered_map<std::string_view, Variable> variables_;
    Index variableLines_ = 0;
    Index transitions_ = 0;
};

} // namespace

TreeRule readRuleTable(const RuleLines& lines) {
    return TableReader(lines).read();
}

} // namespace tessera
