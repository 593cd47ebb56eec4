#include "base/files.h"
#include "kinds/automata/formats/pattern_reader.h"
#include "support/checks.h"
#include "support/registry.h"
#include "support/shell.h"

#include <QImage>
#include <QJsonArray>

namespace tessera::test {

/// Small models whose right results are known without running them.
class CasesTest : public QObject, Shell {
    Q_OBJECT

    static QString run(const QString& name) { return "run \"" TESSERA_CASES "/" + name + "\" "; }
    QJsonObject valuesOf(const QString& command) const {
        return cli(command + " --json").json()["values"].toObject();
    }

private slots:
    void init() { startAfresh(); }

    void values_data() {
        QTest::addColumn<QString>("options");
        QTest::addColumn<QJsonObject>("expected");
        QTest::addColumn<double>("tolerance");
        QTest::newRow("shifted-random.stencil")
            << "--steps 1000" << QJsonObject{{"mass", 16000}} << 0.0;
        QTest::newRow("shifted-x.stencil") << "--steps 1000" << QJsonObject{{"mass", 16}} << 1e-12;
        // A sine is an eigenvector of the Laplacian.
        const double twice = std::pow(2 - 2 * std::cos(M_PI / 9), 2) * std::sin(4 * M_PI / 9);
        QTest::newRow("nested-laplacian.stencil")
            << "--steps 1" << QJsonObject{{"n", twice}, {"s", twice}} << 1e-14;
        QTest::newRow("powers.stencil")
            << "--steps 0"
            << QJsonObject{{"cube", 8}, {"thousand", 1000}, {"is8", 1}, {"avogadro", 6.022e23}}
            << 0.0;
        QTest::newRow("rule110.stencil") << "--steps 50" << QJsonObject{{"live", 28}} << 0.0;
        QTest::newRow("powers.mo")
            << "" << QJsonObject{{"root", 8}, {"digits", 3}, {"wave", -0.8522008497671888}} << 0.0;
        QTest::newRow("sum.stencil") << "--steps 0" << QJsonObject{{"rest", 100}} << 0.0;
    }

    void values() {
        QFETCH(const QString, options);
        QFETCH(const QJsonObject, expected);
        QFETCH(const double, tolerance);
        const QJsonObject found = valuesOf(run(QTest::currentDataTag()) + options);
        QCOMPARE(found.keys(), expected.keys());
        for (const QString& key : expected.keys()) {
            QVERIFY2(std::abs(found[key].toDouble() - expected[key].toDouble()) <= tolerance,
                     QJsonDocument(found).toJson());
        }
    }

    void aFieldOfPowersIsExact() {
        QCOMPARE(cli(run("powers.stencil") + "--steps 0 --out a.npy").status, 0);
        std::array<Index, 16> cells{};
        const std::string bytes = readFile(file("a.npy")).value();
        bytes.copy(reinterpret_cast<char*>(cells.data()), sizeof cells,
                   bytes.size() - sizeof cells);
        for (std::size_t x = 0; x < cells.size(); ++x) {
            QCOMPARE(cells.at(x), Index{1} << x);
        }
    }

    void aLargeWholeReportIsAJsonNumber() {
        writeFile(file("a.stencil"),
                  "grid 8 field n: i64 = 2^62 + 1 step { n = n } report s = sum(n)");
        TESSERA_CONTAINS(cli("run a.stencil --json").out, R"("s":36893488147419103240)");
    }

    void refusals_data() {
        QTest::addColumn<QString>("options");
        QTest::addColumn<QString>("message");
        QTest::newRow("assigned-twice.stencil") << "--steps 1"
                                                << ":3:8: this assignment to u is lost";
        QTest::newRow("ranges.mo") << ""
                                   << ":7:21: the sizes differ";
        QTest::newRow("late.mo") << "--field g.a --out q.npy --checkpoint c.tessera"
                                 << "g.a exists only while its function runs";
    }

    void refusals() {
        QFETCH(const QString, options);
        QFETCH(const QString, message);
        const Outcome outcome = cli(run(QTest::currentDataTag()) + options);
        TESSERA_CONTAINS(outcome.errors, message);
        QCOMPARE(outcome.status, 2);
        QVERIFY2(QDir(folder_->path()).isEmpty(), "a run would have left its checkpoint");
    }

    void aNanLeavesTheLastFiniteStep() {
        Index last = 0;
        for (double u = 1; std::isfinite(u * 1.001); u *= 1.001) {
            ++last;
        }
        const Outcome outcome = cli(run("nan.stencil") + "--steps 1000000 --checkpoint n.tessera");
        TESSERA_CONTAINS(outcome.errors, "is saved in n.tessera");
        QCOMPARE(outcome.status, 1);
        QCOMPARE(cli("run n.tessera --steps 0 --json").json()["generation"].toInteger(), last);
        QCOMPARE(cli("run n.tessera --steps 1").status, 1);
    }

    void aSystemIsRefusedAtItsDataLimitAndKept() {
#ifdef __SANITIZE_ADDRESS__
        QSKIP("AddressSanitizer cannot run in a limited address space");
#endif
        const Outcome outcome =
            limited("-d 100000", run("divide.pli") + "--checkpoint d.tessera --backend serial");
        TESSERA_CONTAINS(outcome.errors, "is available. The last state is saved in d.tessera");
        QCOMPARE(outcome.status, 2);
        const QJsonObject kept = cli("run d.tessera --steps 0 --json").json();
        QVERIFY(kept["generation"].toInt() > 20);
        QCOMPARE(kept["values"]["membranes"].toInteger(),
                 (Index{1} << kept["generation"].toInt()) + 1);
    }

    /// What a checkpoint costs follows from what it packs and writes.
    void aLongCarpetIsCheckpointedInFewBytes() {
        const QJsonObject whole =
            valuesOf(run("count.pli") + "--steps 40000 --every 1000 --checkpoint c.tessera");
        QCOMPARE(whole["weight"], 40000);
        QVERIFY(std::filesystem::file_size(file("c.tessera")) < 40000);
        QCOMPARE(valuesOf("run c.tessera --steps 0"), whole);
    }

    void historyBecomesItsLiveCells() {
        QCOMPARE(valuesOf(run("history.rle") + "--rule Life --steps 0")["population"], 9);
        QCOMPARE(cli("convert \"" TESSERA_CASES "/history.rle\" a.cells --rule Life").status, 0);
        QCOMPARE(readPattern(Source::ofFile(file("a.cells"))).cells.population(), 9);
    }

    void aDropInAPhaseFieldIsASphere() {
        QCOMPARE(cli(run("phase-volume.stencil") +
                     "--volume --colours grey --record-size 200x200 --out v.png")
                     .status,
                 0);
        const QImage picture(folder_->filePath("v.png"));
        QVERIFY(qGray(picture.pixel(95, 110)) > 150);
        for (const QPoint outside : {QPoint(55, 80), QPoint(145, 120)}) {
            QVERIFY(qGray(picture.pixel(outside)) < 30);
        }
    }

    void aPictureFramesTheLiveCells() {
        for (const char* steps : {"0", "20000"}) {
            QCOMPARE(
                cli(QString("run glider --theme mono --steps %1 --out %1.png").arg(steps)).status,
                0);
        }
        const QImage start(folder_->filePath("0.png"));
        QVERIFY(start.pixel(0, 0) != start.pixel(start.width() / 2, start.height() * 6 / 11));
        QCOMPARE(QImage(folder_->filePath("20000.png")), start);
    }
};

TESSERA_SUITE(CasesTest)

} // namespace tessera::test

#include "cases_test.moc"
