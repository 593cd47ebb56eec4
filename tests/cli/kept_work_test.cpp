#include "base/files.h"
#include "device/gpu.h"
#include "support/checks.h"
#include "support/registry.h"
#include "support/shell.h"

#include <QRegularExpression>

#include <csignal>

namespace tessera::test {

/// However a run ends, its work is not lost.
class KeptWorkTest : public QObject, Shell {
    Q_OBJECT

    static constexpr auto kEndless = "run --size 200 --rule Bosco --backend serial --steps 1e15 ";

    QJsonValue stateOf(const QString& command) const { return cli(command + " --json").json(); }
    static QString fixture(const QString& name) {
        return "run \"" TESSERA_FIXTURE_FOLDER "/" + name + ".tessera\" ";
    }
    static void signal(QProcess& process, int number) {
        QCOMPARE(kill(static_cast<pid_t>(process.processId()), number), 0);
    }

private slots:
    void init() { startAfresh(); }

    void aCheckpointIsSavedByTheClockAndOnAHangUp() {
        QProcess process;
        start(process, kEndless + QString("--checkpoint a.tessera"));
        QTRY_VERIFY_WITH_TIMEOUT(std::filesystem::exists(file("a.tessera")), 60'000);
        TESSERA_CONTAINS(cli("run --checkpoint ./a.tessera").errors, "another run is using it");
        signal(process, SIGHUP);
        TESSERA_CONTAINS(outcomeOf(process).errors, "which is saved in a.tessera");
        QCOMPARE(QDir(folder_->path()).entryList(QDir::Files | QDir::Hidden),
                 QStringList{"a.tessera"});
    }

    void longWorkIsSavedWithoutACheckpoint() {
        // The shell sets the hard limit too, which would kill without notice.
        const Outcome outcome = limited("-t 12", kEndless);
        const auto said =
            QRegularExpression(R"(which is saved in (soup-(\d+)\.tessera))").match(outcome.errors);
        QVERIFY2(said.hasMatch(), qPrintable(outcome.errors));
        QCOMPARE(stateOf("run --steps 0 " + said.captured(1))["generation"].toInteger(),
                 said.captured(2).toLongLong());
    }

    void oneUnwritableOutputSparesTheOthers() {
        // A carpet of so many steps passes the limit on a file's size, and a snapshot does not.
        const Outcome outcome = limited(
            "-f 20", "run \"" TESSERA_CASES
                     "/count.pli\" --steps 9000 --carpet c.csv --out a.pli --checkpoint c.tessera");
        TESSERA_CONTAINS(outcome.errors, "cannot write c.csv");
        QCOMPARE(outcome.status, 1);
        QCOMPARE(stateOf("run c.tessera --steps 0")["generation"], 9000);
        QCOMPARE(cli("run a.pli --steps 1").status, 0);
    }

    void untilCountsFromTheStart() {
        QCOMPARE(cli("run acorn --steps 300 --checkpoint a.tessera").status, 0);
        for (const int steps : {700, 0}) {
            const QJsonValue done = stateOf("run a.tessera --until 1e3 --checkpoint a.tessera");
            QCOMPARE(done["steps"], steps);
            QCOMPARE(done["checksum"], stateOf("run acorn --steps 1000")["checksum"]);
        }
        TESSERA_CONTAINS(cli("run a.tessera --until 2^9").errors, "already at generation 1,000");
        TESSERA_CONTAINS(cli("run --until 9 --steps 9").errors, "either");
    }

    void anInputIsNotReplacedBySomethingElse() {
        QCOMPARE(cli("convert glider g-0.png").status, 0);
        QCOMPARE(cli("run heat --size 8 --steps 0 --out h.vti").status, 0);
        const std::optional<std::string> before = readFile(file("g-0.png"));
        for (const char* options : {"g-0.png --out ./g-0.png", "g-0.png --out g-%d.png",
                                    "h.vti --out h.vti", "heat --start t=g-0.png --out g-0.png"}) {
            TESSERA_CONTAINS(cli(QString("run ") + options).errors, "is an input");
        }
        QVERIFY(readFile(file("g-0.png")) == before);
        QCOMPARE(cli("convert glider g.rle").status, 0);
        QCOMPARE(cli("run g.rle --out g.rle").status, 0);
    }

    void aProgramResumesFromItsState() {
        const QString heat = "run stationary-heat --size 33 --backend reference ";
        QCOMPARE(cli(heat + "--steps 50 --out a.tessera").status, 0);
        QCOMPARE(stateOf("run a.tessera --steps 0 --backend reference")["seconds"]["evolve"], 0);
        QCOMPARE(stateOf("run a.tessera --steps 9 --backend reference")["checksum"],
                 stateOf(heat + "--steps 59")["checksum"]);
    }

    void aProgramThatFailsKeepsItsLastWholeStep() {
        writeFile(file("a.mo"), "function f output Integer s; algorithm for k in 1:9 loop "
                                "s := s + sum(div(60, 5 - k) for i in 1:2); end for; end f;");
        QCOMPARE(cli("run a.mo --backend reference --checkpoint a.tessera").status, 2);
        const QJsonValue kept = stateOf("run a.tessera --steps 0 --backend reference");
        QCOMPARE(kept["checksum"], stateOf("run a.mo --backend reference --steps 4")["checksum"]);
        QCOMPARE(kept["values"]["s"], 250);
    }

    void aProgramThatMovesToTheGpuKeepsItsResult() {
        if (!gpu().available()) {
            QSKIP(gpu().problem.c_str());
        }
        // One long step, and many short ones.
        writeFile(file("a.mo"), "function f output Integer s; algorithm "
                                "s := sum(mod(i * i, 7) for i in 1:70000000000); end f;");
        for (const QString run :
             {"run a.mo --threads 1", "run stationary-heat --size 900 --steps 3000 --threads 1"}) {
            const QJsonValue moved = stateOf(run);
            QCOMPARE(moved["backend"], "cuda");
            QCOMPARE(moved["checksum"], stateOf(run + " --backend cuda")["checksum"]);
        }
    }

    void everyVersionOpens() {
        QCOMPARE(stateOf(fixture("version-1-discard") + "--steps 1")["values"]["r"], 100);
        QCOMPARE(stateOf(fixture("version-1-infinity") + "--steps 0")["values"]["s"], 8);
        QCOMPARE(stateOf(fixture("version-2-membranes") + "--steps 1")["values"]["weight"], 5001);
        QCOMPARE(stateOf(fixture("version-2-program"))["checksum"],
                 stateOf("run matrix-product --call tiled --size 32")["checksum"]);
    }
};

TESSERA_SUITE(KeptWorkTest)

} // namespace tessera::test

#include "kept_work_test.moc"
