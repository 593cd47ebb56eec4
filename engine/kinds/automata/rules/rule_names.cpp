
#include "base/text.h"
#include "kinds/automata/rules/rule_parser.h"

namespace tessera {
namespace {

constexpr auto kNamedRules = std::to_array<NamedRule>({
    {"Life", "B3/S23"},
    {"HighLife", "B36/S23"},
    {"Day & Night", "B3678/S34678"},
    {"Seeds", "B2/S"},
    {"Life without Death", "B3/S012345678"},
    {"2x2", "B36/S125"},
    {"34 Life", "B34/S34"},
    {"Amoeba", "B357/S1358"},
    {"Anneal", "B4678/S35678"},
    {"AntiLife", "B0123478/S01234678"},
    {"Assimilation", "B345/S4567"},
    {"Coagulations", "B378/S235678"},
    {"Coral", "B3/S45678"},
    {"Diamoeba", "B35678/S5678"},
    {"DryLife", "B37/S23"},
    {"EightLife", "B3/S238"},
    {"Fredkin", "B1357/S02468"},
    {"Gnarl", "B1/S1"},
    {"HoneyLife", "B38/S238"},
    {"Live Free or Die", "B2/S0"},
    {"Long Life", "B345/S5"},
    {"Maze", "B3/S12345"},
    {"Mazectric", "B3/S1234"},
    {"Morley", "B368/S245"},
    {"Pedestrian Life", "B38/S23"},
    {"Replicator", "B1357/S1357"},
    {"Serviettes", "B234/S"},
    {"Stains", "B3678/S235678"},
    {"Vote", "B5678/S45678"},
    {"Walled Cities", "B45678/S2345"},
    {"Just Friends", "B2-a/S12"},
    {"tlife", "B3/S2-i34q"},
    {"Brian's Brain", "/2/3"},
    {"Star Wars", "345/2/4"},
    {"Bloomerang", "234/34678/24"},
    {"Fireworks", "2/13/21"},
    {"Frogs", "12/34/3"},
    {"Lava", "12345/45678/8"},
    {"Sticks", "3456/2/6"},
    {"Transers", "345/26/5"},
    {"LifeHistory", "LifeHistory"},
    {kWireWorld, kWireWorld},
    {"Bosco", "R5,C0,M1,S34..58,B34..45,NM"},
    {"Bugsmovie", "R10,C0,M1,S123..212,B123..170,NM"},
    {"Globe", "R8,C0,M0,S163..223,B74..252,NM"},
    {"Majority", "R4,C0,M1,S41..81,B41..81,NM"},
    {"Waffle", "R7,C0,M1,S100..200,B75..170,NM"},
});

/// Second names, which no list shows.
constexpr auto kRuleNicknames = std::to_array<NamedRule>({
    {"Conway's Life", "Life"},
    {"Game of Life", "Life"},
    {"Day and Night", "Day & Night"},
    {"Move", "Morley"},
    {"Bosco's Rule", "Bosco"},
    {"Bugs", "Bosco"},
    {"LifeH", "B3/S23H"},
    {"LifeV", "B3/S23V"},
});

std::string ruleNameKey(std::string_view name) {
    std::string key = lowerCase(name);
    std::erase_if(key, [](char byte) {
        return std::string_view(" \t-_&'\u2019").find(byte) != std::string_view::npos;
    });
    return key;
}

} // namespace

std::span<const NamedRule> namedRules() {
    return kNamedRules;
}

std::optional<std::string_view> ruleNamed(std::string_view name) {
    const std::string key = ruleNameKey(name);
    for (const NamedRule& known : kNamedRules) {
        if (ruleNameKey(known.name) == key) {
            return known.rule;
        }
    }
    for (const NamedRule& known : kRuleNicknames) {
        if (ruleNameKey(known.name) == key) {
            return ruleNamed(known.rule).value_or(known.rule);
        }
    }
    return std::nullopt;
}

RuleFile wireWorldFile() {
    return {R"(@TABLE
n_states:4
neighborhood:Moore
symmetries:permute
var any1={0,1,2,3}
var any2={any1}
var any3={any1}
var any4={any1}
var any5={any1}
var any6={any1}
var any7={any1}
var any8={any1}
1,any1,any2,any3,any4,any5,any6,any7,any8,2
2,any1,any2,any3,any4,any5,any6,any7,any8,3
# Three heads are too many. Of fewer, one is enough.
3,1,1,1,any4,any5,any6,any7,any8,3
3,1,any2,any3,any4,any5,any6,any7,any8,1
@NAMES
0 Empty
1 Electron head
2 Electron tail
3 Wire
@COLORS
0 48 48 48
1 0 128 255
2 255 255 255
3 255 128 0
)",
            std::string(kWireWorld)};
}

} // namespace tessera
