#include "conformance/bgolly.h"
#include "kinds/automata/automata_kind.h"
#include "kinds/automata/formats/pattern_reader.h"
#include "model/kind.h"
#include "support/checks.h"

#include <QDirIterator>

namespace tessera::test {

/// Runs the patterns that come with Golly, where they are installed, beside bgolly.
class CollectionTest : public QObject {
    Q_OBJECT

    static constexpr Index kLongestSide = 16384;
    static constexpr int kLeastAgreeing = 305;
    /// Enough to read any pattern that fits the longest side, at eight planes.

    static QString patternFolder() { return QString(Bgolly::kFolder) + "/Patterns/"; }

    int agreeing_ = 0;
    int tried_ = 0;
    int listed_ = 0;

private slots:
    void init() {
        if (!Bgolly::isInstalled() || !QDir(patternFolder()).exists()) {
            QSKIP("Golly is not installed");
        }
    }

    void eachAgreesOrIsRefused_data() {
        QTest::addColumn<QString>("path");
        QDirIterator files(patternFolder(), {"*.rle", "*.lif", "*.mc", "*.mcl", "*.gz"},
                           QDir::Files, QDirIterator::Subdirectories);
        for (; files.hasNext(); ++listed_) {
            const QString path = files.next();
            QTest::newRow(qPrintable(path.mid(patternFolder().size()))) << path;
        }
    }
    void eachAgreesOrIsRefused() {
        QFETCH(const QString, path);
        ++tried_;
        Pattern pattern;
        try {
            pattern = readPattern(Source::ofFile(path.toStdString()));
        } catch (const InputError& error) {
            qInfo("refused: %s", error.what());
            const QString cause = error.what();
            QVERIFY(cause.contains("not built in"));
            return;
        }
        if (const Size size = Lens{}.covering(pattern.cells.reach()).size();
            std::max(size.width, size.height) > kLongestSide) {
            // Too large to compare as a bitmap, so two algorithms are held against each other.
            const Scenario start = scenarioOf(std::move(pattern), {});
            const auto hashed = start.start({.algorithm = "hash"});
            const auto tiled = start.start({.algorithm = "tiles"});
            hashed->advance(9);
            tiled->advance(9);
            QVERIFY(hashed->values() == tiled->values());
            QVERIFY(!hashed->hasChecksum() || hashed->checksum() == tiled->checksum());
            return;
        }
        // bgolly is many times slower on a bounded grid, or with a wide neighbourhood.
        const bool isSlow = pattern.grid || pattern.rule->radius() > 1;
        const std::vector<Index> steps{1, 64, isSlow ? 301 : 1001};
        const std::vector<Bitmap> expected = Bgolly(path.toStdString(), pattern).cellsAfter(steps);
        const Index first = pattern.generation.clamped();
        const auto simulation = scenarioOf(std::move(pattern), {}).start({});
        for (std::size_t stop = 0; stop < steps.size(); ++stop) {
            simulation->advance(first + steps[stop] - simulation->clock());
            QCOMPARE(simulation->as<GridSimulation>()->read(
                         simulation->as<GridSimulation>()->census().bounds),
                     expected[stop]);
        }
        ++agreeing_;
    }

    void nearlyAllAgree() const {
        if (tried_ == 0 || tried_ < listed_) {
            QSKIP("not every pattern was tried");
        }
        qInfo("%d of %d agree", agreeing_, tried_);
        QVERIFY(agreeing_ >= kLeastAgreeing);
    }
};

TESSERA_SUITE(CollectionTest)

} // namespace tessera::test

#include "collection_test.moc"
