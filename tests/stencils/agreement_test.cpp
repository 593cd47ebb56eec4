#include "stencil_models.h"

#include <fmt/format.h>

namespace tessera::test {

/// Every compiled backend against `reference`, bit for bit.
class AgreementTest : public QObject {
    Q_OBJECT

    /// Of three real fields and a whole one. Its values stay finite.
    class RandomModel {
    public:
        explicit RandomModel(int seed) : dice_(seed), dimensions_(1 + seed % 3) {}

        std::string text() {
            std::string text =
                fmt::format("grid {}\nedges {}\nparam p = 0.37\nfield k: f32 along x = "
                            "random()\nfield a: f32 = random()\n"
                            "field b: f64 {} = random() - 0.5\nfield c: f32 = 1e-36 * "
                            "random()\nfield n: {} = int(900 * random())\n",
                            eachAxis([&](int axis) {
                                return std::to_string(dice_.between(1, axis == 0 ? 150 : 11));
                            }),
                            eachAxis([&](int) {
                                return oneOf({"torus", "plane", "noflux"});
                            }),
                            oneOf({"", "staggered x"}), oneOf({"u8", "i32", "i64"}));
            text += fmt::format("step {} {{ a = clamp({}, -9, 9) c = c[{}] * 0.01 }}\n",
                                oneOf({"", "red"}), value(4), offset());
            text += fmt::format("step {{ b = clamp({}, -9, 9) }}\n", value(4));
            text += fmt::format(
                "step in {} {{ if {} > 0 {{ n = n[{}] * 7 + div(x - 9, n) }} }}\n",
                eachAxis([&](int) { return fmt::format("{} .. 99", dice_.between(0, 2)); }),
                value(2), offset());
            return text + fmt::format("report s = sum({})\nreport m = max({}) + min(n)\nreport q = "
                                      "product(1 + a / 99)\n",
                                      value(2), value(2));
        }

    private:
        std::string oneOf(const std::vector<std::string>& texts) {
            return texts[dice_.between(0, std::ssize(texts) - 1)];
        }
        std::string eachAxis(const std::function<std::string(int)>& part) const {
            std::string text = part(0);
            for (int axis = 1; axis < dimensions_; ++axis) {
                text += ", " + part(axis);
            }
            return text;
        }
        std::string offset() {
            return eachAxis([&](int) { return std::to_string(dice_.between(-3, 3)); });
        }
        std::string value(int depth) {
            if (depth == 0) {
                return oneOf({oneOf({"a", "b", "c", "k", "mod(n, 5)"}) + '[' + offset() + ']',
                              "laplacian(a)", oneOf({"p", "0.3", "random()", "(x / 7)", "step"})});
            }
            const std::string form =
                oneOf({"({0} + {1})", "({0} - {1})", "({0} * {1})", "({0} / (1 + abs({1})))",
                       "min({0}, {1})", "(if {0} < 0.4 then {1} else 2)", "(sin({0}) + tanh({1}))",
                       "(sqrt(abs({0})) + floor({1}))", "(exp(-abs({0})) + log(1 + abs({1})))"});
            const std::string first = value(depth - 1);
            return fmt::format(fmt::runtime(form), first, value(depth - 1));
        }

        Dice dice_;
        int dimensions_;
    };

    static void compare(const SourceText& source, Index steps,
                        const std::vector<Index>& size = {}) {
        QFETCH_GLOBAL(const Execution, execution);
        const Fields fast = started(source, execution, size);
        const Fields slow = started(source, {Backend::Reference}, size);
        fast->advance(steps);
        slow->advance(steps);
        QVERIFY2(fast->checksum() == slow->checksum(), source.text().c_str());
        QVERIFY2(fast->values() == slow->values(), source.text().c_str());
    }

private slots:
    void initTestCase_data() { addFastExecutions(); }
    void init() { TESSERA_SKIP_MISSING_EXECUTION(); }

    void randomModels_data() {
        QTest::addColumn<int>("first");
        for (int first = 0; first < (gpu().available() ? 30 : 6); first += 3) {
            QTest::addRow("%d", first) << first;
        }
    }
    void randomModels() {
        QFETCH(const int, first);
        for (int seed = first; seed < first + 3; ++seed) {
            compare({"random", RandomModel(seed).text()}, 3);
        }
    }

    /// On a GPU.
    void severalStepsInOnePass() {
        for (const char* model :
             {"grid 132, 129 edges plane field u: f32 = random() step { u = 0.2 * (u + u[-1, 0] + "
              "u[1, 0] + u[0, -1] + u[0, 1]) + 1 }",
              "grid 312, 131 edges torus, plane field u: f32 = random() field k: f32 = 1 + "
              "random() step { u = u[1, 1] * 0.5 + u[-1, -1] / (1 + k[0, 1]) / 3 + x }",
              "grid 128, 150 field u: f64 = random() field v: f32 step { u = u[-1, 1] * 0.9 + y - "
              "step  v = v + u }"}) {
            const SourceText source("deep", model);
            QCOMPARE(started(source, execution())->preferredSteps() > 1,
                     execution().backend == Backend::Cuda);
            compare(source, 27);
        }
        compare(*stencil::findModel("gray-scott"), 19, {128});
    }

    void longRowsAreSharedOut() {
        compare({"rows", "grid 9001, 9 field u: f32 = random() step { u = u + 0.2 * laplacian(u) } "
                         "report s = sum(u)"},
                3);
    }

    /// Processors differ on whether a result is denormal before it is rounded, or after.
    void resultsAtTheEdgeOfTheDenormals() {
        compare({"tiny", R"(grid 64, 64
            field a: f32 = 2.0^-126 * (1 + x * 2.0^-23)  field b: f32 = 1 - y * 2.0^-24  field c: f32 = 1 + y * 2.0^-23
            field d: f64 = 2.0^-1022 * (1 + x * 2.0^-52)  field e: f64 = 1 - y * 2.0^-53
            field f: f64 = 2.0^-126 * (1 - x * 2.0^-28)
            step { b = a * b  c = a / c  e = d * e  d = d / (1 + y * 2.0^-52)  a = f32(f) })"},
                1);
    }

    void theStateMovesBetweenBackends() {
        const SourceText source = *stencil::findModel("lattice-boltzmann");
        const Fields slow = started(source, {Backend::Reference}, {37, 21});
        slow->advance(5);
        const Fields fast = started(source, execution(), {37, 21});
        fast->advance(1);
        copyState(*slow, *fast);
        slow->advance(5);
        fast->advance(5);
        QCOMPARE(fast->checksum(), slow->checksum());
    }

    void aRunThatBlowsUpNamesTheFieldAndTheStep() {
        const SourceText source("a",
                                "grid 128, 128 field a: f32 field b(i in 1 .. 2): f32 = 1 step { "
                                "a = a + 1 b(2) = b(2) * (if x == 69 then 1e10 else 1) }");
        for (const Execution& each : {execution(), Execution{Backend::Reference}}) {
            QCOMPARE(errorOf<Error>([&] { started(source, each)->advance(50); }),
                     "b(2) turned to NaN or infinity in step 4");
        }
    }

    void aGridThatCannotFitIsRefused() {
        TESSERA_CONTAINS(
            errorOf([] { started(*stencil::findModel("wave"), execution(), {9'999'999}); }),
            "a 9999999x9999999 grid needs");
    }

private:
    static Execution execution() {
        QFETCH_GLOBAL(Execution, execution);
        return execution;
    }
};

TESSERA_SUITE(AgreementTest)

} // namespace tessera::test

#include "agreement_test.moc"
