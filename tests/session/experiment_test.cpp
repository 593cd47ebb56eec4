#include "api/tessera/experiment.h"
#include "base/files.h"
#include "support/checks.h"

namespace tessera::test {

class ExperimentTest : public QObject {
    Q_OBJECT

private slots:
    void cellsSurviveASwitchAndASave() {
        const TemporaryFolder folder;
        Experiment first({.pattern = "blinker", .size = "9x9", .backend = "reference"});
        first.setCell(std::numeric_limits<Index>::max(), 0, true);
        first.advance(1);
        first.switchBackend("OpenMP");
        QCOMPARE(first.backend(), "openmp");
        first.save(folder.path() / "saved.rle");

        const Experiment second({.pattern = folder.path() / "saved.rle"});
        QCOMPARE(second.generation(), 1);
        QCOMPARE(second.population(), 3);
        QCOMPARE(second.checksum(), first.checksum());
        QVERIFY(second.cell(0, 0) && !second.cell(1, 1));
    }

    void failuresAreRuntimeErrors() {
        Experiment soup({.size = "9"});
        TESSERA_CONTAINS(errorOf<std::runtime_error>([&] { soup.switchBackend("abacus"); }),
                         "unknown backend");
        TESSERA_CONTAINS(errorOf<std::runtime_error>([&] { soup.advance(-1); }), "negative");
    }
};

TESSERA_SUITE(ExperimentTest)

} // namespace tessera::test

#include "experiment_test.moc"
