#include "base/files.h"
#include "device/host/control_groups.h"
#include "device/host/thread_governor.h"
#include "support/checks.h"
#include "support/registry.h"

#include <thread>

namespace tessera::test {

/// Limits and loads, on made-up machines.
class MachineTest : public QObject {
    Q_OBJECT

    static void lay(const TemporaryFolder& root, const std::map<std::string, std::string>& files) {
        for (const auto& [name, text] : files) {
            std::filesystem::create_directories((root.path() / name).parent_path());
            writeFile(root.path() / name, text);
        }
    }

    /// The mean seconds that a loop takes under the governor, over some seconds of them.
    static double meanCost(ThreadGovernor& governor, double alone,
                           const std::function<double()>& onTeam) {
        double total = 0;
        double runs = 0;
        for (; total < 3; ++runs) {
            const double seconds = governor.wantsTeam() ? onTeam() : alone;
            governor.note(seconds, 16);
            total += seconds;
        }
        return total / runs;
    }

private slots:
    void theTightestGroupOfVersion2Counts() {
        const TemporaryFolder root;
        lay(root, {{"proc/self/cgroup", "0::/job/step\n"},
                   {"sys/fs/cgroup/job/memory.max", "1000\n"},
                   {"sys/fs/cgroup/job/memory.stat", "anon 300\nfile 600\nshmem 50\n"},
                   {"sys/fs/cgroup/job/cpu.max", "max 100000\n"},
                   {"sys/fs/cgroup/job/step/memory.max", "max\n"},
                   {"sys/fs/cgroup/job/step/cpu.max", "250000 100000\n"}});
        QCOMPARE(controlGroupRoom(root.path()), 650);
        QCOMPARE(controlGroupQuota(root.path()), 2.5);
    }

    void aContainerOfVersion1SeesItsGroupAtTheTop() {
        const TemporaryFolder root;
        lay(root,
            {{"proc/self/cgroup", "5:cpuset:/x\n4:memory:/docker/a\n3:cpu,cpuacct:/docker/a\n"},
             {"sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n"},
             {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n"},
             {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n"}});
        QVERIFY(!controlGroupRoom(root.path()) && !controlGroupQuota(root.path()));
        lay(root, {{"sys/fs/cgroup/memory/memory.limit_in_bytes", "4096\n"},
                   {"sys/fs/cgroup/memory/memory.stat", "rss 1\ntotal_rss 96\n"},
                   {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "400000\n"}});
        QCOMPARE(controlGroupRoom(root.path()), 4000);
        QCOMPARE(controlGroupQuota(root.path()), 4);
    }

    void aShortLoopTriesNoTeamOnAMachineKnownToBeBusy() {
        // On a thread that has had no team.
        std::jthread([] {
            ThreadGovernor governor(5e-3 / 16, 16, [] { return true; });
            QCOMPARE(meanCost(governor, 5e-3, [] { return 1.0; }), 5e-3);
            QVERIFY(ThreadGovernor(1, 16, [] { return true; }).wantsTeam());
        }).join();
    }

    void theGovernorFollowsTheLoad() {
        Dice dice(3);
        for (const double alone : {5e-6, 200e-6, 5e-3}) {
            ThreadGovernor governor(alone / 16, 16, [] { return false; });
            const double idle = 8e-6 + alone / 12;
            // Now and then, the team waits out another program's turn.
            const auto busy = [&] { return idle + (dice.between(0, 9) < 4 ? 16e-3 : 0); };
            QVERIFY(meanCost(governor, alone, [&] { return idle; }) < 1.1 * std::min(alone, idle));
            QVERIFY(meanCost(governor, alone, busy) < 1.2 * alone);
            meanCost(governor, alone, [&] { return idle; });
            QVERIFY(meanCost(governor, alone, [&] { return idle; }) < 1.1 * std::min(alone, idle));
        }
    }
};

TESSERA_SUITE(MachineTest)

} // namespace tessera::test

#include "machine_test.moc"
