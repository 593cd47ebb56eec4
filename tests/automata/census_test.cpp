#include "base/files.h"
#include "kinds/automata/search/soup_runner.h"
#include "study/many/census.h"
#include "support/backends.h"
#include "support/checks.h"

#include <fmt/format.h>

#include <set>

namespace tessera::test {

/// Soups and their objects, against published results and the other algorithms.
class CensusTest : public QObject {
    Q_OBJECT

    static std::string summaryOf(const ObjectCounts& objects) {
        std::string text;
        for (const auto& [code, own] : commonestFirst(objects)) {
            text += fmt::format("{}{} {}", text.empty() ? "" : ", ", own.count, code);
        }
        return text;
    }

    static ObjectCounts objectsOf(const Scenario& pattern) {
        return pattern.model->expect<Searchable>().makeCounter({})->inState(*pattern.start({}));
    }

    static ObjectCounts censusOf(const CensusPlan& plan, const Execution& execution = {}) {
        SoupCensus census(plan);
        census.run({execution});
        return census.objects();
    }

private slots:
    void aSoupIsItsHash() {
        const search::CellList cells = search::hashSoup("k_tessera", 0, "C1");
        QCOMPARE(cells.size(), 130U);
        std::string firstRow(16, '.');
        for (const auto [x, y] : cells) {
            firstRow[x] = y == 0 ? 'o' : firstRow[x];
        }
        QCOMPARE(firstRow, "..o.......ooooo.");
    }

    void eachSymmetryHasItsOrder() {
        QCOMPARE(search::soupSymmetries().size(), 20U);
        for (const std::string& name : search::soupSymmetries()) {
            search::CellList soup = search::hashSoup("a", 1, name);
            search::normalise(soup);
            int order = 0;
            for (unsigned turn = 0; turn < 8; ++turn) {
                search::CellList image = soup;
                for (auto& [x, y] : image) {
                    std::tie(x, y) = (turn & 4U) != 0 ? std::pair(y, x) : std::pair(x, y);
                    x *= (turn & 1U) != 0 ? -1 : 1;
                    y *= (turn & 2U) != 0 ? -1 : 1;
                }
                search::normalise(image);
                order += image == soup ? 1 : 0;
            }
            // A single row is its own mirror image.
            QCOMPARE(order, name[0] >= 'C' ? name[1] - '0' : 1 + static_cast<int>(name == "1x256"));
        }
    }

    /// The ashes are LifeWiki's.
    void patternsLeaveWhatTheyAreKnownTo_data() {
        QTest::addColumn<QString>("objects");
        QTest::newRow("r-pentomino")
            << "8 xs4_33, 6 xq4_153, 4 xp2_7, 4 xs6_696, 1 xs5_253, 1 xs6_356, 1 xs7_2596";
        QTest::newRow("diehard") << "";
        QTest::newRow("pulsar") << "1 xp3_co9nas0san9oczgoldlo0oldlogz1047210127401";
        QTest::newRow("copperhead") << "1 xq10_o5995ozes88sezw33";
        QTest::newRow("xs8_rr") << "2 xs4_33";
        QTest::newRow("xs6_39c") << "1 xs6_39c";
        QTest::newRow("beacon") << "1 xp2_318c";
        QTest::newRow("xs8_33yzyz33") << "2 xs4_33";
    }
    void patternsLeaveWhatTheyAreKnownTo() {
        QTEST(QString(
                  summaryOf(objectsOf(loadScenario({.source = QTest::currentDataTag()}))).c_str()),
              "objects");
    }

