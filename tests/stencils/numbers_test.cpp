#include "stencils/stencil_models.h"
#include "support/backends.h"
#include "support/checks.h"
#include "support/registry.h"

#include <fmt/format.h>

namespace tessera::test {
namespace {

/// Whole numbers, sums and faults, on every backend.
class NumbersTest : public QObject {
    Q_OBJECT

    static Fields after(Index steps, const std::string& text) {
        QFETCH_GLOBAL(const Execution, execution);
        Fields simulation = started({"a.stencil", text}, execution);
        simulation->advance(steps);
        return simulation;
    }

    /// Each expression is reported, and must print as given.
    static void checkReports(std::string text,
                             const std::vector<std::pair<std::string, std::string>>& rows) {
        for (std::size_t at = 0; at < rows.size(); ++at) {
            text += fmt::format("\nreport r{} = {}", at, rows[at].first);
        }
        const Values values = after(0, text)->values();
        for (std::size_t at = 0; at < rows.size(); ++at) {
            const Value& value = values.at(fmt::format("r{}", at));
            const auto* real = std::get_if<double>(&value);
            QString found = QString::fromStdString(real != nullptr ? fmt::format("real {}", *real)
                                                                   : formatValue(value));
            QCOMPARE(rows[at].first + " = " + found.remove(',').toStdString(),
                     rows[at].first + " = " + rows[at].second);
        }
    }

private slots:
    void initTestCase_data() {
        QTest::addColumn<Execution>("execution");
        for (const Backend backend : {Backend::Reference, Backend::OpenMp, Backend::Cuda}) {
            QTest::newRow(nameOf(backend).data()) << Execution{backend, 2};
        }
    }

    void init() { TESSERA_SKIP_MISSING_EXECUTION(); }

    void powersAndConstantsNeverWrap() {
        checkReports("grid 101 field n: i64 = 1000 * x field m: i64 = 2^63 - 1 field big: f64 = "
                     "n^4 + 1 step { n = n }",
                     {{"10^23", "real 1e+23"},
                      {"9223372036854775807 + 1", "real 9.223372036854776e+18"},
                      {"-(2^63)", "-9223372036854775808"},
                      {"div(10^30, 10^28) + mod(2^100, 7)", "102"},
                      {"2^64 + 1 > 2^64", "1"},
                      {"max(m)", "9223372036854775807"},
                      {"max(big)", "real 1e+20"},
                      {"sum(n^4 > 0)", "100"},
                      {"max(f64(x * 10^20))", "real 1e+22"},
                      {"min((-1)^x)", "real -1"},
                      {"max(int(3^mod(x, 31)))", "205891132094649"}});
    }

    void aWideNumberOverMinusOneKeepsItsBounds() {
        QFETCH_GLOBAL(const Execution, execution);
        const Fields fields = started(
            {"a", "grid 3 field n: i64 step { n = div(x * 2^40, -1) } report least = min(n)"},
            execution);
        fields->advance(1);
        QCOMPARE(reportOf(fields, "least"), -0x1p41);
    }

    void reportsOfWholeNumbersAreExact() {
        checkReports("grid 3000, 3 field n: i64 = 2^62 + x step { n = n }",
                     {{"sum(n)", "41505174165846504631500"},
                      {"sum(-n) + 9000 * max(n)", "13495500"},
                      {"min(n)", "4611686018427387904"},
                      {"max(n)^2 - min(n)^2", "27660892738527481642193"},
                      {"product(if x < 13 then -3 else 1)", "-4052555153018976267"},
                      {"product(if x < 30 then 2 else 1)", "real 1.2379400392853803e+27"},
                      {"product(if x < 5 then x + 1.5 else 1)", "real 34278637.08114624"}});
    }

    void aSumKeepsItsSmallTerms() {
        checkReports("grid 300, 200 field c: f64 = if x + y == 0 then 2.0^60 else if x + y == 498 "
                     "then -2.0^60 else 2.0^-40 step { c = c }",
                     {{"sum(c) * 2^40", "real 59998"},
                      {"sum(0.1) - 6000", "real 0"},
                      {"sum(1e308) > 1e308", "1"}});
    }

    void aFaultNamesItsPlace_data() {
        QTest::addColumn<QString>("text");
        QTest::newRow("2:12: this divides a whole number by zero, in step 3")
            << "step { n = div(7, x + y + 3 - step) }";
        QTest::newRow("2:11: this divides a whole number by zero, in step 1")
            << "step { if mod(n, n) == 0 { u = 1 } }";
        QTest::newRow(
            "2:12: this converts NaN, or a number past 64 bits, to a whole number, in step 2")
            << "step { n = int(sqrt(1.5 - step))[1, 0] }";
        QTest::newRow(
            "2:12: this converts NaN, or a number past 64 bits, to a whole number, in step 19")
            << "step { n = int(10.0^step) }";
        QTest::newRow("2:16: this passes the 64 bits of a whole number, in step 9")
            << "step { n = step^20 }";
        QTest::newRow("2:17: this passes the 64 bits of a whole number, in a start value")
            << "field m: i64 = 2^64 step { n = m }";
        QTest::newRow("2:31: this divides a whole number by zero, in a report at step 30")
            << "step { n = x } report r = sum(div(1, n))";
    }

    void aFaultNamesItsPlace() {
        QFETCH(const QString, text);
        TESSERA_CONTAINS(
            errorOf<BlowUpError>([&] {
                after(30, "grid 64, 40 field n: i64 field u: f32\n" + text.toStdString())->values();
            }),
            QTest::currentDataTag());
    }

    void aBranchThatIsNotTakenHasNoFault() {
        checkReports(
            "grid 4 edges plane field n: i64 = x field m: i64 = if n != 0 and div(6, n) > 2 then "
            "div(6, n) else 0 "
            "field k: i64 = div(6, x + 1)[-1] step { let q = div(1, n) if n > 0 { m = q } }",
            {{"sum(m)", "9"}, {"sum(k)", "11"}, {"if min(n) > 0 then sum(div(1, n)) else 5", "5"}});
    }
};

TESSERA_SUITE(NumbersTest)

} // namespace
} // namespace tessera::test

#include "numbers_test.moc"
