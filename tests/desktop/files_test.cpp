#include "base/files.h"
#include "desk.h"
#include "desktop/menus/file_menu.h"
#include "desktop/panels/library_panel.h"
#include "kinds/automata/formats/pattern_reader.h"

#include <QClipboard>
#include <QComboBox>
#include <QDirIterator>
#include <QDropEvent>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QMimeData>
#include <QPlainTextEdit>
#include <QProcess>
#include <QTreeWidget>

namespace tessera::test {

class FilesTest : public Desk {
    Q_OBJECT

    QString written(const QString& name, std::string_view text) const {
        writeFile(pathOf(name).toStdString(), text);
        return pathOf(name);
    }
    static QString program() { return QCoreApplication::applicationDirPath() + "/tessera"; }

private slots:
    void savedWorkOpensAgainFromTheRecentFiles() {
        launchEmpty();
        drag({{0, 0}, {4, 0}});
        press("Space");
        const Bitmap work = cells();
        QVERIFY(window().isWindowModified());
        inDialog("Ctrl+S", choosingFile(pathOf("my work")));
        settle();
        QVERIFY(!window().isWindowModified());
        TESSERA_CONTAINS(window().windowTitle(), "my work.rle");

        launch({.source = "glider"});
        find<QMenu>("recent").actions().at(0)->trigger();
        waitFor([&] { return document().title() == "my work.rle"; });
        QCOMPARE(cells(), work);
        QCOMPARE(status().generation, 1);
    }

    void theLogKeepsAFailureThatWasDismissed() {
        launchEmpty();
        window().workspace().fileMenu().openSource(pathOf("missing.rle"));
        waitFor([&] { return textOf("message").contains("missing.rle"); });
        inDialog([&] { find<QAction>("log").trigger(); },
                 [&](QDialog& dialog) {
                     const QString log = find<QPlainTextEdit>("plain-text").toPlainText();
                     dialog.reject();
                     TESSERA_CONTAINS(log, "Cannot open missing.rle");
                 });
    }

    void aFailedOpenLeavesTheSimulationRunning() {
        launch({.size = "50"});
        press("Return");
        inDialog("Ctrl+O", choosingFile(written("bad.rle", "x = 1, y = 1\no?")));
        waitFor([&] { return textOf("message").contains("bad.rle:2:2: unexpected"); });
        inDialog("Ctrl+O",
                 choosingFile(written("vast.rle", "x = 1, y = 1, rule = B3/S23:T9999999\no!")));
        waitFor([&] { return textOf("message").contains("but only"); });
        const BigCount generation = status().generation;
        waitFor([&] { return status().generation > generation; });
        QCOMPARE(document().title(), "Random soup");
    }

    void aNewSoupHasItsSeed() {
        launchEmpty();
        inDialog("Ctrl+Shift+N", [&](QDialog& dialog) {
            retype(find<QComboBox>("size"), "80x50");
            retype(find<QLineEdit>("seed"), "42");
            clickButton(dialog, "Create");
        });
        waitFor([&] { return document().title() == "Random soup"; });
        settle();
        QCOMPARE(status().summary.checksum,
                 loadScenario({.size = "80x50", .seed = 42}).start({})->checksum());
    }

    void unsavedWorkIsAskedAbout() {
        launch({.source = written("mine.rle", "#C A note\nx = 1, y = 1\no!").toStdString()});
        drag({{1, 0}});
        inDialog("Ctrl+Q", clicking("Cancel"));
        QCOMPARE(liveCells(), drawn("oo"));
        QVERIFY(window().isVisible());
        inDialog("Ctrl+Q", clicking("Save"));
        waitFor([&] { return !window().isVisible(); });
        const Pattern saved = readPattern(Source::ofFile(pathOf("mine.rle").toStdString()));
        QCOMPARE(saved.cells.dense, drawn("oo"));
        QCOMPARE(saved.comments.at(0), "#C A note");
    }

    void aSaveNeverWritesTheNextPatternOverTheLast() {
        launch({.source = written("mine.rle", "o!").toStdString()});
        std::promise<void> loaded;
        document().open({.load =
                             [slow = loaded.get_future().share()](const Progress&) {
                                 slow.wait();
                                 return loadScenario({});
                             },
                         .title = "Slow"});
        press("Ctrl+S");
        loaded.set_value();
        settle();
        QCOMPARE(readFile(pathOf("mine.rle").toStdString()).value_or(""), "o!");
        TESSERA_CONTAINS(textOf("message"), "opened meanwhile");
    }

