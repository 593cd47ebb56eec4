#include "base/files.h"
#include "base/text.h"
#include "device/gpu.h"
#include "kinds/automata/formats/pattern_reader.h"
#include "study/benchmark.h"
#include "support/checks.h"
#include "support/shell.h"

#include <QDir>

#include <csignal>

namespace tessera::test {

class CliTest : public QObject, Shell {
    Q_OBJECT

private slots:
    void init() { startAfresh(); }

    void runPrintsOneJsonObject() {
        const Outcome outcome =
            cli("run r-pentomino --steps 1103 --backend serial --no-skip --json");
        QCOMPARE(outcome.status, 0);
        QCOMPARE(outcome.errors, "");
        const QJsonObject json = outcome.json();
        QCOMPARE(json.keys().join(' '),
                 "algorithm backend bounding_box cell_updates_per_second checksum "
                 "computed_cell_updates_per_second edges generation memory_bytes rule seconds size "
                 "skipped_share steps values");
        QCOMPARE(json["seconds"].toObject().keys().join(' '),
                 "compile evolve fill general halo output total");
        QCOMPARE(json["values"]["population"], 116);
        QCOMPARE(json["generation"], 1103);
        QCOMPARE(json["backend"], "serial");
    }

    void everyBackendGivesOneChecksum() {
        const QString run = "run --size 333x77 --rule highlife --edges PLANE --random 0.3 --seed 9 "
                            "--steps 50 --json --backend ";
        const QJsonValue expected = cli(run + "auto").json().value("checksum");
        QVERIFY(expected.isString());
        for (const Backend backend : availableBackends()) {
            QCOMPARE(cli(run + nameOf(backend).data()).json().value("checksum"), expected);
        }
    }

    void aSavedRunResumesWhereItStopped() {
        for (const QString start : {"--size 101x64", "--size 64x101 --edges plane", "acorn",
                                    "glider --size 9x9 --edges torus", "--size 40 --rule Bosco",
                                    "--size 30x20 --rule /2/3:K9*,9", "--size 33 --edges open"}) {
            const QJsonObject whole = cli("run --json --steps 70 " + start).json();
            QCOMPARE(cli("run --steps 30 --out \"half way.RLE\" " + start).status, 0);
            const QJsonObject resumed = cli("run \"half way.RLE\" --json --steps 40").json();
            QCOMPARE(resumed["generation"], 70);
            QCOMPARE(resumed["checksum"], whole["checksum"]);
        }
    }

    void convertKeepsThePatternThroughEveryFormat() {
        QCOMPARE(cli("run acorn --steps 99 --rule highlife --out 0.rle").status, 0);
        QString from = "0.rle";
        for (const char* to : {"1.mc", "2.cells", "3.lif", "4.png", "5.rle"}) {
            QCOMPARE(cli("convert " + from + ' ' + to).status, 0);
            from = to;
        }
        QCOMPARE(readFile(file("5.rle")), readFile(file("0.rle")));
        QCOMPARE(cli("convert xq4_456 glider.rle --rule B3/S23:T8,8").status, 0);
        QCOMPARE(readPattern(Source::ofFile(file("glider.rle"))).cells.dense, drawn(".o./..o/ooo"));
    }

    void theSkippedShareIsReported() {
        const QString run = "run glider --size 2000 --backend serial --json ";
        QVERIFY(cli(run).json().value("skipped_share").toDouble() > 0.9);
        QCOMPARE(cli(run + "--no-skip").json().value("skipped_share"), 0);
    }

    void everyPacesFilesAndFrames() {
        QCOMPARE(
            cli("run glider --size 20 --steps 10 --every 4 --out gen-%03d.rle --record frames/")
                .status,
            0);
        QCOMPARE(QDir(folder_->path()).entryList(QDir::Files).join(' '),
                 "gen-000.rle gen-004.rle gen-008.rle gen-010.rle");
        QCOMPARE(readPattern(Source::ofFile(file("gen-008.rle"))).cells.dense,
                 drawn(".o./..o/ooo", {1, 1}));
        QCOMPARE(QDir(folder_->filePath("frames")).entryList(QDir::Files).size(), 3);
        QCOMPARE(cli("run glider --size 20 --steps 8 --out last.png").status, 0);
        QCOMPARE(readFile(file("last.png")), readFile(file("frames/frame-000002.png")));
    }

    void aPatternIsFilmedFromCloseBy() {
        for (const char* folder : {"glider", "again"}) {
            QCOMPARE(cli(QString("run glider --steps 4 --every 4 --record ") + folder).status, 0);
        }
        QCOMPARE(cli("run glider --steps 4 --record-region -11,-11,23x23 --out same.png").status,
                 0);
        QCOMPARE(readFile(file("same.png")), readFile(file("again/frame-000001.png")));
    }

