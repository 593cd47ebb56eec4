#include "stencils/stencil_models.h"
#include "stencils/tree_evaluator.h"
#include "support/backends.h"
#include "support/checks.h"
#include "support/registry.h"

#include <fmt/format.h>

namespace tessera::test {
namespace {

/// Models that shift whole expressions about, on grids small enough to be mostly edge.
class ShiftingModel {
public:
    explicit ShiftingModel(int seed) : dice_(seed), axes_(1 + seed % 3) {}

    std::string header() {
        std::string text =
            "grid " + eachAxis([&] { return std::to_string(dice_.between(1, 9 - 2 * axes_)); });
        return text + fmt::format("\nedges {1}\nparam p = 0.37\nfunction ahead(v) = v[{0}] - v\n",
                                  offset(), eachAxis([&] {
                                      return oneOf({"torus", "plane", "noflux"});
                                  }));
    }

    std::string text() {
        std::string text = header();
        const std::string place =
            axes_ == 1 ? "x" : (axes_ == 2 ? "x + 7 * y" : "x + 7 * y + 11 * z");
        text += fmt::format(
            "field a: f32 = mod(({0}) * 5, 13) / 7 - 0.8\nfield b: f64 = 1 / (1.5 + {0})\n"
            "field n: {1} = mod({0}, 5) - 1\n",
            place, oneOf({"u8", "i32", "i64"}));
        const auto add = [&](const char* form, const std::vector<std::string>& parts) {
            text += fmt::format(fmt::runtime(form), parts[0], parts[1], parts[2], parts[3]) + '\n';
        };
        add("step {} {{ let t = {}  a = clamp(t[{}] + {}, -9, 9) }}",
            {oneOf({"", "red", "black"}), real(3), offset(), real(2)});
        add("step {{ b = clamp({}, -9, 9)  if {} {{ b = 0.25 }} else if {} {{ n = mod({}, 300) }} "
            "}}",
            {real(3), truth(2), truth(1), whole(3)});
        add("step in {} {{ if {} {{ n = clamp({}, -99, 99) }} a = clamp({}, -9, 9) }}",
            {eachAxis([&] { return fmt::format("{} .. 3", dice_.between(0, 1)); }), truth(1),
             whole(2), real(1)});
        return text;
    }

    std::string offset() {
        return eachAxis([&] { return std::to_string(dice_.between(-3, 3)); });
    }

    std::string real(int depth) {
        return depth == 0 ? oneOf({"a", "b", "p", "0.3", "(x / 7)"})
                          : filled(depth, {"(R + R)", "(R - W)", "(R * R)", "(R / (1 + abs(R)))",
                                           "R[O]", "R[O]", "laplacian(R)", "ddx(R)", "ahead(R)",
                                           "min(R, R)", "(-R)", "(if T then R else W)",
                                           "sqrt(abs(R))", "floor(R)", "f32(R)", "f64(W)",
                                           "((R)^2)", "sum(R[O] * i for i in 1 .. 2)"});
    }

    std::string oneOf(const std::vector<std::string>& texts) {
        return texts[dice_.between(0, std::ssize(texts) - 1)];
    }

private:
    std::string whole(int depth) {
        return depth == 0
                   ? oneOf({"n", "x", "step", "3", {"xyz"[axes_ - 1]}})
                   : filled(depth, {"(W + W)", "(W * W)", "W[O]", "laplacian(W)", "int(R)",
                                    "int(T)", "max(W, W)", "div(W, 2 + abs(W))", "mod(W, W - 2)",
                                    "(if n != 0 then div(W, n) else W)[O]"});
    }

    std::string truth(int depth) {
        return filled(std::max(depth, 1),
                      depth <= 1
                          ? std::vector<std::string>{"(R < a)", "(W >= n)", "(x == W)"}
                          : std::vector<std::string>{"(T and T)", "(T or T)", "(not T)", "T[O]"});
    }

    /// Capitals stand for a real, a whole number, a truth and an offset.
    std::string filled(int depth, const std::vector<std::string>& forms) {
        std::string text;
        for (const char letter : oneOf(forms)) {
            switch (letter) {
            case 'R':
                text += real(depth - 1);
                break;
            case 'W':
                text += whole(depth - 1);
                break;
            case 'T':
                text += truth(depth - 1);
                break;
            default:
                text += letter == 'O' ? offset() : std::string{letter};
            }
        }
        return text;
    }

    std::string eachAxis(const std::function<std::string()>& part) const {
        std::string text = part();
        for (int axis = 1; axis < axes_; ++axis) {
            text += ", " + part();
        }
        return text;
    }

    Dice dice_;
    int axes_;
};

/// What models mean, held against things that share no code with the lowering.
class MeaningTest : public QObject {
    Q_OBJECT

    /// Reference is quick to start, and so tries many more.
    static int modelsToTry(const Execution& execution) {
        return execution.backend == Backend::Reference ? 600 : (gpu().available() ? 24 : 6);
    }

private slots:
    void initTestCase_data() {
        QTest::addColumn<Execution>("execution");
        for (const Backend backend : {Backend::Reference, Backend::Serial, Backend::Cuda}) {
            QTest::newRow(nameOf(backend).data()) << Execution{backend};
        }
    }

    void init() { TESSERA_SKIP_MISSING_EXECUTION(); }

    void randomModelsDoWhatTheManualSays() {
        QFETCH_GLOBAL(const Execution, execution);
        int faults = 0;
        for (int seed = 0; seed < modelsToTry(execution); ++seed) {
            const SourceText source("random", ShiftingModel(seed).text());
            TreeEvaluator expected(source);
            const Fields found = started(source, execution);
            try {
                for (int step = 0; step < 2; ++step) {
                    expected.step();
                    found->advance(1);
                }
            } catch (const TreeEvaluator::Fault&) {
                ++faults;
                TESSERA_CONTAINS(errorOf<BlowUpError>([&] { found->advance(1); }), "random:");
                continue;
            }
            for (const char* field : {"a", "b", "n"}) {
                QVERIFY2(cellsOf(found, field) == expected.cellsOf(field), source.text().c_str());
            }
        }
        QVERIFY(execution.backend != Backend::Reference || (faults > 10 && faults < 300));
    }

    /// Also with random(), and with fields of other shapes.
    void aShiftIsAsIfTheExpressionWereStored() {
        QFETCH_GLOBAL(const Execution, execution);
        for (int seed = 0; seed < modelsToTry(execution); ++seed) {
            ShiftingModel model(seed);
            const std::string header = model.header();
            const std::string shape = model.oneOf({"", "staggered x"});
            const std::string expression = model.real(2);
            const std::string inner = model.offset();
            const std::string outer = model.offset();
            const SourceText source(
                "stored",
                fmt::format(
                    "{0} field a: f64 = random() field b: f64 along x = random() field n: i32 = x "
                    "field wide: f64 {1} = random() field stored: f64 {1} field moved: f64 {1} "
                    "step {{ let e = wide[{3}] + a[{3}] * random() + {2}  stored = e  moved = "
                    "e[{4}] }} "
                    "step {{ stored = stored[{4}] }}",
                    header, shape, expression, inner, outer));
            const Fields fields = started(source, execution);
            if (errorOf<BlowUpError>([&] { fields->advance(1); }).startsWith("(nothing")) {
                QVERIFY2(cellsOf(fields, "moved") == cellsOf(fields, "stored"),
                         source.text().c_str());
            }
        }
    }
};

TESSERA_SUITE(MeaningTest)

} // namespace
} // namespace tessera::test

#include "meaning_test.moc"
