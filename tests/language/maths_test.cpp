#include "kinds/arrays/array_simulation.h"
#include "stencils/stencil_models.h"
#include "support/backends.h"
#include "support/checks.h"
#include "support/registry.h"
#include "support/shipped.h"

#include <fmt/format.h>
#include <mpfr.h>

#include <cmath>
#include <numbers>

namespace tessera::test {
namespace {

using Numbers = std::vector<double>;
using Oracle = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);

class Precise {
public:
    explicit Precise(double value, mpfr_prec_t bits = 53) {
        mpfr_init2(&number_, bits);
        mpfr_set_d(&number_, value, MPFR_RNDN);
    }
    Precise(const Precise&) = delete;
    Precise& operator=(const Precise&) = delete;
    ~Precise() { mpfr_clear(&number_); }

    mpfr_ptr get() { return &number_; }

private:
    __mpfr_struct number_{};
};

/// Enough for the whole quotient of any two doubles.
constexpr mpfr_prec_t kEveryBit = 2200;

template <auto kFunction> int ofFirst(mpfr_ptr result, mpfr_srcptr a, mpfr_srcptr, mpfr_rnd_t way) {
    return kFunction(result, a, way);
}

template <int kExponent> int toThe(mpfr_ptr result, mpfr_srcptr a, mpfr_srcptr, mpfr_rnd_t way) {
    return mpfr_pow_si(result, a, kExponent, way);
}

template <mpfr_rnd_t kWay>
int wholeQuotient(mpfr_ptr result, mpfr_srcptr a, mpfr_srcptr b, mpfr_rnd_t way) {
    Precise exact(0, kEveryBit);
    mpfr_div(exact.get(), a, b, kWay);
    mpfr_rint(exact.get(), exact.get(), kWay);
    return mpfr_set(result, exact.get(), way);
}

int flooredRemainder(mpfr_ptr result, mpfr_srcptr a, mpfr_srcptr b, mpfr_rnd_t way) {
    Precise rest(0);
    mpfr_fmod(rest.get(), a, b, way);
    return mpfr_sgn(rest.get()) * mpfr_sgn(b) < 0 ? mpfr_add(result, rest.get(), b, way)
                                                  : mpfr_set(result, rest.get(), way);
}

struct Formula {
    const char* text;
    Oracle oracle;
};

const std::vector<Formula>& sharedFormulas() {
    static const std::vector<Formula> kFormulas{{"exp(a)", ofFirst<mpfr_exp>},
                                                {"log(a)", ofFirst<mpfr_log>},
                                                {"sin(a)", ofFirst<mpfr_sin>},
                                                {"cos(a)", ofFirst<mpfr_cos>},
                                                {"tanh(a)", ofFirst<mpfr_tanh>},
                                                {"a ^ b", mpfr_pow},
                                                {"a ^ 3", toThe<3>},
                                                {"a ^ 50", toThe<50>},
                                                {"a ^ (-7)", toThe<-7>},
                                                {"a ^ 301", toThe<301>},
                                                {"mod(a, b)", flooredRemainder}};
    return kFormulas;
}

/// The numbers on either side of the true result, which are one if it is representable.
template <class Real> std::pair<double, double> bracketOf(Oracle oracle, double a, double b) {
    const auto rounded = [&](mpfr_rnd_t way) -> double {
        Precise result(0);
        oracle(result.get(), Precise(a).get(), Precise(b).get(), way);
        return sizeof(Real) == sizeof(float) ? mpfr_get_flt(result.get(), way)
                                             : mpfr_get_d(result.get(), way);
    };
    return {rounded(MPFR_RNDD), rounded(MPFR_RNDU)};
}

/// Pairs of arguments: ordinary, huge and tiny ones, and those that are hard for some function.
template <class Real> std::pair<Numbers, Numbers> arguments(bool withDenormals) {
    using Limits = std::numeric_limits<Real>;
    Dice dice(7);
    const auto within = [&](double size) {
        return std::ldexp(static_cast<double>(dice.between(-(Index{1} << 53), Index{1} << 53)),
                          -53) *
               size;
    };
    const auto whole = [&](Index size) { return static_cast<double>(dice.between(-size, size)); };
    const auto anySize = [&] {
        return std::ldexp(within(1), static_cast<int>(dice.between(Limits::min_exponent - 50,
                                                                   Limits::max_exponent)));
    };
    std::pair<Numbers, Numbers> all;
    const auto add = [&](double a, double b) {
        const auto fits = [&](Real each) {
            return std::isnormal(each) || (withDenormals && std::isfinite(each) && each != 0);
        };
        if ((fits(static_cast<Real>(a)) || a == 0) && fits(static_cast<Real>(b))) {
            all.first.push_back(static_cast<Real>(a));
            all.second.push_back(static_cast<Real>(b));
        }
    };
    const double widest = std::log(Limits::max()) * 1.06;
    for (int round = 0; round < (gpu().available() ? 4000 : 500); ++round) {
        add(anySize(), anySize());
        add(anySize(), within(2));
        add(within(1), within(1));
        add(within(30), within(30));
        add(within(widest), within(3));
        add(whole(40), whole(12));
        add(std::pow(whole(3000), 2), whole(3) / 2);
        add(whole(Index{1} << dice.between(1, 40)) * std::numbers::pi / 2, within(1e-3));
        for (const double base : {1 + within(0.42), 1 + within(1e-6)}) {
            add(base, within(widest) / std::log(base));
        }
        const double divisor = within(9);
        add(divisor * whole(Index{1} << dice.between(1, 54)), divisor);
    }
    for (int exponent = 0; exponent <= 22; ++exponent) {
        add(std::pow(10, exponent), 1);
    }
    // The double that is nearest of all to a multiple of a quarter turn.
    add(std::ldexp(6381956970095103.0, 797), 1);
    add(1e22, 3);
    add(Limits::max(), 1);
    return all;
}

QString mismatch(const char* formula, double a, double b, double found, double below) {
    return QString::fromStdString(
        fmt::format("{} of {}, {} is {}, and not {}", formula, a, b, found, below));
}

/// Both languages' functions against MPFR, on every backend.
class MathsTest : public QObject {
    Q_OBJECT

