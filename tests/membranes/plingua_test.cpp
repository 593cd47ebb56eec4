#include "base/files.h"
#include "model/saving.h"
#include "systems.h"

namespace tessera::test {

class PLinguaTest : public QObject {
    Q_OBJECT

    static std::string rulesOf(const SystemModel& model) {
        std::vector<std::string> texts;
        for (const membrane::Rule& rule : model->system().rules) {
            texts.push_back(model->system().textOf(rule));
        }
        return fmt::to_string(fmt::join(texts, "; "));
    }

private slots:
    void rulesExpand_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("rules");
        QTest::newRow("rightmost is outermost")
            << "[a{i,j} --> #]'2 : i<j<=3, 1<=i<=3;"
            << "[a{1,2} --> #]'2; [a{1,3} --> #]'2; [a{2,3} --> #]'2";
        QTest::newRow("filter") << "[a{i} --> b]'2 : 0<=i<3, i<>1;"
                                << "[a{0} --> b]'2; [a{2} --> b]'2";
        QTest::newRow("empty range") << "[a{i} --> b]'2 : 2<=i<=1;"
                                     << "";
        QTest::newRow("block") << "{ [a{i} --> b]'2; [c{i} --> b]'2; } : 1<=i<=2;"
                               << "[a{1} --> b]'2; [c{1} --> b]'2; [a{2} --> b]'2; [c{2} --> b]'2";
        QTest::newRow("arithmetic")
            << "let n = 7; let n = n + 1; [a{n-2-1*3, -n/4, n%3} --> b*(n-6), b, c*0]'2;"
            << "[a{3,-2,2} --> b*3]'2";
        QTest::newRow("send-in") << "r{1}-[]'2 --> +[b];"
                                 << "r{1} -[]'2 --> +[b]'2";
        QTest::newRow("send-out") << "+[a]'2 --> b -[]; [a]'2 --> []'2 b; +[a]'2 --> [];"
                                  << "+[a]'2 --> -[]'2 b; [a]'2 --> []'2 b; +[a]'2 --> []'2 #";
        QTest::newRow("dissolution") << "[a]'2 --> b; [a]'2 --> #;"
                                     << "[a]'2 --> b; [a]'2 --> #";
        QTest::newRow("division") << "-[d]'2 --> +[d]-[]'2;"
                                  << "-[d]'2 --> +[d]'2 -[]'2";
        QTest::newRow("cooperation") << "[a,A --> c]'2; [a*2 --> c]'2;"
                                     << "[A,a --> c]'2; [a*2 --> c]'2";
        QTest::newRow("labels") << "[a --> b]'{1+1}; [a --> b]'two;"
                                << "[a --> b]'2; [a --> b]'two";
        QTest::newRow("keywords as objects") << "call []'2 --> [let];"
                                             << "call []'2 --> [let]'2";
        QTest::newRow("comments") << "/* [x --> y]'2; \xC3\xA9 */ [a --> b]'2;; // [c --> d]'2;\n"
                                  << "[a --> b]'2";
    }
    void rulesExpand() {
        QFETCH(const QString, text);
        QFETCH(const QString, rules);
        const std::string mu = "@mu = [[]'2]'1;";
        QCOMPARE(rulesOf(activeSystem(mu + text.toStdString())), rules.toStdString());
        // What it prints, it reads.
        QCOMPARE(rulesOf(activeSystem(mu + rules.toStdString() + ';')), rules.toStdString());
    }

    void modulesBuildTheStart() {
        const SystemModel model =
            systemOf("\xEF\xBB\xBF@variant<Membrane_Division>\r\n/* \xE1 */ @include "
                     "\"membrane_division_model.pli\"\r\n"
                     "def main() { @ms(1) = old; @mu = [x +[y]'2]'1; grow(k) : 3<=k<=4; @ms(1) = "
                     "new; @ms(2) += y, z; }\r\n"
                     "def grow(n) { @mu(2) += -[]'{n}; @ms({n}) += a{i} : 3<=i<=n; }");
        QCOMPARE(treeOf(*startOn(model, {})), "[new+[y*2,z-[a{3}]-[a{3},a{4}]]]");
    }

    void includesAreReadBesideTheFileAndKept() {
        const TemporaryFolder folder;
        writeFile(folder.path() / "main.pli",
                  "@model<membrane_division> @include \"parts.pli\" def main() { part(); }");
        writeFile(folder.path() / "parts.pli",
                  "@include \"parts.pli\"\n\ndef part() { @mu = [a]'1; [a --> b]'1; }");
        const Scenario scenario = loadScenario({.source = folder.path() / "main.pli"});
        const auto simulation = scenario.start({});
        simulation->advance(1);
        saveSnapshot(*scenario.model, folder.path() / "kept.tessera", {*simulation});

        writeFile(folder.path() / "parts.pli", "\ndef part() { oops }");
        TESSERA_CONTAINS(errorOf([&] { loadScenario({.source = folder.path() / "main.pli"}); }),
                         "parts.pli:2:19");
        remove(folder.path() / "parts.pli");
        TESSERA_CONTAINS(errorOf([&] { loadScenario({.source = folder.path() / "main.pli"}); }),
                         "main.pli:1:36: cannot read");
        QCOMPARE(treeOf(*loadScenario({.source = folder.path() / "kept.tessera"})
                             .start({})
                             ->as<MembraneSimulation>()),
                 "[b]");
    }

