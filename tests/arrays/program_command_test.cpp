#include "base/files.h"
#include "fields/field_files.h"
#include "programs.h"
#include "support/shell.h"

#include <QImage>

#include <csignal>

namespace tessera::test {

/// Array programs on the command line.
class ProgramCommandTest : public QObject, Shell {
    Q_OBJECT

    static constexpr auto kScale = R"(function scale
          input Integer n;
          input Real by = 2;
          input Boolean flip = false;
          parglobal input Real a[n, :];
          parglobal output Real b[n, size(a, 2)];
          output Boolean positive[n];
          output Real total;
        algorithm
          b := a * (if flip then -by else by);
          total := sum(b);
          positive := {b[i, 1] > 0 for i in 1:n};
        end scale;)";

    QJsonObject run(const QString& arguments) const {
        return cli("run --json " + arguments).json();
    }

private slots:
    void init() { startAfresh(); }

    void outputsAreReported() {
        const QJsonObject json =
            run("matrix-product --call Product.tiled --set n=2 --backend serial");
        QCOMPARE(json["steps"], 3);
        QCOMPARE(json["arrays"]["C"]["cells"].toArray(),
                 (QJsonArray{QJsonArray{3, -2}, QJsonArray{4, -3}}));
        QVERIFY(json["seconds"].toObject().contains("transfer"));
        QCOMPARE(run("stationary-heat --size 9 --set most=6").value("values")["sweeps"], 6);
        TESSERA_CONTAINS(cli("list programs").out, "Gerschgorin");
    }

    void arraysGoOutAndComeIn() {
        writeFile(file("my scale.MO"), kScale);
        QCOMPARE(cli("run matrix-product --size 3 --field A --out a.npy").status, 0);
        const QString scale = "\"my scale.MO\" --start a=a.npy ";
        QCOMPARE(run(scale + "--set flip=true,by=3 --out b.npy").value("values")["total"], -108);
        QCOMPARE(readFieldFile(file("b.npy")).shape, (std::vector<Index>{3, 3}));
        QCOMPARE(run("\"my scale.MO\" --start a=b.npy").value("values")["total"], -216);
        QCOMPARE(cli("run " + scale + "--field positive --out p.npy").status, 0);
        QCOMPARE(readFieldFile(file("p.npy")).cells, std::string("\1\1\1"));
    }

    void aSnapshotGoesOnWhereItWas() {
        writeFile(file("s.mo"), kScale);
        QCOMPARE(cli("run matrix-product --size 3 --field A --out a.npy").status, 0);
        const QString scale = "s.mo --start a=a.npy --set by=0.1 ";
        const QJsonValue whole = run(scale).value("checksum");
        QCOMPARE(cli("run " + scale + "--steps 1 --out s.tessera").status, 0);
        QVERIFY(std::filesystem::remove(file("a.npy")) && std::filesystem::remove(file("s.mo")));
        const QJsonObject rest = run("s.tessera --backend reference");
        QCOMPARE(rest["steps"], 2);
        QCOMPARE(rest["checksum"], whole);

        const QJsonObject kept =
            run("\"" TESSERA_FIXTURE_FOLDER "/version-1-program.tessera\" --steps 0");
        QCOMPARE(kept["generation"], 2);
        QCOMPARE(kept["values"]["total"], -18);
    }

    void picturesShowHeatMapsAndCurves() {
        writeFile(file("p.mo"),
                  "function f output Real m[:, :] = [0, 1; 2, 3], v[:] = {0, 1}; end f;");
        QCOMPARE(cli("run p.mo --colours grey --record-size 64x64 --out m.png").status, 0);
        const QImage map(folder_->filePath("m.png"));
        QCOMPARE(qGray(map.pixel(8, 8)), 0);
        QVERIFY(qGray(map.pixel(56, 8)) < qGray(map.pixel(8, 56)));
        QCOMPARE(qGray(map.pixel(56, 56)), 255);
        QCOMPARE(cli("run p.mo --field v --record-size 128x80 --out v.png").status, 0);
        const QImage curve(folder_->filePath("v.png"));
        QVERIFY(curve.pixel(64, 40) != curve.pixel(20, 40));
        QCOMPARE(curve.pixel(108, 40), curve.pixel(20, 40));
    }

    void badInputIsExplained_data() {
        QTest::addColumn<QString>("arguments");
        const auto row = [](const char* message, const QString& arguments) {
            QTest::newRow(message) << arguments;
        };
        row("bad.mo:1:49: the index 3", "run bad.mo");
        row("has no value: give --set n=VALUE", "run s.mo");
        row("give --start a=FILE.npy", "run s.mo --set n=2");
        row("has 2 dimensions, and its file 1", "run s.mo --start a=v.npy");
        row("--call does not apply", "run heat --call f");
        row("--edges does not apply", "run eigenvalues --edges torus");
        row("one number", "run eigenvalues --size 3x4");
        row("did you mean lambda?", "run eigenvalues --field lamda");
        row("must end in .npy", "run eigenvalues --out x.vti");
        row("only while its function runs",
            "run matrix-product --size 2 --field left.A --out x.npy");
        row("has its own programs", "bench heat --preset mpar");
    }
    void badInputIsExplained() {
        QFETCH(const QString, arguments);
        writeFile(file("s.mo"), kScale);
        writeFile(file("bad.mo"), "function f output Real v[2] = {1, 2}, x[:] = {v[3]}; end f;");
        QCOMPARE(cli("run eigenvalues --size 2 --steps 0 --out v.npy").status, 0);
        const Outcome outcome = cli(arguments);
        TESSERA_CONTAINS(outcome.errors, QTest::currentDataTag());
        QCOMPARE(outcome.status, 2);
    }

    void aSignalEndsAnEndlessProgramAndKeepsItsSteps() {
        writeFile(file("e.mo"),
                  "function f parglobal output Real p[2]; algorithm p := 2 * p; p := 3 * p; "
                  "parfor i in 1:2 loop while true loop end while; end parfor; end f;");
        QProcess process;
        start(process, "run e.mo --checkpoint c.tessera --every 2");
        QTRY_VERIFY_WITH_TIMEOUT(std::filesystem::exists(file("c.tessera")), 60'000);
        QCOMPARE(::kill(static_cast<pid_t>(process.processId()), SIGINT), 0);
        TESSERA_CONTAINS(outcomeOf(process).errors, "interrupted at generation 2");
        QCOMPARE(run("c.tessera --steps 0").value("generation"), 2);
    }

    void withoutACompilerItIsInterpreted() {
        environment_.insert("TESSERA_CXX", "no-such-compiler");
        environment_.insert("CUDA_VISIBLE_DEVICES", "");
        QCOMPARE(run("eigenvalues --size 4").value("backend"), "reference");
    }

    void thePresetSweepsEveryProgram() {
        const QJsonObject json =
            cli("bench --preset mpar --sizes 32 --backends serial,openmp --repeats 1 --json")
                .json();
        QStringList checked;
        for (const auto& result : json["results"].toArray()) {
            if (result.toObject()["check"] == "checksum" &&
                result.toObject()["backend"] == "openmp") {
                checked << result.toObject()["program"].toString().section(' ', 1);
            }
        }
        QCOMPARE(checked.join(' '), "rows elements tiled blas jacobi bisect");
    }
};

TESSERA_SUITE(ProgramCommandTest)

} // namespace tessera::test

#include "program_command_test.moc"
