// SAT with active membranes, after Pérez-Jiménez, Romero-Jiménez and Sancho-Caparrini (2003).

#include "kinds/membranes/families/sat_family.h"
#include "kinds/membranes/families/script.h"

#include <bit>

namespace tessera::membrane {
namespace {

ObjectName objectOf(const Literal& literal, Index consumed) {
    return {literal.negated ? "nx" : "x", {literal.clause, literal.variable - consumed}};
}

CellPlanes cellPlanesFor(const Formula& formula) {
    std::vector<Word> lengths(formula.clauses + 1, 0);
    for (const Literal& literal : formula.literals) {
        ++lengths[literal.clause];
    }
    return {formula.variables, formula.clauses,
            static_cast<Index>(std::bit_width(std::ranges::max(lengths) | 1U)),
            static_cast<Index>(std::bit_width(formula.literals.size() | 1U))};
}

class CellSat final : public SatFamily {
public:
    explicit CellSat(Formula formula) : SatFamily(std::move(formula)), ofVariable_(n_ + 1) {
        script_.add({"[d{k} --> d{k+1}]'1"}, {{'k', 3 * n_ - 1, 3 * n_ + 2 * m_ + 2}});
        for (const char* rule : {"[c{m+1} --> c{m+2},t]'1", "[t]'1 --> +[]t",
                                 "+[c{m+2}]'1 --> -[]yes", "[d{3*n+2*m+3}]'1 --> +[]no"}) {
            script_.add({rule});
        }
        script_.addLine("/* The formula: x{i,j} or nx{i,j} for variable j in clause i. */");
        for (const Literal& literal : formula_.literals) {
            script_.addLine("@ms(2) += " + objectOf(literal, 0).text() + ';');
            ofVariable_[literal.variable].push_back(literal);
        }
    }

    std::string about() const override { return problem() + ", with active membranes."; }
    std::string program() const override { return script_.text(); }
    Index divisionsBy(Index step) const override { return std::min((step + 2) / 3, n_); }
    Index planes() const override { return at_.count(); }
    std::vector<Index> stageEnds() const override {
        return {3 * n_ - 1, checkOutStart(), checkOutStart() + 2 * m_};
    }

    void run(Index stage, Stint& stint) const override {
        if (stage < 2) {
            stint.launcher.begin(0);
            for (Index step = stint.first; step <= stint.last; ++step) {
                age(step, stint);
                stage == 0 ? generate(step, stint) : synchronise(step, stint);
            }
            stint.launcher.finish();
        } else if (stage == 2) {
            checkOut(stint);
        } else if (stint.first == checkOutStart() + 2 * m_ + 1) {
            const TermLists winners{{{.data = stint.sheet[at_.passed(m_)]}}, {0, 1}};
            const Index leaves = leavesAfter(stint.first);
            stint.launcher.begin(1);
            stint.launcher.launch(CountHolders{winners.stagedOn(stint.launcher, leaves)},
                                  ceilDiv(leaves, kWordCells));
            stint.fire(stint.first, report_(), static_cast<Count>(stint.launcher.finish().front()));
        }
    }

    void describe(Index step, Leaves& leaves) const override {
        const Index consumed = consumedBy(step);
        for (const Literal& literal : formula_.literals) {
            if (literal.variable > consumed) {
                leaves.add(objectOf(literal, consumed));
            } else if (const Index age = ageOf(literal.variable, step); age < 2 * n_) {
                leaves.add({"r", {literal.clause, age}}, 1, literal.plane());
            }
        }
        for (Index i = 1; step >= 3 * n_ && i <= m_; ++i) {
            leaves.addCounter({"r", {i, 2 * n_}}, at_.counter(i), at_.counter(i + 1));
        }
        if (step >= checkOutStart()) {
            return describeCheckOut(step - checkOutStart(), leaves);
        }
        if (step < 3 * n_ - 1 && step % 3 != 2) {
            leaves.add({"d", {consumed + 1}});
        }
        if (step < 3 * n_ - 1 && step % 3 == 1) {
            leaves.charge(Charge::Plus, planeOfLiteral(consumed + 1, false));
            leaves.charge(Charge::Minus, planeOfLiteral(consumed + 1, true));
        } else {
            leaves.charge(Charge::Neutral);
        }
    }

    Score scoreAt(const System& system, Index step) const override {
        return step < checkOutStart()
                   ? scoreOfLiterals(system)
                   : scoreOfCounter(system, "c", 1, step >= checkOutStart() + 2 * m_);
    }

private:
    /// The step in which the leaves get their counter.
    Index checkOutStart() const { return 5 * n_ - 1; }
    /// The variables whose literals have become r or nothing.
    Index consumedBy(Index step) const { return std::min((step + 1) / 3, n_); }
    /// The second index of a variable's objects r. It grows in each step without a charge.
    Index ageOf(Index variable, Index step) const {
        return 1 + (step - consumedBy(step)) - (2 * variable - 1);
    }

    void age(Index step, Stint& stint) const {
        const bool charged = consumedBy(step) > consumedBy(step - 1);
        for (const Literal& literal : formula_.literals) {
            if (const Index age = ageOf(literal.variable, step - 1);
                !charged && literal.variable <= consumedBy(step - 1) && age < 2 * n_) {
                stint.fire(step, age_(age, literal.clause), leavesAfter(step - 1) / 2);
            }
        }
    }