    template <class Real>
    static Fields stencilResults(const std::vector<Formula>& formulas, const Execution& execution) {
        const auto [first, second] = arguments<Real>(false);
        const char* type = sizeof(Real) == sizeof(float) ? "f32" : "f64";
        std::string text =
            fmt::format("grid {0} field a: {1} field b: {1} field r(i in 0 .. {2}): {1} step {{",
                        first.size(), type, formulas.size() - 1);
        for (std::size_t at = 0; at < formulas.size(); ++at) {
            text += fmt::format(" r({}) = {}", at, formulas[at].text);
        }
        Fields fields = started({"maths", text + " }"}, execution);
        fields->writeArray(
            0, {}, CellArray::packed(first.data(), Storage::F64, {std::ssize(first), 1, 1}));
        fields->writeArray(
            1, {}, CellArray::packed(second.data(), Storage::F64, {std::ssize(first), 1, 1}));
        // Many results are infinite or NaN, and are held against MPFR's like the rest.
        fields->runSteps(1, 1);
        return fields;
    }

    template <class Real> static void checkStencil() {
        QFETCH_GLOBAL(const Execution, execution);
        std::vector<Formula> formulas = sharedFormulas();
        formulas.insert(formulas.end(), {{"div(a, b)", wholeQuotient<MPFR_RNDD>},
                                         {"tan(a)", ofFirst<mpfr_tan>},
                                         {"sinh(a)", ofFirst<mpfr_sinh>},
                                         {"cosh(a)", ofFirst<mpfr_cosh>},
                                         {"erf(a)", ofFirst<mpfr_erf>},
                                         {"atan2(a, b)", mpfr_atan2}});
        const Fields fast = stencilResults<Real>(formulas, execution);
        const Fields slow = stencilResults<Real>(formulas, {Backend::Reference});
        const auto [first, second] = arguments<Real>(false);
        for (Index at = 0; at < std::ssize(formulas); ++at) {
            const auto results = [&](const Fields& fields) {
                return numbersIn(fields->read(wholeLayer(*fields, 2 + at)),
                                 fields->schema().layers[0].storage);
            };
            const Numbers found = results(fast);
            const Numbers plain = results(slow);
            for (std::size_t cell = 0; cell < found.size(); ++cell) {
                const auto [below, above] =
                    bracketOf<Real>(formulas[at].oracle, first[cell], second[cell]);
                const double value = found[cell];
                const auto isDenormal = [](double x) {
                    return x != 0 && std::abs(x) < std::numeric_limits<Real>::min();
                };
                const bool isFlushed =
                    value == 0 && (isDenormal(below) || isDenormal(above) ||
                                   isDenormal(std::fmod(first[cell], second[cell])));
                const bool isRight = std::isnan(below)
                                         ? std::isnan(value) && std::isnan(plain[cell])
                                         : (value == below || value == above || isFlushed) &&
                                               value == plain[cell] && !isDenormal(value);
                QVERIFY2(isRight, qPrintable(mismatch(formulas[at].text, first[cell], second[cell],
                                                      value, below)));
            }
        }
    }

