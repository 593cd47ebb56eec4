#include "readers.h"
#include "support/checks.h"

namespace tessera::test {

/// The short, seeded form of scripts/fuzz.
class MutationTest : public QObject {
    Q_OBJECT

    static std::string mutated(std::string text, Dice& dice) {
        for (Index changes = dice.between(1, 3); changes > 0 && !text.empty(); --changes) {
            const auto anywhere = [&] { return dice.between(0, std::ssize(text) - 1); };
            const Index at = anywhere();
            const Index length = dice.between(1, 12);
            switch (dice.between(0, 4)) {
            case 0:
                text[at] = static_cast<char>(dice.between(0, 255));
                break;
            case 1:
                text.erase(at, length);
                break;
            case 2:
                text.insert(at, text.substr(anywhere(), length));
                break;
            case 3:
                text.insert(at,
                            std::array{"0", "-1", "4294967296", "9223372036854775807", "1e999"}.at(
                                length % 5));
                break;
            default:
                text.resize(at);
            }
        }
        return text;
    }

private slots:
    void damagedInputIsReadOrRefused_data() {
        QTest::addColumn<Index>("number");
        for (Index number = 0; number < std::ssize(readers()); ++number) {
            QTest::newRow(readers()[number].name.c_str()) << number;
        }
    }
    void damagedInputIsReadOrRefused() {
        QFETCH(const Index, number);
        const Reader& reader = readers()[number];
        const std::vector<std::string> samples = reader.samples();
        for (const std::string& sample : samples) {
            QCOMPARE(errorOf([&] { reader.read(sample); }), "(nothing was thrown)");
        }
        Dice dice(number);
        int refused = 0;
        for (std::size_t trial = 0; trial < 400; ++trial) {
            const std::string text = mutated(samples[trial % samples.size()], dice);
            try {
                reader.read(text);
            } catch (const InputError&) {
                ++refused;
            } catch (const std::exception& error) {
                QFAIL((error.what() + (" from:\n" + text)).c_str());
            }
        }
        QVERIFY(refused > 40);
    }
};

TESSERA_SUITE(MutationTest)

} // namespace tessera::test

#include "mutation_test.moc"
