#include "base/files.h"
#include "kinds/automata/editing/edit.h"
#include "kinds/automata/formats/pattern_reader.h"
#include "kinds/automata/formats/pattern_writer.h"
#include "kinds/automata/quadtree/quadtree.h"
#include "kinds/automata/rules/rule_parser.h"
#include "model/saving.h"
#include "support/backends.h"
#include "support/models.h"

namespace tessera::test {

/// `tiles`, `hash` and the automatic choice, held against `reference`, `dense` and known answers.
class AlgorithmTest : public QObject {
    Q_OBJECT

    static constexpr Grid kOpen{Region::centred({64, 64}), Edges::Open};

    static Execution under(const char* algorithm, Index memory = 0) {
        QFETCH_GLOBAL(Execution, execution);
        execution.algorithm = algorithm;
        execution.memory = memory;
        return execution;
    }
    static std::vector<Execution> everyWay(const Automaton& model) {
        std::vector<Execution> ways;
        // With this little memory, the collector runs all the time.
        for (const Execution& way :
             {under("tiles"), under("hash"), under("hash", 400'000), under("")}) {
            if (model.obstacleTo(way.algorithm, way.backend).empty()) {
                ways.push_back(way);
            }
        }
        return ways;
    }
    static bool hashes() { return under("hash").backend != Backend::Cuda; }
    static GridSimulation& gridOf(const std::unique_ptr<Simulation>& simulation) {
        return simulation->expect<GridSimulation>();
    }
    static BigCount powerOfTwo(int exponent) { return BigCount(mpz_class(1) << exponent); }
    static std::unique_ptr<Simulation> started(const std::string& source,
                                               const Execution& execution) {
        return loadScenario({.source = source}).start(execution);
    }

    /// Soups that are far apart, then uneven steps with edits between them.
    static void holdAgainstDense(const std::string& rule, const Grid& grid, Dice& dice,
                                 Index mostSteps) {
        const Automaton model = automaton(rule, grid);
        for (const Execution& way : everyWay(model)) {
            const auto expected = model.instantiate({.algorithm = "dense"});
            const auto tested = model.instantiate(way);
            for (int round = 0; round < 4; ++round) {
                const Region area = Region::at({dice.between(-150, 100), dice.between(-150, 100)},
                                               {dice.between(1, 70), dice.between(1, 70)});
                const Soup soup = model.soup(round == 2 ? 0 : 0.4, round);
                const Index steps = dice.between(1, mostSteps);
                for (const auto* simulation : {&expected, &tested}) {
                    gridOf(*simulation).fill(area, soup);
                    (*simulation)->advance(steps);
                }
                QVERIFY2(gridOf(tested).census() == gridOf(expected).census(),
                         (rule.substr(0, 200) + " under " + way.algorithm).c_str());
                QCOMPARE(gridOf(tested).read(area.grown(9)), gridOf(expected).read(area.grown(9)));
            }
        }
    }

private slots:
    void initTestCase_data() {
        QTest::addColumn<Execution>("execution");
        QTest::newRow("serial") << Execution{};
        QTest::newRow("openmp") << Execution{.backend = Backend::OpenMp, .threads = 3};
        QTest::newRow("cuda") << Execution{Backend::Cuda};
    }
    void init() { TESSERA_SKIP_MISSING_EXECUTION(); }

    void rulesOfEveryFamilyAgree() {
        Dice dice(18);
        for (const std::string& rule :
             {std::string("B3/S23"), std::string("B026/S1"), std::string("WireWorld"),
              std::string("LifeHistory"), std::string("345/2/4"), randomIsotropicRule(dice),
              randomCountingRule(dice, 6), std::string("R5,C0,M1,S34..58,B34..45,NM"),
              std::string("R2,C3,S3,5-7,B3-4,NN")}) {
            holdAgainstDense(rule, kOpen, dice, 90);
        }
        holdAgainstDense("R40,C0,M1,S200..1500,B300..700,NM", kOpen, dice, 3);
    }

    void largeTablesAgree() {
        const TemporaryFolder folder;
        Dice dice(7);
        for (const auto& [states, neighbourhood] :
             {std::pair(9, "vonNeumann"), {20, "vonNeumann"}, {6, "Moore"}}) {
            const std::string name = "Random" + std::to_string(states);
            const auto rule = parseRule(
                name, {.attached = randomTable(dice, name, states, neighbourhood, "rotate4")});
            const Automaton model(rule, rule->keepsEmptySpaceEmpty() ? kOpen : Grid{kOpen.extent});
            const auto expected =
                soupScenario(model.on(model.grid()), model.soup(0.5, 1)).start(kTextbook);
            expected->advance(21);
            for (const Execution& way : everyWay(model)) {
                const auto tested =
                    soupScenario(model.on(model.grid()), model.soup(0.5, 1)).start(way);
                tested->advance(21);
                QCOMPARE(gridOf(tested).census(), gridOf(expected).census());
            }
        }
    }

    void toriWrapRound() {
        Dice dice(3);
        for (const Size size : {Size{32, 32}, {256, 256}, {512, 32}, {64, 128}}) {
            holdAgainstDense("B3/S23", {Region::centred(size)}, dice, 700);
        }
        TESSERA_CONTAINS(
            errorOf([] {
                automaton("Life", {Region::centred({48, 64})}).instantiate({.algorithm = "hash"});
            }),
            "powers of two");
        TESSERA_CONTAINS(
            errorOf([] { automaton("Life", {kOpen.extent}).instantiate({.algorithm = "tiles"}); }),
            "open grid");
    }

    void aLargeSoupIsSharedAmongThreads() {
        const Scenario soup = loadScenario({.size = "700", .edges = "open"});
        const auto expected = soup.start({.algorithm = "dense"});
        expected->advance(150);
        for (const Execution& way : {under("tiles"), under(hashes() ? "hash" : ""),
                                     under(hashes() ? "hash" : "", 12 << 20)}) {
            const auto tested = soup.start(way);
            tested->advance(150);
            QCOMPARE(gridOf(tested).census(), gridOf(expected).census());
        }
    }

    void samplesAreThoseOfADenseGrid() {
        for (const char* rule : {"Life", "Brian's Brain"}) {
            const Scenario soup =
                loadScenario({.rule = rule, .size = "300x200", .edges = "open", .density = 0.1});
            const auto expected = soup.start({.algorithm = "dense"});
            for (const Execution& way : everyWay(soup.model->expect<Automaton>())) {
                const auto tested = soup.start(way);
                for (const Index stride : {1, 3, 8, 24}) {
                    const Viewport viewport{{-171, -95}, {300 / stride, 190 / stride}, stride};
                    Samples wanted;
                    Samples found;
                    expected->sample(viewport, Residence::Host, wanted);
                    tested->sample(viewport, Residence::Host, found);
                    QCOMPARE(found.holdsStates, wanted.holdsStates);
                    QVERIFY2(found.host == wanted.host, way.algorithm.c_str());
                }
            }
        }
    }

    void emptiedTilesAreFreedAndSettledOnesSkipped() {
        const auto tiles = started("r-pentomino", under("tiles"));
        tiles->advance(8192);
        const Index memory = tiles->memory().host + tiles->memory().device;
        const Work before = tiles->work();
        tiles->advance(200'000);
        QCOMPARE(gridOf(tiles).census().population, 116);
        QVERIFY(tiles->memory().host + tiles->memory().device <= 2 * memory);
        QVERIFY(std::get<Index>(tiles->diagnostics().at("tiles")) < 40);
        QVERIFY((tiles->work() - before).skippedShare() > 0.1);
    }

    void aGunsPopulationIsExactAtAnyGeneration() {
        if (!hashes()) {
            QSKIP("hash does not run on a GPU");
        }
        // The gun repeats every 30 generations, with five more cells.
        const BigCount periods = powerOfTwo(100) + 12345;
        for (const char* algorithm : {"hash", ""}) {
            const auto gun = started("gosper-glider-gun", under(algorithm));
            gun->advance(periods * 30);
            QCOMPARE(std::get<BigCount>(gun->values().at("population")), periods * 5 + 36);
            QCOMPARE(gun->running().algorithm, "hash");
            QVERIFY(!gun->hasChecksum());
        }
    }

    void aFarPatternIsEditedSavedAndOpened() {
        if (!hashes()) {
            QSKIP("hash does not run on a GPU");
        }
        const Scenario start = loadScenario({.source = "glider"});
        const auto glider = start.start(under("hash"));
        const Bitmap shape = gridOf(glider).read(gridOf(glider).census().bounds);
        glider->advance(powerOfTwo(102));
        const Lens lens{{powerOfTwo(100), powerOfTwo(100)}};
        throughLens(lens, paintEdit({Region::at({-9, -9}, {2, 2})}, 1)).apply(*glider);
        paintEdit({Region::at({0, 0}, {2, 2})}, 1).apply(*glider);

        const TemporaryFolder folder;
        for (const char* name : {"far.rle", "far.mc", "far.tessera"}) {
            saveState(*start.model, folder.path() / name, {*glider});
            const auto opened = started((folder.path() / name).string(), under(""));
            QCOMPARE(opened->generation(), powerOfTwo(102));
            QCOMPARE(std::get<Index>(opened->values().at("population")), 13);
            QVERIFY(gridOf(opened).reach() == gridOf(glider).reach());
            const LensScope scope(*opened, lens);
            QCOMPARE(gridOf(opened).read(shape.region()), shape);
            QCOMPARE(gridOf(opened).read(Region::at({-9, -9}, {2, 2})).population(), 4);
        }
        TESSERA_CONTAINS(
            errorOf([&] { saveState(*start.model, folder.path() / "far.lif", {*glider}); }),
            "use .mc");
        TESSERA_CONTAINS(
            errorOf([&] { copyState(*glider, *start.model->instantiate(under("tiles"))); }),
            "only hash");
    }

    void stateMovesBetweenAllAlgorithms() {
        const Scenario start = loadScenario({.source = "acorn"});
        std::unique_ptr<Simulation> moving = start.start(under("dense"));
        for (const char* algorithm : {"tiles", "hash", "dense", "", "hash", "tiles", "dense"}) {
            moving->advance(2000);
            auto next = start.model->instantiate(
                under(hashes() || algorithm != std::string("hash") ? algorithm : ""));
            copyState(*moving, *next);
            moving = std::move(next);
        }
        const auto expected = start.start({.algorithm = "dense"});
        expected->advance(14'000);
        QCOMPARE(gridOf(moving).census(), gridOf(expected).census());
        QCOMPARE(gridOf(moving).census().population, 633);
    }

    void aSoupStartsDenseAndEndsHashed() {
        const Scenario start = loadScenario({.size = "400", .edges = "open"});
        Execution automatic = under("");
        automatic.automatic = true;
        const auto soup = start.start(automatic);
        QCOMPARE(soup->running().algorithm, "dense");
        soup->advance(powerOfTwo(40));
        QCOMPARE(soup->running().algorithm, "hash");
        const auto expected = start.start({.algorithm = "hash"});
        expected->advance(powerOfTwo(40));
        QCOMPARE(soup->checksum(), expected->checksum());
    }

    void aTableThatIsStoppedAsItGrowsStillFindsItsNodes() {
        NodeTable table(4, true);
        const auto keyOf = [](NodeId node) { return Quad{node, 1, 2, 3}; };
        constexpr NodeId kNodes = 600'000;
        for (NodeId node = 1; node < kNodes; ++node) {
            table.intern(keyOf(node).data());
        }
        QCOMPARE(errorOf([&] {
                     table.reserve(4 * Index{kNodes}, {.threads = 1},
                                   [] { throw InputError("stop"); });
                 }),
                 "stop");
        for (NodeId node = 1; node < kNodes; node += 997) {
            QCOMPARE(table.intern(keyOf(node).data()), node);
        }
    }

    void hashKeepsItsStateIfStoppedOrOutOfMemory() {
        if (!hashes()) {
            QSKIP("hash does not run on a GPU");
        }
        const Scenario start = loadScenario({.rule = "B2/S", .size = "200", .edges = "open"});
        const auto holdsTrue = [&](const std::unique_ptr<Simulation>& tested) {
            const auto expected = start.start({.algorithm = "dense"});
            expected->advance(tested->generation());
            return tested->checksum() == expected->checksum();
        };
        const auto cramped = start.start(under("hash", 300'000));
        TESSERA_CONTAINS(errorOf<MemoryError>([&] { cramped->advance(1'000'000); }), "--memory");
        QVERIFY(holdsTrue(cramped));

        const auto stopped = start.start(under("hash"));
        int calls = 0;
        QCOMPARE(stopped->advance(1'000'000, [&] { return ++calls == 9; }).stop, Stop::Interrupted);
        QVERIFY(holdsTrue(stopped));
        stopped->advance(77);
        QVERIFY(holdsTrue(stopped));
    }
};

TESSERA_SUITE(AlgorithmTest)

} // namespace tessera::test

#include "algorithm_test.moc"
