#include "base/files.h"
#include "systems.h"

namespace tessera::test {

/// Steps that were worked out by hand, and the published results of other people's files.
class MembraneStepTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addAllExecutions(); }
    void init() { TESSERA_SKIP_MISSING_EXECUTION(); }

    void oneStep_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("after");
        const auto add = [](const char* name, const char* text, const char* after) {
            QTest::newRow(name) << text << after;
        };
        add("daughters hold evolved contents",
            "@mu = [[a,x*2]'2]'1; [a]'2 --> +[b]-[c]; [x --> y,z]'2;",
            "[+[b,y*2,z*2]-[c,y*2,z*2]]");
        add("nested dissolution",
            "@mu = [[a,x [p,q]'3]'2]'1; [a]'2 --> b; [x --> y]'2; [p]'3 --> r; [q --> s]'3;",
            "[b,r,s,y]");
        add("sent into a dissolving parent",
            "@mu = [[a [p,q]'3]'2]'1; [a]'2 --> b; [p]'3 --> []r; [q --> s]'3;", "[b,r[s]]");
        add("send-out first", "@mu = [[a*3]'2]'1; [a]'2 --> +[]b; [a --> c]'2;", "[b+[c*2]]");
        add("evolution first", "@mu = [[a*3]'2]'1; [a --> c]'2; [a]'2 --> +[]b;", "[[c*3]]");
        add("send-in runs out", "@mu = [a*2 []'2 []'2 []'2]'1; a []'2 --> +[b];", "[+[b]+[b][]]");
        add("denied, it takes another",
            "@mu = [a,b*2 []'2 []'2 []'2 [c]'2]'1; a []'2 --> [x]; b []'2 --> [y]; [c]'2 --> z;",
            "[z[x][y][y]]");
        add("the parent chooses first", "@mu = [a*2 []'2]'1; a []'2 --> [b]; [a --> c]'1;",
            "[c*2[]]");
        add("one object leaves the skin", "@mu = [a*2]'1; [a]'1 --> -[]b;", "b-[a]");
        add("a child with the skin's label", "@mu = [a [a]'1]'1; [a]'1 --> [b][c];", "[a[b][c]]");
        add("an inner membrane divides",
            "@mu = [[a [p]'3 [q]'3]'2]'1; [a]'2 --> [b][c]; [p]'3 --> [r][s];",
            "[[b[r][q][s]][c[r][q][s]]]");
        add("pairs compete", "@mu = [[a*7,b*2]'2]'1; [a,b --> c]'2; [a*2 --> d]'2;",
            "[[a,c*2,d*2]]");
        add("counts outgrow a byte", "@mu = [[a*100,b*100]'2]'1; [a --> b*1000]'2;",
            "[[b*100100]]");
        add("tissue: partners in order", "@mu = [[a*3]'1 [b*2]'2 [b*2]'2]'0; [a]'1 <--> [b]'2;",
            "[b*3][a*2][a,b]");
        add("tissue: symport to the first", "@mu = [[a*300]'1 []'2 []'2]'0; [a]'1 <--> [#]'2;",
            "[][a*300][]");
        add("tissue: the environment",
            "@mu = [e [a*2,e]'1]'0; [a]'1 <--> [e*2]'0; [e]'1 <--> [#]'0;", "a*2[e*4]");
        add("tissue: only idle cells divide",
            "@mu = [[a,x]'1 [a]'1]'0; [a]'1 --> [b]'1 [c]'1; [x]'1 <--> [#]'0;", "x[a][b][c]");
    }
    void oneStep() {
        QFETCH_GLOBAL(const Execution, execution);
        QFETCH(const QString, text);
        QFETCH(const QString, after);
        const SystemModel model =
            (text.contains("<-->") ? tissueSystem : activeSystem)(text.toStdString());
        if (execution.backend == Backend::Cuda && !model->system().isFlat()) {
            TESSERA_CONTAINS(errorOf<UnavailableError>([&] { startOn(model, execution); }),
                             "two levels");
            return;
        }
        const auto simulation = startOn(model, execution);
        QCOMPARE(simulation->advance(1).steps, 1);
        QCOMPARE(treeOf(*simulation), after.toStdString());
    }

    void theHaltIsNoStep() {
        QFETCH_GLOBAL(const Execution, execution);
        const auto simulation = startOn(
            activeSystem("@mu = [[a*3]'2]'1; [a --> b]'2; [b]'2 --> []c; [z --> z]'2;"), execution);
        const Advance made = simulation->advance(100);
        QCOMPARE(made.steps, 4);
        QCOMPARE(made.stop, Stop::ByModel);
        // The carpet's rows are 3 0 0 0, 0 1 1 1 and 0 0 0 0. The skin holds one of four objects.
        const Values expected{{"average_weight", 0.5},
                              {"density", 0.125},
                              {"height", 3},
                              {"membranes", 2},
                              {"objects", 4},
                              {"output", NamedCounts()},
                              {"rules", 3},
                              {"surface", 12},
                              {"variance", 0.75},
                              {"weight", 6}};
        QVERIFY(simulation->values() == expected);
    }

    void anOverflowKeepsTheLastConfiguration_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("last");
        QTest::newRow("a leaf") << "@mu = [[a]'2]'1; [a --> a*2]'2;"
                                << "[[a*4611686018427387904]]";
        QTest::newRow("the skin") << "@mu = [a]'1; [a --> a*2]'1;"
                                  << "[a*4611686018427387904]";
        QTest::newRow("a daughter") << "@mu = [[a,b*9223372036854775807]'2]'1; [a]'2 --> [][b];"
                                    << "[[a,b*9223372036854775807]]";
        QTest::newRow("a dissolution") << "@mu = [b [a,b*9223372036854775807]'2]'1; [a]'2 --> #;"
                                       << "[b[a,b*9223372036854775807]]";
    }
    void anOverflowKeepsTheLastConfiguration() {
        QFETCH_GLOBAL(const Execution, execution);
        QFETCH(const QString, text);
        QFETCH(const QString, last);
        const auto simulation = startOn(activeSystem(text.toStdString()), execution);
        TESSERA_CONTAINS(errorOf([&] { simulation->advance(100); }), "overflow");
        QCOMPARE(treeOf(*simulation), last.toStdString());
        QCOMPARE(simulation->carpet().steps(), simulation->generation());
    }

    void onlyObjectsThatArePresentTakeRoom() {
        QFETCH_GLOBAL(const Execution, execution);
        const auto simulation =
            startOn(activeSystem("@mu = [[a{0}]'2]'1; [a{i}]'2 --> [a{i+1}][a{i+1}] : 0<=i<12;"
                                 "[a{i} --> a{i+1}]'2 : 12<=i<20000;"),
                    execution);
        simulation->advance(50);
        QCOMPARE(valueOf<Index>(*simulation, "membranes"), 4097);
        QVERIFY(simulation->memory().host + simulation->memory().device < Index{4096} * 100);
    }

    void aFullGpuKeepsTheLastConfiguration() {
        QFETCH_GLOBAL(Execution, execution);
        if (execution.backend != Backend::Cuda) {
            QSKIP("only a GPU's memory can be capped within a process");
        }
        execution.deviceMemory = 8 << 20;
        const auto simulation =
            startOn(activeSystem("@mu = [[a,b]'2]'1; [a]'2 --> [a][a];"), execution);
        TESSERA_CONTAINS(errorOf([&] { simulation->advance(100); }), "of GPU memory");
        QCOMPARE(simulation->view().rows(), Index{1} << simulation->clock());
        QCOMPARE(simulation->view().holders().at(1), simulation->view().rows());
    }

    void publishedResults_data() {
        QTest::addColumn<QString>("result");
        QTest::addColumn<double>("variance");
        // Output, steps, membranes and rules, and where no choice changes them, weight and height.
        QTest::newRow("sat_cell_division0") << "Yes, t 41 65 202 4233 80" << 21.0118;
        QTest::newRow("sat_cell_division1") << "t, yes 37 17 223 2342 31" << 3.1096;
        QTest::newRow("sat_cell_division2") << "yes 22 17 57" << 0.0;
        QTest::newRow("sat_6_32") << "Yes, t 99 65 1333 85231 126" << 36.0551;
        QTest::newRow("sat_o3") << "Yes, t 57 1025 196 92649 1952" << 5799.3095;
        QTest::newRow("sat_o13") << "Yes, t 66 2049 352 347401 3904" << 20395.999;
        QTest::newRow("sat_tissue_cell_division0") << "yes 57 18 262" << 0.0;
        QTest::newRow("sat_tissue_cell_division1") << "no 82 18 378" << 0.0;
    }
    void publishedResults() {
        QFETCH_GLOBAL(const Execution, execution);
        QFETCH(const QString, result);
        QFETCH(const double, variance);
        const std::string path =
            fmt::format(TESSERA_SAMPLES "/plingua/{}.pli", QTest::currentDataTag());
        if (!std::filesystem::exists(path)) {
            QSKIP("the P-Lingua files are not in the folder that TESSERA_SAMPLES names");
        }
        const auto simulation = loadScenario({.source = path}).start(execution);
        QCOMPARE(simulation->advance(1000).stop, Stop::ByModel);
        const auto count = [&](const char* name) { return valueOf<Index>(*simulation, name); };
        std::string found =
            fmt::format("{} {} {} {}", formatValue(simulation->values().at("output")),
                        simulation->clock(), count("membranes"), count("rules"));
        if (variance > 0) {
            found += fmt::format(" {} {}", count("weight"), count("height"));
            QVERIFY(std::abs(valueOf<double>(*simulation, "variance") - variance) < 6e-5);
        }
        QCOMPARE(found, result.toStdString());
    }

    void theQueensModuleDecidesSmallFormulas() {
        QFETCH_GLOBAL(const Execution, execution);
        const auto text = readFile(TESSERA_SAMPLES "/plingua/sat_5_queen_v2.pli");
        if (!text) {
            QSKIP("the P-Lingua files are not in the folder that TESSERA_SAMPLES names");
        }
        for (const auto& [input, answer, steps] :
             {std::tuple{"x{1,1},y{1,2},y{2,1},x{2,3}", "Yes", 22}, {"x{1,1},y{2,1}", "No", 23}}) {
            const auto simulation =
                startOn(systemOf(text->substr(0, text->find("def main")) +
                                 "def main() { Sat(2,3); @ms(2) += " + input + "; }"),
                        execution);
            QCOMPARE(simulation->advance(100).steps, steps);
            QCOMPARE(formatValue(simulation->values().at("output")), answer);
        }
    }

    void theShippedExamplesDoWhatTheySay() {
        QFETCH_GLOBAL(const Execution, execution);
        const auto finished = [&](const char* name) {
            auto simulation = startOn(shippedSystem(name), execution);
            simulation->advance(1000);
            return simulation;
        };
        const auto squares = finished("squares");
        for (Index k = 1; k <= 24; ++k) {
            QCOMPARE(squares->view().outer().back().objects[squares->system().objectNamed(
                         {"square", {k}})],
                     k * k);
        }
        NamedCounts row;
        for (Index k = 0, ways = 1; k <= 10; ways = ways * (10 - k) / (k + 1), ++k) {
            row[fmt::format("total{{{}}}", k)] = ways;
        }
        QCOMPARE(valueOf<NamedCounts>(*finished("coins"), "output"), row);
        std::vector<Index> subsets(101);
        subsets[0] = 1;
        for (Index i = 1; i <= 12; ++i) {
            for (Index weight = (3 * i * i + 1) % 61, sum = 100; sum >= weight; --sum) {
                subsets[sum] += subsets[sum - weight];
            }
        }
        QCOMPARE(valueOf<NamedCounts>(*finished("subset-sum"), "output"),
                 (NamedCounts{{"yes", subsets[100]}}));
        QVERIFY(!valueOf<bool>(*finished("pigeons"), "satisfiable"));
        if (execution.backend != Backend::Reference) {
            QCOMPARE(finished("queens")->solutions().size(), 2);
        }
    }
};

TESSERA_SUITE(MembraneStepTest)

} // namespace tessera::test

#include "step_test.moc"
