#include "base/files.h"
#include "kinds/automata/logic/rule_circuit.h"
#include "kinds/automata/logic/rule_program.h"
#include "kinds/automata/rules/state_conversion.h"
#include "support/models.h"

namespace tessera::test {

class RuleTest : public QObject {
    Q_OBJECT

    static constexpr const char* kTable =
        "@RULE Cycle\n@TABLE\nn_states:3\nneighborhood:oneDimensional\n"
        "symmetries:reflect\nvar a={0,1,2}\n0,1,a,1\n1,0,a,2\n"
        "@NAMES\n2 Old\n@COLORS\n1 10 20 30\n";

private slots:
    void statesAreConvertedByWhatTheyMean() {
        const auto converted = [](const char* from, const char* to) {
            const auto rule = parseRule(from);
            Bitmap cells({0, 0, rule->stateCount(), 1});
            for (int state = 0; state < rule->stateCount(); ++state) {
                cells.set({state, 0}, static_cast<State>(state));
            }
            cells = StateConversion(rule.get(), *parseRule(to))(cells);
            std::string states;
            for (int state = 0; state < rule->stateCount(); ++state) {
                states += std::to_string(cells.get({state, 0}));
            }
            return states;
        };
        QCOMPARE(converted("LifeHistory", "Life"), "0101010");
        QCOMPARE(converted("LifeHistory", "345/2/9"), "0101010");
        QCOMPARE(converted("LifeHistory", "B2/S34HHistory"), "0123456");
        QCOMPARE(converted("345/2/5", "LifeHistory"), "01000");
        QCOMPARE(converted("345/2/5", "/2/3"), "01200");
        QCOMPARE(converted("R2,C3,S3,B3", "Life"), "010");
        QCOMPARE(converted("WireWorld", "Life"), "0111");
        QCOMPARE(converted("WireWorld", "LifeHistory"), "0111");
    }

    void spellings_data() {
        QTest::addColumn<QStringList>("texts");
        const auto row = [](const QStringList& texts) {
            QTest::newRow(qPrintable(texts[0])) << texts;
        };
        row({"B36/S23", "b36s23", "S23/B36", "B63/322", "23/36", " highlife "});
        row({"B2/S", "B2", "/2", "Seeds"});
        row({"B3678/S34678", "Day & Night", "daynight"});
        row({"B2/S34H", "b2s34h", "34/2H"});
        row({"B2-a/S12", "B2ceikn/S12", "b2-a_s12"});
        row({"/2/3", "B2/S/3", "B2/S/C3", "g3b2s", "Brian's Brain"});
        row({"LifeHistory", "B3/S23History", "lifehistory"});
        row({"WireWorld", "wireworld"});
        row({"W30", "w30"});
        row({"R5,C0,M1,S34..58,B34..45,NM", "5,34,45,34,58", "r5,c2,m1,s34..58,b34..45,nm",
             "Bosco"});
    }
    void spellings() {
        QFETCH(const QStringList, texts);
        for (const QString& text : texts) {
            QCOMPARE(parseRule(text.toStdString())->name, texts[0].toStdString());
        }
    }

    void everyNameIsACanonicalRule() {
        for (const auto& [name, rule] : namedRules()) {
            QCOMPARE(parseRule(name)->name, std::string(rule));
        }
    }

    void aCanonicalSpellingMeansTheSame() {
        Dice dice(1);
        for (int trial = 0; trial < 30; ++trial) {
            for (const std::string& text :
                 {randomIsotropicRule(dice), randomMapRule(dice), randomMapRule(dice, 7),
                  randomCountingRule(dice, 4, true) + 'V'}) {
                const auto rule = parseRule(text);
                QVERIFY2(std::get<TwoStateRule>(parseRule(rule->name)->dynamics) ==
                             std::get<TwoStateRule>(rule->dynamics),
                         text.c_str());
            }
            const auto rule = parseRule(randomHrotRule(dice, 3, 3, "+"));
            QVERIFY(std::get<RangeRule>(parseRule(rule->name)->dynamics) ==
                    std::get<RangeRule>(rule->dynamics));
        }
    }

