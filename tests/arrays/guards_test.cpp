#include "kinds/arrays/compiler/interval.h"
#include "kinds/arrays/compiler/kernel_printer.h"
#include "kinds/arrays/executors/product_split.h"
#include "kinds/arrays/geometry.h"
#include "programs.h"

#if TESSERA_WITH_CUDA
#include "device/gpu_runtime.h"
#endif

namespace tessera::test {
namespace {

/// A parfor of random Integer statements, whose subscripts are now and then out of range.
class RandomLoop {
public:
    explicit RandomLoop(std::uint64_t seed) : dice_(seed) {}

    std::string text() {
        return "parallel function g input Integer a, b; output Integer c = a - b; algorithm if a < "
               "b "
               "then c := b; end if; end g; function f parglobal input Integer n, m; parglobal "
               "output "
               "Integer out[n]; protected parglobal Integer a[m] = 1:m, x, y; algorithm parfor i "
               "in 1:n "
               "loop x := 1; y := 2; " +
               statements(2) + " out[i] := out[i] + x + y; end parfor; end f;";
    }

private:
    std::string pick(const std::vector<std::string>& choices) {
        return choices[dice_.between(0, std::ssize(choices) - 1)];
    }
    std::string name() { return pick(names_); }

    std::string number(int depth) {
        if (depth == 0) {
            return pick({name(), name(), "1", "3"});
        }
        const std::string first = number(depth - 1);
        const std::string second = number(depth - 1);
        return fmt::format(
            fmt::runtime(pick({"({0} + {1})", "({0} - {1})", "({0} * {1})", "min({0}, {1})",
                               "max({0}, {1})", "div({0}, {1})", "mod({0}, {1})", "abs({0})",
                               "g({0}, {1})", "a[{0}]", "{0}", "(if {2} then a[{3}] else {1})"})),
            first, second, condition(), name());
    }

    std::string condition() {
        const auto comparison = [&] {
            std::string text = name();
            text += pick({" < ", " <= ", " > ", " >= ", " == ", " <> "});
            return text + number(0);
        };
        std::string text = pick({"", "", "not "});
        text += comparison();
        text += pick({" and ", " or "});
        return text + comparison();
    }

    std::string statements(int depth) {
        std::string text;
        for (Index count = dice_.between(1, 2); count > 0; --count) {
            const Index kind = dice_.between(0, depth > 0 ? 4 : 1);
            const std::string value = number(2);
            if (kind < 2) {
                text += fmt::format("{} := {};", pick({"x", "y", "out[i]"}), value);
            } else if (kind < 4) {
                text += "if " + condition() + " then ";
                text += statements(depth - 1) + " else ";
                text += statements(depth - 1) + " end if;";
            } else {
                text += fmt::format("for j{} in {} loop ", depth,
                                    pick({"1:m", "i:-2:1", "2:n - i:m", "i - 1:i + 1"}));
                names_.push_back(fmt::format("j{}", depth));
                text += statements(depth - 1);
                text += "if " + condition() + " then break; end if; end for;";
                names_.pop_back();
            }
        }
        return text;
    }

    Dice dice_;
    std::vector<std::string> names_{"i", "i", "x", "y", "n", "m"};
};

} // namespace

/// The proofs that let compiled kernels leave checks out.
class GuardsTest : public QObject {
    Q_OBJECT

    static std::string outcomeOf(const array::Recipe& recipe, const Execution& execution) {
        try {
            return outputsOf(*runProgram(recipe, execution));
        } catch (const SourceError& error) {
            return error.what();
        }
    }

    /// With every scalar n, and every array of m cells along each side.
    static array::Guards guardsOf(const array::Program& program, const array::Geometry& geometry,
                                  Index n, Index m) {
        const auto kernel = std::ranges::find(program.functions, array::Function::Kind::Kernel,
                                              &array::Function::kind);
        array::CallFrame frame(program, kernel - program.functions.begin());
        for (const Index input : kernel->inputs) {
            const array::Variable& variable = kernel->variables[input];
            frame.scalars[input].whole = variable.name == "m" ? m : n;
            if (variable.isArray) {
                frame.arrays[input].sizes.fill(variable.name == "out" ? n : m);
            }
        }
        return guardsFor(program, frame, geometry);
    }

private slots:
    void intervalsHoldEveryResult() {
        using array::Op;
        Dice dice(1);
        const auto edgy = [&] {
            const std::array centres{Index{0}, Index{0}, Index{1} << 32, array::kMostWhole - 3,
                                     2 - array::kMostWhole};
            return centres.at(dice.between(0, 4)) + dice.between(-3, 3);
        };
        for (int trial = 0; trial < 20'000; ++trial) {
            std::array a{edgy(), edgy(), edgy()};
            std::array b{edgy(), edgy(), edgy()};
            std::ranges::sort(a);
            std::ranges::sort(b);
            for (const Op op : {Op::Negate, Op::Magnitude, Op::Add, Op::Subtract, Op::Multiply,
                                Op::Divide, Op::Modulo, Op::Least, Op::Most}) {
                QVERIFY(
                    b[1] == 0 ||
                    resultsOf(op, {a[0], a[2]}, {b[0], b[2]})
                        .contains(calculate(op, array::Type::Integer, {a[1]}, {b[1]}, {}).whole));
            }
        }
    }

