#include "distribute/backends.h"
#include "distribute/teams/link.h"
#include "random_cases.h"
#include "support/launcher.h"

#include <future>

namespace tessera::test {

/// The `mpi` backend of a program that has no MPI itself.
class LinkTest : public QObject {
    Q_OBJECT

    static Execution on(int ranks, const std::string& launcher) {
        return {.backend = Backend::Mpi, .cluster = {.ranks = ranks, .launcher = launcher}};
    }

private slots:
    void init() {
        if (!hasMpi()) {
            QSKIP("MPI is not installed");
        }
    }

    void onlyTheSecretOpensThePort() {
        const std::string secret = newSecret();
        QVERIFY(secret != newSecret());
        LinkListener listener(LinkListener::Reach::ThisHost);
        auto admitted = std::async(std::launch::async, [&] { return listener.admit(secret); });
        const auto call = [&](const std::string& word) {
            return Link::open("127.0.0.1", listener.port(), word);
        };

        Link silent = call("");
        Link halfway = call(secret.substr(1));
        const bool wrongOneHeard = call(newSecret()).receive().has_value();
        Link known = call(secret);
        std::optional<Link> served = admitted.get();
        QVERIFY(!wrongOneHeard && !silent.receive() && !halfway.receive());
        QVERIFY(served && served->send(Message("hello")));
        QCOMPARE(known.receive().value_or(Message()).bytes(), std::string("hello"));
    }

    void workersGiveTheResultOfOneProcess() {
        const Execution execution = on(3, kMpirun);
        const auto job = workersFor(execution.cluster);
        QCOMPARE(workersFor(execution.cluster), job);
        Dice dice(2);
        for (int index = 0; index < kCuttableSoups; ++index) {
            const Scenario soup = cuttableSoup(index, dice, 30);
            const auto single = soup.start({});
            single->advance(3);
            const auto shared = soup.model->instantiate(execution);
            copyState(*single, *shared);
            single->advance(30);
            shared->advance(30);
            QCOMPARE(shared->as<GridSimulation>()->census(),
                     single->as<GridSimulation>()->census());
            QCOMPARE(shared->as<GridSimulation>()->parts().size(), 3);
            const Region shown = soup.model->expect<Automaton>().grid().extent;
            QVERIFY(pictureOf(*shared, shown, 4) == pictureOf(*single, shown, 4));
        }
    }

    void aDeadRankIsReportedAndTheJobStartsAfresh() {
        const MortalLauncher launcher;
        const Scenario soup = loadScenario({.size = "200"});
        const auto doomed = soup.start(on(3, launcher.command()));
        QVERIFY(launcher.signal(2, SIGKILL));
        TESSERA_CONTAINS(errorOf<DeviceError>([&] { doomed->advance(100); }),
                         "the MPI workers have died");
        QCOMPARE(soup.start(on(3, launcher.command()))->checksum(), soup.start({})->checksum());
        QVERIFY(!launcher.signal(0, 0) && !launcher.signal(2, 0));
    }

    void aLauncherThatFailsIsQuoted() {
        const auto failure = [](const std::string& launcher) {
            int asked = 0;
            return errorOf<UnavailableError>([&] {
                workersFor({.ranks = 2, .launcher = launcher},
                           [&] { return launcher.ends_with("9\"") && ++asked > 3; });
            });
        };
        TESSERA_CONTAINS(failure("no-such-launcher"), "cannot start no-such-launcher");
        TESSERA_CONTAINS(failure(R"(sh -c "echo no nodes are free")"), "ended: no nodes are free");
        TESSERA_CONTAINS(failure("echo $HOME; true"), "ended: $HOME; true -n 2");
        TESSERA_CONTAINS(failure(R"(sh -c "exec sleep 999")"), "cancelled");
    }
};

TESSERA_SUITE(LinkTest)

} // namespace tessera::test

#include "link_test.moc"
