#include "conformance/bgolly.h"
#include "kinds/automata/formats/grid_suffix.h"
#include "kinds/automata/formats/pattern_reader.h"
#include "kinds/automata/formats/pattern_writer.h"
#include "support/models.h"

#include <fmt/format.h>

namespace tessera::test {

/// Holds `reference` against bgolly, on seeded random rules of each family and on each topology.
class RandomRulesTest : public QObject {
    Q_OBJECT

    TemporaryFolder folder_;

    void compare(const std::string& text, Dice& dice) {
        const auto [rule, bounded] = parseRuleOnGrid(text, {.folder = folder_.path()});
        const Automaton model(rule, bounded.value_or(Grid{Region::centred({30, 20}), Edges::Open}));
        const auto simulation = model.instantiate(kTextbook);
        simulation->as<GridSimulation>()->fill(
            model.grid().extent,
            {0.4, static_cast<std::uint64_t>(dice.between(0, 999)), rule->stateCount() - 1});
        simulation->setGeneration(dice.between(0, 3));
        PatternSource source = sourceOf(model, *simulation->as<GridSimulation>(), {});
        // Golly is to read the rule as it was given, and not as Tessera would spell it.
        source.rule = text;
        source.gridSuffix = source.definition = "";
        const std::filesystem::path file = folder_.path() / "in.rle";
        savePattern(file, source);

        const Index steps = dice.between(2, model.grid().grows() ? 4 : 20);
        const Bitmap expected =
            Bgolly(file, readPattern(Source::ofFile(file))).cellsAfter({steps}).front();
        for (const char* algorithm : {"tiles", "hash"}) {
            if (model.grid().grows() && model.obstacleTo(algorithm, Backend::Serial).empty()) {
                const auto sparse = model.instantiate({.algorithm = algorithm, .memory = 100'000});
                copyState(*simulation, *sparse);
                sparse->advance(steps);
                const auto& grid = sparse->expect<GridSimulation>();
                QVERIFY2(grid.read(grid.census().bounds) == expected,
                         (text + ' ' + algorithm).c_str());
            }
        }
        simulation->advance(steps);
        QVERIFY2(simulation->as<GridSimulation>()->read(
                     simulation->as<GridSimulation>()->census().bounds) == expected,
                 text.c_str());
    }

    /// A new rule for each.
    void onEveryGrid(const std::function<std::string(Dice&)>& rule) {
        Dice dice(1);
        std::vector<std::string> suffixes =
            gridSuffixes({2 * dice.between(10, 45), 2 * dice.between(5, 15)});
        std::ranges::copy(gridSuffixes({17, 9}), std::back_inserter(suffixes));
        suffixes.emplace_back();
        for (const std::string& suffix : suffixes) {
            compare(rule(dice) + suffix, dice);
        }
    }

private slots:
    void init() {
        if (!Bgolly::isInstalled()) {
            QSKIP("Golly is not installed");
        }
    }

    void counting() {
        onEveryGrid([](Dice& dice) { return randomCountingRule(dice); });
        onEveryGrid([](Dice& dice) { return randomCountingRule(dice, 6) + 'H'; });
        onEveryGrid([](Dice& dice) { return randomCountingRule(dice, 4) + 'V'; });
    }
    void birthFromNothing() {
        onEveryGrid([](Dice& dice) { return randomCountingRule(dice, 8, true); });
        onEveryGrid([](Dice& dice) { return randomCountingRule(dice, 6, true) + 'H'; });
        onEveryGrid([](Dice& dice) { return "B0" + randomIsotropicRule(dice).substr(1); });
    }
    void isotropic() { onEveryGrid(randomIsotropicRule); }
    void maps() {
        for (const int cells : {9, 7, 5}) {
            onEveryGrid([cells](Dice& dice) { return randomMapRule(dice, cells); });
        }
    }
    void wolfram() {
        onEveryGrid([](Dice& dice) { return fmt::format("W{}", 2 * dice.between(0, 127)); });
    }
    void generations() {
        const auto states = [](Dice& dice) { return fmt::format("/{}", dice.between(3, 40)); };
        onEveryGrid([&](Dice& dice) { return randomCountingRule(dice).append(states(dice)); });
        onEveryGrid(
            [&](Dice& dice) { return randomCountingRule(dice, 6).append(states(dice)) + 'H'; });
        onEveryGrid([&](Dice& dice) { return randomIsotropicRule(dice).append(states(dice)); });
        onEveryGrid([&](Dice& dice) { return randomMapRule(dice, 7).append(states(dice)); });
    }
    void historyAndWireWorld() {
        onEveryGrid([](Dice&) { return "LifeHistory"; });
        onEveryGrid([](Dice&) { return "WireWorld"; });
    }

    void largerThanLife() {
        Dice dice(2);
        for (const char* suffix : {"", ":T70,40", ":P45,50", ":T9,9"}) {
            for (const char shape : {'M', 'N', 'C'}) {
                for (const int states : {2, 5}) {
                    compare(randomLargerThanLifeRule(dice, static_cast<int>(dice.between(1, 6)),
                                                     states, shape) +
                                suffix,
                            dice);
                }
            }
        }
    }

    void tables() {
        const std::map<std::string, std::vector<std::string>> symmetries{
            {"vonNeumann", {"none", "rotate4", "rotate4reflect", "reflect_horizontal", "permute"}},
            {"Moore",
             {"none", "rotate4", "rotate8", "rotate8reflect", "reflect_horizontal", "permute"}},
            {"hexagonal", {"none", "rotate2", "rotate3", "rotate6", "rotate6reflect", "permute"}},
            {"oneDimensional", {"none", "reflect", "permute"}}};
        for (const auto& entry : symmetries) {
            std::size_t turn = 0;
            onEveryGrid([&](Dice& dice) {
                const std::string& symmetry = entry.second[turn++ % entry.second.size()];
                writeFile(folder_.path() / "Random.rule",
                          randomTable(dice, "Random", static_cast<int>(dice.between(2, 4)),
                                      entry.first, symmetry));
                return "Random";
            });
        }
    }

    void whatOnlyACurrentGollyHas() {
        if (!environmentValue("BGOLLY")) {
            QSKIP("set BGOLLY to a bgolly of version 5 to check HROT and the History rules");
        }
        onEveryGrid([](Dice& dice) { return randomCountingRule(dice) + "History"; });
        onEveryGrid([](Dice& dice) { return randomIsotropicRule(dice) + "History"; });
        onEveryGrid([](Dice& dice) { return randomCountingRule(dice, 6) + "HHistory"; });
        onEveryGrid([](Dice& dice) { return randomCountingRule(dice, 4) + "VHistory"; });
        Dice dice(3);
        for (const std::string suffix : {"", ":T70,40", ":P45,50"}) {
            for (const char* shape :
                 {"M", "N", "C", "2", "B", "D", "+", "X", "*", "#", "H", "A", "3", "G"}) {
                compare(randomHrotRule(dice, static_cast<int>(dice.between(2, 5)),
                                       static_cast<int>(dice.between(2, 4)), shape) +
                            suffix,
                        dice);
            }
            for (const char* shape : {"@9A3F71", "W1203A0110F52100319B104021"}) {
                compare(randomHrotRule(dice, 2, 2, shape) + suffix, dice);
            }
            for (const char* rule : {"R2,C0,M1,S3..12,B0..7,NM", "R2,C0,M0,S9..24,B0..9,NM",
                                     "R3,C2,S2-9,B0,5-11,NN"}) {
                compare(rule + suffix, dice);
            }
        }
    }
};

TESSERA_SUITE(RandomRulesTest)

} // namespace tessera::test

#include "random_rules_test.moc"
