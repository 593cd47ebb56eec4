// SAT with a tissue, after Păun, Pérez-Jiménez and Riscos-Núñez (2008).

#include "kinds/membranes/families/sat_family.h"
#include "kinds/membranes/families/script.h"

#include <bit>

namespace tessera::membrane {
namespace {

constexpr std::string_view kTissueSetUp = R"(  let B = 3*n+m+1;
  let D = 3*n+n*m+2*m;
  @mu = [[]'1 []'2]'0;
  @ms(1) = yes, no, b{1}, c{1}, d{1}, e{1};
  @ms(2) = f, g;
  @ms(2) += a{i} : 1 <= i <= n;

  @ms(0) = q;
  @ms(0) += T{i}, F{i}, t{i}, f{i} : 1 <= i <= n;
  @ms(0) += T{i,j}, F{i,j} : 1 <= i <= n, 1 <= j <= m+1;
  @ms(0) += s{i,j}, sp{i,j} : 1 <= i <= n, 1 <= j <= m;
  @ms(0) += r{j} : 1 <= j <= m;
  @ms(0) += b{k} : 1 <= k <= B;
  @ms(0) += c{k} : 1 <= k <= n+1;
  @ms(0) += d{k} : 1 <= k <= D+1;
  @ms(0) += e{k} : 1 <= k <= D+3;
)";

ObjectName inputOf(const Literal& literal) {
    return {literal.negated ? "sp" : "s", {literal.variable, literal.clause}};
}

class TissueSat final : public SatFamily {
public:
    explicit TissueSat(Formula formula)
        : SatFamily(std::move(formula)), literals_(formula_.literals) {
        std::ranges::sort(literals_, {}, [&](const Literal& literal) { return ruleOf(literal); });
        script_.addLine("/* The formula: s{i,j} or sp{i,j} for variable i in clause j. */");
        for (Index number = 0; number < at_.literals; ++number) {
            script_.addLine("@ms(2) += " + inputOf(literals_[number]).text() + ';');
        }
        for (Index clause = 1; clause <= m_ + 1; ++clause) {
            starts_.push_back(std::ranges::lower_bound(literals_, clause, {}, &Literal::clause) -
                              literals_.begin());
        }
    }

    std::string about() const override { return problem() + ", with a tissue."; }
    std::string program() const override { return script_.text(); }
    Index planes() const override { return at_.count(); }
    std::vector<Index> stageEnds() const override { return {b_, countStart(), d_ + 1}; }

    void run(Index stage, Stint& stint) const override {
        const Planes planes{stint.sheet, leavesAfter(stint.last)};
        for (Index step = stint.first; step <= stint.last; ++step) {
            tick(step, stint);
        }
        if (stage == 0) {
            generate(stint);
        } else if (const Index done = stint.first - b_ - 1; stage == 1 && done < at_.literals) {
            stint.tally(
                at_.literals,
                [&] {
                    return TradeLiterals{
                        {planes}, at_, stint.launcher.stage(literals_), done, stint.steps()};
                },
                [&](Index step, Index literal, Count times) {
                    stint.fire(step, ruleOf(literals_[literal]), times);
                });
        } else if (stage == 2) {
            stint.tally(
                1,
                [&] {
                    return CountClauses{{planes},
                                        at_,
                                        stint.launcher.stage(starts_),
                                        stint.first - countStart() - 1,
                                        stint.steps()};
                },
                [&](Index step, Index, Count times) {
                    stint.fire(step, count_(step - countStart()), times);
                });
        } else if (stage == 3) {
            report(stint);
        }
    }

    void describe(Index step, Leaves& leaves) const override {
        leaves.charge(Charge::Neutral);
        leaves.add({"g"});
        for (Index i = 1; i <= n_; ++i) {
            describeVariable(i, step, leaves);
        }
        for (Index number = 0; number < at_.literals; ++number) {
            const Literal& literal = literals_[number];
            leaves.add(inputOf(literal), 1, {}, at_.traded(number));
            if (step > b_) {
                leaves.add({literal.negated ? "f" : "t", {literal.variable}}, -1,
                           at_.traded(number));
                leaves.add({"r", {literal.clause}}, 1, at_.traded(number));
            }
        }
        if (step <= n_) {
            return leaves.add({"f"});
        }
        leaves.add({"b", {std::min(step, b_)}});
        leaves.add({"c", {n_ + 1}});
        const Index counted = std::clamp<Index>(step - countStart(), 0, m_);
        describeCounter(leaves, "d", std::min(step, countStart()), at_.passed(1), counted);
        for (Index j = 1; j <= counted; ++j) {
            leaves.add({"r", {j}}, -1, at_.passed(j));
        }
        if (step > d_ + 1) {
            describeOutput(step, leaves);
        }
    }