    static Numbers arrayResults(const std::vector<Formula>& formulas, const Execution& execution) {
        const auto [first, second] = arguments<double>(true);
        // Arguments that a function refuses are replaced by 1.
        std::array<array::Table, 2> inputs;
        std::string body;
        for (std::size_t at = 0; at < formulas.size(); ++at) {
            body += fmt::format("a := p[{0}, i]; b := q[{0}, i]; s[{0}, i] := {1}; ", at + 1,
                                formulas[at].text);
            for (std::size_t cell = 0; cell < first.size(); ++cell) {
                inputs[0].cells.push_back(
                    {.real = isDefined(formulas[at], first[cell], second[cell]) ? first[cell] : 1});
                inputs[1].cells.push_back({.real = second[cell]});
            }
        }
        inputs[0].shape = inputs[1].shape = {std::ssize(formulas), std::ssize(first)};
        const array::Recipe recipe{"maths.mo",
                                   "function f input Real x[m, n]; input Real y[m, n]; input "
                                   "Integer m; input Integer n; output Real r[m, n]; "
                                   "protected parglobal Real p[m, n]; parglobal Real q[m, n]; "
                                   "parglobal Real s[m, n]; parglobal Real a; parglobal Real b; "
                                   "algorithm p := x; q := y; parfor i in 1:n loop " +
                                       body + "end parfor; r := s; end f;",
                                   "",
                                   {},
                                   {{"x", std::make_shared<array::Table>(inputs[0])},
                                    {"y", std::make_shared<array::Table>(inputs[1])}}};
        const auto simulation = programScenario(recipe, {}).start(execution);
        simulation->advance(9);
        Numbers results;
        for (const array::Cell cell :
             simulation->as<ArraySimulation>()->read(0, 0, std::ssize(inputs[0].cells))) {
            results.push_back(cell.real);
        }
        return results;
    }

    static bool isDefined(const Formula& formula, double a, double b) {
        const double result = bracketOf<double>(formula.oracle, a, b).first;
        return a == 0 ? std::isfinite(result) : !std::isnan(result);
    }

private slots:
    void initTestCase_data() {
        QTest::addColumn<Execution>("execution");
        for (const InstructionSet set : kInstructionSets) {
            QTest::newRow(nameOf(set).data()) << Execution{.instructionSet = set};
        }
        QTest::newRow("cuda") << Execution{Backend::Cuda};
    }

    void init() { TESSERA_SKIP_MISSING_EXECUTION(); }

    void stencilsInFloats() { checkStencil<float>(); }
    void stencilsInDoubles() { checkStencil<double>(); }

    void arrayPrograms() {
        QFETCH_GLOBAL(const Execution, execution);
        std::vector<Formula> formulas = sharedFormulas();
        formulas.insert(formulas.end(), {{"tan(a)", ofFirst<mpfr_tan>},
                                         {"sinh(a)", ofFirst<mpfr_sinh>},
                                         {"cosh(a)", ofFirst<mpfr_cosh>},
                                         {"log10(a)", ofFirst<mpfr_log10>},
                                         {"rem(a, b)", mpfr_fmod},
                                         {"div(a, b)", wholeQuotient<MPFR_RNDZ>}});
        const Numbers found = arrayResults(formulas, execution);
        QVERIFY(found == arrayResults(formulas, {Backend::Reference}));
        const auto [first, second] = arguments<double>(true);
        for (std::size_t at = 0; at < found.size(); ++at) {
            const Formula& formula = formulas[at / first.size()];
            const double a = first[at % first.size()];
            const double b = second[at % first.size()];
            const auto [below, above] = bracketOf<double>(formula.oracle, a, b);
            QVERIFY2(found[at] == below || found[at] == above || !isDefined(formula, a, b),
                     qPrintable(mismatch(formula.text, a, b, found[at], below)));
        }
    }
};

TESSERA_SUITE(MathsTest)

} // namespace
} // namespace tessera::test

#include "maths_test.moc"
