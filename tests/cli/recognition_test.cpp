#include "support/checks.h"
#include "support/registry.h"
#include "support/shell.h"

#include <zlib.h>

namespace tessera::test {

/// Files are known by their content, whatever their names, and hold generations of any size.
class RecognitionTest : public QObject, Shell {
    Q_OBJECT

    void writeGzipped(const QString& name, const std::string& text) const {
        const std::unique_ptr<gzFile_s, decltype(&gzclose)> packed(gzopen(file(name).c_str(), "wb"),
                                                                   gzclose);
        QCOMPARE(gzwrite(packed.get(), text.data(), static_cast<unsigned>(text.size())),
                 std::ssize(text));
    }
    QString checksumOf(const QString& name) const {
        const Outcome outcome = cli("run " + name + " --steps 3 --backend reference --json");
        return outcome.status == 0 ? outcome.json()["checksum"].toString() : name + outcome.errors;
    }

private slots:
    void init() { startAfresh(); }

    void everyShippedFileIsKnownByItsContentAlone() {
        for (const Kind* kind : kinds()) {
            for (const auto& [name, bytes] : kind->shipped()) {
                QVERIFY2(bytes.empty() || &kindOf({"unnamed", std::string(bytes)}) == kind,
                         std::string(name).c_str());
            }
        }
    }

    void aFileOpensUnderAnyName_data() {
        QTest::addColumn<std::string>("text");
        QTest::addColumn<QString>("extension");
        QTest::newRow("stencil")
            << std::string("# x = 3, y = 3\r\ngrid 8, 8 field u: f32 = x\nstep { u = u[1, 0] }")
            << "stencil";
        QTest::newRow("formula") << std::string("\xEF\xBB\xBF"
                                                "c two\n\np cnf 2 2\n1 2 0\n-1 0\n")
                                 << "cnf";
        QTest::newRow("system")
            << std::string(
                   "/* a */ @model<membrane_division> def main() { @mu = [a]'1; [a --> b]'1; }")
            << "pli";
        QTest::newRow("program") << std::string(
                                        "// b\nfunction f output Real x; algorithm x := 2; end f;")
                                 << "mo";
        QTest::newRow("pattern") << std::string("#N Glider\nx = 3, y = 3\nbo$2bo$3o!") << "rle";
    }
    void aFileOpensUnderAnyName() {
        QFETCH(const std::string, text);
        QFETCH(const QString, extension);
        writeFile(file("f." + extension), text);
        const QString expected = checksumOf("f." + extension);
        QCOMPARE(expected.size(), 16);
        for (const QString& name :
             {"f." + extension + ".txt", QString("f.dimacs"), QString("f.rle"), QString("f")}) {
            writeFile(file(name), text);
            QCOMPARE(checksumOf(name), expected);
        }
        writeGzipped("f." + extension + ".gz", text);
        QCOMPARE(checksumOf("f." + extension + ".gz"), expected);

        QCOMPARE(cli("run f --steps 0 --backend reference --out s.tessera").status, 0);
        writeGzipped("s.gz", readFile(file("s.tessera")).value_or(""));
        QCOMPARE(checksumOf("s.gz"), expected);
    }

    void aFileOfNoKindIsNotBlamedOnAnyOne() {
        for (const std::string text : {"Dear Anna,\nthe figures follow.\n", "1,2,3\n4,5,6\n",
                                       "{\"a\": 1}", "show me the field", "\177ELF\2\1"}) {
            writeFile(file("f.txt"), text);
            const Outcome outcome = cli("run f.txt");
            QCOMPARE(outcome.status, 2);
            TESSERA_CONTAINS(outcome.errors,
                             "f.txt: it does not look like a pattern, a stencil model,");
        }
    }

    void aBrokenFileGetsItsOwnLanguagesMessage() {
        writeFile(file("a.stencil"), "gird 8, 8\nx = 3, y = 3");
        TESSERA_CONTAINS(cli("run a.stencil").errors, "did you mean grid");
        writeFile(file("b.txt"), "grid 8, 8 field u: f31");
        TESSERA_CONTAINS(cli("run b.txt").errors, "b.txt:1:20");
    }

    void aGenerationOfAnySizeIsKeptExactly() {
        // A blinker's phase follows the steps, and the file starts at 2^100.
        writeFile(file("a.rle"),
                  "#CXRLE Pos=-1,0 Gen=1267650600228229401496703205376\nx = 3, y = 1\n3o!");
        TESSERA_CONTAINS(cli("run a.rle --steps 5 --out b.tessera --json").out,
                         "\"generation\":1267650600228229401496703205381,");
        QCOMPARE(cli("run b.tessera --until 1267650600228229401496703205383 --out c.rle").status,
                 0);
        TESSERA_CONTAINS(readFile(file("c.rle")).value_or("").c_str(),
                         "Pos=0,-1 Gen=1267650600228229401496703205383\n");
        TESSERA_CONTAINS(cli("run a.rle --until 2^100").out,
                         "1,267,650,600,228,229,401,496,703,205,376");
        TESSERA_CONTAINS(cli("run a.rle --until 2^200 --json").out, "\"population\":3}");
        TESSERA_CONTAINS(cli("run a.rle --until 9^999999999").errors, "expected a whole number");
    }

    /// Under B0, empty space is alive in odd generations, so the kernels must know which those are.
    void kernelsKeepTheirPhaseWhereTheirClockWraps() {
        const auto checksumFrom = [&](const std::string& generation) {
            writeFile(file("a.rle"), "#CXRLE Gen=" + generation +
                                         "\nx = 3, y = 3, rule = B026/S1:T40,40\nbo$2bo$3o!");
            return cli("run a.rle --steps 11 --backend serial --json")
                .out.section("checksum", 1)
                .left(20);
        };
        QCOMPARE(checksumFrom("4611686018427387901"), checksumFrom("1"));
        QVERIFY(checksumFrom("4611686018427387901") != checksumFrom("2"));
    }

    void theLogTellsOfACacheThatCannotBeWritten() {
        writeFile(file("cache"), "");
        environment_.insert("XDG_CACHE_HOME", file("cache").c_str());
        const QString command = "run heat --size 16 --steps 1 --backend serial";
        QCOMPARE(cli(command).errors, "");
        TESSERA_CONTAINS(cli(command + " --verbose").errors,
                         "warning: the kernel cache was not written");
    }
};

TESSERA_SUITE(RecognitionTest)

} // namespace tessera::test

#include "recognition_test.moc"
