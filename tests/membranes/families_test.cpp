#include "systems.h"

#include <bit>

namespace tessera::test {

/// The specific simulators, against the generic one and against arithmetic.
class MembraneFamilyTest : public QObject {
    Q_OBJECT

    struct RandomFormula {
        Index variables;
        std::vector<std::vector<Index>> clauses;

        RandomFormula(Dice& dice, Index mostVariables, Index clausesEach)
            : variables(dice.between(1, mostVariables)),
              clauses(dice.between(1, clausesEach * variables)) {
            for (std::vector<Index>& clause : clauses) {
                clause.resize(dice.between(0, 60) == 0 ? 0 : dice.between(2, 5));
                for (Index& literal : clause) {
                    literal = dice.between(1, variables);
                    literal *= 2 * dice.between(0, 1) - 1;
                }
            }
        }

        SystemModel model(membrane::Design design) const {
            std::string text = fmt::format("p cnf {} {}\n", variables, clauses.size());
            for (const std::vector<Index>& clause : clauses) {
                text += fmt::format("{} 0\n", fmt::join(clause, " "));
            }
            return systemOf(text, design);
        }

        /// A set bit makes its variable false.
        std::vector<Index> solutions() const {
            std::vector<Index> found;
            for (Index leaf = 0; leaf < Index{1} << variables && found.size() < 1000; ++leaf) {
                const auto holds = [&](Index literal) {
                    return (leaf >> (std::abs(literal) - 1) & 1) == (literal < 0 ? 1 : 0);
                };
                if (std::ranges::all_of(clauses, [&](const auto& clause) {
                        return std::ranges::any_of(clause, holds);
                    })) {
                    found.push_back(leaf);
                }
            }
            return found;
        }
    };

    /// The generic simulator reads the exported program. The steps come singly, and in stints.
    static void compareWithGeneric(const SystemModel& model, const Execution& execution,
                                   Index longestStint) {
        const auto generic = startOn(systemOf(model->definition()), {});
        const auto specific = startOn(model, execution);
        Dice dice(1);
        do {
            const std::string difference = longestStint == 1 && execution.backend != Backend::Cuda
                                               ? differenceOf(*specific, *generic)
                                               : "";
            QVERIFY2(difference.empty(), fmt::format("{} at step {} of {}", difference,
                                                     generic->clock(), model->recipe().text)
                                             .c_str());
            QCOMPARE(specific->checksum(), generic->checksum());
            QCOMPARE(specific->view().holders(), generic->view().holders());
            const Index steps = dice.between(1, longestStint);
            QCOMPARE(specific->advance(steps).steps, generic->advance(steps).steps);
        } while (!generic->hasStopped());
        QVERIFY(specific->hasStopped());
        QVERIFY(specific->carpet().entries() == generic->carpet().entries());
        QCOMPARE(specific->checksum(), generic->checksum());
        const Index last = generic->view().membranes() - 1;
        QVERIFY(specific->view().membraneAt(last) == generic->view().membraneAt(last));
    }

    static SystemModel factor(Index x) {
        return systemOf(std::to_string(x), membrane::Design::Factor);
    }

private slots:
    void initTestCase_data() { addFastExecutions(); }
    void init() { TESSERA_SKIP_MISSING_EXECUTION(); }

    void satGivesTheGenericConfigurations() {
        QFETCH_GLOBAL(const Execution, execution);
        Dice dice(5);
        for (int round = 0; round < 24 && !QTest::currentTestFailed(); ++round) {
            const RandomFormula formula(dice, round < 18 ? 4 : 13, 3);
            for (const membrane::Design design : membrane::kSatDesigns) {
                compareWithGeneric(formula.model(design), execution, round < 14 ? 1 : 20);
            }
        }
    }

    void factorizationGivesTheGenericConfigurations() {
        QFETCH_GLOBAL(const Execution, execution);
        for (const Index x : {2, 3, 4, 6, 7, 9, 12}) {
            compareWithGeneric(factor(x), execution, 1);
        }
        for (const Index x : {15, 25, 35, 60, 127}) {
            compareWithGeneric(factor(x), execution, 7);
        }
    }

