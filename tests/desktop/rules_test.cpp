#include "base/files.h"
#include "desk.h"
#include "kinds/automata/formats/pattern_reader.h"
#include "support/backends.h"

#include <QCheckBox>
#include <QClipboard>
#include <QColorDialog>
#include <QComboBox>
#include <QGuiApplication>
#include <QListWidget>

namespace tessera::test {

/// Rules with many states, and grids of every kind, as the window shows and edits them.
class RulesTest : public Desk {
    Q_OBJECT

    QRgb pixelOf(Point cell) {
        // The cell under the pointer is tinted.
        hover(cell + Point{0, 3});
        settle();
        return canvas().grabFramebuffer().pixel(
            canvas().camera().pixelsOf(Region::at(cell, {1, 1})).center().toPoint());
    }

private slots:
    void statesAreDrawnInTheRulesColours_data() {
        QTest::addColumn<Execution>("execution");
        QTest::newRow("serial") << Execution{};
        QTest::newRow("cuda") << Execution{Backend::Cuda};
    }
    void statesAreDrawnInTheRulesColours() {
        QFETCH(const Execution, execution);
        if (const std::string reason = whyMissing(execution); !reason.empty()) {
            QSKIP(reason.c_str());
        }
        launch({.rule = "WireWorld", .size = "40x30", .density = 0}, execution.backend);
        press(".");
        press(".");
        drag({{-5, 0}, {5, 0}});
        press(",");
        press(",");
        drag({{-5, 0}});
        press("Space");
        QCOMPARE(pixelOf({-5, 0}), qRgb(255, 255, 255));
        QCOMPARE(pixelOf({-4, 0}), qRgb(0, 128, 255));
        QCOMPARE(pixelOf({-3, 0}), qRgb(255, 128, 0));
        QCOMPARE(status().execution.backend, execution.backend);

        press("A");
        press("Ctrl+C");
        QTRY_VERIFY(QGuiApplication::clipboard()->text().endsWith("rule = WireWorld\nBA9C!\n"));
    }

    void aStateIsGivenAnotherColour() {
        launch({.rule = "Brian's Brain", .size = "40x30", .density = 0});
        drag({{0, 0}});
        inDialog("Ctrl+U", [&](QDialog& dialog) {
            QCOMPARE(find<QListWidget>("state-list").count(), 3);
            inDialog([&] { clickButton(dialog, "Colour…"); },
                     [](QDialog& chooser) {
                         dynamic_cast<QColorDialog&>(chooser).setCurrentColor({200, 10, 90});
                         QTest::keyClick(&chooser, Qt::Key_Return);
                     });
            clickButton(dialog, "Change");
        });
        QTRY_COMPARE(pixelOf({0, 0}), qRgb(200, 10, 90));
    }

    void aSuffixOrTheFieldsChooseTheEdges() {
        launch({.source = "glider"});
        QTRY_COMPARE(textOf("model-text"), "B3/S23  open grid");
        inDialog("Ctrl+U", [&](QDialog&) { retype(find<QComboBox>("rule"), "345/2/4:K30*,20\r"); });
        QTRY_COMPARE(textOf("model-text"), "345/2/4  30x20 Klein bottle");
        inDialog("Ctrl+U", [&](QDialog& dialog) {
            QTest::keyClick(&find<QComboBox>("edges"), Qt::Key_Home);
            QTest::keyClick(&find<QComboBox>("sides"), Qt::Key_End);
            clickButton(dialog, "Change");
        });
        QTRY_COMPARE(textOf("model-text"), "345/2/4  30x∞ torus");
        QCOMPARE(liveCells().population(), 5);
    }

    void aRuleFileBesideThePatternIsUsedAndSavedWithIt() {
        const std::string rule = "@RULE Own\n@TABLE\nn_states:3\nneighborhood:oneDimensional\n"
                                 "symmetries:none\n1,0,0,2\n";
        writeFile(pathOf("Own.rule").toStdString(), rule);
        writeFile(pathOf("in.mcl").toStdString(), "#MCell\n#GOLLY Own\n#L A");
        launch({.source = pathOf("in.mcl").toStdString()});
        press("Space");
        // MCell files are only read, so saving asks for a name.
        inDialog("Ctrl+S", choosingFile(pathOf("out.mc")));
        waitFor([&] { return document().path() == pathOf("out.mc"); });
        QVERIFY(QFile::remove(pathOf("Own.rule")));
        const Pattern saved = readPattern(Source::ofFile(pathOf("out.mc").toStdString()));
        QCOMPARE(saved.cells.dense.get({0, 0}), 2);
        QCOMPARE(saved.rule->definition, rule);
    }

    void theTimingPanelShowsTheShareSkipped() {
        launch({.source = "pulsar", .size = "1500"});
        press("Return");
        QTRY_VERIFY(textOf("skipped").contains("99") || textOf("skipped").contains("100"));
        QTest::mouseClick(&find<QCheckBox>("skip"), Qt::LeftButton, {}, {8, 8});
        QTRY_VERIFY(!status().execution.skip);
        QTRY_VERIFY(textOf("skipped").startsWith("0%"));
    }
};

TESSERA_SUITE(RulesTest)

} // namespace tessera::test

#include "rules_test.moc"
