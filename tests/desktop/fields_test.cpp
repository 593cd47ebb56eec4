#include "base/files.h"
#include "desk.h"
#include "desktop/widgets/chart_view.h"
#include "desktop/widgets/controls.h"
#include "fields/field_files.h"
#include "kinds/stencils/field_simulation.h"
#include "picture/palette.h"
#include "study/benchmark.h"
#include "support/backends.h"
#include "support/shipped.h"

#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QDirIterator>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSlider>

namespace tessera::test {

/// Stencil models in the window.
class FieldsTest : public Desk {
    Q_OBJECT

    static constexpr auto kRamp = R"(grid 60, 40
param rate = 1 in 0 .. 10
preset "brisk" { rate = 7 }
field u: f32 = x
field wall: u8
step { u = u + rate }
report top = max(u)
show u in 0 .. 253 with grey
paint u = 200
)";
    static constexpr auto kCube = R"(grid 24, 20, 16
field u: f32 = x + 2 * y + 8 * z
step { u = u + 1 }
show u in 0 .. 253 with grey
paint u = 250
)";

    void launchText(const std::string& text, Backend backend = Backend::Serial) {
        const std::string path = pathOf("mine.stencil").toStdString();
        writeFile(path, text);
        launch({.source = path}, backend);
    }

    template <class Job> auto fromFields(Job job) {
        using Result = std::invoke_result_t<Job, const FieldSimulation&>;
        const auto result = std::make_shared<std::optional<Result>>();
        settle();
        document().ask(
            "read",
            [job](Session& session, const Progress&) {
                return job(session.simulation().expect<FieldSimulation>());
            },
            [result](const Result& found) { *result = found; });
        waitFor([&] { return result->has_value(); });
        return result->value_or(Result{});
    }
    double valueAt(const Triple& cell, Index layer = 0) {
        return fromFields(
            [=](const FieldSimulation& fields) { return fields.valueAt(layer, cell); });
    }
    std::uint64_t checksum() { return fromFields(std::mem_fn(&FieldSimulation::checksum)); }

    QRgb colourAt(Point cell) {
        settle();
        return canvas().grabFramebuffer().pixel(
            canvas().camera().pixelsOf(Region::at(cell, {1, 1})).center().toPoint());
    }
    QRgb colourOf(int level, ColourMap map = ColourMap::Grey) const {
        return toQColor(levelStyles({.colours = map}, canvas().appearance().palette)
                            .at(level)
                            .colour.value_or(Colour{}))
            .rgb();
    }

    void enter(const QString& field, const QString& text) {
        retype(find<QLineEdit>(field), text + '\r');
        canvas().setFocus();
    }
    void replaceInEditor(const QString& old, const QString& replacement) {
        auto& editor = find<QPlainTextEdit>("model-editor");
        editor.moveCursor(QTextCursor::Start);
        if (!editor.find(old)) {
            throw Error("the text lacks " + old.toStdString());
        }
        QTest::keyClicks(&editor, replacement);
    }

