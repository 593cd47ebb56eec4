#include "desk.h"
#include "toy/drift_kind.h"

#include <QComboBox>
#include <QDockWidget>
#include <QLineEdit>

namespace tessera::test {

/// A kind that the product knows nothing of gets the whole window from a line in each table.
class FifthKindTest : public Desk {
    Q_OBJECT

    static constexpr Index kWidth = 40;

    /// Where the first row has the level 9 that it starts with.
    Index markedColumn() {
        std::optional<Index> column;
        const auto job = [](Session& session, const Progress&) {
            const Chunk& cells = session.simulation().expect<DriftSimulation>().cells();
            return std::ranges::find(cells, 9) - cells.begin();
        };
        document().ask("look", job, [&](Index found) { column = found; });
        waitFor([&] { return column.has_value(); });
        return column.value_or(-1);
    }
    Index markedCells() {
        settle();
        return std::get<Index>(status().summary.values.at("marked"));
    }
    void launchDrift() {
        writeFile(pathOf("notes.txt").toStdString(), "drift 40 30");
        launch({.source = pathOf("notes.txt").toStdString()});
    }

private slots:
    void initTestCase() {
        kinds().push_back(&driftKind());
        kindParts().push_back(driftPart());
    }
    void cleanupTestCase() {
        kinds().pop_back();
        kindParts().pop_back();
    }

    void itPlaysAndSwitches() {
        launchDrift();
        QVERIFY(!find<QDockWidget>("drift-dock").isHidden());
        TESSERA_CONTAINS(textOf("model-text"), "drift 40 30");
        press("Return");
        waitFor([&] { return status().generation > 3; });
        clickAction("openmp");
        waitFor([&] { return status().execution.backend == Backend::OpenMp; });
        press("Return");
        settle();
        QCOMPARE(markedColumn(), status().generation.modulo(kWidth));

        // The other algorithm takes it past 2^63 on the same backend.
        document().changeExecution([](Execution& execution) { execution.algorithm = "jump"; });
        const BigCount far = BigCount::parse("20000000000000000007").value_or(0);
        document().runner().goTo(far);
        waitFor([&] { return status().generation == far; });
        QCOMPARE(status().execution.backend, Backend::OpenMp);
        QCOMPARE(markedColumn(), 7);
        QTRY_COMPARE(textOf("generation-text"), "Generation 20,000,000,000,000,000,007");
        press("Backspace");
        QCOMPARE(markedColumn(), 6);
    }

    void itIsPaintedUndoneAndSaved() {
        launchDrift();
        press("Tab");
        drag({{10, 15}, {30, 15}});
        const Index painted = markedCells();
        QVERIFY(painted > 21);
        press("Ctrl+Z");
        QCOMPARE(markedCells(), 1);
        press("Ctrl+Y");
        QCOMPARE(markedCells(), painted);
        inDialog("Ctrl+S", choosingFile(pathOf("mine")));
        settle();

        launch({.source = pathOf("mine.tessera").toStdString()});
        QCOMPARE(status().generation, 10);
        QCOMPARE(markedColumn(), 10);
        QCOMPARE(markedCells(), painted);
    }

    void itIsRecorded() {
        launchDrift();
        inDialog("Ctrl+Shift+R", [&](QDialog& dialog) {
            QTest::keyClicks(&find<QComboBox>("format"), "Folder");
            QTest::keyClicks(&find<QComboBox>("area"), "The w");
            retype(find<QLineEdit>("path"), pathOf("frames"));
            retype(find<QComboBox>("size"), "40x30");
            clickButton(dialog, "Record");
        });
        press("Tab");
        settle();
        press("Ctrl+Shift+R");
        settle();
        const QFileInfoList files = QDir(pathOf("frames")).entryInfoList(QDir::Files);
        QCOMPARE(files.size(), 11);
        for (int frame = 0; frame < files.size(); ++frame) {
            const QImage picture(files[frame].filePath());
            QVERIFY(picture.pixel(frame, 0) != picture.pixel(frame, 1));
            QCOMPARE(picture.pixel(frame + 1, 0), picture.pixel(frame, 1));
        }
    }
};

TESSERA_SUITE(FifthKindTest)

} // namespace tessera::test

#include "fifth_kind_test.moc"
