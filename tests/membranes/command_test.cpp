#include "base/files.h"
#include "support/shell.h"
#include "systems.h"

#include <QImage>

namespace tessera::test {

/// Membrane systems on the command line.
class MembraneCommandTest : public QObject, Shell {
    Q_OBJECT

    QJsonObject valuesOf(const QString& arguments) const {
        return cli("run --backend serial --json " + arguments).json()["values"].toObject();
    }
    QJsonValue checksumOf(const QString& arguments) const {
        return cli("run --json " + arguments).json().value("checksum").toString(arguments);
    }
    void writeSystem(const QString& name, const std::string& body) const {
        writeFile(file(name), "@model<membrane_division> def main() { " + body + " }");
    }

private slots:
    void init() { startAfresh(); }

    void aRunGoesToTheHalt() {
        const QJsonObject json = cli("run factor --set x=221 --json").json();
        QCOMPARE(json["values"]["factors"].toArray(), (QJsonArray{13, 17}));
        QCOMPARE(json["values"]["membranes"], 65537);
        QCOMPARE(json["values"]["output"].toObject().keys().join(' '), "y{0} y{4} z{0} z{2} z{3}");
        QCOMPARE(valuesOf("factor --steps 3")["membranes"], 9);
        QCOMPARE(valuesOf("pigeons --design tissue")["satisfiable"], false);
        TESSERA_CONTAINS(cli("run factor").out, "factors     5 7\n");
        TESSERA_CONTAINS(cli("list membranes").out, "Can four pigeons");
    }

    void anExportedSystemRunsAlike() {
        writeFile(file("f.CNF"), "p cnf 3 2\n1 -2 0\n2 3 0\n");
        for (const QString source : {"f.CNF", "f.CNF --design tissue", "factor --set x=6"}) {
            QCOMPARE(cli("convert " + source + " --out out.pli").status, 0);
            QCOMPARE(checksumOf("out.pli"), checksumOf(source));
        }
    }

    void theCarpetIsExported() {
        writeSystem("a.pli", "@mu = [+[a*8]'2]'1; +[a --> b]'2; +[b]'2 --> []c;");
        QCOMPARE(cli("run a.pli --carpet c.csv").status, 0);
        QCOMPARE(readFile(file("c.csv")),
                 "rule,1,2\n\"r1: +[a --> b]'2\",8,0\n\"r2: +[b]'2 --> []'2 c\",0,1\n");
        QCOMPARE(cli("run a.pli --carpet c.png").status, 0);
        const QImage image(folder_->filePath("c.png"));
        const auto brightness = [&](int step, int rule) {
            return qGray(image.pixel(512 * step - 1, 512 * rule - 1));
        };
        QCOMPARE(image.size(), QSize(1024, 1024));
        QVERIFY(brightness(1, 1) > brightness(2, 2) && brightness(2, 2) > brightness(1, 2));
        QCOMPARE(brightness(1, 2), brightness(2, 1));
    }

    void aSnapshotGoesOnWhereItWas() {
        writeSystem("deep.pli",
                    "@mu = [[a [a]'3]'2]'1; [a]'2 --> [b][c]; [a --> a*3]'3; [b --> a]'2;");
        for (const QString source :
             {"coins", "deep.pli", "squares", "factor --set x=15", "pigeons --design tissue"}) {
            QCOMPARE(cli("run " + source + " --steps 9 --out s.tessera").status, 0);
            QCOMPARE(valuesOf("s.tessera --steps 6"), valuesOf(source + " --steps 15"));
            QCOMPARE(checksumOf("s.tessera --steps 6"), checksumOf(source + " --steps 15"));
        }
        const std::string saved = readFile(file("s.tessera")).value_or("");
        writeFile(file("cut.tessera"), saved.substr(0, saved.size() - 5));
        TESSERA_CONTAINS(cli("run cut.tessera").errors, "cut short");
    }

    void theFirstSnapshotsStillOpen() {
        const auto restored = [](const std::string& name) {
            return loadScenario(
                       {.source = TESSERA_FIXTURE_FOLDER "/version-1-" + name + ".tessera"})
                .start({});
        };
        const auto deep = restored("membranes");
        QCOMPARE(treeOf(*deep->as<MembraneSimulation>()), "out-[+[b[a*400]][c[a*400]]]");
        QCOMPARE(valueOf<Index>(*deep, "weight"), 43);
        const auto family = restored("factor");
        QCOMPARE(family->advance(100).steps, 24);
        QCOMPARE(valueOf<std::vector<Index>>(*family, "factors"), (std::vector<Index>{3, 5}));
    }

    void aSystemThatOutgrowsMemoryKeepsItsLastConfiguration() {
#ifdef __SANITIZE_ADDRESS__
        QSKIP("AddressSanitizer cannot run in a limited address space");
#endif
        writeSystem("grow.pli", "@mu = [[d]'2]'1; [d]'2 --> [d][d]; [o{i} --> o{i}]'2 : 1<=i<500; "
                                "@ms(2) += o{i} : 1<=i<500;");
        for (const QString backend : {"serial", "reference"}) {
            QProcess process;
            process.setWorkingDirectory(folder_->path());
            process.start(
                "sh",
                {"-c",
                 "ulimit -v 300000; exec \"$0\" run grow.pli --checkpoint last.tessera --backend " +
                     backend,
                 program()});
            const Outcome outcome = outcomeOf(process);
            QCOMPARE(outcome.status, 2);
            TESSERA_CONTAINS(outcome.errors,
                             "is available. The last state is saved in last.tessera");
            const QJsonObject kept = cli("run last.tessera --steps 0 --json").json();
            QVERIFY(kept["generation"].toInt() > 8);
            QCOMPARE(kept["checksum"],
                     checksumOf(QString("grow.pli --steps %1").arg(kept["generation"].toInt())));
        }
    }

    void benchComparesTheBackends() {
        const QJsonObject json =
            cli("bench subset-sum --backends serial,openmp,reference --json").json();
        QCOMPARE(json["agree"], true);
        QCOMPARE(json["results"][1]["steps"], 31);
        QCOMPARE(json["results"][2]["check"], "checksum");
    }

    void mistakesAreExplained() {
        for (const auto& [arguments, status, message] :
             {std::tuple{"run factor --set x=1", 2, "from 2 to 131071"},
              {"run factor --set x=6.5", 2, "whole number"},
              {"run factor --set y=6", 2, "has only x"},
              {"run factor --set x=131071 --backend serial", 2, "2^34 membranes needs"},
              {"run coins --size 64", 2, "--size does not apply"},
              {"run coins --design tissue", 2, "--design does not apply"},
              {"run pigeons --design paper", 2, "choose from cells, tissue"},
              {"run coins --field solutions --out a.png", 2, "choose from objects, carpet"},
              {"run coins --out a.rle", 2, "must end in .pli, .tessera or .png"},
              {"run coins --carpet a.txt", 2, "must end in .csv or .png"},
              {"run acorn --carpet a.csv", 2, "--carpet does not apply to a pattern"},
              {"run missing.pli", 2, "cannot read missing.pli"},
              {"convert acorn a.pli", 2, "must end in .rle"},
              {"run coins --backend mpi", 1, "runs on one device"},
              {"run queens --backend reference", 1, "up to 2^14 membranes"}}) {
            const Outcome outcome = cli(arguments);
            TESSERA_CONTAINS(outcome.errors, message);
            QCOMPARE(outcome.status, status);
        }
    }
};

TESSERA_SUITE(MembraneCommandTest)

} // namespace tessera::test

#include "command_test.moc"