    void quittingWaitsForASave() {
        launch({.size = "8192"});
        inDialog("Ctrl+S", choosingFile(pathOf("large")));
        waitFor([&] { return status().task || document().title() == "large.rle"; });
        press("Ctrl+Q");
        waitFor([&] { return !window().isVisible(); });
        QVERIFY(QFile::exists(pathOf("large.rle")));
    }

    void aFailedSaveKeepsTheWindowOpen() {
        QVERIFY(QDir().mkdir(pathOf("gone")));
        launch({.source = written("gone/mine.rle", "o!").toStdString()});
        QVERIFY(QDir(pathOf("gone")).removeRecursively());
        drag({{1, 0}});
        inDialog("Ctrl+Q", clicking("Save"));
        settle();
        TESSERA_CONTAINS(textOf("message"), "Cannot save");
        QVERIFY(window().isVisible() && window().isWindowModified());
    }

    void droppedFilesOpen() {
        launchEmpty();
        QMimeData dragged;
        dragged.setUrls({QUrl::fromLocalFile(written("dropped.rle", "3o!"))});
        QDragEnterEvent enter({50, 200}, Qt::CopyAction, &dragged, Qt::LeftButton, {});
        QDropEvent drop({50, 200}, Qt::CopyAction, &dragged, Qt::LeftButton, {});
        QCoreApplication::sendEvent(&window(), &enter);
        QCoreApplication::sendEvent(&window(), &drop);
        waitFor([&] { return document().title() == "dropped.rle"; });
        QCOMPARE(liveCells(), drawn("ooo"));
    }

    void savingAfterARunAsksBeforeReplacingThePattern() {
        const std::string path = pathOf("g.rle").toStdString();
        writeFile(path, "bo$2bo$3o!");
        launch({.source = path});
        press("Space");
        settle();
        inDialog("Ctrl+S", clicking("Cancel"));
        settle();
        QCOMPARE(readPattern(Source::ofFile(path)).generation, 0);
        inDialog("Ctrl+S", clicking("Replace"));
        waitFor([&] { return readPattern(Source::ofFile(path)).generation == 1; });
        settle();
        press("Space");
        press("Ctrl+S");
        waitFor([&] { return readPattern(Source::ofFile(path)).generation == 2; });
    }

    void aPatternOfAnotherRuleIsConvertedOrSwitchedTo() {
        launchEmpty();
        QGuiApplication::clipboard()->setText(
            "x = 12, y = 5, rule = LifeHistory\n.A3.3B2.2D$2.A2.3B2.2D$3A2.3B$9.2C$9.2C!");
        press("Ctrl+V");
        settle();
        drag({{0, -10}});
        QCOMPARE(cells().population(), 9);
        press("Ctrl+V");
        settle();
        clickButton(window(), "Switch to LifeHistory");
        settle();
        drag({{0, 10}});
        QCOMPARE(cells().population(), 9 + 22);
    }

    void workIsRecoveredAfterAKill() {
        // Its benchmark mode draws on the grid, which is all that is needed of it here.
        QProcess doomed;
        doomed.start(program(), {"--benchmark", "1", "--size", "64", "--rule", "B/S012345678",
                                 "--backend", "reference"});
        const Recovery onlooker;
        const QString autosaves = QDir::cleanPath(onlooker.autosavePath() + "/../..");
        waitFor([&] {
            return QDirIterator(autosaves, {"work.tessera"}, QDir::Files,
                                QDirIterator::Subdirectories)
                .hasNext();
        });
        QVERIFY2(onlooker.orphans().isEmpty(), "a running window's file is not for others");
        doomed.kill();
        QVERIFY(doomed.waitForFinished());
        const Bitmap lost =
            readPattern(Source::ofFile(onlooker.orphans().at(0).toStdString())).cells.dense;

        launchEmpty();
        inDialog([&] { window().offerRecovery(); }, clicking("Recover"));
        QCOMPARE(liveCells(), lost);
        QVERIFY(window().isWindowModified());
        QVERIFY(onlooker.orphans().isEmpty());
        QCOMPARE(QDir(autosaves).entryList(QDir::Dirs | QDir::NoDotAndDotDot).size(), 2);
    }

