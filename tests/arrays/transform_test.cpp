#include "programs.h"

#include <complex>
#include <numbers>

namespace tessera::test {

/// `fft` and `ifft`, and the molecular dynamics that rests on them.
class TransformTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addArrayBackends(); }
    void init() { TESSERA_SKIP_MISSING_EXECUTION(); }

    void aTransformIsItsSum_data() {
        QTest::addColumn<array::Sizes>("sizes");
        QTest::newRow("one cell") << array::Sizes{1, 1, 1};
        QTest::newRow("a prime line") << array::Sizes{1, 13, 1};
        QTest::newRow("a matrix") << array::Sizes{6, 1, 5};
        QTest::newRow("a solid") << array::Sizes{3, 5, 4};
    }
    void aTransformIsItsSum() {
        QFETCH_GLOBAL(const Execution, execution);
        QFETCH(const array::Sizes, sizes);
        const auto simulation = runText(fmt::format(R"(function f
            parglobal output Real a[{0}], b[{0}], re[:, :, :], im[:, :, :], backRe[:, :, :], backIm[:, :, :];
            algorithm
              parfor i in 1:size(a, 1), j in 1:size(a, 2), k in 1:size(a, 3) loop
                a[i, j, k] := sin(i * i + 3 * j * k); b[i, j, k] := cos(i + j * j + k);
              end parfor;
              (re, im) := fft(a, b);
              (backRe, backIm) := ifft(re, im);
            end f;)",
                                                    fmt::join(sizes, ", ")),
                                        execution);
        std::array<std::vector<double>, 6> arrays;
        for (Index layer = 0; layer < std::ssize(arrays); ++layer) {
            arrays.at(layer) = numbersIn(*simulation, layer);
            QCOMPARE(std::ssize(arrays.at(layer)), array::cellsIn(sizes));
        }
        const auto at = [&](Index pair, Index cell) {
            return std::complex(arrays.at(2 * pair)[cell], arrays.at(2 * pair + 1)[cell]);
        };
        for (Index mode = 0; mode < array::cellsIn(sizes); ++mode) {
            std::complex<double> sum;
            for (Index cell = 0; cell < array::cellsIn(sizes); ++cell) {
                double turns = 0;
                for (Index axis = 2, stride = 1; axis >= 0; stride *= sizes.at(axis--)) {
                    turns +=
                        shareOf((mode / stride) * (cell / stride) % sizes.at(axis), sizes.at(axis));
                }
                sum += at(0, cell) * std::polar(1.0, -2 * std::numbers::pi * turns);
            }
            QVERIFY(std::abs(at(1, mode) - sum) < 1e-12);
            QVERIFY(std::abs(at(2, mode) - at(0, mode)) < 1e-14);
        }
    }

    void oneArrayIsTheRealPart() {
        QFETCH_GLOBAL(const Execution, execution);
        const auto simulation = runText(R"(function f
            output Real re[:], im[:], back[:], turned[:], none[:];
            algorithm (re, im) := fft({1, 2, 3, 4}); (back, turned) := ifft({0, 4, 0, 0}); none := fft(zeros(0));
            end f;)",
                                        execution);
        const std::vector<std::vector<double>> expected{
            {10, -2, -2, -2}, {0, 2, 0, -2}, {1, 0, -1, 0}, {0, 1, 0, -1}, {}};
        for (Index layer = 0; layer < std::ssize(expected); ++layer) {
            QVERIFY(std::ranges::equal(numbersIn(*simulation, layer), expected[layer],
                                       [](double a, double b) { return std::abs(a - b) < 1e-14; }));
        }
    }

    void badCallsArePointedAt() {
        QFETCH_GLOBAL(const Execution, execution);
        for (const auto& [call, message] : std::map<std::string, const char*>{
                 {"y := fft(1);", "2:10: fft takes an array"},
                 {"y := fft({true});", "2:10: expected a number"},
                 {"y := ifft(ones(2), ones(2, 2));", "2:20: "},
                 {"y := fft(ones(2), ones(3));", "2:19: "},
                 {"parfor i in 1:2 loop fft(y); end parfor;", "2:22: "}}) {
            const std::string text = "function f output Real y[:]; algorithm\n" + call + " end f;";
            TESSERA_CONTAINS(errorOf([&] { runText(text, execution); }), message);
        }
    }

    void rockSaltHasMadelungsConstant() {
        QFETCH_GLOBAL(const Execution, execution);
        const auto simulation =
            runProgram(shipped("molten-salt", "melt", {{"n", 4}, {"steps", 1}}), execution);
        QVERIFY(std::abs(realOutput(*simulation, "madelung") - 1.747565) < 2e-6);
    }

    void moltenSaltKeepsItsEnergy() {
        QFETCH_GLOBAL(const Execution, execution);
        if (execution.backend != Backend::Serial) {
            QSKIP("one backend is enough for so many steps");
        }
        const auto simulation =
            runProgram(shipped("molten-salt", "melt", {{"n", 4}, {"steps", 10'000}}), execution);
        QVERIFY(realOutput(*simulation, "drift") < 1e-4);
        // About half the heat has gone into the lattice.
        QVERIFY(realOutput(*simulation, "temperature") < 0.1);
    }
};

TESSERA_SUITE(TransformTest)

} // namespace tessera::test

#include "transform_test.moc"
