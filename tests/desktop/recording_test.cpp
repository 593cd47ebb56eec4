#include "base/text.h"
#include "desk.h"
#include "desktop/panels/timeline_bar.h"
#include "desktop/race/race_view.h"
#include "desktop/widgets/theme.h"
#include "support/backends.h"

#include <QClipboard>
#include <QColorSpace>
#include <QComboBox>
#include <QDir>
#include <QGuiApplication>
#include <QLineEdit>
#include <QProcess>
#include <QSpinBox>

namespace tessera::test {

class RecordingTest : public Desk {
    Q_OBJECT

    /// Of the whole 60x40 grid, a pixel for each cell.
    void record(const QString& format, const QString& name, int every) {
        inDialog("Ctrl+Shift+R", [&](QDialog& dialog) {
            QTest::keyClicks(&find<QComboBox>("format"), format);
            QTest::keyClicks(&find<QComboBox>("area"), "The w");
            retype(find<QLineEdit>("path"), pathOf(name));
            retype(find<QComboBox>("size"), "60x40");
            retype(find<QSpinBox>("every"), QString::number(every));
            clickButton(dialog, "Record");
        });
        settle();
    }

    /// Chooses a folder of frames, lets `fill` do the rest, and accepts.
    void inFilmDialog(const QString& keys, const QString& name, const std::function<void()>& fill) {
        inDialog(keys, [&](QDialog& dialog) {
            QTest::keyClicks(&find<QComboBox>("format"), "Folder");
            retype(find<QLineEdit>("path"), pathOf(name));
            fill();
            dialog.accept();
        });
        settle();
    }

    QImage frameOf(const QString& name, int number) const {
        QImage frame(pathOf(QString("%1/frame-%2.png").arg(name).arg(number, 6, 10, QChar('0'))));
        // The screen's picture names no colour space, and that would count as a difference.
        frame.setColorSpace({});
        return frame.convertToFormat(QImage::Format_RGB32);
    }

    Bitmap cellsIn(const QImage& picture, const Region& region) const {
        Bitmap result(region);
        for (int y = 0; y < picture.height(); ++y) {
            for (int x = 0; x < picture.width(); ++x) {
                result.set(region.origin() + Point{x, y},
                           picture.pixelColor(x, y) == toQColor(canvas().appearance().palette.alive)
                               ? 1
                               : 0);
            }
        }
        return result;
    }

private slots:
    void framesGoOnAcrossASwitchAndShowEdits() {
        launch({.size = "60x40"});
        record("Folder", "frames", 5);
        std::vector<Bitmap> expected{cells()};
        for (const char* backend : {"reference", "openmp", "serial"}) {
            clickAction(backend);
            drag({{-20, 0}, {20, 5}});
            for (int step = 0; step < 5; ++step) {
                press("Space");
            }
            expected.push_back(cells());
        }
        QTRY_VERIFY(textOf("recording-text").contains("4 frames"));
        press("Ctrl+Shift+R");
        settle();
        TESSERA_CONTAINS(textOf("message"), "Recorded 4 frames");
        const QFileInfoList files = QDir(pathOf("frames")).entryInfoList(QDir::Files);
        QCOMPARE(files.size(), 4);
        for (qsizetype frame = 0; frame < files.size(); ++frame) {
            QCOMPARE(cellsIn(QImage(files[frame].filePath()),
                             status().model->expect<Automaton>().grid().extent),
                     expected.at(frame));
        }
    }

    void closingAtFullSpeedLeavesEveryFramePlayable() {
        if (!canEncodeVideo()) {
            QSKIP("ffmpeg is not installed");
        }
        const ModelOptions soup{.size = "60x40"};
        launch(soup);
        record("Lossless", "film", 3);
        press("U");
        press("Return");
        waitFor([&] { return status().recordedFrames > 50; });
        inDialog("Ctrl+Q", clicking("Finish"));
        waitFor([&] { return !window().isVisible(); });

        QProcess decoder;
        decoder.start("ffmpeg",
                      {"-i", pathOf("film.mkv"), "-f", "rawvideo", "-pix_fmt", "rgb24", "-"});
        QVERIFY(decoder.waitForFinished(kPatience));
        const QByteArray video = decoder.readAllStandardOutput();
        constexpr qsizetype kFrameBytes = qsizetype{3} * 60 * 40;
        waitFor([&] {
            return textOf("message").contains(
                QString::fromStdString(formatCount(video.size() / kFrameBytes, "frame")));
        });
        const auto simulation = loadScenario(soup).start({});
        for (qsizetype offset = 0; offset < video.size(); offset += kFrameBytes) {
            const QImage frame(reinterpret_cast<const uchar*>(video.data() + offset), 60, 40,
                               QImage::Format_RGB888);
            QCOMPARE(cellsIn(frame, status().model->expect<Automaton>().grid().extent),
                     simulation->as<GridSimulation>()->read(
                         status().model->expect<Automaton>().grid().extent));
            simulation->advance(3);
        }
    }