    void badInput_data() {
        QTest::addColumn<QString>("arguments");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* arguments, const char* message) {
            QTest::newRow(arguments) << arguments << message;
        };
        row("", "Subcommands");
        row("run --colour", "--colour");
        row("run bad.rle", "bad.rle:2:3: unexpected");
        row("run missing.rle", "missing.rle: No such file");
        row("run glidr", "neither a file nor a shipped pattern");
        row("run --rule B3/S29", "only 8 neighbours");
        row("run --size 10x0", "the height");
        row("run --size 9999999x9999999 --backend serial", "needs 22.7 TiB of memory, but only");
        row("run --steps -1", "--steps: expected a whole number");
        row("bench --patience 0", "--patience: expected a number of seconds above 0");
        row("run --random nan", "from 0 to 1");
        row("run --threads 0", "--threads");
        row("run --backend gpu", "choose from reference, serial, openmp, cuda");
        row("run --edges cube", "choose from torus, plane");
        row("run glider --random 0.5", "not both");
        row("run pulsar --size 8", "does not fit");
        row("run --out a.txt", "must end in .rle, .tessera");
        row("run --checkpoint a.rle", "must end in .tessera");
        row("run --rule WireWorld --out a.cells", "holds only 2 states");
        row("run --rule Bosco --edges klein", "runs only on");
        row("run --rule Nonesuch", "Nonesuch.rule");
        row("convert glider", "a file to write");
        row("convert glider a.txt", "must end in");
        row("list colours", "choose from patterns, rules, models");
        row("run --every 5", "--every needs");
        row("run --record a.avi", ".mp4");
        row("run gray-scott --set fed=1", "did you mean feed?");
        row("run gray-scott --set feed", "as in feed=0.04");
        row("run gray-scott --preset Maze", "did you mean maze?");
        row("run gray-scott --size 4x4x4", "3 sizes");
        row("run gray-scott --out a.rle", ".npy, .vti, .tessera or .png");
        row("run glider --out a.npy", "must end in .rle");
        row("run wave --volume", "only to 3-D models");
        row("run seismic --size 8 --slice x=8", "off the grid");
        row("run wave --start h", "as in u=start.npy");
        row("run wave --size 3x3x3", "3 sizes were given");
        row("run gray-scott --rule B3/S23", "does not apply");
        row("run glider --set a=1", "--set does not apply to a pattern");
        row("run missing.stencil", "No such file");
        row("convert wave a.rle", "is a stencil model");
        row("run --split 1.5", "a share from 0 to 1");
        row("run --devices serial,mpi", "unknown device");
        row("run --device-memory lots", "such as 512M");
        row("bench --preset modern", "classic, mpar, wide");
        row("bench --preset wide fife", "choose from small, large, life");
        row("bench --preset wide --size 64", "its own sizes");
        row("bench --size 9999999", "but only");
    }
    void badInput() {
        QFETCH(const QString, arguments);
        QFETCH(const QString, message);
        writeFile(file("bad.rle"), "x = 3, y = 1\n2o?!");
        const Outcome outcome = cli(arguments);
        TESSERA_CONTAINS(outcome.errors, message);
        QCOMPARE(outcome.status, 2);
    }

    void aNamedBackendIsNeverReplaced() {
        environment_.insert("CUDA_VISIBLE_DEVICES", "");
        const Outcome outcome = cli("run --backend cuda --json");
        TESSERA_CONTAINS(outcome.errors, "CUDA is unavailable");
        QCOMPARE(outcome.status, 1);
        QCOMPARE(outcome.out, "");
    }

    void onlyLifeIsFastWithoutACompiler() {
        environment_.insert("PATH", folder_->path());
        environment_.insert("CUDA_VISIBLE_DEVICES", "");
        QCOMPARE(cli("run --size 50 --json").json().value("backend"), "openmp");
        const Outcome automatic = cli("run --size 50 --rule B35/S7 --json");
        QCOMPARE(automatic.json().value("backend"), "reference");
        TESSERA_CONTAINS(automatic.errors, "g++");
        QCOMPARE(cli("run --size 50 --rule B35/S7 --backend serial").status, 1);
    }

    void anUnwritableOutputIsFoundBeforeTheRun() {
        const Outcome outcome = cli("run --steps 999999999999 --out no/folder.rle");
        TESSERA_CONTAINS(outcome.errors, "No such file");
        QCOMPARE(outcome.status, 1);
    }

    void anInterruptedRunKeepsItsFrames() {
        QProcess process;
        start(process,
              "run --size 40 --steps 999999999999 --every 1000 --record frames --backend serial");
        QTRY_VERIFY(std::filesystem::exists(file("frames/frame-000001.png")));
        QCOMPARE(kill(static_cast<pid_t>(process.processId()), SIGINT), 0);
        const Outcome outcome = outcomeOf(process);
        TESSERA_CONTAINS(outcome.errors, "interrupted at generation");
        QCOMPARE(outcome.status, 1);
    }