    /// Three steps for each variable: divide, read the charge, and fetch the next d.
    void generate(Index step, Stint& stint) const {
        const Index k = divisionsBy(step);
        const Count half = leavesAfter(step) / 2;
        if (step % 3 == 1) {
            stint.divide(half, planeOfLiteral(k, false));
            return stint.fire(step, divide_(k), half);
        }
        if (step % 3 == 0) {
            return stint.fire(step, fetch_(k), 2 * half);
        }
        for (Index charge = 0; charge < 2; ++charge) {
            stint.fire(step, expel_(k) + charge, half);
        }
        for (const auto& [i, variable, negated] : formula_.literals) {
            for (Index charge = 0; variable >= k && charge < 2; ++charge) {
                const Index first = variable == k ? read_(i) : shift_(variable - k + 1, i);
                stint.fire(step, first + (negated ? 2 : 0) + charge, half);
            }
        }
    }

    void synchronise(Index step, Stint& stint) const {
        const Planes planes{stint.sheet, leavesAfter(step)};
        if (step == checkOutStart()) {
            stint.fire(step, enter_(), planes.rows);
        } else if ((step - 3 * n_) % 2 == 0) {
            const std::vector<Literal>& arriving = ofVariable_[(step - 3 * n_) / 2 + 1];
            stint.launch(
                Synchronise{{planes}, at_, stint.launcher.stage(arriving), std::ssize(arriving)});
        }
    }

    void checkOut(Stint& stint) const {
        const CheckOut kernel{{{stint.sheet, leavesAfter(stint.first)}},
                              at_,
                              stint.first - checkOutStart() - 1,
                              stint.steps()};
        stint.tally(
            kernel.talliesPerStep(), [&] { return kernel; },
            [&](Index step, Index slot, Count times) {
                const Index done = step - checkOutStart();
                if (slot > 0) {
                    stint.fire(step, lower_(slot), times);
                } else if (done % 2 == 1) {
                    stint.fire(step, sendOut_(), times);
                } else {
                    stint.fire(step, sendOut_() + 1, times);
                    stint.fire(step, count_(done / 2), times);
                }
            });
    }

    void describeCheckOut(Index steps, Leaves& leaves) const {
        const Index rounds = std::min(steps / 2, m_);
        leaves.addCounter({"r", {0, 2 * n_}}, at_.spent(), at_.counter(1));
        describeCounter(leaves, "c", 1, at_.passed(1), rounds);
        if (steps > 2 * m_) {
            leaves.symbols.erase(leaves.system.objectNamed({"c", {m_ + 1}}));
        }
        if (steps < 2 * m_ && steps % 2 == 1) {
            leaves.charge(Charge::Minus, at_.passed(rounds + 1));
            leaves.charge(Charge::Plus, {}, at_.passed(rounds + 1));
        } else {
            leaves.charge(Charge::Plus);
        }
    }

    const CellPlanes at_ = cellPlanesFor(formula_);
    std::vector<std::vector<Literal>> ofVariable_;

    // The members' order is the rules' order.
    Script script_{
        problem() + ", with active membranes.", "membrane_division",
        fmt::format("  let n = {};\n  let m = {};\n  @mu = [[]'2]'1;\n  @ms(2) = d{{1}};\n", n_,
                    m_)};
    const VariableRange clauses_{'i', 1, m_};
    const RuleBlock divide_ =
        script_.add("Generation", {"[d{k}]'2 --> +[d{k}] -[d{k}]"}, {{'k', 1, n_}});
    const RuleBlock expel_ =
        script_.add({"+[d{k}]'2 --> []d{k}", "-[d{k}]'2 --> []d{k}"}, {{'k', 1, n_}});
    const RuleBlock fetch_ = script_.add({"d{k} []'2 --> [d{k+1}]"}, {{'k', 1, n_ - 1}});
    const RuleBlock read_ = script_.add({"+[x{i,1} --> r{i,1}]'2", "-[x{i,1} --> #]'2",
                                         "+[nx{i,1} --> #]'2", "-[nx{i,1} --> r{i,1}]'2"},
                                        {clauses_});
    const RuleBlock shift_ =
        script_.add({"+[x{i,j} --> x{i,j-1}]'2", "-[x{i,j} --> x{i,j-1}]'2",
                     "+[nx{i,j} --> nx{i,j-1}]'2", "-[nx{i,j} --> nx{i,j-1}]'2"},
                    {{'j', 2, n_}, clauses_});
    const RuleBlock age_ = script_.add("Synchronization", {"[r{i,k} --> r{i,k+1}]'2"},
                                       {{'k', 1, 2 * n_ - 1}, clauses_});
    const RuleBlock wait_ = script_.add({"[d{k} --> d{k+1}]'1"}, {{'k', n_, 3 * n_ - 3}});
    const RuleBlock wake_ = script_.add({"[d{3*n-2} --> d{3*n-1},e]'1"});
    const RuleBlock enter_ = script_.add({"e []'2 --> +[c{1}]"});
    const RuleBlock sendOut_ = script_.add(
        "Check-out", {"+[r{1,2*n}]'2 --> -[]r{1,2*n}", "r{1,2*n} -[]'2 --> +[r{0,2*n}]"}, {});
    const RuleBlock lower_ = script_.add({"-[r{i,2*n} --> r{i-1,2*n}]'2"}, {clauses_});
    const RuleBlock count_ = script_.add({"-[c{i} --> c{i+1}]'2"}, {clauses_});
    const RuleBlock report_ = script_.add("Output", {"+[c{m+1}]'2 --> +[]c{m+1}"}, {});
};

} // namespace

std::unique_ptr<Family> makeCellSat(Formula formula) {
    return std::make_unique<CellSat>(std::move(formula));
}

} // namespace tessera::membrane