    void mistakesAreNamed_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("message");
        const auto active = [](const char* body, const char* message) {
            QTest::newRow(body) << "@model<membrane_division>\ndef main() { @mu = [[]'2]'1;\n" +
                                       QString(body) + "\n}"
                                << message;
        };
        const auto tissue = [](const char* body, const char* message) {
            QTest::addRow("tissue %s", body)
                << "@model<tissue_psystems>\ndef main() { @mu = [[]'1 []'2]'0; @ms(0) = e;\n" +
                       QString(body) + "\n}"
                << message;
        };
        active("[a --> b]'2", "test:4:1: expected \";\"");
        active("(1) [a --> b]'2;", "test:3:1: priorities are not supported");
        active("[a --> b]'2 :: 0.5;", "test:3:13: probabilities are not supported");
        active("[a --> b, @d]'2;", "test:3:11: @d is not supported");
        active("[a{2^3} --> b]'2;", "test:3:5: ^ is not supported");
        active("[a{7/2} --> b]'2;", "7 / 2 is not whole");
        active("[a{7%0} --> b]'2;", "divides by zero");
        active("[a{1.5} --> b]'2;", "whole number");
        active("[a{4611686018427387904*2} --> b]'2;", "passes the limit of 2^63 - 1");
        active("@ms(2) = a*9223372036854775807, a;", "passes its limit of 2^63 - 1");
        active("[a{i,j} --> b]'2 : 1<=i<=3, i<j<=3;", "test:3:29: i has no value here");
        active("let count = 1; [a{cuont} --> b]'2;", "did you mean count?");
        active("call mian();", "test:3:6: there is no module mian: did you mean main?");
        active("main(1);", "main takes 0 arguments, not 1");
        active("main();", "@mu has been set already");
        active("n = 3;", "set with let");
        active("@ms(3) = a;", "test:3:5: no membrane has the label 3");
        active("@ms(2) = a*(0-1);", "cannot be -1 copies of a");
        active("[a --> b];", "needs a label");
        active("[a]'2 --> [b]'2;", "this form of rule is not supported");
        active("[a]'2 --> [b]'2 [c]'3;", "changing a membrane's label");
        active("[a [b]'3]'2 --> c;", "several membranes");
        active("[a,b,c --> d]'2;", "only minimal cooperation");
        active("[a,b --> c,d]'2;", "only minimal cooperation");
        active("[# --> d]'2;", "must take an object");
        active("[a]'1 --> b;", "the skin cannot");
        active("[a]'1 <--> [b]'2;", "needs a tissue model");
        active("[a{i} --> b]'2 : 1<=i<=1000000000000;", "passes its limit of 8,388,608");
        active("/* [a --> b]'2;", "test:3:1: this comment is never closed");
        tissue("[#]'1 <--> [e]'0;", "could fire without bound");
        tissue("[a]'1 <--> [b]'1;", "cells of one label");
        tissue("+[a]'1 <--> [b]'2;", "have no charges");
        tissue("[a --> b]'1;", "a tissue has only exchanges");
        tissue("@mu(1) += []'3;", "directly within its environment");
        QTest::newRow("another model") << "@model<probabilistic>"
                                       << "test:1:8: the model probabilistic is not supported";
        QTest::newRow("no model") << "def main() {}"
                                  << "no model is named";
        QTest::newRow("no main") << "@model<membrane_division>"
                                 << "there is no module main";
        QTest::newRow("no membranes") << "@model<membrane_division> def main() {}"
                                      << "set @mu";
        QTest::newRow("recursion") << "@model<membrane_division> def main() { main(); }"
                                   << "limit of 64";
        QTest::newRow("nesting") << "def main() { let n = " + QString(100'000, '(')
                                 << "limit of 64";
    }
    void mistakesAreNamed() {
        QFETCH(const QString, text);
        QFETCH(const QString, message);
        TESSERA_CONTAINS(errorOf([&] { systemOf(text.toStdString()); }), message);
    }

    void formulasAreReadAsPeopleWriteThem() {
        const auto programOf = [](const char* text) {
            return systemOf(text, membrane::Design::Cells)->definition();
        };
        const std::string clean = programOf("p cnf 3 2\n1 -2 0\n3 0\n");
        QCOMPARE(programOf("\xEF\xBB\xBF"
                           "C note\r\n\r\nP CNF  3\t2\r\n 1\r\n-2 1 0 3\r\n"),
                 clean);
        QCOMPARE(programOf("p cnf 3 2\nc between\n1 -2 0\n3 0\n%\n0\n"), clean);
        for (const auto& [text, message] :
             {std::pair{"1 2 0", "test:1:1: expected a header"},
              {"p cnf 3 2\n1 4 0", "test:2:3: expected a literal from -3 to 3"},
              {"p cnf 3 2\n1 0", "the file ends after 1"},
              {"p cnf 3 1\n1 0 2 0", "announces only 1 clause"},
              {"p cnf 250 1\n1 0", "to the limit of 34"}}) {
            TESSERA_CONTAINS(errorOf([&, text = text] { programOf(text); }), message);
        }
    }
};

TESSERA_SUITE(PLinguaTest)

} // namespace tessera::test

#include "plingua_test.moc"