    void aBurstOfSignalsIsOneRequest() {
        QProcess process;
        start(process, "run --size 2048 --steps 999999999999 --every 50 --checkpoint b.tessera");
        QTRY_VERIFY(std::filesystem::exists(file("b.tessera")));
        for (int sent = 0; sent < 20; ++sent) {
            QCOMPARE(kill(static_cast<pid_t>(process.processId()), SIGTERM), 0);
            QThread::usleep(100);
        }
        TESSERA_CONTAINS(outcomeOf(process).errors, "which is saved");
    }

    void aLaterSignalEndsARunThatCannotFinish() {
        // It reads every frame, and then waits for as long as the program lives.
        writeFile(file("ffmpeg"), "#!/bin/sh\n: >begun; cat >/dev/null\n"
                                  "exec tail --pid=$PPID -f /dev/null\n");
        std::filesystem::permissions(file("ffmpeg"), std::filesystem::perms::owner_all);
        environment_.insert("PATH", folder_->path() + ':' + environment_.value("PATH"));
        QProcess process;
        start(process, "run --size 40 --steps 999999999999 --every 1000 --record a.mp4");
        QTRY_VERIFY(std::filesystem::exists(file("begun")));
        for (int sent = 0; sent < 300 && !process.waitForFinished(100); ++sent) {
            process.terminate();
        }
        QCOMPARE(process.exitStatus(), QProcess::CrashExit);
    }

    void aCheckpointOutlivesAnySignal() {
        for (const int number : {SIGINT, SIGTERM, SIGKILL}) {
            std::filesystem::remove(file("a.tessera"));
            QProcess process;
            start(process, "run --size 200 --rule Bosco --steps 999999999999 --every 7 "
                           "--checkpoint a.tessera");
            QTRY_VERIFY(std::filesystem::exists(file("a.tessera")));
            QCOMPARE(kill(static_cast<pid_t>(process.processId()), number), 0);
            const Outcome outcome = outcomeOf(process);
            const Index kept = readPattern(Source::ofFile(file("a.tessera"))).generation.clamped();
            if (number != SIGKILL) {
                TESSERA_CONTAINS(outcome.errors,
                                 ("generation " + formatCount(kept) + ", which is saved").c_str());
            }
            const QJsonValue whole =
                cli(QString("run --size 200 --rule Bosco --json --steps %1").arg(kept + 9))
                    .json()
                    .value("checksum");
            QVERIFY(whole.isString());
            for (const Backend backend : availableBackends()) {
                QCOMPARE(cli(QString("run a.tessera --steps 9 --json --backend ") +
                             nameOf(backend).data())
                             .json()
                             .value("checksum"),
                         whole);
            }
        }
    }

    void aCheckpointIsSavedAtTheEnd() {
        for (const char* pace : {"", "--every 4"}) {
            QCOMPARE(cli(QString("run acorn --steps 10 --checkpoint a.tessera ") + pace).status, 0);
            QCOMPARE(readPattern(Source::ofFile(file("a.tessera"))).generation, 10);
        }
    }

    void theWideBenchmarkPutsTheWorstFirst() {
        const QJsonObject json = cli("bench --preset wide Small,life,five,queens --backends "
                                     "serial,openmp --patience 0.01 --json")
                                     .json();
        QCOMPARE(json["agree"], true);
        QStringList names;
        std::vector<double> shares;
        for (const auto& result : json["results"].toArray()) {
            names << result.toObject()["program"].toString();
            shares.push_back(result.toObject()["share_of_limit"].toDouble(HUGE_VAL));
        }
        QCOMPARE(names.size(), 6);
        QCOMPARE(names.mid(4), QStringList({"queens", "queens"}));
        QVERIFY(std::ranges::is_sorted(shares) && shares.front() > 0 && shares[3] < HUGE_VAL);
    }

    void benchPrintsEachForm() {
        const QString bench =
            "bench --sizes 64,100x50 --backends reference,serial,openmp --threads 1,2 --steps 8 ";
        const QJsonObject json = cli(bench + "--json").json();
        QCOMPARE(json["agree"], true);
        QCOMPARE(json["results"].toArray().size(), 8);
        QCOMPARE(json["results"][5]["speedup_over_serial"], 1);
        QCOMPARE(cli(bench + "--csv").out.count('\n'), 9);
        TESSERA_CONTAINS(cli(bench).out, "vs serial");

        const QJsonArray classic =
            cli("bench --preset classic --backend openmp --patience 1e-3 --json")
                .json()
                .value("results")
                .toArray();
        QCOMPARE(classic.size(), 5);
        QCOMPARE(classic[4]["size"], (QJsonArray{6000, 6000}));
        QCOMPARE(classic[4]["steps"], 1000);
    }

