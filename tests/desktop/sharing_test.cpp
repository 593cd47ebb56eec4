#include "desk.h"
#include "desktop/widgets/theme.h"
#include "support/launcher.h"

#include <QCheckBox>
#include <QLineEdit>
#include <QSpinBox>

namespace tessera::test {

/// One grid on several devices, or on MPI workers.
class SharingTest : public Desk {
    Q_OBJECT

    void startWorkers(const std::string& launcher) {
        inDialog("Ctrl+Alt+7", [&](QDialog& dialog) {
            retype(find<QSpinBox>("ranks"), "3");
            retype(find<QLineEdit>("launcher"), launcher.c_str());
            clickButton(dialog, "Start");
        });
        settle();
    }
    /// At the top of this cell.
    bool showsCut(Point cell, Backend below) {
        const QPointF corner = canvas().camera().pixelsOf(Region::at(cell, {1, 1})).topLeft();
        return canvas().grabFramebuffer().pixelColor(corner.toPoint()) == backendColour(below);
    }
    static std::uint64_t checksumAfter(const ModelOptions& model, Index steps) {
        const auto simulation = loadScenario(model).start({});
        simulation->advance(steps);
        return simulation->checksum();
    }

private slots:
    void theSplitIsPinnedAndDrawn() {
        const ModelOptions model{.size = "100x80"};
        launch(model, Backend::Serial, {.devices = {Backend::Serial, Backend::OpenMp}});
        QTRY_VERIFY(find<QAction>("hybrid").isEnabled());
        inDialog("Ctrl+Alt+6", [&](QDialog& dialog) {
            find<QCheckBox>("pinned").click();
            retype(find<QSpinBox>("share"), "25");
            clickButton(dialog, "Run on Hybrid");
        });
        document().runner().step(50);
        settle();
        QVERIFY(find<QAction>("hybrid").isChecked());
        QCOMPARE(status().summary.checksum, checksumAfter(model, 50));
        QVERIFY(showsCut({40, -20}, Backend::OpenMp));
        QVERIFY(!showsCut({40, 0}, Backend::OpenMp));
    }

    void workersStepDrawRecordAndLeave() {
        if (!hasMpi()) {
            QSKIP("MPI is not installed");
        }
        const MortalLauncher launcher;
        launch({.size = "60x39", .density = 0});
        startWorkers(launcher.command());
        QCOMPARE(status().execution.backend, Backend::Mpi);
        QVERIFY(showsCut({25, -6}, Backend::Serial) && showsCut({25, 7}, Backend::Serial));

        drag({{0, -7}, {0, -5}});
        document().ask(
            "record",
            [frames = pathOf("frames").toStdString()](Session& session, const Progress&) {
                Recording recording;
                recording.path = frames;
                recording.shot.region = Region::centred({60, 39});
                recording.shot.size = {60, 39};
                session.startRecording(recording);
                return true;
            },
            [](bool) {});
        document().runner().step(3);
        settle();
        QCOMPARE(status().recordedFrames, 4);
        QCOMPARE(liveCells(), drawn("ooo", {-1, -6}));
        press("Ctrl+Z");
        QCOMPARE(liveCells(), drawn("o/o/o", {0, -7}));

        press("Ctrl+2");
        QCOMPARE(liveCells(), drawn("o/o/o", {0, -7}));
        QVERIFY(!launcher.signal(1, 0));
        launchEmpty();
        QCOMPARE(status().execution.cluster.launcher, launcher.command());
    }

    void whenTheWorkersDieItGoesOnFromASnapshot() {
        if (!hasMpi()) {
            QSKIP("MPI is not installed");
        }
        const MortalLauncher launcher;
        const ModelOptions model{.size = "300"};
        launch(model);
        startWorkers(launcher.command());
        document().runner().step(70);
        settle();
        document().runner().post(
            "snapshot", [](Session& session, const Progress&) { session.alter().snapshotNow(); });
        settle();
        QVERIFY(launcher.signal(1, SIGKILL));
        document().runner().step(5);
        settle();
        TESSERA_CONTAINS(textOf("message"), "workers have died");
        QCOMPARE(status().execution.backend, Backend::OpenMp);
        document().runner().goTo(100);
        settle();
        QCOMPARE(status().summary.checksum, checksumAfter(model, 100));
        TESSERA_CONTAINS(textOf("message"), "from generation 70");
    }

    void workersThatDoNotStartChangeNothing() {
        if (!hasMpi()) {
            QSKIP("MPI is not installed");
        }
        launch({.source = "glider"});
        startWorkers("false");
        TESSERA_CONTAINS(textOf("message"), "workers did not start");
        QCOMPARE(status().execution.backend, Backend::Serial);
        QCOMPARE(population(), 5);
    }
};

TESSERA_SUITE(SharingTest)

} // namespace tessera::test

#include "sharing_test.moc"
