#include "distribute/split_tuner.h"
#include "support/checks.h"

#include <numeric>

namespace tessera::test {

/// On devices whose costs are made up, so that no clock is involved.
class SplitTunerTest : public QObject {
    Q_OBJECT

    struct Machine {
        /// Grids a second.
        std::vector<double> rates;
        /// Seconds a step for each device, if the grid is cut.
        double halo = 0;
        /// Each time is off by up to this many per cent.
        Index noise = 0;
    };
    struct Run {
        double seconds = 0;
        int moves = 0;
    };

    static Run run(SplitTuner& tuner, const Machine& machine, int steps) {
        Dice dice(3);
        Run total;
        for (int step = 0; step < steps; ++step) {
            const std::vector<double> shares = tuner.shares();
            const bool cut = std::ranges::max(shares) < 1;
            std::vector<BlockCosts> costs;
            double seconds = 0;
            for (std::size_t index = 0; index < shares.size(); ++index) {
                const double error = 1 + shareOf(dice.between(-machine.noise, machine.noise), 100);
                costs.push_back({.stepping = error * shares[index] / machine.rates[index],
                                 .halo = cut && shares[index] > 0 ? machine.halo : 0,
                                 .work = {shares[index]}});
                seconds = std::max(seconds, costs.back().stepping + costs.back().halo);
            }
            total.seconds += seconds;
            if (tuner.note(seconds, costs)) {
                tuner.noteMove(0.01);
                ++total.moves;
            }
        }
        return total;
    }

private slots:
    void sharesFollowTheRates_data() {
        QTest::addColumn<std::vector<double>>("rates");
        QTest::newRow("equal") << std::vector{100.0, 100.0};
        QTest::newRow("ten to one") << std::vector{200.0, 20.0};
        QTest::newRow("one to four") << std::vector{50.0, 200.0};
        QTest::newRow("four devices") << std::vector{100.0, 100.0, 60.0, 40.0};
    }
    void sharesFollowTheRates() {
        QFETCH(const std::vector<double>, rates);
        SplitTuner tuner(std::vector(rates.size(), shareOf(1, std::ssize(rates))));
        QVERIFY(!tuner.settled());
        run(tuner, {rates}, 200);
        QVERIFY(tuner.settled());
        for (std::size_t index = 0; index < rates.size(); ++index) {
            const double ideal = rates[index] / std::reduce(rates.begin(), rates.end());
            QVERIFY(std::abs(tuner.shares()[index] - ideal) < 0.005);
        }
    }

    void noiseSeldomMovesTheCut() {
        SplitTuner tuner({0.5, 0.5});
        const Machine machine{{300, 100}, 0, 5};
        run(tuner, machine, 300);
        const Run settled = run(tuner, machine, 20'000);
        QVERIFY2(settled.moves <= 8, qPrintable(QString::number(settled.moves)));
        QVERIFY(settled.seconds < 1.05 * 20'000 / 400);
    }

    void theFastestRunsAloneWhereHalosCostMore() {
        SplitTuner tuner({0.5, 0.5});
        const Machine machine{{100, 300}, 0.002};
        run(tuner, machine, 300);
        QCOMPARE(tuner.shares(), (std::vector{0.0, 1.0}));
        QVERIFY(run(tuner, machine, 20'000).seconds < 1.01 * 20'000 / 300);
    }

    void aDeviceThatWasLeftOutComesBack() {
        SplitTuner tuner({0.5, 0.5});
        run(tuner, {{300, 1}}, 300);
        QCOMPARE(tuner.shares(), (std::vector{1.0, 0.0}));
        run(tuner, {{300, 300}}, 20'000);
        QVERIFY2(std::abs(tuner.shares()[0] - 0.5) < 0.03,
                 qPrintable(QString::number(tuner.shares()[0])));
    }
};

TESSERA_SUITE(SplitTunerTest)

} // namespace tessera::test

#include "split_tuner_test.moc"