    void aStencilModelRunsAndSavesItsFields() {
        writeFile(file("a.stencil"),
                  R"(model "M" grid 9, 9 param k = 1 param j = 0 preset "p" { k = 2, j = 7 }
            field a: f32 field n: u8 = x + 10 * y  step { n = n + int(k + j) } report top = max(n))");
        const QJsonObject json = cli("run --set j=1 a.stencil --preset p --size 3x2 --steps 2 "
                                     "--json --field n --out n%d.npy")
                                     .json();
        QCOMPARE(json["model"], "M");
        QCOMPARE(json["size"], (QJsonArray{3, 2}));
        QCOMPARE(json["values"]["top"], 18);
        const std::string npy = readFile(file("n2.npy")).value();
        QVERIFY(exists(file("n0.npy")) && npy.starts_with("\x93NUMPY"));
        TESSERA_CONTAINS(npy.c_str() + 10,
                         "{'descr': '|u1', 'fortran_order': False, 'shape': (2, 3, ), }");
        QCOMPARE(npy.substr(127), std::string("\n\x06\x07\x08\x10\x11\x12"));

        QCOMPARE(cli("run a.stencil --size 3x2 --steps 6 --out a.vti").status, 0);
        const std::string vti = readFile(file("a.vti")).value();
        TESSERA_CONTAINS(vti.c_str(), R"(type="UInt8" Name="n" format="appended" offset="32")");
        QCOMPARE(vti.substr(vti.find("\n_") + 2 + 40, 6), npy.substr(131) + npy.substr(128, 3));
        const Outcome blown = cli("run wave --size 30 --set speed=9 --out a.npy");
        TESSERA_CONTAINS(blown.errors, "turned to NaN or infinity in step");
        QVERIFY(blown.status == 1 && !exists(file("a.npy")));
    }

    void aFieldStartsFromAFile() {
        writeFile(file("a.stencil"),
                  R"(grid 9, 9 field a: f32 = x + 10 * y field b: f64 = 2 * a step { a = a + 1 }
            report total = sum(b) show a in 0 .. 13 with grey)");
        QCOMPARE(cli("run a.stencil --size 3x2 --steps 1 --out a,b.npy").status, 0);
        const QJsonObject json = cli("run a.stencil --start a=a,b.npy --json").json();
        QCOMPARE(json["size"], (QJsonArray{3, 2}));
        QCOMPARE(json["values"]["total"], 2 * (1 + 2 + 3 + 11 + 12 + 13));
        TESSERA_CONTAINS(cli("run a.stencil --start a=a,b.npy --size 2").errors,
                         "its shape is (2, 3), and that of a is (2, 2)");

        // A picture that is white all over, stretched to another size.
        QCOMPARE(cli("run a.stencil --size 2 --steps 13 --out a.png").status, 0);
        QCOMPARE(
            cli("run a.stencil --start a=a.png --size 5x7 --json").json().value("values")["total"],
            70);
    }

    void fieldsResumeFromACheckpoint() {
        const QString model = "run forest-fire --size 50x30 --seed 9 --set growth=0.05 --edges "
                              "noflux --json --backend reference ";
        QCOMPARE(cli(model + "--steps 7 --checkpoint a.tessera").status, 0);
        const QJsonObject resumed = cli("run a.tessera --steps 13 --json").json();
        QCOMPARE(resumed["generation"], 20);
        QCOMPARE(resumed["checksum"].toString("none"),
                 cli(model + "--steps 20").json().value("checksum").toString());
        TESSERA_CONTAINS(cli("convert a.tessera a.rle").errors,
                         "is a stencil model, and no pattern");
    }

    void infoAndListDescribeWhatThereIs() {
        TESSERA_CONTAINS(cli("list models").out, "lattice-boltzmann");
        QCOMPARE(cli("info --json").json().value("backends")[3]["available"], gpu().available());
        TESSERA_CONTAINS(cli("info").out,
                         gpu().available() ? gpu().name.c_str() : gpu().problem.c_str());
        TESSERA_CONTAINS(cli("list").out, "gosper-glider-gun");
        TESSERA_CONTAINS(cli("list rules").out, "Brian's Brain");
    }

    void programsStartWithoutTheNvidiaLibraries() {
        for (const QFileInfo& binary : QDir(QCoreApplication::applicationDirPath())
                                           .entryInfoList({"tessera*"}, QDir::Files)) {
            QProcess loader;
            loader.start("ldd", {binary.filePath()});
            const QString libraries = outcomeOf(loader).out;
            TESSERA_CONTAINS(libraries, "libc.so");
            QVERIFY2(!libraries.contains("libcuda") && !libraries.contains("libnvrtc"),
                     qPrintable(libraries));
        }
    }
};

TESSERA_SUITE(CliTest)

} // namespace tessera::test

#include "cli_test.moc"
