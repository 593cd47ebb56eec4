#include "base/files.h"
#include "support/checks.h"
#include "support/shell.h"

#include <QRegularExpression>

namespace tessera::test {

/// Machines that are less tidy than a developer's, for each kind of model that compiles a kernel.
class EnvironmentTest : public QObject, Shell {
    Q_OBJECT

    QString run_;
    QString checksum_;

    /// The backend is named, so that a failure is not hidden by falling back.
    QString checksumOf(const QString& more = {}) const {
        const Outcome outcome = cli(run_ + " --backend serial --json " + more);
        return outcome.json().value("checksum").toString(outcome.errors);
    }
    void useCache(const QString& name) {
        environment_.insert("XDG_CACHE_HOME", folder_->filePath(name));
    }

private slots:
    void initTestCase_data() {
        QTest::addColumn<QString>("model");
        QTest::newRow("rule") << "--rule B36/S23 --size 256";
        QTest::newRow("stencil") << "gray-scott --size 64";
        QTest::newRow("program") << "matrix-product --call rows --size 8";
    }
    void init() {
        QFETCH_GLOBAL(const QString, model);
        startAfresh();
        run_ = "run " + model;
        checksum_ = cli(run_ + " --backend reference --json").json().value("checksum").toString();
    }

    void aHomeThatCannotBeWrittenOnlyCostsTime() {
        // Not even root can make a folder in a file.
        writeFile(file("home"), "");
        environment_.insert("HOME", folder_->filePath("home"));
        environment_.remove("XDG_CACHE_HOME");
        QCOMPARE(checksumOf(), checksum_);
    }

    void twoInstancesShareAnOddlyNamedCacheThatIsThenDamaged() {
        const QString odd = "l'\u00e9t\u00e9 \"$(x)\" ; y";
        QVERIFY(QDir(folder_->path()).mkdir(odd));
        environment_.insert("TMPDIR", folder_->filePath(odd));
        useCache(odd);
        QProcess other;
        start(other, run_ + " --backend serial --json");
        QCOMPARE(checksumOf(), checksum_);
        QCOMPARE(outcomeOf(other).json().value("checksum"), checksum_);

        int damaged = 0;
        for (const auto& entry :
             std::filesystem::directory_iterator(file(odd) / "tessera/kernels")) {
            std::filesystem::resize_file(entry, entry.file_size() / 2);
            ++damaged;
        }
        QVERIFY(damaged > 0);
        QCOMPARE(checksumOf(), checksum_);
    }

    void withoutACompilerTheReferenceRuns() {
        useCache("empty");
        environment_.insert("PATH", folder_->path());
        environment_.insert("CUDA_VISIBLE_DEVICES", "");
        const Outcome chosen = cli(run_ + " --json");
        QCOMPARE(chosen.json().value("checksum"), checksum_);
        TESSERA_CONTAINS(chosen.errors, "g++");
        const Outcome named = cli(run_ + " --backend serial");
        QCOMPARE(named.status, 1);
        TESSERA_CONTAINS(named.errors, "g++");
    }

    void withoutMpiItsBackendIsRefused() {
        environment_.insert("PATH", folder_->path());
        const Outcome outcome = cli(run_ + " --backend mpi");
        QCOMPARE(outcome.status, 1);
        QVERIFY2(outcome.errors.contains(QRegularExpression("mpirun|tessera-worker|not on mpi")),
                 qPrintable(outcome.errors));
        QVERIFY(cli("info").out.contains(QRegularExpression("mpirun is missing|not installed")));
    }

    void aFullDiskKeepsTheOldFile() {
        writeFile(file("kept.png"), "old");
        QProcess process;
        process.setWorkingDirectory(folder_->path());
        process.start("sh",
                      QStringList{"-c", R"(trap '' XFSZ; ulimit -f 1; exec "$0" "$@")", program()} +
                          QProcess::splitCommand(
                              run_ + " --backend reference --record-size 900x900 --out kept.png"));
        const Outcome outcome = outcomeOf(process);
        QCOMPARE(outcome.status, 1);
        TESSERA_CONTAINS(outcome.errors, "kept.png");
        QCOMPARE(readFile(file("kept.png")), "old");
        QCOMPARE(QDir(folder_->path()).entryList(QDir::Files | QDir::Hidden),
                 QStringList{"kept.png"});
    }
};

TESSERA_SUITE(EnvironmentTest)

} // namespace tessera::test

#include "environment_test.moc"
