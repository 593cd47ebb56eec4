#include "base/files.h"
#include "desk.h"
#include "desktop/widgets/controls.h"
#include "fields/field_files.h"
#include "study/benchmark.h"
#include "support/backends.h"

#include <QPlainTextEdit>
#include <QPushButton>

namespace tessera::test {

/// Array programs in the window.
class ProgramsTest : public Desk {
    Q_OBJECT

    static constexpr auto kCorners = R"(function corners
  input Integer n = 2;
  parglobal output Real m[n, n];
  output Real total;
algorithm
  parfor i in 1:n loop m[i, 1] := i; end parfor;
  parfor i in 1:n loop m[i, end] := 4; end parfor;
  total := sum(m);
end corners;
)";

    void launchProgram(const std::string& text, Backend backend = Backend::Serial) {
        const std::string path = pathOf("mine.mo").toStdString();
        writeFile(path, text);
        launch({.source = path}, backend);
    }
    Point quarter(Index column, Index row) const {
        const Index side = document().bounds().width();
        return {(2 * column + 1) * side / 4, (2 * row + 1) * side / 4};
    }
    int brightnessAt(Point cell) {
        settle();
        return qGray(
            canvas().grabFramebuffer().pixel(positionOf(cell) * canvas().devicePixelRatioF()));
    }
    QString total() const {
        const auto* label = window().findChild<QLabel*>("report-total");
        return label != nullptr ? label->text() : "";
    }
    void runToTheEnd() {
        document().runner().play();
        settle();
    }

private slots:
    void eachStepIsALaunchAndShows_data() { addCpuAndGpu(); }
    void eachStepIsALaunchAndShows() {
        QFETCH(const Execution, execution);
        if (const std::string reason = whyMissing(execution); !reason.empty()) {
            QSKIP(reason.c_str());
        }
        launchProgram(kCorners, execution.backend);
        press("Space");
        QVERIFY(brightnessAt(quarter(1, 0)) < brightnessAt(quarter(0, 0)));
        press("Space");
        QVERIFY(brightnessAt(quarter(1, 0)) > brightnessAt(quarter(0, 1)));
        QCOMPARE(canvas().usingInterop(),
                 execution.backend == Backend::Cuda && canvas().interopProblem().isEmpty());
        hover(quarter(1, 1));
        hover(quarter(0, 1));
        QTRY_COMPARE(textOf("pointer-text"), "m[2, 1] = 2");
        document().stepBack();
        QCOMPARE(brightnessAt(quarter(1, 0)), brightnessAt(quarter(1, 1)));
        QCOMPARE(status().generation, 1);
    }

    void backendsTakeOverMidwayAndAreCompared() {
        launch({.source = "stationary-heat", .size = "9"});
        const std::unique_ptr<Simulation> alone =
            loadScenario({.source = "stationary-heat", .size = "9"}).start({});
        alone->advance(100'000);
        for (const Backend backend : availableBackends()) {
            clickAction(qt(nameOf(backend)));
            press("Space");
            settle();
            QCOMPARE(status().execution.backend, backend);
        }
        runToTheEnd();
        QCOMPARE(status().generation, alone->generation());
        QVERIFY(status().summary.values == alone->values());
        inDialog("Ctrl+B", [&](QDialog& dialog) {
            waitFor([&] { return find<QPushButton>("export-csv").isEnabled(); });
            TESSERA_CONTAINS(textOf("verdict"), "The checksums agree");
            clickButton(dialog, "Close");
        });
    }

    void inputsAndTextChangeAndAreSaved() {
        launchProgram(kCorners);
        QCOMPARE(find<QLineEdit>("input-n").text(), "2");
        retype(find<QLineEdit>("input-n"), "3\r");
        runToTheEnd();
        QTRY_COMPARE(total(), "total = 18");

        press("Ctrl+E");
        auto& editor = find<QPlainTextEdit>("model-editor");
        QCOMPARE(editor.toPlainText(), kCorners);
        QVERIFY(editor.find("4"));
        QTest::keyClicks(&editor, "n");
        QTRY_VERIFY(
            textOf("text-message").startsWith("Line 7, column 37: parallel code uses only"));
        QTest::keyClicks(&editor, "\b5");
        clickButton(window(), "Apply");
        runToTheEnd();
        QCOMPARE(std::get<double>(status().summary.values.at("total")), 21.0);

        inDialog([&] { find<QAction>("export").trigger(); }, choosingFile(pathOf("m.npy")));
        inDialog("Ctrl+S", choosingFile(pathOf("run")));
        settle();
        QCOMPARE(readFieldFile(pathOf("m.npy").toStdString()).shape, (std::vector<Index>{3, 3}));
        launch({.source = pathOf("run.tessera").toStdString()});
        QTRY_COMPARE(total(), "total = 21");
    }

    void aStepThatFailsOrNeverEndsLeavesTheOneBefore() {
        for (const QString body :
             {"while true loop m[i, 1] := 9; end while;", "m[i, 1] := 9; m[i, 3] := 4;"}) {
            launchProgram(QString(kCorners).replace("m[i, end] := 4;", body).toStdString());
            press("Space");
            const int before = brightnessAt(quarter(0, 0));
            QString failure;
            const QObject listener;
            connect(&document(), &Document::noticed, &listener,
                    [&](const Notice& notice) { failure = qt(notice.text); });
            press("Space");
            waitFor([&] { return status().task || !failure.isEmpty(); });
            document().runner().cancel();
            QCOMPARE(brightnessAt(quarter(0, 0)), before);
            QCOMPARE(status().generation, 1);
            QCOMPARE(failure.contains("mine.mo:7:43: the index 3"), !body.startsWith("while"));
        }
    }

    void aShippedProgramOpensFromTheLibraryAndIsRecorded() {
        launchEmpty();
        openLibrary();
        retype(find<QLineEdit>("library-search"), "tiled kernel\r");
        waitFor([&] { return document().title() == "matrix-product"; });
        settle();
        choose("called-function", "Product.tiled");
        settle();
        QCOMPARE(status().model->name(), "Product.tiled");
        choose("shown-field", "A");
        inDialog("Ctrl+Shift+R", [&](QDialog& dialog) {
            QTest::keyClicks(&find<QComboBox>("format"), "Folder");
            QTest::keyClicks(&find<QComboBox>("area"), "The w");
            retype(find<QLineEdit>("path"), pathOf("frames"));
            retype(find<QComboBox>("size"), "64x64");
            clickButton(dialog, "Record");
        });
        runToTheEnd();
        press("Ctrl+Shift+R");
        settle();
        const QImage last(pathOf("frames/frame-000003.png"));
        QVERIFY(qGray(last.pixel(4, 4)) < qGray(last.pixel(60, 60)));
    }
};

TESSERA_SUITE(ProgramsTest)

} // namespace tessera::test

#include "programs_test.moc"
