#include "programs.h"

#include "base/files.h"
#include "model/alarm.h"
#include "model/saving.h"
#include "support/shipped.h"

#include <cmath>
#include <numbers>

namespace tessera::test {

/// What every backend must do with launches and products.
class LaunchTest : public QObject {
    Q_OBJECT

    Execution execution_;

    static bool isSpecifiedProduct(const Simulation& simulation, double n) {
        const double sum = n * (n + 1) / 2;
        const double squares = sum * (2 * n + 1) / 3;
        std::vector<double> exact;
        for (Index at = 0; at < std::llround(n * n); ++at) {
            const double i = std::floor(static_cast<double>(at) / n) + 1;
            const double j = std::fmod(static_cast<double>(at), n) + 1;
            exact.push_back(squares + (i - j) * sum - n * i * j);
        }
        return numbersIn(simulation) == exact;
    }

private slots:
    void initTestCase_data() { addArrayBackends(); }
    void init() {
        TESSERA_SKIP_MISSING_EXECUTION();
        execution_ = execution;
    }

    void theProductIsExactInEveryForm() {
        for (const char* call : {"rows", "elements", "tiled", "blas"}) {
            for (const double n : {32, 45}) {
                QVERIFY2(
                    isSpecifiedProduct(
                        *runProgram(shipped("matrix-product", call, {{"n", n}}), execution_), n),
                    call);
            }
        }
    }

    void heatSettlesWhereItShould() {
        const auto run = runProgram(
            shipped("stationary-heat", "", {{"n", 17}, {"tolerance", 1e-11}}), execution_);
        QVERIFY(std::abs(realOutput(*run, "centre") - 25) < 1e-8);
        QVERIFY(std::abs(numbersIn(*run)[4 * 17 + 8] - 53.93252094) < 1e-8);
    }

    void eigenvaluesAreTheKnownOnes() {
        const std::vector<double> found =
            numbersIn(*runProgram(shipped("eigenvalues", "", {{"n", 64}}), execution_));
        QCOMPARE(found.size(), 64U);
        for (int k = 1; k <= 64; ++k) {
            QVERIFY(std::abs(found[k - 1] - (2 - 2 * std::cos(k * std::numbers::pi / 65))) < 2e-15);
        }
    }

    void theFitFindsItsParabolaInTheSameBits() {
        const auto clean =
            runProgram(shipped("least-squares", "", {{"n", 1500}, {"spread", 0}}), execution_);
        for (const auto& [name, value] : {std::pair{"a", 1}, {"b", 2}, {"c", -3}, {"worst", 0}}) {
            QVERIFY2(std::abs(realOutput(*clean, name) - value) < 1e-12, name);
        }
        const array::Recipe noisy = shipped("least-squares", "", {{"n", 40001}});
        static const std::uint64_t kChecksum = runProgram(noisy, kInterpreted)->checksum();
        QCOMPARE(runProgram(noisy, execution_)->checksum(), kChecksum);
    }

    void workItemsCountFromOne() {
        QCOMPARE(outputsOf(*runText(R"(
            parkernel function k
              parglobal output Integer ids[2, 2, 4], facts[4], last;
            protected
              Integer x = oclGetGlobalId(1), y = oclGetGlobalId(2), z = oclGetGlobalId(3);
            algorithm
              ids[z, y, x] := 1000 * oclGetGroupId(3) + 100 * oclGetLocalId(2) + 10 * oclGetGroupId(1) + oclGetLocalId(1);
              if x + y + z < 8 then return; end if;
              facts[1] := oclGetWorkDim(); facts[2] := oclGetGlobalSize(1);
              facts[3] := oclGetLocalSize(3); facts[4] := oclGetNumGroups(1);
              last := x * y * z;
            end k;
            parkernel function usual
              parglobal output Integer items;
            algorithm
              if oclGetGlobalId(1) == 1 then items := oclGetGlobalSize(1); end if;
            end usual;
            function f
              output Integer ids[:, :, :], facts[:], last, items;
            algorithm
              oclSetNumThreadsGlobalLocal3D({4, 2, 2}, {2, 2, 1});
              (ids, facts, last) := k();
              oclSetNumThreads(0);
              items := usual();
            end f;)",
                                    execution_)),
                 "items=65,536 last=16 "
                 "ids={1111,1112,1121,1122,1211,1212,1221,1222,2111,2112,2121,2122,2211,2212,2221,"
                 "2222} facts={3,4,1,2}");
    }

