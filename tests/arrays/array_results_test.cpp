#include "programs.h"
#include "study/benchmark.h"
#include "support/shipped.h"

namespace tessera::test {

class ArrayResultsTest : public QObject {
    Q_OBJECT

    static Results resultsOf(std::string_view scalar, std::string_view lastCell) {
        return runText(
                   fmt::format(
                       "function f output Real x = {}; output Real v[3]; protected Real a[1, 1]; "
                       "algorithm a := a * a; v[1] := 1000; v[3] := {}; end f;",
                       scalar, lastCell))
            ->roundedResults();
    }

private slots:
    void roundingIsToleratedAndNoMore() {
        const Results exact = resultsOf("0", "2");
        QCOMPARE(checkRounded(exact, resultsOf("1e-12", "2.0001")), Check::Tolerance);
        QCOMPARE(checkRounded(exact, resultsOf("1e-4", "2")), Check::Failed);
        QCOMPARE(checkRounded(exact, resultsOf("0", "2.01")), Check::Failed);
        QVERIFY2(runText("function f output Real x = 1; end f;")->roundedResults().empty(),
                 "without a product, the bits must agree");
    }

    void aBenchmarkChecksProductsThatRoundDifferently() {
        const Scenario scenario = programScenario(
            {"t.mo", "function f output Real c[40, 40]; protected Real a[40, 40]; algorithm "
                     "for i in 1:40 loop for j in 1:40 loop a[i, j] := sin(i * j) / 3; end for; "
                     "end for; c := a * a; end f;"},
            {});
        const std::vector<Trial> trials = compareBackends(
            scenario, {.executions = {kInterpreted, {.backend = Backend::Serial}}, .repeats = 1});
        QCOMPARE(trials.size(), std::size_t{2});
        QVERIFY(std::ranges::any_of(trials, [](const Trial& trial) {
            return trial.check == Check::Tolerance || trial.check == Check::Checksum;
        }));
        QVERIFY(std::ranges::find(trials, Check::Failed, &Trial::check) == trials.end());
    }
};

TESSERA_SUITE(ArrayResultsTest)

} // namespace tessera::test

#include "array_results_test.moc"
