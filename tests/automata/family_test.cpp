#include "kinds/automata/formats/grid_suffix.h"
#include "kinds/automata/transposed_simulation.h"
#include "support/backends.h"
#include "support/models.h"

namespace tessera::test {

/// Holds every fast backend against `reference`, on a rule for each kind of kernel.
class FamilyTest : public QObject {
    Q_OBJECT

    static void compareOn(const Automaton& base, const Grid& grid, const Execution& execution,
                          Dice& dice) {
        const auto model = base.on(grid);
        const auto expected = model->instantiate(kTextbook);
        const auto actual = model->instantiate(execution);
        const int highest = static_cast<int>(model->states().size()) - 1;
        for (const Region& region : {grid.extent, dice.regionNear(grid.extent)}) {
            const Soup soup{0.4, static_cast<std::uint64_t>(dice.between(0, 1000)), highest};
            const Index steps = 1 + dice.between(8, 40) / (model->radius() * model->radius());
            for (Simulation* simulation : {expected.get(), actual.get()}) {
                simulation->as<GridSimulation>()->fill(region, soup);
                simulation->advance(steps);
            }
            QVERIFY2(actual->as<GridSimulation>()->read(grid.extent) ==
                         expected->as<GridSimulation>()->read(grid.extent),
                     gridSuffix(grid).c_str());
            QCOMPARE(actual->as<GridSimulation>()->census(),
                     expected->as<GridSimulation>()->census());
        }
        // From afar, a transposed grid takes each sample's tint from another of its cells.
        for (const Index stride : {1, highest > 1 && isBetterTransposed(grid) ? 1 : 5}) {
            const Viewport view{grid.extent.origin() - Point{3, 2}, {90, 40}, stride};
            Samples wanted;
            Samples got;
            expected->sample(view, Residence::Host, wanted);
            actual->sample(view, Residence::Host, got);
            QCOMPARE(got.host, wanted.host);
        }
    }

private slots:
    void initTestCase_data() { addFastExecutions("dense"); }
    void init() { TESSERA_SKIP_MISSING_EXECUTION(); }

    void onEveryTopology_data() {
        QTest::addColumn<QString>("rule");
        QTest::addColumn<QString>("table");
        const auto row = [](const char* name, const std::string& rule,
                            const std::string& table = {}) {
            QTest::newRow(name) << QString::fromStdString(rule) << QString::fromStdString(table);
        };
        Dice dice(1);
        row("life", "Life");
        row("alternating", "B0134/S0125");
        row("hexagonal", "B24/S35H");
        row("isotropic", randomIsotropicRule(dice));
        row("map", randomMapRule(dice));
        row("brain", "Brian's Brain");
        row("generations", "2-a34/23k5/70");
        row("history", "B36/S23History");
        row("wireworld", "WireWorld");
        row("small-table", "Table", randomTable(dice, "Table", 3, "vonNeumann", "rotate4"));
        row("large-table", "Table", randomTable(dice, "Table", 6, "Moore", "rotate4"));
        row("table-filling-space", "Table",
            randomTable(dice, "Table", 9, "vonNeumann", "none") + "0,0,0,0,0,1\n");
    }
    void onEveryTopology() {
        QFETCH_GLOBAL(const Execution, execution);
        QFETCH(const QString, rule);
        QFETCH(const QString, table);
        const Automaton model(parseRule(rule.toStdString(), {.attached = table.toStdString()}),
                              {Region::centred({1, 1})});
        Dice dice(2);
        for (const Size size :
             {Size{7, 5}, Size{2 * dice.between(65, 150), 2 * dice.between(17, 30)}}) {
            for (const std::string& suffix : gridSuffixes(size)) {
                if (const Grid grid = gridInRule(suffix).value(); !grid.grows()) {
                    compareOn(model, grid, execution, dice);
                }
            }
        }
    }

    void onStrips_data() {
        onEveryTopology_data();
        QTest::newRow("lopsided") << "R2,C0,S2-3,B2,NW1000000000020000000000100"
                                  << "";
    }
    void onStrips() {
        QFETCH_GLOBAL(const Execution, execution);
        const bool isFullTrial =
            execution.backend == Backend::Cuda || execution.instructionSet == InstructionSet::Sse2;
        QFETCH(const QString, rule);
        QFETCH(const QString, table);
        const Automaton model(parseRule(rule.toStdString(), {.attached = table.toStdString()}),
                              {Region::centred({1, 1})});
        Dice dice(3);
        for (const Size size : {Size{dice.between(1, 4), 2050}, Size{640, 2}}) {
            for (const std::string& suffix : gridSuffixes(size)) {
                const Grid grid = gridInRule(suffix).value();
                if (grid.isPlainTorus() ? !grid.grows()
                                        : isFullTrial && !grid.grows() &&
                                              grid.edges != Edges::Sphere && model.radius() == 1) {
                    compareOn(model, grid, execution, dice);
                }
            }
        }
    }

    void wideNeighbourhoods_data() {
        QTest::addColumn<QString>("rule");
        Dice dice(3);
        const auto row = [](const std::string& rule) {
            QTest::newRow(rule.c_str()) << QString::fromStdString(rule);
        };
        for (const int radius : {1, 4, 7, 15, 16}) {
            row(randomLargerThanLifeRule(dice, radius, radius % 3 == 1 ? 5 : 2, 'M'));
        }
        row(randomLargerThanLifeRule(dice, 6, 2, 'N'));
        row(randomLargerThanLifeRule(dice, 9, 3, 'C'));
        for (const char* shape : {"M", "2", "B", "D", "+", "X", "*", "#", "H", "A", "3", "G"}) {
            row(randomHrotRule(dice, 3, static_cast<int>(dice.between(2, 4)), shape));
        }
        row(randomHrotRule(dice, 2, 2, "@9A3F71"));
        row(randomHrotRule(dice, 2, 2, "W1203A0110F52100319B104021"));
        row("R2,C0,M1,S3..12,B0..7,NM");
    }
    void wideNeighbourhoods() {
        QFETCH_GLOBAL(const Execution, execution);
        QFETCH(const QString, rule);
        const Automaton model = automaton(rule.toStdString(), {Region::centred({1, 1})});
        Dice dice(4);
        const Index least = 2 * model.radius();
        for (const Edges edges : {Edges::Torus, Edges::Plane}) {
            for (const Size size :
                 {Size{least, least + 1}, Size{dice.between(520, 1100), least + 9},
                  Size{least + 9, dice.between(260, 300)}}) {
                compareOn(model, {Region::at({dice.between(-99, 99), -5}, size), edges}, execution,
                          dice);
            }
        }
    }

    void aRadiusWiderThanAWord() {
        QFETCH_GLOBAL(const Execution, execution);
        Dice dice(5);
        const Automaton model =
            automaton("R66,C0,M1,S5000..7080,B3000..7050,NM", {Region::centred({1, 1})});
        compareOn(model, {Region::centred({133, 10}), Edges::Plane}, execution, dice);
        compareOn(model, {Region::centred({137, 9}), Edges::Torus}, execution, dice);
    }
};

TESSERA_SUITE(FamilyTest)

} // namespace tessera::test

#include "family_test.moc"
