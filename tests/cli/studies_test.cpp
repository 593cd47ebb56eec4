#include "base/files.h"
#include "study/many/sweep.h"
#include "support/checks.h"
#include "support/launcher.h"
#include "support/shell.h"

#include <QImage>

#include <cmath>

namespace tessera::test {

/// `census`, `sweep` and `fit`.
class StudiesTest : public QObject, Shell {
    Q_OBJECT

    /// After n steps, u is (top + x) times rate to the n.
    static constexpr auto kDecay = R"(grid 6, 4
        param rate = 0.5 in 0 .. 1  param top = 1 in 0 .. 10
        field u: f64 = top + x
        step { u = rate * u }
        report first = u at 0, 0  report luck = sum(random())  report off = (first - 0.25)^2 + (top - 4)^2)";

    QString textOf(const QString& name) const {
        return readFile(file(name)).value_or("(missing)").c_str();
    }
    static double parameterIn(const Outcome& fit, const QString& name) {
        return fit.json().value("parameters")[name].toDouble(NAN);
    }

    /// Ways to share out runs, as options.
    static QStringList crews() {
        QStringList all{"--backend serial", "--backend openmp --threads 3"};
        return hasMpi() ? all << QString("--backend mpi --ranks 3 --launcher \"%1\"").arg(kMpirun)
                        : all;
    }

private slots:
    void init() {
        startAfresh();
        writeFile(file("decay.stencil"), kDecay);
    }

    void aCensusIsTheSameHoweverItIsShared() {
        QJsonObject first;
        for (const QString& crew : crews()) {
            QJsonObject json = cli("census --root k_tessera --soups 3e3 --json " + crew).json();
            QVERIFY(json.take("soups_per_second").toDouble() > 0);
            first = first.isEmpty() ? json : first;
            QCOMPARE(json, first);
        }
        QCOMPARE(first["soups"], 3000);
        // A sample soup has what it is a sample of.
        const int soup = first.value("samples")["xq4_6frc"][0].toInt(-1);
        QCOMPARE(
            cli(QString("census --root k_tessera --show-soup %1 --out a.rle").arg(soup)).status, 0);
        TESSERA_CONTAINS(cli("census a.rle").out, "xq4_6frc");
    }

    void aCensusGoesOnFromItsCheckpoint() {
        QCOMPARE(cli("census --root a --soups 900 --out whole.txt").status, 0);
        QCOMPARE(cli("census --root a --first 300 --soups 200 --checkpoint kept").status, 0);
        const Outcome rest =
            cli("census --root a --soups 900 --checkpoint kept --out parts.txt --json");
        QCOMPARE(textOf("parts.txt"), textOf("whole.txt"));
        QCOMPARE(rest.json()["samples"],
                 cli("census --root a --soups 900 --json").json()["samples"]);

        const QString kept = textOf("kept");
        TESSERA_CONTAINS(cli("census --root b --soups 900 --checkpoint kept").errors,
                         "another root");
        TESSERA_CONTAINS(cli("census --root a --soups 10 --checkpoint kept").errors,
                         "not among those asked for");
        TESSERA_CONTAINS(cli("census --root a --soups 10 --checkpoint whole.txt").errors,
                         "no study's checkpoint");
        QCOMPARE(textOf("kept"), kept);
        QCOMPARE(textOf("whole.txt"), textOf("parts.txt"));
    }

    void checkpointsOfVersion1Open() {
        for (const QString command : {"census --root a --soups 40",
                                      "sweep --size 16 --vary rule=B3/S23,B36/S23 --steps 5"}) {
            const QString name = QString("version-1-%1.checkpoint").arg(command.section(' ', 0, 0));
            std::filesystem::copy(TESSERA_FIXTURE_FOLDER "/" + name.toStdString(), file(name));
            QCOMPARE(cli(command + " --out resumed.txt --checkpoint " + name).status, 0);
            QCOMPARE(cli(command + " --out fresh.txt").status, 0);
            QCOMPARE(textOf("resumed.txt"), textOf("fresh.txt"));
        }
    }

    void aSweepHasARowForEachRun() {
        QString first;
        for (const QString& crew : crews()) {
            const QString table = cli("sweep decay.stencil --vary rate=0:1:5 --vary top=1,2 "
                                      "--seeds 2 --seed 7 --steps 3 " +
                                      crew)
                                      .out;
            first = first.isEmpty() ? table : first;
            QCOMPARE(table, first);
        }
        const QStringList lines = first.split('\n', Qt::SkipEmptyParts);
        QCOMPARE(lines.size(), 21);
        QCOMPARE(lines[0], "rate,top,seed,generation,first,luck,off,failure");
        QCOMPARE(lines[12].section(',', 0, 4), "0.5,2,8,3,0.25");
        QCOMPARE(lines[12].section(',', 5, 5).toDouble(),
                 cli("run decay.stencil --seed 8 --steps 3 --json")
                     .json()
                     .value("values")["luck"]
                     .toDouble());
    }