    void aGroupSharesItsLocalsAcrossBarriers() {
        QCOMPARE(outputsOf(*runText(R"(
            parallel function pair
              parlocal input Integer a[:];
              input Integer at, gap;
              output Integer total = a[at] + a[at + gap];
            end pair;
            parkernel function sums
              parlocal input Integer part[:];
              parglobal output Integer totals[oclGetNumGroups(1)];
            protected
              parlocal Integer bonus;
              Integer me = oclGetLocalId(1), gap = oclGetLocalSize(1), own[2];
            algorithm
              own[1 + mod(me, 2)] := oclGetGlobalId(1);
              part[me] := part[me] + sum(own);
              if me == gap then bonus := bonus + oclGetGroupId(1); end if;
              while true loop
                oclLocalBarrier();
                gap := div(gap, 2);
                if gap == 0 then break; end if;
                if me <= gap then part[me] := pair(part, me, gap); end if;
              end while;
              if me > 1 then return; end if;
              totals[oclGetGroupId(1)] := part[1] + bonus;
            end sums;
            function f
              output Integer totals[3];
            protected
              parlocal Integer scratch[128];
            algorithm
              oclSetNumThreads({384}, {128});
              totals := sums(scratch);
            end f;)",
                                    execution_)),
                 "totals={8257,24642,41027}");
    }

    void realsHaveTheSameBitsEverywhere() {
        const std::string text = R"(function f
              parglobal output Real y[300, 6];
            protected
              parglobal Real x;
            algorithm
              parfor i in 1:300 loop
                x := (i - 150.5) / 7;
                y[i, 1] := sin(x) * exp(x) + tanh(x) * x;
                y[i, 2] := log(abs(x)) + sqrt(abs(x));
                y[i, 3] := abs(x) ^ 0.3 - x ^ (-3);
                y[i, 4] := x * 1e-308 / 3;
                y[i, 5] := mod(x, 1.5) + ceil(x) + integer(x * 1e17);
                y[i, 6] := max(x * 1e308, min(-x, 0.0));
              end parfor;
            end f;)";
        QCOMPARE(runText(text, execution_)->checksum(), runText(text)->checksum());
    }

    void whatHasNoResultStopsTheRun() {
        for (const auto& [formula, message] :
             std::initializer_list<std::pair<const char*, const char*>>{
                 {"1 / (i - 3)", "2:3: this is zero"},
                 {"1 / (i - 3.0)", "2:3: this divides by zero"},
                 {"mod(1.5, i - 3.0)", "2:10: this divides by zero"},
                 {"sqrt(2 - i)", "2:6: this takes the square root"},
                 {"log10(3 - i)", "2:7: this takes the logarithm"},
                 {"(2 - i) ^ 0.5", "2:9: this power is undefined"},
                 {"(3 - i) ^ (-1)", "2:9: this power is undefined"},
                 {"integer(1e7 ^ i)", "2:9: this converts NaN, or a number past 64 bits"},
                 {"4000000000 * 4000000000", "2:12: these constants pass the 64 bits"}}) {
            const auto sumOver = [&, term = formula](const char* range, const char* guard) {
                return runText(std::string("function f output Real s = sum(") + guard + '\n' +
                                   term + " for i in " + range + "); end f;",
                               execution_);
            };
            TESSERA_CONTAINS(errorOf([&] { sumOver("1:3", ""); }), message);
            QCOMPARE(outputsOf(*sumOver("3:4", "if i > 2 then 1 else")), "s=2");
        }
    }

    void aLongDimensionIsCoveredWhole() {
        if (execution_.backend == Backend::Reference) {
            QSKIP("it would take long, and has no limits on its grid");
        }
        QCOMPARE(
            outputsOf(*runText(
                "function f output Integer s = sum(i * j for i in 1:9000000, j in 1:2); end f;",
                execution_)),
            "s=121,500,013,500,000");
    }

    void theFirstFailureIsReportedAndTheBackendLivesOn() {
        const std::string text = R"(parkernel function k
              parglobal input Real a[:];
              parglobal output Real b[64];
            algorithm
              b[oclGetGlobalId(1)] := a[100 * oclGetLocalId(1)];
              oclLocalBarrier();
            end k;
            function f
              parglobal input Integer fault;
              parglobal output Real a[5000], b[5000];
            algorithm
              parfor i in 1:100000 loop
                if fault == 1 then a[i] := b[i] + 1; end if;
                if fault == 2 then a[1] := div(1, 700 - i); end if;
                assert(fault <> 3 or i < 9, "nine");
              end parfor;
              oclSetNumThreads(64, 64);
              k(a);
              assert(false, "this comes later");
            end f;)";
        const auto errorWith = [&](double fault) {
            return errorOf([&] { runProgram({"t.mo", text, "", {{"fault", fault}}}, execution_); });
        };
        TESSERA_CONTAINS(errorWith(1),
                         "t.mo:13:38: the index 5001 is out of range: it must be from 1 to 5000");
        TESSERA_CONTAINS(errorWith(2), "t.mo:14:51: this is zero");
        TESSERA_CONTAINS(errorWith(3), "t.mo:15:17: the assertion fails: nine");
        TESSERA_CONTAINS(errorWith(4), "t.mo:5:41: the index 5100 is out of range");
    }

    void whatNeverEndsIsCancelled_data() {
        QTest::addColumn<std::string>("algorithm");
        const auto row = [](const char* name, const std::string& text) {
            QTest::newRow(name) << text;
        };
        row("host", "while true loop end while;");
        row("while",
            "parfor i in 1:100000 loop while i > 0 loop p[i] := p[i] + 1; end while; end parfor;");
        row("for", "parfor i in 1:9 loop for j in 1:4000000000000000000 loop p[i] := sqrt(p[i] + "
                   "j); end for; end parfor;");
        row("items", "parfor i in 1:200000000000 loop for j in 1:5000 loop if sqrt(i + j) == p[1] "
                     "then p[2] := 1; end if; end for; end parfor;");
        row("barrier", "k();");
    }
    void whatNeverEndsIsCancelled() {
        QFETCH(const std::string, algorithm);
        const Scenario scenario = programScenario(
            {"t.mo",
             "parkernel function k algorithm while true loop oclLocalBarrier(); end while; end k; "
             "function f parglobal output Real p[100000]; algorithm " +
                 algorithm + " end f;"},
            {});
        const std::unique_ptr<Simulation> run = scenario.start(execution_);
        // Only an alarm may be asked on another thread.
        const Alarm alarm([](double) { return true; });
        bool askedElsewhere = false;
        const Interrupt interrupt = [&, own = std::this_thread::get_id()] {
            askedElsewhere = askedElsewhere || std::this_thread::get_id() != own;
            return false;
        };
        // The first may be cancelled while it is compiled.
        for (int attempt = 0; attempt < 2; ++attempt) {
            QCOMPARE(run->advance(5, interrupt).stop, Stop::Interrupted);
            QVERIFY(!askedElsewhere);
            QVERIFY(run->isMidStep());
            QCOMPARE(run->generation(), 0);
            scenario.applyTo(*run);
            QVERIFY(!run->isMidStep());
        }
    }

    void aReplayThatNeverEndsIsCancelled() {
        const Scenario start = programScenario(
            {"t.mo", "function f output Real x; algorithm while true loop end while; end f;"}, {});
        const TemporaryFolder folder;
        saveSnapshot(*start.model, folder.path() / "a.tessera",
                     {.simulation = *start.start(execution_), .generation = 1});
        const Scenario saved = loadScenario({.source = folder.path() / "a.tessera"});
        const Alarm alarm([](double) { return true; });
        const std::unique_ptr<Simulation> run = saved.model->instantiate(execution_);
        TESSERA_CONTAINS(errorOf<Error>([&] { saved.applyTo(*run, [] { return true; }); }),
                         "cancelled");
    }

    void aStateGoesOnElsewhere() {
        // It is handed over within calls, whose arrays are shared with their callers.
        const array::Recipe recipe = shipped("matrix-product", "tiled", {{"n", 32}});
        for (Index steps = 0; steps <= 3; ++steps) {
            const auto here = startProgram(recipe, execution_);
            const auto there = ArrayModel(recipe).instantiate(kInterpreted);
            const auto back = ArrayModel(recipe).instantiate(execution_);
            here->advance(steps);
            copyState(*here, *there);
            copyState(*there, *back);
            QCOMPARE(there->checksum(), here->checksum());
            QCOMPARE(back->advance(9).steps, 3 - steps);
            QVERIFY(isSpecifiedProduct(*back, 32));
        }
    }

    void onlyCopiesToAndFromTheHostAreTransfers() {
        const std::string start =
            "function f output Real h[9]; protected parglobal Real p[9], q[9]; algorithm "
            "parfor i in 1:9 loop p[i] := i; end parfor; q := p;";
        QCOMPARE(runText(start + " end f;", execution_)->timings().transfer, 0.0);
        QVERIFY(runText(start + " h := q; end f;", execution_)->timings().transfer > 0);
    }

    void productsOfAnyShapeAgreeWithSums() {
        const std::string text = R"(function f
              parglobal input Integer m, k, n;
              output Real worst;
            protected
              Real a[m, k] = {mod(i * j, 7) - 3 for j in 1:k, i in 1:m}, c[m, n];
              parglobal Real b[k, n] = {mod(i + j * j, 5) for j in 1:n, i in 1:k}, pa[m, k] = a, pc[m, n];
            algorithm
              for turn in 1:3 loop
                c := a * b;
              end for;
              pc := c;
              worst := max(abs(pc[i, j] - sum(pa[i, l] * b[l, j] for l in 1:k)) for i in 1:m, j in 1:n);
            end f;)";
        const auto worstOf = [&](double m, double k, double n, const Execution& execution) {
            return realOutput(
                *runProgram({"t.mo", text, "", {{"m", m}, {"k", k}, {"n", n}}}, execution),
                "worst");
        };
        QCOMPARE(worstOf(7, 5, 3, execution_), 0.0);
        if (execution_.backend != Backend::Hybrid) {
            return;
        }
        Execution tight = execution_;
        for (const std::optional<double> split : {std::optional<double>(), {0.0}, {0.6}, {1.0}}) {
            // From a few small tiles to all at once.
            for (const Index bytes : {Index{200} << 10, Index{3} << 20, Index{0}}) {
                tight.split = split;
                tight.deviceMemory = bytes;
                QCOMPARE(worstOf(1100, 300, 530, tight), 0.0);
            }
        }
    }
};

TESSERA_SUITE(LaunchTest)

} // namespace tessera::test

#include "launch_test.moc"
