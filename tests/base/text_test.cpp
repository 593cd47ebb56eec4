#include "base/files.h"
#include "base/text.h"
#include "support/checks.h"

#include <clocale>

namespace tessera::test {

class TextTest : public QObject {
    Q_OBJECT

private slots:
    void byteSizesAreReadAsPeopleTypeThem() {
        for (const char* text :
             {"1536M", "1.5g", " 1.5 GiB ", "1536mb", "1610612736", "1572864K"}) {
            QCOMPARE(parseBytes(text), Index{1536} << 20);
        }
        for (const char* text : {"", "0", "-1G", "G", "1X", "1.2.3M", "99999999999T"}) {
            TESSERA_CONTAINS(errorOf([&] { parseBytes(text); }), "expected a size");
        }
    }

    void sizes() {
        QCOMPARE(parseSize("640X480"), (Size{640, 480}));
        QCOMPARE(parseSize(" 64 "), (Size{64, 64}));
        TESSERA_CONTAINS(errorOf([] { parseSize("0x4"); }), "the width");
        TESSERA_CONTAINS(errorOf([] { parseSize("4x-4"); }), "the height");
        TESSERA_CONTAINS(errorOf([] { parseSize("4x4x4"); }), "two dimensions");
    }

    void figures() {
        QCOMPARE(formatCount(-1234567), "-1,234,567");
        QCOMPARE(formatCount(1, "frame"), "1 frame");
        QCOMPARE(formatRate(39.14e12), "39.1 T");
        QCOMPARE(formatSeconds(0.0009996), "1.00 ms");
        QCOMPARE(formatBytes(1.5 * (1 << 30)), "1.50 GiB");
    }

    void numbersIgnoreADecimalComma() {
        if (std::string_view(std::localeconv()->decimal_point) != ",") {
            QSKIP("the locale has no decimal comma; ctest sets one that has");
        }
        QCOMPARE(parseNumber<double>("0.25"), std::optional(0.25));
        QVERIFY(!parseNumber<double>("0,25"));
        QCOMPARE(formatSeconds(0.25), "250 ms");
        QCOMPARE(formatBytes(1536), "1.50 KiB");
    }

    void aReplacedFileKeepsItsPermissions() {
        const TemporaryFolder folder;
        const auto path = folder.path() / "file";
        writeFile(path, "old");
        std::filesystem::permissions(path, std::filesystem::perms::all);
        writeFile(path, "new");
        QCOMPARE(std::filesystem::status(path).permissions(), std::filesystem::perms::all);
    }

    void anUncommittedFileLeavesTheOldOne() {
        const TemporaryFolder folder;
        const auto path = folder.path() / "file";
        writeFile(path, "old");
        AtomicFile(path).write("new");
        QCOMPARE(readFile(path).value_or(""), "old");
        TESSERA_CONTAINS(errorOf<Error>([&] { writeFile(path / "below", "x"); }),
                         "Not a directory");
    }
};

TESSERA_SUITE(TextTest)

} // namespace tessera::test

#include "text_test.moc"