    void errorsNameTheCause_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* text, const char* message) {
            QTest::newRow(text) << text << message;
        };
        row("", "expected");
        row("B9/S", "only 8 neighbours");
        row("B5/SV", "only 4 neighbours");
        row("B3/B2", "two B lists");
        row("B3/S23; rm", "\"B3/S23; rm\"");
        row("B1k/S", "k");
        row("23/03/4", "B0");
        row("23/3/257", "256");
        row("W31", "even");
        row("R501,C0,M0,S1..2,B1..2,NM", "from 1 to 500");
        row("R2,C0,S30,B3", "highest is 24");
        row("Nonesuch", "tessera/rules");
        row("Nonesuch2", "golly/Rules");
        row("LifeSuper", "not built in");
    }
    void errorsNameTheCause() {
        QFETCH(const QString, text);
        QFETCH(const QString, message);
        TESSERA_CONTAINS(errorOf([&] { parseRule(text.toStdString()); }), message);
    }

    void ruleFilesAreFoundBesideThePatternAndInTheUsersFolder() {
        const TemporaryFolder beside;
        writeFile(beside.path() / "Cycle.rule", kTable);
        const auto rule = parseRule("Cycle", {.folder = beside.path()});
        QCOMPARE(rule->stateCount(), 3);
        QCOMPARE(rule->states[2].name, "Old");
        QVERIFY(rule->states[1].colour == (Colour{10, 20, 30}));
        TESSERA_CONTAINS(errorOf([] { parseRule("Cycle"); }), "Cycle.rule");

        const std::filesystem::path own =
            environmentValue("XDG_DATA_HOME").value() + "/tessera/rules";
        create_directories(own);
        writeFile(own / "Mine.rule", kTable);
        QCOMPARE(parseRule("Mine")->stateCount(), 3);
    }

    void aPatternCannotNameAFileElsewhere() {
        const TemporaryFolder folder;
        const std::string path = folder.path() / "Cycle.rule";
        writeFile(path, kTable);
        QCOMPARE(parseRule(path, {.allowPath = true})->name, "Cycle");
        TESSERA_CONTAINS(errorOf([&] { parseRule(path); }), "without a folder");
        TESSERA_CONTAINS(errorOf([&] { parseRule("../Cycle", {.folder = folder.path() / "in"}); }),
                         "Cycle");
    }

    void aRuleFileMayBeSavedInAnyWay() {
        const auto entriesOf = [](const QString& text) {
            return std::get<TreeRule>(
                       parseRule("Cycle", {.attached = text.toStdString()})->dynamics)
                .entries;
        };
        for (const QString& text :
             {QString(kTable).replace("\n", "\r\n"), QString(kTable).replace("\n", "\n\n"),
              QString(kTable).replace("oneDimensional", "ONEDIMENSIONAL"),
              QChar(0xFEFF) + QString(kTable)}) {
            QCOMPARE(entriesOf(text), entriesOf(kTable));
        }
        TESSERA_CONTAINS(errorOf([&] { entriesOf(QString(kTable).replace("1,0,a,2", "1,0,b,2")); }),
                         ":8:");
    }

    void aTableThatExpandsWithoutBoundIsRefused() {
        Dice dice(2);
        const std::string table = randomTable(dice, "Vast", 200, "Moore", "rotate8reflect");
        TESSERA_CONTAINS(errorOf([&] { parseRule("Vast", {.attached = table}); }), "too large");
    }

    void circuitsAreSmall() {
        const auto gatesOf = [](const std::string& text) {
            return programFor(*parseRule(text), GateSet::ThreeInput).value().gates;
        };
        QCOMPARE(gatesOf("Life"), 8);
        QVERIFY(gatesOf("Brian's Brain") <= 8);
        QVERIFY(gatesOf("WireWorld") <= 9);
        Dice dice(3);
        QVERIFY(gatesOf(randomIsotropicRule(dice)) <= 50);
        for (int trial = 0; trial < 10; ++trial) {
            QVERIFY(gatesOf(randomCountingRule(dice)) <= 12);
        }
    }

    void circuitsComputeTheirRuleAndNoOther() {
        Dice dice(4);
        for (const std::string& text :
             {randomCountingRule(dice), randomCountingRule(dice, 4) + "/5V",
              randomMapRule(dice, 7)}) {
            for (const GateSet gateSet : {GateSet::TwoInput, GateSet::ThreeInput}) {
                RuleCases cases = casesOf(*parseRule(text)).at(0);
                const RuleCircuit circuit = circuitFor(cases, gateSet).value();
                QVERIFY(circuit.computes(cases));
                cases.cases.at(dice.between(0, std::ssize(cases.cases) - 1)).next ^= 1U;
                QVERIFY(!circuit.computes(cases));
            }
        }
    }
};

TESSERA_SUITE(RuleTest)

} // namespace tessera::test

#include "rule_test.moc"