    void satMatchesBruteForce() {
        QFETCH_GLOBAL(const Execution, execution);
        Dice dice(7);
        std::array<int, 2> answers{};
        for (int round = 0; round < 40; ++round) {
            const RandomFormula formula(dice, 14, 6);
            const std::vector<Index> solutions = formula.solutions();
            const Index n = formula.variables;
            const Index m = std::ssize(formula.clauses);
            ++answers.at(solutions.empty() ? 0 : 1);
            for (const membrane::Design design : membrane::kSatDesigns) {
                const auto simulation = startOn(formula.model(design), execution);
                QCOMPARE(simulation->advance(100'000).steps,
                         design == membrane::Design::Cells
                             ? 5 * n + 2 * m + 3
                             : 3 * n + n * m + 2 * m + (solutions.empty() ? 4 : 3));
                QCOMPARE(simulation->solutions(), solutions);
                QCOMPARE(valueOf<bool>(*simulation, "satisfiable"), !solutions.empty());
                QCOMPARE(simulation->values().contains("assignment"), !solutions.empty());
            }
        }
        QVERIFY(std::ranges::min(answers) >= 8);
    }

    void theAssignmentIsInDimacsTerms() {
        QFETCH_GLOBAL(const Execution, execution);
        const auto simulation =
            startOn(systemOf("p cnf 3 3\n1 0 -2 0 2 3 0", membrane::Design::Cells), execution);
        simulation->advance(5);
        QVERIFY(!simulation->values().contains("satisfiable"));
        simulation->advance(100);
        QCOMPARE(valueOf<std::vector<Index>>(*simulation, "assignment"),
                 (std::vector<Index>{1, -2, 3}));
    }

    void everySmallNumberIsFactorized() {
        QFETCH_GLOBAL(const Execution, execution);
        for (Index x = 2; x < 260; x += x < 40 ? 1 : 11) {
            std::vector<Index> factors;
            for (Index z = 2; z < x; ++z) {
                factors.insert(factors.end(), x % z != 0 ? 0 : 1 + static_cast<int>(z * z == x), z);
            }
            const auto simulation = startOn(factor(x), execution);
            const Index steps = simulation->advance(1000).steps.clamped();
            QCOMPARE(valueOf<std::vector<Index>>(*simulation, "factors"), factors);
            const auto n = static_cast<Index>(std::bit_width(static_cast<std::uint64_t>(x))) - 1;
            QCOMPARE(valueOf<Index>(*simulation, "rules"), 8 * n * n + 80 * n + 77);
            if (factors.size() == 2) {
                const auto ones = [](std::uint64_t number) { return std::popcount(number); };
                QCOMPARE(steps, 9 * n + 13 + ones(factors[0]) + ones(factors[1]));
            } else if (factors.empty()) {
                QCOMPARE(steps, 9 * n + 11);
            }
        }
    }

    void picturesAndSwitchesAgreeWithReference() {
        QFETCH_GLOBAL(const Execution, execution);
        const char* const formula = "p cnf 5 4\n1 2 0 -1 3 0 -4 5 0 -2 -5 0";
        for (const SystemModel& model :
             {factor(21), systemOf(formula, membrane::Design::Cells),
              systemOf(formula, membrane::Design::Tissue), shippedSystem("coins")}) {
            const auto expected = startOn(model, {Backend::Reference});
            while (expected->advance(9).steps > 0) {
                const auto tested = startOn(model, execution);
                copyState(*expected, *tested);
                QVERIFY(tested->values() == expected->values());
                for (const membrane::Picture picture : model->pictures()) {
                    const Viewport viewport{
                        {-5000, -5000}, {170, 140}, 8192, model->viewOf(picture)};
                    std::array<Samples, 2> samples;
                    expected->sample(viewport, Residence::Host, samples[0]);
                    tested->sample(viewport, Residence::Host, samples[1]);
                    QVERIFY(samples[0].host == samples[1].host);
                    QVERIFY(std::ranges::min(samples[0].host) <= kTopLevel);
                }
            }
        }
    }
};

TESSERA_SUITE(MembraneFamilyTest)

} // namespace tessera::test

#include "families_test.moc"
