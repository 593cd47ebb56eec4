#include "base/files.h"
#include "desk.h"
#include "desktop/widgets/chart_view.h"
#include "model/studying/tunable.h"

#include <QAction>
#include <QLineEdit>
#include <QListWidget>

namespace tessera::test {

/// The Search panel, and the windows for sweeps and fits.
class StudyWindowsTest : public Desk {
    Q_OBJECT

    void launchTwoKnobs() {
        writeFile(pathOf("a.stencil").toStdString(),
                  R"(grid 300, 300  param a = 0 in 0 .. 5  param b = 0 in 0 .. 5
            field u: f32  step { u = a + 10 * b }  show u in 0 .. 55 with grey
            report off = (a - 2)^2 + (b - 3)^2 + 1)");
        launch({.source = pathOf("a.stencil").toStdString()});
    }
    double knob(std::size_t number) const {
        return document().model().expect<Tunable>().knobs().at(number).value;
    }

private slots:
    void aSearchListsItsRarestObjectsFirst() {
        launch({.source = "r-pentomino"});
        QVERIFY(!find<QAction>("fit-parameters").isEnabled());
        find<QAction>("search").trigger();
        clickButton(window(), "Count This Pattern");
        auto& list = find<QListWidget>("search-list");
        QTRY_COMPARE(list.count(), 7);
        QCOMPARE(list.item(6)->text(), "xs4_33\n8");

        retype(find<QLineEdit>("search-root"), "k_tessera");
        waitFor([&] { return textOf("search-summary").contains("25 objects"); });
        QCoreApplication::processEvents();
        clickButton(window(), "Search");
        waitFor([&] { return list.count() > 12; });
        clickButton(window(), "Stop");
        waitFor([&] { return find<QLineEdit>("search-root").isEnabled(); });
        QListWidgetItem* const last = list.item(list.count() - 1);
        const QString code = last->text().section('\n', 0, 0);
        QVERIFY(code == "xs4_33" || code == "xp2_7");
        list.scrollToItem(last);
        QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, list.visualItemRect(last).center());
        waitFor([&] { return document().title() == code; });
        clickButton(window(), "Open Its Soup");
        waitFor([&] { return document().title() == "Soup 0"; });
        settle();
        QCOMPARE(population(), 130);
    }

    void aClickOpensOneOfASweep() {
        launchTwoKnobs();
        find<QAction>("sweep-parameters").trigger();
        auto& view = find<QWidget>("sweep-view");
        // The top row has the highest b, and its first picture the lowest a.
        const QPoint first(7 * view.fontMetrics().height(), 10);
        waitFor([&] {
            return std::abs(qGray(view.grab().toImage().pixel(first)) - 255 * 25 / 55) < 8;
        });
        QTest::mouseClick(&view, Qt::LeftButton, {}, first);
        waitFor([&] { return document().title() == "a 0, b 2.5"; });
        settle();
        QCOMPARE(knob(1), 2.5);
        QCOMPARE(document().model().sides(), (std::vector<Index>{300, 300}));
    }

    void aFitIsChartedAndCanBeUndone() {
        launchTwoKnobs();
        find<QAction>("fit-parameters").trigger();
        const auto& chart = *dynamic_cast<ChartView*>(&find<QWidget>("fit-chart"));
        clickButton(*chart.window(), "Start");
        waitFor([&] { return textOf("study-note").startsWith("Converged to 1 "); });
        QCOMPARE(chart.chart().series.front().samples.front().y, 14.0);
        clickButton(*chart.window(), "Use These Values");
        chart.window()->close();
        settle();
        QVERIFY(std::abs(knob(0) - 2) < 1e-4 && std::abs(knob(1) - 3) < 1e-4);
        document().undo();
        settle();
        QCOMPARE(knob(0), 0.0);
    }
};

TESSERA_SUITE(StudyWindowsTest)

} // namespace tessera::test

#include "study_windows_test.moc"
