#include "compute/host_memory.h"
#include "core/files.h"
#include "core/text.h"
#include "desk.h"
#include "desktop/widgets/controls.h"
#include "runner/benchmark.h"

namespace tessera::test {

/// A restless user. $TESSERA_SOAK_SECONDS makes them go on for that long, and checks the memory.
class SoakTest : public Desk {
    Q_OBJECT

    Dice dice_{9};

    Point anyCell() { return {dice_.between(-40, 40), dice_.between(-25, 25)}; }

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
            return window().resize(static_cast<int>(dice_.between(1200, 1500)),
                                   static_cast<int>(dice_.between(600, 900)));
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
                    event.applyTo(*again);
                } else {
                    again->advance(event.generation - again->generation());
                }
            }
            return std::pair(session.simulation().checksum(), again->checksum());
        };
        document().ask("replay", replay, [&](const auto& both) { found = both; });
        waitFor([&] { return found.has_value(); });
        return found.value_or(std::pair(0, 1));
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
        std::vector<Index> resident;
        const Stopwatch spent;
        do {
            for (int action = 0; action < kRound; ++action) {
                doSomething();
                QTest::qWait(static_cast<int>(dice_.between(0, 30)));
            }
            const auto [running, replayed] = checksums();
            QCOMPARE(running, replayed);
            QCOMPARE(failures, QStringList());
            resident.push_back(residentHostMemory());
        } while (spent.seconds() < seconds);
        // The first rounds fill caches.
        const Index early = resident[resident.size() / 4];
        qInfo() << resident.size() * kRound << "actions; resident" << early << "then"
                << resident.back();
        QVERIFY(resident.back() < early + (Index{32} << 20));
    }
};

TESSERA_SUITE(SoakTest)

} // namespace tessera::test

#include "soak_test.moc"