    void whatFailsWasGuarded() {
        int failures = 0;
        int unguarded = 0;
        for (std::uint64_t seed = 0; seed < 1500; ++seed) {
            const std::string text = RandomLoop(seed).text();
            const Index n = 1 + static_cast<Index>(seed % 7);
            const Index m = 3 + static_cast<Index>(seed % 11);
            const array::Guards guards =
                guardsOf(array::lower({"t.mo", text}), array::iterationsOf({n, 1, 1}, 1), n, m);
            unguarded += guards.checks.empty() ? 1 : 0;
            try {
                runProgram({"t.mo", text, "", {{"n", n}, {"m", m}}}, kInterpreted);
            } catch (const SourceError& error) {
                QVERIFY2(guards.checks.contains(error.place), error.what());
                ++failures;
            }
        }
        QVERIFY(failures > 200 && unguarded > 200);
    }

    void compiledLoopsEndAsInterpretedOnes_data() { addArrayBackends(); }
    void compiledLoopsEndAsInterpretedOnes() {
        QFETCH(const Execution, execution);
        if (!whyMissing(execution).empty() ||
            (execution.backend != Backend::OpenMp && execution.backend != Backend::Cuda)) {
            QSKIP("it is for openmp, and for cuda where there is a GPU");
        }
        for (std::uint64_t seed = 0; seed < 24; ++seed) {
            const array::Recipe recipe{
                "t.mo", RandomLoop(seed).text(), "", {{"n", 70}, {"m", 60 + 300 * (seed % 3)}}};
            QCOMPARE(outcomeOf(recipe, execution), outcomeOf(recipe, kInterpreted));
        }
    }

    void plainLoopsNeedNoGuards() {
        const auto guardsIn = [](const std::string& body) {
            return guardsOf(
                array::lower(
                    {"t.mo", "function f parglobal input Integer n; parglobal output Real a[n]; "
                             "algorithm parfor i in 1:n loop " +
                                 body + " end parfor; end f;"}),
                array::iterationsOf({100, 1, 1}, 1), 100, 100);
        };
        const array::Guards none;
        QVERIFY(
            none.covers(guardsIn("a[i] := if i > 1 and i < n then a[i - 1] + a[i + 1] else 0;")));
        QVERIFY(
            none.covers(guardsIn("for j in i:7:n loop a[j] := a[mod(j * j, n) + 1]; end for;")));
        QCOMPARE(guardsIn("a[i] := a[i + 1];").checks.size(), 1U);
        QCOMPARE(guardsIn("while a[i] < 1 loop end while;").polls.size(), 1U);
    }

    void kernelsCompileForAGpu() {
#if TESSERA_WITH_CUDA
        const array::Program program =
            array::lower({"t.mo", shippedProgram("matrix-product").text});
        const array::Variant variant{{.everything = true}, {32, 8, 1}, { 1024, 1024 }};
        std::vector sources{array::sourceAround("fold.cu", "cuda_fold.cu", "", {})};
        for (const Index kernel :
             {std::ssize(program.functions) - 2, std::ssize(program.functions) - 1}) {
            sources.push_back(array::sourceAround("kernel.cu", "cuda_driver.h",
                                                  printKernel(program, kernel, variant),
                                                  {"-DTESSERA_THREADS=256"}));
        }
        for (const KernelSource& source : sources) {
            QVERIFY(compileForDevice(source, 90).starts_with("\177ELF"));
        }
#else
        QSKIP("this build has no CUDA");
#endif
    }

    void aProductsSplitFindsTheBalanceWithoutALateCpu() {
        // The first measurement flatters the CPU, which in truth has a ninth of the GPU's speed.
        array::ProductSplit split(9, 1.5);
        constexpr Index kRows = 10'000;
        for (int call = 0; call < 10; ++call) {
            const Index cpu = split.cpuRows(kRows);
            QVERIFY(9 * cpu < kRows - cpu);
            split.note(kRows - cpu, static_cast<double>(kRows - cpu) / 9, cpu,
                       static_cast<double>(cpu));
        }
        QVERIFY(split.cpuRows(kRows) > 850);
    }
};

TESSERA_SUITE(GuardsTest)

} // namespace tessera::test

#include "guards_test.moc"
