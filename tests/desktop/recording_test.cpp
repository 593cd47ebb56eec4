#include "base/text.h"
#include "desk.h"

#include <QComboBox>
#include <QDir>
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