private slots:
    void everyShippedModelIsInTheLibraryWithAPicture() {
        launchEmpty();
        openLibrary();
        const QStringList pictures = QDir(":/resources/thumbnails").entryList();
        QCOMPARE(pictures.size(), std::ssize(stencilsKind().shipped()) +
                                      std::ssize(membranesKind().shipped()) +
                                      std::ssize(arraysKind().shipped()));
        retype(find<QLineEdit>("library-search"), "pearson\r");
        waitFor([&] { return document().title() == "gray-scott"; });
        settle();
        QTRY_VERIFY(find<QComboBox>("presets").isVisible());
        TESSERA_CONTAINS(textOf("model-about"), "Two chemicals");
    }

    void theLibraryOpensAndPlacesAnimals() {
        writeFile(pathOf("results.json").toStdString(), "{}");
        writeFile(pathOf("zoo.json").toStdString(), QByteArray(R"([{'code':'>1','name':'Specks'},
            {'name':'Dot','cells':'o','params':{'R':2,'T':1,'m':0.1,'s':0.1}},
            {'name':'Bar','cells':'2o','params':{'R':4,'T':1,'m':0.1,'s':0.1}}])")
                                                        .replace('\'', '"')
                                                        .toStdString());
        launchEmpty();
        press("Ctrl+L");
        inDialog([&] { clickButton(window(), "Add…"); }, choosingFile(pathOf("")));
        const auto& list = find<QTreeWidget>("library-list");
        QTRY_COMPARE(list.topLevelItem(0) != nullptr ? list.topLevelItem(0)->text(0) : "", "zoo");
        QCOMPARE(list.topLevelItemCount(), 1);
        QCOMPARE(list.topLevelItem(0)->child(0)->text(0), "Specks");
        retype(find<QLineEdit>("library-search"), "bar\r");
        waitFor([&] { return document().title() == "Bar"; });

        retype(find<QLineEdit>("library-search"), "dot");
        clickButton(window(), "Place on Grid");
        settle();
        drag({{120, 120}});
        settle();
        QCOMPARE(valueAt({120, 120}), 1.0);
        QCOMPARE(fromFields([](const FieldSimulation& fields) {
                     return numberIn(fields.values().at("mass")).value();
                 }),
                 2.0 + 4);
    }

    void theModelPanelIsInFrontAtLaunch() {
        launchText(kRamp);
        QTRY_VERIFY(!find<QComboBox>("presets").visibleRegion().isEmpty());
    }

    void pixelsShowTheValues_data() { addCpuAndGpu(); }
    void pixelsShowTheValues() {
        QFETCH(const Execution, execution);
        if (const std::string reason = whyMissing(execution); !reason.empty()) {
            QSKIP(reason.c_str());
        }
        launchText(kRamp, execution.backend);
        press("Space");
        QCOMPARE(colourAt({30, 20}), colourOf(31));
        choose("colour-map", "Inferno");
        QCOMPARE(colourAt({30, 20}), colourOf(31, ColourMap::Inferno));
        clickButton(window(), "Auto");
        QCOMPARE(colourAt({59, 20}), colourOf(kTopLevel, ColourMap::Inferno));
        QCOMPARE(find<QLineEdit>("range-most").text(), "60");
        // Qt drops a move to where the pointer already is.
        hover({11, 7});
        hover({12, 7});
        QTRY_VERIFY(textOf("pointer-text").contains("u = 13"));

        launchText(kCube, execution.backend);
        QCOMPARE(colourAt({5, 6}), colourOf(5 + 2 * 6 + 8 * 8));
        choose("slice", "Volume");
        const QImage volume = canvas().grabFramebuffer();
        QVERIFY(qGray(volume.pixel(volume.rect().center())) > qGray(colourOf(50)));
        QCOMPARE(canvas().usingInterop(),
                 execution.backend == Backend::Cuda && canvas().interopProblem().isEmpty());
        qInfo() << textOf("path-text");
    }

    void anyFieldIsPaintedAndUndone() {
        launchText(kRamp);
        const std::uint64_t before = checksum();
        drag({{10, 10}, {20, 10}});
        QCOMPARE(valueAt({15, 10, 0}), 200);
        choose("brush-field", "Paint wall");
        enter("brush-value", "3");
        drag({{30, 30}});
        QCOMPARE(valueAt({30, 30, 0}, 1), 3);
        QCOMPARE(valueAt({30, 30, 0}), 30);
        press("Ctrl+Z");
        press("Ctrl+Z");
        QCOMPARE(checksum(), before);
    }

    void slidersAndPresetsActOnTheNextStep() {
        launchText(kRamp);
        find<QSlider>("slider-of-rate").triggerAction(QSlider::SliderToMaximum);
        press("Space");
        choose("presets", "brisk");
        press("Space");
        enter("value-of-rate", "0.5");
        press("Space");
        QCOMPARE(valueAt({0, 0, 0}), 17.5);
        QTRY_VERIFY(window().findChild<QWidget*>("report-top") != nullptr);
        QTRY_COMPARE(textOf("report-top"), "top = 76.5");
        const auto& chart = dynamic_cast<const ChartView&>(find<QWidget>("chart-of-top"));
        QCOMPARE(chart.chart().series.at(0).samples.back().x, 3);
        QCOMPARE(chart.chart().series.at(0).samples.back().y, 76.5);
        press("Backspace");
        press("Backspace");
        QCOMPARE(valueAt({0, 0, 0}), 10);
    }

    void aSliceOnAnyAxisIsPaintedAndAVolumeTurns() {
        launchText(kCube);
        choose("slice", "Across y");
        find<QSlider>("slice-position").triggerAction(QSlider::SliderSingleStepAdd);
        QCOMPARE(colourAt({3, 4}), colourOf(3 + 2 * 11 + 8 * 4));
        drag({{3, 4}});
        QCOMPARE(valueAt({3, 11, 4}), 250);
        QCOMPARE(valueAt({3, 10, 4}), 3 + 2 * 10 + 8 * 4);

        choose("slice", "Volume");
        const std::uint64_t before = checksum();
        const QImage front = canvas().grabFramebuffer();
        const Region square = document().bounds();
        drag({square.origin(), square.origin() + Point{square.width() / 2, 0}});
        QCOMPARE(checksum(), before);
        QVERIFY(canvas().grabFramebuffer() != front);
    }

    void anEditAppliesToTheRunningFieldsAndABadOneLeavesThem() {
        launchText(kRamp);
        press("Space");
        press("Ctrl+E");
        replaceInEditor("u + rate", "u * rtae");
        QTRY_COMPARE(textOf("text-message"),
                     "Line 6, column 16: unknown name rtae: did you mean rate?");
        QCOMPARE(
            find<QPlainTextEdit>("model-editor").extraSelections().back().cursor.selectedText(),
            "rtae");
        press("Ctrl+Return");
        clickAction("step");
        QCOMPARE(valueAt({5, 0, 0}), 7);

        replaceInEditor("rtae", "3");
        press("Ctrl+Return");
        clickAction("step");
        QCOMPARE(valueAt({5, 0, 0}), 21);
        QCOMPARE(status().generation, 3);
        choose("text-page", "CUDA kernel");
        TESSERA_CONTAINS(find<QPlainTextEdit>("kernel-text").toPlainText(), "op::multiply");
    }

    void goingBackInTimeKeepsTheText() {
        launchText("grid 8, 8 field u: f32 = 1 field kept: f32 step { u = u + 1 } paint kept = 4");
        const auto text = [&] { return find<QPlainTextEdit>("model-editor").toPlainText(); };
        drag({{2, 2}});
        clickAction("step");
        press("Ctrl+E");
        replaceInEditor("f32 = 1", "f32 = 5");
        replaceInEditor("u + 1", "u * 3");
        const QString edited = text();
        press("Ctrl+Return");
        clickAction("step");
        clickAction("reset");
        clickAction("step");
        QCOMPARE(valueAt({}), 15);
        QCOMPARE(valueAt({2, 2, 0}, 1), 4);
        for (const double before : {5, 6, 2, 2, 1}) {
            clickAction("undo");
            QCOMPARE(valueAt({}), before);
            QCOMPARE(text(), edited);
        }
    }

    void theSavedTextHasTheSlidersValues() {
        launchText("grid 8, 8 param a = 1/4 in 0 .. 1 # why\nparam b = 2 in 0 .. 3 param c = 1/3 "
                   "field u: f32 step { u = a }");
        document().changeModel("Set", [](const Model& model) {
            return model.expect<StencilModel>().withParameters({{"a", 0.5}, {"b", -7}});
        });
        press("Ctrl+E");
        settle();
        QVERIFY(QFile::remove(pathOf("mine.stencil")));
        inDialog([&] { clickButton(window(), "Save…"); }, choosingFile(pathOf("new.stencil")));
        QCOMPARE(readFile(pathOf("new.stencil").toStdString()).value_or(""),
                 "grid 8, 8 param a = 0.5 in 0 .. 1 # why\nparam b = -7 in -7 .. 3 param c = 1/3 "
                 "field u: f32 step { u = a }");
    }

    void unappliedTextIsRecoveredUnderItsName() {
        launchText(kRamp);
        press("Ctrl+E");
        replaceInEditor("u + rate", "u + unfinished");
        // A copy of the autosave's folder is what a crash would have left.
        const QDir autosaves(QDir::cleanPath(Recovery().autosavePath() + "/../.."));
        const QString own =
            autosaves.filePath(autosaves.entryList(QDir::Dirs | QDir::NoDotAndDotDot).at(0));
        waitFor([&] {
            return QFile::exists(own + "/work.tessera") &&
                   Recovery::labelOf(own + "/work.tessera").draft.contains("unfinished");
        });
        std::filesystem::copy(own.toStdString(), autosaves.filePath("crashed").toStdString());
        launchEmpty();
        inDialog([&] { window().offerRecovery(); }, clicking("Recover"));
        QTRY_VERIFY(find<QPlainTextEdit>("model-editor").toPlainText().contains("u + unfinished"));
        QCOMPARE(document().path(), pathOf("mine.stencil"));
        QCOMPARE(document().title(), "mine.stencil");
    }

    void aFaultInAReportPausesAndGoesWithItsFile() {
        launchText("grid 8, 8 field n: i32 step { n = 1 } report r = div(1, 1 - max(n))");
        press("Return");
        QTRY_VERIFY(textOf("message").contains("divides a whole number by zero"));
        QTRY_VERIFY(!status().playing);
        document().open(openingOf({.source = "glider"}));
        QTRY_VERIFY(!find<QWidget>("message").isVisible());
    }

    void aBlowUpPausesAndNamesItself() {
        launchText("grid 8, 8 field heat: f32 = 1e30 step { heat = heat * 1000 }");
        press("Return");
        QTRY_VERIFY(textOf("message").contains("step 3"));
        TESSERA_CONTAINS(textOf("message").toLower(), "heat");
        QTRY_VERIFY(!status().playing);
        QVERIFY(status().generation == 2 && std::isfinite(valueAt({})));
    }

    void switchingAndComparingKeepEveryBit() {
        const ModelOptions model{.source = "gray-scott", .size = "96x64"};
        launch(model);
        const std::unique_ptr<Simulation> alone = loadScenario(model).start({});
        for (const Backend backend : availableBackends()) {
            clickAction(qt(nameOf(backend)));
            press("Space");
            alone->advance(1);
            QCOMPARE(checksum(), alone->checksum());
            QCOMPARE(status().execution.backend, backend);
        }
        inDialog("Ctrl+B", [&](QDialog& dialog) {
            waitFor([&] { return find<QPushButton>("export-csv").isEnabled(); });
            TESSERA_CONTAINS(textOf("verdict"), "The checksums agree");
            clickButton(dialog, "Close");
        });
        QCOMPARE(checksum(), alone->checksum());
    }

    void workIsSavedExportedAndAutosaved() {
        launchText(kRamp);
        enter("value-of-rate", "2");
        drag({{10, 10}});
        press("Space");
        const std::uint64_t work = checksum();

        const QString autosaves = QDir::cleanPath(Recovery().autosavePath() + "/../..");
        waitFor([&] {
            QDirIterator files(autosaves, {"work.tessera"}, QDir::Files,
                               QDirIterator::Subdirectories);
            return files.hasNext() &&
                   loadScenario({.source = files.next().toStdString()}).start({})->checksum() ==
                       work;
        });

        inDialog([&] { find<QAction>("export").trigger(); }, choosingFile(pathOf("u.npy")));
        inDialog("Ctrl+S", choosingFile(pathOf("work")));
        settle();
        QCOMPARE(readFieldFile(pathOf("u.npy").toStdString()).shape, (std::vector<Index>{40, 60}));
        QCOMPARE(readFile(pathOf("mine.stencil").toStdString()), kRamp);

        launch({.source = pathOf("work.tessera").toStdString()});
        QCOMPARE(checksum(), work);
        QCOMPARE(find<QLineEdit>("value-of-rate").text(), "2");
        clickButton(window(), "Start Values");
        QCOMPARE(valueAt({10, 10, 0}), 10);
        inDialog([&] { find<QAction>("load-field").trigger(); }, choosingFile(pathOf("u.npy")));
        QCOMPARE(checksum(), work);
    }

    void aRecordingHasTheViewsColours() {
        launchText(kRamp);
        choose("colour-map", "Viridis");
        inDialog("Ctrl+Shift+R", [&](QDialog& dialog) {
            QTest::keyClicks(&find<QComboBox>("format"), "Folder");
            QTest::keyClicks(&find<QComboBox>("area"), "The w");
            retype(find<QLineEdit>("path"), pathOf("frames"));
            retype(find<QComboBox>("size"), "60x40");
            clickButton(dialog, "Record");
        });
        press("Space");
        settle();
        press("Ctrl+Shift+R");
        settle();
        QCOMPARE(QImage(pathOf("frames/frame-000001.png")).pixel(30, 20),
                 colourOf(31, ColourMap::Viridis));
    }

    void probesAndProfilesAreCharted() {
        launchText("grid 60, 40 spacing 2 field u: f32 = x evolve by 0.5 with euler { u' = 1 }");
        press("P");
        drag({{10, 5}});
        drag({{20, 30}, {50, 30}});
        press("Space");
        QTRY_COMPARE(window().findChildren<QLabel*>("report-u at 10, 5").size(), 1);
        QTRY_COMPARE(textOf("report-u at 10, 5"), "u at 10, 5 = 10.5");
        QCOMPARE(find<ChartView>("chart-of-u at 10, 5").chart().series.at(0).samples.back().x, 0.5);
        const std::vector<Chart::Sample> profile =
            find<ChartView>("chart-of-u from 20, 30 to 50, 30").chart().series.at(0).samples;
        QCOMPARE(std::tuple(profile.size(), profile.back().x, profile.back().y),
                 std::tuple(31U, 101.0, 50.5));
        drag({{40, 29}}, Qt::RightButton);
        QTRY_COMPARE(status().summary.readings.size(), 1U);
        QCOMPARE(status().summary.readings.front().name, "u at 10, 5");

        inDialog("Ctrl+I", [&](QDialog& dialog) {
            retype(find<QLineEdit>("path"), pathOf("figure.pdf"));
            clickButton(dialog, "Save");
        });
        settle();
        QVERIFY(readFile(pathOf("figure.pdf").toStdString()).value_or("").starts_with("%PDF"));
    }

    void everyLookIsSavedAsItIsSeen_data() { addCpuAndGpu(); }
    void everyLookIsSavedAsItIsSeen() {
        QFETCH(const Execution, execution);
        if (const std::string reason = whyMissing(execution); !reason.empty()) {
            QSKIP(reason.c_str());
        }
        launchText("grid 24, 20, 16 field u: f32 = sin(y / 3) + z / 9 field v: f32 = cos(x / 3) "
                   "field w: f32 step { w = w }",
                   execution.backend);
        QImage before;
        for (const auto& [list, item] : {std::pair("look", "Contours"),
                                         {"flow", "Streamlines"},
                                         {"flow", "Arrows"},
                                         {"look", "Lit surface"},
                                         {"look", "Isosurface"}}) {
            choose(list, item);
            const QString path = pathOf(QString(item) + ".png");
            inDialog("Ctrl+I", [&](QDialog& dialog) {
                retype(find<QLineEdit>("path"), path);
                clickButton(dialog, "Save");
            });
            settle();
            const QImage seen = canvas().grabFramebuffer();
            const QImage saved(path);
            QCOMPARE(canvas().usingInterop(), execution.backend == Backend::Cuda);
            int unlike = 0;
            for (int x = 0; x < seen.width(); ++x) {
                const QPoint pixel(x, seen.height() * 2 / 5);
                unlike +=
                    std::abs(qGray(seen.pixel(pixel)) - qGray(saved.pixel(pixel))) > 25 ? 1 : 0;
            }
            QVERIFY2(seen != before && unlike < seen.width() / 100, item);
            before = seen;
        }
        QVERIFY(find<QLineEdit>("level").isVisible() && !find<QSlider>("opacity").isVisible());
        choose("look", "Plain");
        choose("slice", "Volume");
        QTest::keyClick(&find<QSlider>("opacity"), Qt::Key_Home);
        QCOMPARE(document().view().opacity, 0.01);
    }

    void fieldsAreSelectedCopiedAndPasted_data() { addCpuAndGpu(); }
    void fieldsAreSelectedCopiedAndPasted() {
        QFETCH(const Execution, execution);
        if (const std::string reason = whyMissing(execution); !reason.empty()) {
            QSKIP(reason.c_str());
        }
        launchText(
            "grid 60, 40\nfield u: f32 = x + y / 2\nfield n: i32 = 100 + y\nstep { u = u + 1 }",
            execution.backend);
        press("F4");
        drag({{2, 1}, {4, 2}});
        press("Ctrl+X");
        QCOMPARE(valueAt({3, 2, 0}, 1), 0);
        QCOMPARE(QGuiApplication::clipboard()->text(), "2.5\t3.5\t4.5\n3\t4\t5\n");
        press("Ctrl+V");
        drag({{31, 21}});
        QCOMPARE(valueAt({30, 20, 0}), 2.5);
        QCOMPARE(valueAt({32, 21, 0}, 1), 102);
        pressEach("Ctrl+Z Ctrl+Z Alt+Right");
        QCOMPARE(valueAt({30, 20, 0}), 40);
        QCOMPARE(valueAt({2, 1, 0}), 0);
        QCOMPARE(valueAt({5, 2, 0}), 5);

        // From a spreadsheet with decimal commas, over the edge of the grid.
        QGuiApplication::clipboard()->setText("1,5\t2\r\n3\t-4e1\r\n\r\n");
        press("Ctrl+V");
        settle();
        drag({{0, 0}});
        QCOMPARE(valueAt({0, 0, 0}), -40);
        QCOMPARE(valueAt({0, 0, 0}, 1), 100);
        QGuiApplication::clipboard()->setText("1 2\n3");
        press("Ctrl+V");
        settle();
        TESSERA_CONTAINS(textOf("message"), "row 2 has 1 number");
    }

    void lifeComesBackAfterAModel() {
        launchText(kCube);
        choose("slice", "Volume");
        openLibrary();
        retype(find<QLineEdit>("library-search"), "gosper glider gun\r");
        waitFor([&] { return document().title() == "gosper-glider-gun"; });
        drag({{0, 8}});
        QCOMPARE(cells().population(), 37);
        QVERIFY(!find<QWidget>("model-dock").isVisible());
    }
};

TESSERA_SUITE(FieldsTest)

} // namespace tessera::test

#include "fields_test.moc"
#include <QTreeWidget>