    void aRunThatBlowsUpIsARow() {
        const Outcome sweep = cli(
            "sweep decay.stencil --vary rate=1e300,0.5 --steps 3 --backend serial --sheet a.png");
        QCOMPARE(sweep.status, 0);
        TESSERA_CONTAINS(sweep.out,
                         "1e+300,1,,,,,\"u turned to NaN or infinity in step 2\"\n0.5,1,3,0.125,");
        TESSERA_CONTAINS(sweep.errors, "1 run failed");
        const QImage sheet(file("a.png").c_str());
        QCOMPARE(sheet.pixel(sheet.width() / 4, sheet.height() / 4), qRgb(255, 255, 255));
        QVERIFY(sheet.pixel(3 * sheet.width() / 4, sheet.height() / 3) != qRgb(255, 255, 255));
    }

    void everyKindCanBeSwept() {
        TESSERA_CONTAINS(
            cli("sweep blinker --vary \"rule=B3/S23;B/S2;R1,C0,M0,S2..3,B3..3,NM\" --steps 1").out,
            "\"B/S2\",1,1,1,\n\"R1,C0,M0,S2..3,B3..3,NM\",1,1,3,\n");
        TESSERA_CONTAINS(cli("sweep --size 8 --vary random=0,1 --steps 0").out,
                         "0,1,0,0,\n1,1,0,64,\n");
        writeFile(file("a.mo"),
                  "function f input Integer n; output Integer square = n * n; end f;");
        TESSERA_CONTAINS(cli("sweep a.mo --vary n=3,4").out, ",16,\n");
        QCOMPARE(cli("sweep factor --vary x=15,21").out.count('\n'), 3);
    }

    void aSweepThatIsStoppedLosesNothing() {
        const SweepPlan plan{.model = {.source = file("decay.stencil")},
                             .axes = {SweepAxis::parse("rate=0:1:30")},
                             .steps = 2,
                             .hasPictures = true};
        ParameterSweep uncut(plan);
        QVERIFY(uncut.run({}));
        ParameterSweep stopped(plan);
        QVERIFY(!stopped.run({.execution = {},
                              .checkpoint = file("kept"),
                              .progress = [](double share) { return share > 0; }}));
        QVERIFY(stopped.runsDone() > 0 && stopped.runsDone() < 30);
        ParameterSweep resumed(plan);
        QVERIFY(resumed.run({.checkpoint = file("kept")}));
        QCOMPARE(resumed.runsDone(), 30);
        QCOMPARE(resumed.csv(), uncut.csv());
        QCOMPARE(resumed.rows().at(0).picture.pixels, uncut.rows().at(0).picture.pixels);

        writeFile(file("decay.stencil"), std::string(kDecay) + " report more = 1");
        TESSERA_CONTAINS(errorOf([&] { ParameterSweep(plan).run({.checkpoint = file("kept")}); }),
                         "another model file");
    }

    void aFitFindsWhatMadeTheData_data() {
        QTest::addColumn<QString>("goal");
        QTest::newRow("a field") << "--match u=u.npy --steps 4";
        QTest::newRow("a field, by simplex") << "--match u=u.npy --steps 4 --method nelder-mead";
        QTest::newRow("a series") << "--match-series series.csv";
        QTest::newRow("a spreadsheet's series") << "--match-series saved.csv";
        QTest::newRow("a series with decimal commas") << "--match-series german.csv";
        QTest::newRow("a report") << "--minimise off --steps 4";
    }
    void aFitFindsWhatMadeTheData() {
        QFETCH(const QString, goal);
        QCOMPARE(
            cli("run decay.stencil --set top=4 --steps 4 --out u.npy --series series.csv").status,
            0);
        writeFile(
            file("saved.csv"),
            "\xEF\xBB\xBF\"first\", Generation,luck\r\n\r\n1,2,\r\n4,0\r\n,,\r\n0.5,3.0,\r\n");
        writeFile(file("german.csv"), "generation;FIRST\n0;4\n3;0,5\n");
        QJsonObject first;
        for (const QString& crew : crews()) {
            const Outcome fit =
                cli(QString("fit decay.stencil --free rate,top --set rate=0.9 --json %1 %2")
                        .arg(goal, crew));
            QVERIFY2(std::abs(parameterIn(fit, "rate") - 0.5) < 1e-5 &&
                         std::abs(parameterIn(fit, "top") - 4) < 1e-5,
                     qPrintable(fit.out + fit.errors));
            first = first.isEmpty() ? fit.json() : first;
            QCOMPARE(fit.json(), first);
        }
        QCOMPARE(first["converged"], true);
    }

