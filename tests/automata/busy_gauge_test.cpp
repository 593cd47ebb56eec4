#include "kinds/automata/busy_gauge.h"
#include "support/checks.h"

namespace tessera::test {

class BusyGaugeTest : public QObject {
    Q_OBJECT

private slots:
    void aStateThatIsRunAgainHasNotSettled() {
        BusyGauge gauge(Region::centred({4096, 4096}), {48, 48}, 0.5, 5);
        const std::vector<std::uint64_t> soup(gauge.samples().size(), 7);
        QVERIFY(!gauge.looksQuiet(soup, 0));
        QVERIFY(!gauge.looksQuiet(soup, 0));
        QVERIFY(gauge.looksQuiet(soup, 48));
        QVERIFY(!gauge.looksQuiet(soup, 0));
    }
};

TESSERA_SUITE(BusyGaugeTest)

} // namespace tessera::test

#include "busy_gauge_test.moc"