    void aFailedRecordingPausesAndSaysWhy() {
        launch({.size = "60x40"});
        record("Folder", "frames", 1);
        waitFor([&] { return QFile::exists(pathOf("frames/frame-000000.png")); });
        QVERIFY(QDir(pathOf("frames")).removeRecursively());
        press("Return");
        waitFor([&] { return textOf("message").contains("No such file"); });
        settle();
        QVERIFY(!status().playing && !status().recordedFrames);
    }

    void whatIsSeenIsRecorded_data() { addCpuAndGpu(); }
    void whatIsSeenIsRecorded() {
        QFETCH(const Execution, execution);
        if (const std::string reason = whyMissing(execution); !reason.empty()) {
            QSKIP(reason.c_str());
        }
        for (const char* rule : {"Life", "Brian's Brain"}) {
            launch({.rule = rule, .size = "1500x900", .density = 0.3}, execution.backend);
            find<QAction>("colours-aurora").trigger();
            hideMinimap();
            canvas().fit(Region::at({700, 0}, {80, 60}));
            pressEach("Space Space");
            settle();
            inFilmDialog("Ctrl+Shift+R", rule, [] {});
            std::vector<QImage> seen;
            for (const char* keys : {"Esc", "Left", "Up", "[ [ [ [ [ [ [ [ ["}) {
                // Each frame of the film must have been on the screen, or the trails would differ.
                pressEach(keys);
                settle();
                press("Space");
                settle();
                seen.push_back(canvas().grabFramebuffer().convertToFormat(QImage::Format_RGB32));
            }
            press("Ctrl+Shift+R");
            settle();
            // Within the outline, less what came into view between two frames of the film.
            const QRect inside = seen.front().rect().adjusted(80, 80, -4, -4);
            for (int frame = 0; frame < 3; ++frame) {
                QCOMPARE(frameOf(rule, frame + 1).copy(inside), seen[frame].copy(inside));
            }
            // From afar, a recording has fewer shades to spend.
            const auto meanHue = [](const QImage& picture) {
                return picture.scaled(1, 1, {}, Qt::SmoothTransformation).pixelColor(0, 0).hue();
            };
            QVERIFY(std::abs(meanHue(frameOf(rule, 4)) - meanHue(seen[3])) < 12);
            QVERIFY(seen.front().pixelColor(1, 2).red() == 255);
        }
    }

    void aRecordingStopsAfterSoManyGenerationsOrOnePeriod() {
        launch({.source = "pentadecathlon"});
        inFilmDialog("Ctrl+Shift+R", "some", [&] {
            QTest::keyClicks(&find<QComboBox>("length"), "A number");
            retype(find<QLineEdit>("to"), "12");
            retype(find<QSpinBox>("every"), "4");
        });
        pressEach("Tab Tab");
        settle();
        TESSERA_CONTAINS(textOf("message"), "Recorded 4 frames");
        inFilmDialog("Ctrl+Shift+R", "lap",
                     [&] { QTest::keyClicks(&find<QComboBox>("length"), "One"); });
        TESSERA_CONTAINS(textOf("message"), "Recorded 15 frames");
        QCOMPARE(frameOf("lap", 10), frameOf("some", 0));
        QCOMPARE(status().generation, 20);
    }