    Score scoreAt(const System& system, Index step) const override {
        return step < countStart() ? scoreOfLiterals(system)
                                   : scoreOfCounter(system, "d", countStart(), step > d_);
    }

private:
    /// The last step in which d goes on by itself, and so its index then.
    Index countStart() const { return d_ - m_ + 1; }
    Index ruleOf(const Literal& literal) const {
        return trade_(literal.variable, literal.clause) + (literal.negated ? 1 : 0);
    }

    /// The rules that fire alike in all cells.
    void tick(Index step, Stint& stint) const {
        const Count cells = leavesAfter(step - 1);
        if (step <= d_ + 2) {
            stint.fire(step, step <= d_ ? clock_(step) : ask_() + step - d_ - 1, 1);
        }
        for (Index counter = 0; step <= n_ && counter < 3; ++counter) {
            stint.fire(step, double_(step) + counter, cells);
        }
        if (step == n_ + 1) {
            stint.fire(step, deal_(), cells);
        } else if (step > n_ + 1 && step <= b_) {
            stint.fire(step, wait_(step - 1), cells);
            stint.fire(step, wait_(step - 1) + 1, cells);
        } else if (step > b_ && step <= countStart()) {
            stint.fire(step, waitLonger_(step - 1), cells);
        }
    }

    void generate(Stint& stint) const {
        stint.launcher.begin(0);
        for (Index step = stint.first; step <= stint.last; ++step) {
            const Count half = leavesAfter(step) / 2;
            if (step <= n_) {
                stint.divide(half, planeOfLiteral(step, false));
                stint.fire(step, divide_(step), half);
            }
            // The one c starts a variable in each step, which then gives a t or an f in each.
            for (Index i = std::max<Index>(1, step - n_ - 1 - m_); i <= std::min(n_, step - n_ - 1);
                 ++i) {
                const Index j = step - n_ - 1 - i;
                stint.fire(step, j == 0 ? begin_(i) : copy_(i, j), half);
                stint.fire(step, (j == 0 ? begin_(i) : copy_(i, j)) + 1, half);
            }
        }
        stint.launcher.finish();
    }

    /// The first cell that has passed every clause.
    std::optional<Index> winnerIn(Launcher& launcher, const Sheet& sheet) const {
        const std::vector<Word> words =
            launcher.read(sheet[at_.passed(m_)], ceilDiv(leavesAfter(n_), kWordCells));
        const auto found = std::ranges::find_if(words, [](Word word) { return word != 0; });
        if (found == words.end()) {
            return std::nullopt;
        }
        return (found - words.begin()) * kWordCells + std::countr_zero(*found);
    }

    void report(Stint& stint) const {
        const bool yes = winnerIn(stint.launcher, stint.sheet).has_value();
        for (Index step = stint.first; step <= stint.last; ++step) {
            if (const Index done = step - d_ - (yes ? 2 : 3); done == 0 || done == 1) {
                stint.fire(step, (yes ? yes_() : no_()) + done, 1);
            }
        }
    }

    void describeVariable(Index i, Index step, Leaves& leaves) const {
        if (step < i) {
            return leaves.add({"a", {i}});
        }
        const Index copies = std::min(step - n_ - 1 - i, m_);
        const auto indices = copies < 0 ? std::vector{i} : std::vector{i, copies + 1};
        for (const bool negated : {false, true}) {
            leaves.add({negated ? "F" : "T", indices}, 1, planeOfLiteral(i, negated));
            leaves.add({negated ? "f" : "t", {i}}, std::max<Index>(copies, 0),
                       planeOfLiteral(i, negated));
        }
    }

