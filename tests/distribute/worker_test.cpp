#include "base/files.h"
#include "distribute/backends.h"
#include "kinds/automata/formats/pattern_reader.h"
#include "support/checks.h"
#include "support/launcher.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>

namespace tessera::test {

/// Real jobs under mpirun, against one process.
class WorkerTest : public QObject {
    Q_OBJECT

    struct Job {
        int status;
        QJsonObject json;
        QString errors;
    };

    std::unique_ptr<TemporaryFolder> folder_;

    static QString built(const QString& program) {
        return QCoreApplication::applicationDirPath() + '/' + program;
    }
    std::filesystem::path inFolder(const char* name) const { return folder_->path() / name; }

    /// No ranks means tessera-cli.
    void start(QProcess& process, int ranks, const QString& options,
               const QString& subcommand = "run") const {
        QStringList command{built("tessera-cli")};
        if (ranks > 0) {
            command = QProcess::splitCommand(QString("%1 -n %2").arg(kMpirun).arg(ranks))
                      << built("tessera-worker");
        }
        command << QProcess::splitCommand(subcommand + " --json " + options);
        process.setWorkingDirectory(folder_->path().c_str());
        process.start(command.first(), command.mid(1));
    }
    static Job finished(QProcess& process) {
        const bool ended = process.waitForFinished(120'000);
        return {ended ? process.exitCode() : -1,
                QJsonDocument::fromJson(process.readAllStandardOutput()).object(),
                process.readAllStandardError()};
    }
    Job job(int ranks, const QString& options, const QString& subcommand = "run") const {
        QProcess process;
        start(process, ranks, options, subcommand);
        return finished(process);
    }
    QString checksumOf(int ranks, const QString& options) const {
        const Job done = job(ranks, options);
        return done.json["checksum"].toString(
            QString("none on %1 ranks: %2").arg(ranks).arg(done.errors));
    }

private slots:
    void init() {
        if (!hasMpi()) {
            QSKIP("MPI is not installed");
        }
        folder_ = std::make_unique<TemporaryFolder>();
    }

    void studiesGiveTheResultsOfOneProcess() {
        for (const auto& [command, key] : std::map<QString, QString>{
                 {"census --root a --soups 500", "samples"},
                 {"fit xor-network --size 16 --free bias,directA --minimise error",
                  "parameters"}}) {
            const QJsonObject alone = job(0, "", command).json[key].toObject();
            QVERIFY(!alone.isEmpty());
            QCOMPARE(job(3, "", command).json[key], alone);
        }
        const QString sweep = "sweep gray-scott --size 20 --vary feed=0:0.1:9 --steps 9";
        QCOMPARE(job(0, "--out one.csv", sweep).status, 0);
        QCOMPARE(job(3, "--out three.csv --backend openmp --threads 2", sweep).status, 0);
        QCOMPARE(readFile(inFolder("three.csv")), readFile(inFolder("one.csv")));
    }

    void givesTheChecksumOfOneProcess_data() {
        QTest::addColumn<int>("ranks");
        QTest::addColumn<QString>("model");
        QTest::addColumn<QString>("blocks");
        const auto row = [](int ranks, const char* model, const char* blocks = "") {
            QTest::addRow("%d %s %s", ranks, model, blocks) << ranks << model << blocks;
        };
        row(3, "gray-scott --size 90x150 --preset maze --steps 31");
        row(3, "cahn-hilliard-3d --size 20x14x23 --steps 3");
        row(2, "turbulence --size 45 --steps 3");
        row(4, "seismic --size 20x18x16 --steps 5", "2x1x2");
        row(8, "himeno --size 12 --steps 3", "2x2x2");
        row(2, "heat-red-black --size 17 --steps 900", "2x1");
        for (const int ranks : {1, 2, 3, 4, 7}) {
            row(ranks, "--size 333x211 --steps 100");
            row(ranks, "--size 131x57 --edges plane --rule B0134/S0125 --steps 31");
        }
        row(7, "--size 70x7 --steps 9");
        row(2, "--size 200x30 --steps 60", "2x1");
        row(4, "--size 301x150 --steps 77", "2x2");
        row(6, "--size 301x51 --edges plane --rule 345/2/4 --steps 50", "3x2");
        row(4, "--size 260x90 --rule Bosco --steps 9", "2x2");
        row(3, "acorn --steps 3000");
        row(4, "r-pentomino --steps 1500", "2x2");
        row(2, "--size 90x60 --rule B3/S23:T0,60 --edges open --steps 70");
        row(3, "glider --rule B3/S23:T0,40 --steps 2000");
        row(1, "--size 50 --edges klein --steps 20");
    }
    void givesTheChecksumOfOneProcess() {
        QFETCH(const int, ranks);
        QFETCH(const QString, model);
        QFETCH(const QString, blocks);
        // The ranks run `cuda` where there is a GPU.
        QCOMPARE(checksumOf(ranks, model + (blocks.isEmpty() ? "" : " --decompose " + blocks)),
                 checksumOf(0, model + " --backend serial"));
    }

    void ranksRunEveryBackendAndReportTheirSpread() {
        const QString model = "--size 300x200 --steps 50 --threads 2 --backend ";
        for (const Backend backend : kDeviceBackends) {
            if (!describe(backend).available) {
                continue;
            }
            const QJsonObject json = job(2, model + nameOf(backend).data()).json;
            QCOMPARE(json["checksum"].toString(), checksumOf(0, model + "serial"));
            QCOMPARE(json["backend"], "mpi");
            QCOMPARE(json["rank_backend"], nameOf(backend).data());
            QCOMPARE(json["rank_seconds"].toObject().keys().join(' '), "evolve fill halo output");
            QVERIFY(json["rank_seconds"]["evolve"][0].toDouble() > 0);
        }
    }

    void benchScalesOverRanks() {
        QProcess process;
        process.start(built("tessera-cli"),
                      QProcess::splitCommand(
                          u"bench --size 200x90 --steps 30 --repeats 1 --backends serial,mpi "
                          "--ranks 1,3 --scaling strong,weak --json --launcher")
                          << kMpirun);
        const QJsonObject json = finished(process).json;
        QCOMPARE(json["agree"], true);
        QCOMPARE(json["results"][2]["ranks"], 3);
        QCOMPARE(json["results"][2]["check"], "checksum");
        QCOMPARE(json["scaling"]["strong"][1]["size"], (QJsonArray{200, 90}));
        QCOMPARE(json["scaling"]["weak"][1]["size"], (QJsonArray{200, 270}));
        QCOMPARE(json["scaling"]["weak"][1]["check"], "checksum");
        QCOMPARE(json["scaling"]["weak"][0]["efficiency"], 1);
    }

    void picturesAndFilesAreThoseOfOneProcess() {
        for (const QString options :
             {"--out a.png --record-size 47x31", "--out a.png --record-size 1x1",
              "--out a.png --rule /2/3 --record-region -70,-20,100x50", "--out a.rle"}) {
            const std::filesystem::path out = inFolder(options.contains("png") ? "a.png" : "a.rle");
            QCOMPARE(job(0, "--size 301x211 --steps 9 " + options).status, 0);
            const std::optional<std::string> expected = readFile(out);
            QVERIFY(remove(out));
            QCOMPARE(job(6, "--size 301x211 --steps 9 --decompose 2x3 " + options).status, 0);
            QVERIFY2(readFile(out) == expected, qPrintable(options));
        }
    }

    void aCheckpointResumesOnAnyRankCount() {
        for (const QString model : {"--size 301x211 --rule 345/2/4", "acorn"}) {
            QCOMPARE(job(4, model + " --steps 700 --every 300 --decompose 2x2 --checkpoint "
                                    "a.tessera --out a.rle")
                         .status,
                     0);
            const QString whole = checksumOf(0, model + " --steps 1900");
            for (const int ranks : {0, 3}) {
                QCOMPARE(checksumOf(ranks, "a.tessera --steps 1200"), whole);
            }
            QCOMPARE(checksumOf(2, "a.rle --steps 1200"), whole);
        }
    }

    void aLargeCheckpointIsWrittenInTurns() {
        const QString whole =
            checksumOf(2, "--size 32768x16999 --random 0.001 --steps 0 --checkpoint a.tessera");
        QCOMPARE(checksumOf(0, "a.tessera --steps 0"), whole);
        QCOMPARE(checksumOf(3, "a.tessera --steps 0"), whole);
    }

    void aDamagedCheckpointIsRefused() {
        QCOMPARE(job(2, "--size 300 --checkpoint a.tessera").status, 0);
        const std::string sound = readFile(inFolder("a.tessera")).value();
        std::string flipped = sound;
        flipped[3 * sound.size() / 4] ^= 1;
        for (const std::string& bytes : {flipped, sound.substr(0, sound.size() - 9)}) {
            writeFile(inFolder("a.tessera"), bytes);
            const Job refused = job(3, "a.tessera");
            TESSERA_CONTAINS(refused.errors, "damaged");
            QCOMPARE(refused.status, 2);
        }
    }

    void endingTheJobLeavesAWholeCheckpoint() {
        QProcess process;
        start(process, 2, "--size 300 --steps 99999999999 --every 50 --checkpoint a.tessera");
        QTRY_VERIFY_WITH_TIMEOUT(exists(inFolder("a.tessera")), 60'000);
        process.terminate();
        QVERIFY(finished(process).status > 0);
        const Index kept = readPattern(Source::ofFile(inFolder("a.tessera"))).generation.clamped();
        QCOMPARE(checksumOf(3, "a.tessera --steps 0"),
                 checksumOf(0, QString("--size 300 --steps %1").arg(kept)));
    }

    void anErrorEndsEveryRankWithOneMessage_data() {
        QTest::addColumn<QString>("options");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* options, const char* message) {
            QTest::newRow(options) << options << message;
        };
        row("--size 100x2", "too small for 1 rank across and 3 down");
        row("--size 40 --decompose 3x1", "too small for 3 ranks across");
        row("--decompose 2x2", "do not suit 3 ranks");
        row("--edges klein", "a klein grid cannot be cut");
        row("--backend hybrid", "hybrid is not one device");
        row("missing.rle", "No such file");
        row("--size 9999999", "rank 0: a 9999999x3333333 grid needs");
    }
    void anErrorEndsEveryRankWithOneMessage() {
        QFETCH(const QString, options);
        QFETCH(const QString, message);
        const Job failed = job(3, options);
        TESSERA_CONTAINS(failed.errors, message);
        QCOMPARE(failed.errors.count("tessera-worker:"), 1);
        QCOMPARE(failed.status, 2);
    }

    void aSparsePatternIsToldWhatWillRunIt() {
        writeFile(inFolder("far.rle"), "x = 1, y = 1\no9999999$99999999b3o!");
        const Job failed = job(2, "far.rle");
        TESSERA_CONTAINS(failed.errors, "too sparse for a dense grid");
        TESSERA_CONTAINS(failed.errors, "--algorithm tiles or hash");
        QCOMPARE(failed.status, 2);
        TESSERA_CONTAINS(job(2, "glider --algorithm hash").errors,
                         "hash runs on serial and openmp");
    }

    void tasksThatMpiHasNotJoinedAreRefused() {
        QProcess process;
        process.setWorkingDirectory(folder_->path().c_str());
        process.start("env", {"SLURM_STEP_NUM_TASKS=4", "OMPI_MCA_btl=self", "OMPI_MCA_pml=ob1",
                              "OMPI_MCA_ess_singleton_isolated=1", built("tessera-worker"), "run",
                              "--checkpoint", "a.tessera"});
        const Job done = finished(process);
        TESSERA_CONTAINS(done.errors, "--mpi=pmix");
        QCOMPARE(done.status, 2);
        QVERIFY(std::filesystem::is_empty(folder_->path()));
    }

    void aBlowUpOnRanksLeavesTheLastFiniteStep() {
        writeFile(inFolder("a.stencil"), "grid 40, 90 field u: f32 = y step { u = 2 * u[0, 1] }");
        QCOMPARE(job(3, "a.stencil --steps 999 --checkpoint a.tessera").status, 1);
        QCOMPARE(checksumOf(0, "a.tessera --steps 0"), checksumOf(0, "a.stencil --steps 121"));
    }

    void shiftsAndFaultsAreTheSameOnEveryCut() {
        writeFile(inFolder("a.stencil"), R"(grid 24, 30 param trap = 0 field n: i64 = 1000
            step { let give = int(n * random() / 4) + mod(x + y, 3)  n = n - give + give[1, -2] }
            step { n = n + div(0, x + y + step - int(trap)) + int(laplacian(laplacian(random()))) })");
        for (const QString edges : {"torus", "plane", "noflux"}) {
            const QString options = "a.stencil --steps 14 --edges " + edges;
            QCOMPARE(checksumOf(4, options + " --decompose 2x2"),
                     checksumOf(0, options + " --backend reference"));
        }
        TESSERA_CONTAINS(job(4, "a.stencil --set trap=40 --decompose 2x2").errors,
                         "by zero, in step 1\n");
    }
};

TESSERA_SUITE(WorkerTest)

} // namespace tessera::test

#include "worker_test.moc"