    void endlessGrowthIsNamed() {
        QVERIFY(censusOf({.soups = {"k_tessera"}, .first = 97'125, .count = 1})
                    .contains("yl144_1_16_afb5f3db909e60548f086e22ee3353ac"));
        QVERIFY(censusOf({.soups = {"k_tessera"}, .first = 34'055, .count = 1})
                    .contains("yl384_1_59_7aeb1999980c43b4945fb7fcdb023326"));
        QVERIFY(
            objectsOf(loadScenario({.source = "highlife-replicator"})).contains("zz_REPLICATOR"));
        QCOMPARE(summaryOf(censusOf({"B2/S", {"a"}, 0, 3})), "3 zz_EXPLOSIVE");
    }

    /// In the first two, gliders meet something long after they seem to have left.
    void theObjectsHaveThePopulationThatHashLifeFinds() {
        std::vector<CensusPlan> plans{{.soups = {"k_other"}, .first = 16'769, .count = 1},
                                      {.soups = {"k_other", "C2_2"}, .first = 3950, .count = 1}};
        for (Index soup = 0; soup < 40; ++soup) {
            plans.push_back(
                {.soups = {"a", soup % 2 == 0 ? "C1" : "1x256"}, .first = soup, .count = 1});
        }
        const std::map<std::string, Index> steady{{"xp2_7", 3}, {"xp2_7e", 6}, {"xq4_153", 5}};
        int checked = 0;
        for (const CensusPlan& plan : plans) {
            Index population = 0;
            bool isSteady = true;
            for (const auto& [code, own] : censusOf(plan)) {
                isSteady = isSteady && (code.starts_with("xs") || steady.contains(code));
                population += own.count *
                              (steady.contains(code) ? steady.at(code) : std::stol(code.substr(2)));
            }
            if (isSteady) {
                const auto simulation =
                    loadScenario(Source("soup", SoupCensus(plan).soupText(plan.first)), {})
                        .start({.algorithm = "hash"});
                simulation->advance(1 << 20);
                QCOMPARE(population, std::get<Index>(simulation->values().at("population")));
                ++checked;
            }
        }
        QVERIFY(checked > 30);
    }

    void everyBackendCountsAlike_data() {
        QTest::addColumn<Index>("soups");
        QTest::newRow("B3/S23") << Index{150};
        QTest::newRow("B2-a/S12") << Index{60};
        QTest::newRow("B2/S34H") << Index{100};
    }
    void everyBackendCountsAlike() {
        QFETCH(const Index, soups);
        const CensusPlan plan{QTest::currentDataTag(), {"b"}, 5, soups};
        const ObjectCounts expected = censusOf(plan, {.backend = Backend::Reference});
        QVERIFY(expected.size() > 5);
        for (const InstructionSet vectors : kInstructionSets) {
            if (const Execution execution{
                    .backend = Backend::OpenMp, .threads = 3, .instructionSet = vectors};
                whyMissing(execution).empty()) {
                QVERIFY(censusOf(plan, execution) == expected);
            }
        }
    }

    /// Two of its soups grow for ever, and how much debris those leave depends on when they are
    /// counted.
    void aHundredThousandSoupsLeaveWhatApgluxeFinds() {
        const std::optional<std::string> text =
            readFile(TESSERA_SAMPLES "/../cases/census-k_tessera.txt");
        if (!text) {
            QSKIP("cases/census-k_tessera.txt is not beside the folder that TESSERA_SAMPLES names");
        }
        const ObjectCounts objects =
            censusOf({.soups = {"k_tessera"}, .count = 100'000}, {.backend = Backend::OpenMp});
        const std::set<QString> debris{"xp2_7",   "xq4_153", "xs4_33",  "xs5_253",
                                       "xs6_356", "xs6_696", "xs7_2596"};
        const QStringList lines = QString(text->c_str()).split('\n', Qt::SkipEmptyParts);
        QCOMPARE(std::ssize(objects), lines.size());
        for (const QString& line : lines) {
            const QString code = line.section(' ', 0, 0);
            const Index found =
                objects.contains(code.toStdString()) ? objects.at(code.toStdString()).count : 0;
            QVERIFY2(std::abs(found - line.section(' ', 1).toLong()) <=
                         (debris.contains(code) ? 100 : 0),
                     qPrintable(line));
        }
    }
};

TESSERA_SUITE(CensusTest)

} // namespace tessera::test

#include "census_test.moc"
