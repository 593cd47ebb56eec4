#include "base/files.h"
#include "base/text.h"
#include "desk.h"
#include "desktop/widgets/controls.h"
#include "device/gpu.h"
#include "device/host/host_memory.h"
#include "study/benchmark.h"

#include <QPixmapCache>

#include <malloc.h>

namespace tessera::test {

/// A restless user. $TESSERA_SOAK_SECONDS makes them go on for that long. A few minutes are enough
/// to check the memory.
class SoakTest : public Desk {
    Q_OBJECT

    Dice dice_{9};
    Index resizes_ = 0;

    Point anyCell() { return {dice_.between(-40, 40), dice_.between(-25, 25)}; }

    void resizeTo(Index width, Index height) {
        window().resize(static_cast<int>(width), static_cast<int>(height));
        ++resizes_;
    }

    void toggleRecording() {
        if (status().recordedFrames) {
            return press("Ctrl+Shift+R");
        }
        std::filesystem::remove_all(pathOf("frames").toStdString());
        inDialog("Ctrl+Shift+R", [&](QDialog& dialog) {
            QTest::keyClicks(&find<QComboBox>("format"), "Folder");
            retype(find<QLineEdit>("path"), pathOf("frames"));
            retype(find<QComboBox>("size"), "96x64");
            clickButton(dialog, "Record");
        });
    }

    void doSomething() {
        const std::vector<Backend> backends = availableBackends();
        switch (dice_.between(0, 7)) {
        case 0:
        case 1:
            return drag({anyCell(), anyCell()},
                        dice_.between(0, 3) == 0 ? Qt::RightButton : Qt::LeftButton);
        case 2:
            return clickAction(qt(nameOf(backends[dice_.between(0, std::ssize(backends) - 1)])));
        case 3:
            return resizeTo(dice_.between(1200, 1500), dice_.between(600, 900));
        case 4:
            return dice_.between(0, 2) > 0 ? document().undo() : document().redo();
        case 5:
            return document().runner().togglePlay();
        case 6:
            return document().runner().step(dice_.between(1, 40));
        default:
            document().runner().pause();
            settle();
            return toggleRecording();
        }
    }

    /// Of the running simulation, and of its whole history made again on `reference`.
    std::pair<std::uint64_t, std::uint64_t> checksums() {
        std::optional<std::pair<std::uint64_t, std::uint64_t>> found;
        document().runner().pause();
        settle();
        const auto replay = [](Session& session, const Progress&) {
            const History& history = session.timeline().history();
            const auto again = history.snapshotAt(0).start({.backend = Backend::Reference});
            for (Index at = 1; at <= history.cursor(); ++at) {
                if (const Event& event = history.at(at); event.kind == Event::Kind::Edit) {
                    event.edit.apply(*again);
                } else {
                    again->advance((event.generation - again->generation()).clamped());
                }
            }
            return std::pair(session.simulation().checksum(), again->checksum());
        };
        document().ask("replay", replay, [&](const auto& both) { found = both; });
        waitFor([&] { return found.has_value(); });
        return found.value_or(std::pair(0, 1));
    }

    /// Both leave out the undo history, which grows by design until it meets its budget.
    struct Memory {
        Index resident;
        /// Allocated, and not freed.
        Index heap;
    };

    /// At one size of the window, whose buffers would hide everything else.
    Memory memory() {
        resizeTo(1280, 720);
        std::optional<Index> found;
        const auto historyBytes = [](Session& session, const Progress&) {
            return session.timeline().history().bytes();
        };
        document().ask("measure", historyBytes, [&](Index bytes) { found = bytes; });
        waitFor([&] { return found.has_value(); });
        // Qt keeps up to 10 MiB there, for a while.
        QPixmapCache::clear();
        // The window tidies the heap soon after a resize.
        QTest::qWait(700);
        const Index history = found.value_or(0);
        const struct mallinfo2 heap = mallinfo2();
        return {residentHostMemory() - history,
                static_cast<Index>(heap.uordblks + heap.hblkhd) - history};
    }

    /// From the second quarter of the rounds, as the first fills caches, to the last. The renderer
    /// holds on to a frame in most rounds but not all, so each quarter counts by its upper
    /// quartile.
    static Index growthOf(std::vector<Memory> rounds, Index Memory::*figure) {
        const std::size_t quarter = rounds.size() / 4;
        const auto levelFrom = [&](std::size_t first) {
            const std::span part = std::span(rounds).subspan(first, quarter);
            std::ranges::sort(part, {}, figure);
            return part[3 * quarter / 4].*figure;
        };
        const Index early = levelFrom(quarter);
        const Index late = levelFrom(rounds.size() - quarter);
        qInfo() << (figure == &Memory::heap ? "heap" : "resident") << early << "then" << late;
        return late - early;
    }

private slots:
    void randomUseEndsAsItsReplayDoes() {
        constexpr int kRound = 60;
        const double seconds =
            parseNumber<double>(environmentValue("TESSERA_SOAK_SECONDS").value_or("")).value_or(0);
        launch({.size = "96x64", .density = 0.3});
        QStringList failures;
        const QObject listener;
        connect(&document(), &Document::noticed, &listener, [&](const Notice& notice) {
            failures +=
                notice.kind == Notice::Kind::Failure ? QStringList{qt(notice.text)} : QStringList();
        });
        std::vector<Memory> rounds;
        const Stopwatch spent;
        do {
            for (int action = 0; action < kRound; ++action) {
                doSomething();
                QTest::qWait(static_cast<int>(dice_.between(0, 30)));
            }
            const auto [running, replayed] = checksums();
            QCOMPARE(running, replayed);
            QCOMPARE(failures, QStringList());
            rounds.push_back(memory());
        } while (spent.seconds() < seconds);
        qInfo() << rounds.size() * kRound << "actions," << resizes_ << "resizes";
        if (rounds.size() >= 32) {
            // On NVIDIA's OpenGL, even an empty Qt window keeps 6 KB at each resize. Half of those
            // fall between the quarters.
            const Index keptByDriver = gpu().available() ? 6000 * resizes_ / 2 : 0;
            QCOMPARE_LT(growthOf(rounds, &Memory::heap), (Index{2} << 20) + keptByDriver);
            QCOMPARE_LT(growthOf(rounds, &Memory::resident), Index{8} << 20);
        }
    }
};

TESSERA_SUITE(SoakTest)

} // namespace tessera::test

#include "soak_test.moc"