    void aFitKeepsWithinItsRanges() {
        QCOMPARE(cli("run decay.stencil --set top=4 --steps 0 --out u.npy").status, 0);
        for (const QString method : {"nelder-mead", "levenberg-marquardt"}) {
            const double top = parameterIn(
                cli("fit decay.stencil --free top=0:3 --match u=u.npy --json --method " + method),
                "top");
            QVERIFY(top <= 3 && top > 2.999);
        }
        const Outcome cut =
            cli("fit decay.stencil --free top --minimise off --evaluations 5 --json");
        QCOMPARE(cut.json()["evaluations"], 5);
        QCOMPARE(cut.json()["converged"], false);
    }

    void aProgramsOutputIsMinimised() {
        writeFile(file("a.mo"), "function f input Real a, b; output Real y = (1 - a)^2 + 100 * (b "
                                "- a^2)^2 + sqrt(a + 0.05); end f;");
        const Outcome fit = cli("fit a.mo --free a,b --minimise y --json");
        const double a = parameterIn(fit, "a");
        QVERIFY2(std::abs(2 * (a - 1) + 0.5 / std::sqrt(a + 0.05)) < 1e-5,
                 qPrintable(fit.out + fit.errors));
    }

    void aNetworkLearnsXor() {
        const Outcome fit = cli(
            "fit xor-network --size 32 --free "
            "hiddenA,hiddenB,hiddenBias,directA,directB,hiddenWeight,bias --minimise error --json");
        QString run = "run xor-network --size 32 --steps 1 --json";
        for (const QString& name : fit.json()["parameters"].toObject().keys()) {
            run += QString(" --set %1=%2").arg(name).arg(parameterIn(fit, name));
        }
        // The step has drawn samples that the fit never saw.
        QCOMPARE(cli(run).json().value("values")["right"].toDouble(), 1.0);
    }

    void badInputIsRefused_data() {
        QTest::addColumn<QString>("arguments");
        const auto row = [](const char* message, const QString& arguments) {
            QTest::newRow(message) << arguments;
        };
        row("needs a root", "census --soups 5");
        row("only a pattern has a census", "census decay.stencil");
        row("is no symmetry", "census --root a --soups 5 --symmetry C3");
        row("no B0", "census --root a --soups 5 --rule B03/S23");
        row("two states", "census --root a --soups 5 --rule 345/2/4");
        row("did you mean rate?", "sweep decay.stencil --vary rat=1,2 --steps 1");
        row("two different ends", "sweep decay.stencil --vary rate=0:1:0 --steps 1");
        row("expected a number", "sweep decay.stencil --vary rate=0,nan --steps 1");
        row("limit of 1,000,000 runs",
            "sweep decay.stencil --vary rate=0:1:1001 --seeds 1000 --steps 1");
        row("varied twice", "sweep decay.stencil --vary rate=0,1 --vary rate=2 --steps 1");
        row("needs --steps", "sweep decay.stencil --seeds 2");
        row("would be replaced", "sweep decay.stencil --seeds 2 --steps 1 --out decay.stencil");
        row("a contact sheet shows", "sweep decay.stencil --seeds 2 --steps 1 --sheet a.png");
        row("B9", "sweep glider --vary rule=B3/S23,B9,B36/S23 --steps 1");
        row("did you mean top?", "fit decay.stencil --free tip --minimise off");
        row("range of top is empty", "fit decay.stencil --free top=2:2 --minimise off");
        row("choose first, luck or off", "fit decay.stencil --free top --minimise of");
        row("its shape is (4, 6), and that of u is (6, 4)",
            "fit decay.stencil --size 4x6 --free top --match u=u.npy");
        row("needs a field or a series",
            "fit decay.stencil --free top --minimise off --method levenberg-marquardt");
        row("bad.csv:2: it has more cells than the header",
            "fit decay.stencil --free top --match-series bad.csv");
    }
    void badInputIsRefused() {
        QFETCH(const QString, arguments);
        writeFile(file("bad.csv"), "generation,first\n1,0,5\n");
        QCOMPARE(cli("run decay.stencil --steps 0 --out u.npy").status, 0);
        const Outcome refusal = cli(arguments);
        TESSERA_CONTAINS(refusal.errors, QTest::currentDataTag());
        QCOMPARE(refusal.status, 2);
    }
};

TESSERA_SUITE(StudiesTest)

} // namespace tessera::test

#include "studies_test.moc"