    void theBenchmarkTurnsAViewThatCannotBeDrawnOn() {
        QProcess process;
        process.start(program(), {"shallow-water", "--size", "16", "--benchmark", "1"});
        QVERIFY(process.waitForFinished(100'000));
        TESSERA_CONTAINS(process.readAllStandardOutput(), "turning_frames_per_second");
    }

    void theProgramRefusesBadInputBeforeOpeningAWindow() {
        QProcess process;
        process.start(program(), {"--size", "0"});
        QVERIFY(process.waitForFinished());
        QCOMPARE(process.exitCode(), 2);
        TESSERA_CONTAINS(process.readAllStandardError(), "the width");
    }

    void theLibrarySearchesOpensAndStamps() {
        launchEmpty();
        openLibrary();
        // Through the window, where these letters are also shortcuts.
        for (const char letter : std::string_view("gosper glider gun\r")) {
            QTest::keyClick(window().windowHandle(), letter);
        }
        waitFor([&] { return document().title() == "gosper-glider-gun"; });
        QCOMPARE(liveCells(), loadPattern("gosper-glider-gun").cells.dense);

        retype(find<QLineEdit>("library-search"), "blinker");
        clickButton(window(), "Place on Grid");
        settle();
        drag({{0, 12}});
        QCOMPARE(cells().population(), 36 + 3);
    }

    void theLibraryShowsTheUsersFolders() {
        QVERIFY(QDir(pathOf("")).mkpath("ships/slow"));
        written("ships/slow/good.rle",
                "#N <i>Mine</i>\n#O Me\n#C One\n#C " + std::string(5000, 'x') + "\n2o!\nAfter");
        written("other.rle", "x = 1, y = 1, rule = WireWorld\nC?");
        launchEmpty();
        press("Ctrl+L");
        inDialog([&] { clickButton(window(), "Add…"); }, choosingFile(pathOf("")));
        const auto& list = find<QTreeWidget>("library-list");
        QTRY_COMPARE(list.topLevelItemCount(), 2);
        QCOMPARE(list.topLevelItem(0)->text(0), "other\nNo preview");
        QCOMPARE(list.topLevelItem(1)->text(0), "ships");
        for (const char* sought : {"slow", "good.rle"}) {
            retype(find<QLineEdit>("library-search"), sought);
            QCOMPARE(list.currentItem(), list.topLevelItem(1)->child(0)->child(0));
            QVERIFY(list.topLevelItem(0)->isHidden());
        }
        QCOMPARE(list.currentItem()->text(0), "<i>Mine</i>\nMe");
        QCOMPARE(find<QPlainTextEdit>("library-description").toPlainText(),
                 "<i>Mine</i>\nMe\nOne\n" + QString(5000, 'x') + "\nAfter");
    }

    void gollysCollectionIsFound() {
        if (gollyPatternFolder().isEmpty()) {
            QSKIP("Golly is not installed");
        }
        const auto entries = scanLibrary(gollyPatternFolder(), false);
        QVERIFY(std::count_if(entries.begin(), entries.end(), [](const LibraryEntry& entry) {
                    return !entry.thumbnail.isNull();
                }) > 40);
    }

    void noTwoCommandsShareAKey() {
        launchEmpty();
        QStringList keys;
        for (const QAction* action : window().findChildren<QAction*>()) {
            for (const QKeySequence& key : action->shortcuts()) {
                QVERIFY2(!keys.contains(key.toString()), qPrintable(key.toString()));
                keys << key.toString();
            }
        }
        QVERIFY(keys.contains("Ctrl+7"));
    }

    void theShortcutSheetListsGollysKeys() {
        launchEmpty();
        inDialog("F1", [&](QDialog& dialog) {
            QString sheet;
            for (const QLabel* column : dialog.findChildren<QLabel*>()) {
                sheet += column->text();
            }
            for (const QString& key :
                 QString("Return Space Tab + - [ ] F X Y < > Ctrl+R F2 F3 F4 F5 F6 F7")
                     .split(' ')) {
                TESSERA_CONTAINS(sheet, "<code>" + key.toHtmlEscaped() + "</code>");
            }
            QVERIFY(dialog.width() <= 1280 && dialog.height() <= 700);
            clickButton(dialog, "Close");
        });
    }
};

TESSERA_SUITE(FilesTest)

} // namespace tessera::test

#include "files_test.moc"