    void theTimelineScrubsAndExportsAStretchWithItsEdits() {
        launch({.size = "60x40"});
        std::vector<Bitmap> states{cells()};
        for (int round = 1; round <= 4; ++round) {
            clickAction(round % 2 == 0 ? "serial" : "reference");
            press("Tab");
            drag({{-20, round}, {20, round}}, Qt::RightButton);
            states.push_back(cells());
        }
        auto& timeline = dynamic_cast<TimelineBar&>(find<QWidget>("timeline"));
        const auto at = [&](Index generation) {
            return QPoint(qRound(timeline.positionOf(generation)), 9);
        };
        for (const Index round : {1, 3, 0}) {
            QTest::mouseClick(&timeline, Qt::LeftButton, {}, at(10 * round));
            QCOMPARE(cells(), states[round]);
        }
        pressEach("Tab Tab");
        QCOMPARE(cells(), states[2]);
        QCOMPARE(status().chronicle->moments.size(), 8);
        QTest::mousePress(&timeline, Qt::RightButton, {}, at(10));
        QTest::mouseMove(&timeline, at(40));
        QTest::mouseRelease(&timeline, Qt::RightButton, {}, at(40));
        inFilmDialog("Ctrl+Shift+E", "stretch", [&] {
            QTest::keyClicks(&find<QComboBox>("area"), "The w");
            retype(find<QComboBox>("size"), "60x40");
            retype(find<QSpinBox>("every"), "10");
        });
        for (int frame = 0; frame < 4; ++frame) {
            QCOMPARE(cellsIn(frameOf("stretch", frame), states[0].region()), states[frame + 1]);
        }
        QCOMPARE(cells(), states[2]);
    }

    void theCameraGlidesBetweenKeyframes() {
        launch({.source = "acorn"});
        hideMinimap();
        pressEach("L Shift+K Tab Tab [ [ [ Left");
        settle();
        press("Shift+K");
        find<QAction>("copy-keyframes").trigger();
        TESSERA_CONTAINS(QGuiApplication::clipboard()->text(), " --keyframe 20:");
        const QImage last = canvas().grabFramebuffer().convertToFormat(QImage::Format_RGB32);
        inFilmDialog("Ctrl+Shift+E", "glide", [&] { retype(find<QSpinBox>("hold"), "2"); });
        TESSERA_CONTAINS(textOf("message"), "Recorded 42 frames");
        QCOMPARE(frameOf("glide", 41), last);
        QVERIFY(frameOf("glide", 20) != frameOf("glide", 21));
    }

    void aRaceIsWatchedAndRecorded() {
        launch({.size = "300x200"});
        const Bitmap before = cells();
        inDialog("Shift+R", [&](QDialog& race) {
            auto& view = dynamic_cast<RaceView&>(find<QWidget>("race-view"));
            const QRgb alive = toQColor(canvas().appearance().palette.alive).rgb();
            waitFor([&] {
                const QImage picture = view.grabFramebuffer();
                const auto* row =
                    reinterpret_cast<const QRgb*>(picture.constScanLine(picture.height() / 2));
                return std::count(row + picture.width() / 2, row + picture.width(), alive) > 0;
            });
            QCOMPARE(view.usingInterop(), gpu().available());
            inDialog([&] { clickButton(race, "Record…"); },
                     [&](QDialog& dialog) {
                         QTest::keyClicks(&find<QComboBox>("format"), "Folder");
                         retype(find<QLineEdit>("path"), pathOf("race"));
                         clickButton(dialog, "Record");
                     });
            waitFor([&] { return QFile::exists(pathOf("race/frame-000005.png")); });
            clickButton(race, "Close");
        });
        waitFor([&] { return textOf("message").startsWith("Recorded"); });
        const QImage frame = frameOf("race", 5);
        QCOMPARE(frame.size(), QSize(1280, 720));
        QCOMPARE(frame.pixelColor(1278, 1),
                 backendColour(gpu().available() ? Backend::Cuda : Backend::OpenMp));
        QVERIFY(frame != frameOf("race", 4));
        QCOMPARE(cells(), before);
    }

    void anImageOfTheSelection() {
        launch({.size = "60x40"});
        press("F4");
        drag({{-5, -5}, {14, 4}});
        inDialog("Ctrl+I", [&](QDialog& dialog) {
            retype(find<QLineEdit>("path"), pathOf("still"));
            retype(find<QComboBox>("size"), "20x10");
            clickButton(dialog, "Save");
        });
        const Bitmap expected = cells().cropped({-5, -5, 15, 5});
        QCOMPARE(cellsIn(QImage(pathOf("still.png")), expected.region()), expected);
    }
};

TESSERA_SUITE(RecordingTest)

} // namespace tessera::test

#include "recording_test.moc"