    void describeOutput(Index step, Leaves& leaves) const {
        const std::optional<Index> winner = winnerIn(leaves.launcher, leaves.sheet);
        const auto change = [&](const ObjectName& name, Count count) {
            leaves.symbols[leaves.system.objectNamed(name)].push_back(
                {.weight = static_cast<Word>(count),
                 .form = Term::Form::OneRow,
                 .row = winner.value_or(0)});
        };
        if (winner) {
            change({"d", {d_ + 1}}, -1);
            change({"q"}, 1);
            change({"yes"}, step == d_ + 2 ? 1 : 0);
        } else if (step >= d_ + 3) {
            change({"e", {d_ + 3}}, 1);
            change({"q"}, 1);
            change({"no"}, step == d_ + 3 ? 1 : 0);
        }
    }

    /// B and D.
    const Index b_ = 3 * n_ + m_ + 1;
    const Index d_ = 3 * n_ + n_ * m_ + 2 * m_;
    const TissuePlanes at_{n_, m_, std::ssize(formula_.literals)};
    /// In the order of their rules, which is clause by clause, and where each clause starts.
    std::vector<Literal> literals_;
    std::vector<Index> starts_;

    // The members' order is the rules' order.
    Script script_{problem() + ", with a tissue.", "tissue_division",
                   fmt::format("  let n = {};\n  let m = {};\n{}", n_, m_, kTissueSetUp)};
    const VariableRange variables_{'i', 1, n_};
    const VariableRange clauses_{'j', 1, m_};
    const RuleBlock divide_ =
        script_.add("Generation", {"[a{i}]'2 --> [T{i}]'2 [F{i}]'2"}, {variables_});
    const RuleBlock double_ = script_.add(
        {"[b{i}]'1 <--> [b{i+1}*2]'0", "[c{i}]'1 <--> [c{i+1}*2]'0", "[d{i}]'1 <--> [d{i+1}*2]'0"},
        {variables_});
    const RuleBlock clock_ = script_.add({"[e{k}]'1 <--> [e{k+1}]'0"}, {{'k', 1, d_}});
    const RuleBlock deal_ = script_.add("Exchange", {"[b{n+1},c{n+1},d{n+1}]'1 <--> [f]'2"}, {});
    const RuleBlock begin_ = script_.add(
        "Synchronization",
        {"[c{n+1},T{i}]'2 <--> [c{n+1},T{i,1}]'0", "[c{n+1},F{i}]'2 <--> [c{n+1},F{i,1}]'0"},
        {variables_});
    const RuleBlock copy_ =
        script_.add({"[T{i,j}]'2 <--> [t{i},T{i,j+1}]'0", "[F{i,j}]'2 <--> [f{i},F{i,j+1}]'0"},
                    {variables_, clauses_});
    const RuleBlock wait_ = script_.add({"[b{k}]'2 <--> [b{k+1}]'0", "[d{k}]'2 <--> [d{k+1}]'0"},
                                        {{'k', n_ + 1, b_ - 1}});
    const RuleBlock trade_ = script_.add(
        "Checking",
        {"[b{B},t{i},s{i,j}]'2 <--> [b{B},r{j}]'0", "[b{B},f{i},sp{i,j}]'2 <--> [b{B},r{j}]'0"},
        {variables_, clauses_});
    const RuleBlock waitLonger_ = script_.add({"[d{k}]'2 <--> [d{k+1}]'0"}, {{'k', b_, d_ - m_}});
    const RuleBlock count_ = script_.add({"[d{D-m+j},r{j}]'2 <--> [d{D-m+j+1}]'0"}, {clauses_});
    const RuleBlock ask_ =
        script_.add("Output", {"[e{D+1}]'1 <--> [e{D+2},q]'0", "[e{D+2}]'1 <--> [e{D+3}]'0"}, {});
    const RuleBlock yes_ = script_.add({"[d{D+1}]'2 <--> [yes,q]'1", "[yes]'2 <--> [#]'0"});
    const RuleBlock no_ = script_.add({"[e{D+3},no,q]'1 <--> [#]'2", "[no]'2 <--> [#]'0"});
};

} // namespace

std::unique_ptr<Family> makeTissueSat(Formula formula) {
    return std::make_unique<TissueSat>(std::move(formula));
}

} // namespace tessera::membrane
