#include "base/files.h"
#include "support/checks.h"
#include "support/registry.h"
#include "support/shell.h"

namespace tessera::test {

/// Algorithms, vast numbers and series, from the command line.
class OpenPlaneTest : public QObject, Shell {
    Q_OBJECT

    QString textOf(const QString& name) const { return readFile(file(name)).value_or("").c_str(); }

private slots:
    void init() { startAfresh(); }

    void aNamedAlgorithmRunsOrIsRefused() {
        const QJsonObject dense = cli("run acorn --steps 5206 --algorithm dense --json").json();
        for (const QString algorithm : {"dense", "tiles", "hash"}) {
            const QJsonObject json =
                cli("run acorn --steps 5206 --json --algorithm " + algorithm).json();
            QCOMPARE(json["algorithm"], algorithm);
            QCOMPARE(json["values"]["population"], 633);
            QCOMPARE(json["checksum"], dense["checksum"]);
            QCOMPARE(json["bounding_box"], dense["bounding_box"]);
        }
        for (const auto& [options, message] :
             {std::pair("--rule Bosco --algorithm hash", "3x3"),
              {"--size 100 --algorithm hash", "powers of two"},
              {"glider --backend reference --algorithm tiles", "not on reference"},
              {"glider --algorithm quick", "dense, tiles or hash"}}) {
            const Outcome outcome = cli(QString("run ") + options);
            TESSERA_CONTAINS(outcome.errors, message);
            QCOMPARE(outcome.status, 2);
        }
    }

    void vastNumbersAreExact() {
        // Every 30 generations add a glider of 5 cells to the gun's 36.
        const QString out = cli("run gosper-glider-gun --steps 3e30 --out g.mc --json").out;
        const QString population = "\"population\":500000000000000000000000000036}";
        TESSERA_CONTAINS(out, population);
        TESSERA_CONTAINS(out, "\"steps\":3000000000000000000000000000000,");
        TESSERA_CONTAINS(out, "\"size\":[7500000000000000000000000000");
        TESSERA_CONTAINS(out, "\"checksum\":null");
        QVERIFY(textOf("g.mc").size() < 100'000);
        TESSERA_CONTAINS(cli("run g.mc --steps 0 --json").out, population);
        TESSERA_CONTAINS(cli("convert g.mc g.rle").errors, "use .mc");
        TESSERA_CONTAINS(cli("run g.mc --algorithm dense").errors, "only hash");
        TESSERA_CONTAINS(cli("run g.mc --size 64 --edges torus").errors, "needs an open grid");
    }

    void benchComparesTheBackendsThatCanRunAnAlgorithm() {
        const QJsonObject json =
            cli("bench acorn --algorithm hash --steps 2^20 --repeats 1 --json").json();
        QCOMPARE(json["agree"], true);
        QCOMPARE(json["results"].toArray().size(), 2);
        for (const auto& result : json["results"].toArray()) {
            QCOMPARE(result.toObject()["steps"], 1 << 20);
        }
    }

    void aSeriesHasEveryRowAskedForAcrossAResume() {
        const QString run = " --every 30 --series p.csv --checkpoint c.tessera";
        QCOMPARE(cli("run gosper-glider-gun --steps 60" + run).status, 0);
        QCOMPARE(cli("run c.tessera --until 120" + run).status, 0);
        QCOMPARE(textOf("p.csv"), "generation,population\n0,36\n30,41\n60,46\n90,51\n120,56\n");
        QCOMPARE(cli("run glider --steps 2^65 --every 2^64 --series p.csv").status, 0);
        QCOMPARE(textOf("p.csv"),
                 "generation,population\n0,5\n18446744073709551616,5\n36893488147419103232,5\n");
        TESSERA_CONTAINS(cli("run glider --series p.txt").errors, "must end in .csv");
    }
};

TESSERA_SUITE(OpenPlaneTest)

} // namespace tessera::test

#include "open_plane_test.moc"
