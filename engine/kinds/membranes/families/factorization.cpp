// This project's own family for factorization, without charges and with minimal cooperation.

#include "kinds/membranes/families/family.h"
#include "kinds/membranes/families/script.h"
#include "kinds/membranes/kernels/factor_kernels.h"

#include <fmt/format.h>

#include <bit>

namespace tessera::membrane {
namespace {

constexpr Index kLargestNumber = (1 << 17) - 1;

constexpr std::string_view kFactorSetUp = R"(  let n = N-1;
  @mu = [[]'2]'1;
  @ms(2) = m{0}, c{0}, g{0}*(N*N), r{0}*(2*N);
  @ms(2) += a{i}, b{i}, u{i}, v{i} : 0 <= i <= n;
  @ms(2) += p{i,j} : 0 <= i <= n, 0 <= j <= n;
)";

class Factorization final : public Family {
public:
    explicit Factorization(Word x) : x_(x), n_(static_cast<Index>(std::bit_width(x))) {
        script_.add({"[y{i}]'1 --> y{i} []'1", "[z{i}]'1 --> z{i} []'1"}, {bits_});
        script_.addLine("/* The number's ones. */");
        for (Index i = 0; i < n_; ++i) {
            if (hasBit(i)) {
                script_.addLine(fmt::format("@ms(2) += X{{{},0}};", i));
            }
        }
    }

    std::string about() const override {
        return fmt::format("Factorizes {}: each pair (y, z) gets a membrane that multiplies them.",
                           x_);
    }
    std::string program() const override { return script_.text(); }
    Index divisions() const override { return 2 * n_; }
    Index planes() const override { return at_.count(); }
    Index planesHeldAtStart() const override { return at_.chosen(0, 0); }

    std::vector<Index> stageEnds() const override {
        // Each division is a stage, since the erasing goes on between them.
        std::vector<Index> ends;
        for (Index step = 1; step <= divisions(); ++step) {
            ends.push_back(step);
        }
        ends.insert(ends.end(), {3 * n_ + 1, 5 * n_, 5 * n_ + 2, 9 * n_ + 2, 11 * n_ + 3});
        return ends;
    }

    void run(Index stage, Stint& stint) const override {
        for (Index step = stint.first; step <= stint.last; ++step) {
            tick(step, stint);
        }
        switch (std::max<Index>(0, stage - divisions())) {
        case 0:
            return erase(stint);
        case 1:
            return multiply(stint);
        case 2:
            return compare(stint);
        case 3:
            return deleteLosers(stint);
        case 4:
            return sendFactors(stint);
        default:
            return;
        }
    }

    void describe(Index step, Leaves& leaves) const override {
        leaves.charge(Charge::Neutral);
        describeProduct(step, leaves);
        const bool released = step > 9 * n_ + 2;
        const ObjectName r{"r", {std::min(step, 9 * n_ + 2)}};
        leaves.add(r, 2 * n_);
        for (Index bit = 0; bit < at_.bits(); ++bit) {
            const auto named = [&](const char* ofY, const char* ofZ) {
                return bit < n_ ? ofY : ofZ;
            };
            leaves.add({released ? named("y", "z") : named("u", "v"), {bit % n_}}, 1,
                       at_.copy(bit));
            leaves.add(r, released ? -1 : 0, at_.released(bit));
            leaves.add({named("a", "b"), {bit % n_}}, step <= bit ? 1 : 0);
            for (Index value = 0; step > bit && value < 2; ++value) {
                leaves.add({named("A", "B"), {bit % n_, value}}, 1, at_.chosen(bit, value));
            }
        }
        if (step <= 5 * n_ + 1) {
            leaves.add({"m", {step}});
            return leaves.add({"c", {step}});
        }
        leaves.add({"m", {5 * n_ + 1}}, 1, {}, at_.failed(0));
        leaves.add({"F"}, 1, at_.failed(0));
        leaves.add({"F"}, 1, at_.failed(1));
        leaves.add({"e"}, 1, at_.ordered());
        const Index compared = step - 5 * n_ - 2;
        const Index i = n_ - 1 - compared / 2;
        for (Index state = 0; i >= 0 && state < (compared % 2 == 0 ? 4 : 8); ++state) {
            if (compared % 2 == 0) {
                leaves.add({"H", {i, state / 2, state % 2}}, 1, at_.h(state));
            } else {
                leaves.add({"K", {i, state / 4, state / 2 % 2, state % 2}}, 1, at_.k(state));
            }
        }
    }

    /// The product so far, and then how many of the two checks it has passed.
    Score scoreAt(const System& system, Index step) const override {
        if (step > 5 * n_ + 1) {
            return {2, {{system.objectNamed({"F"}), -1}}, 2, step >= 7 * n_ + 2};
        }
        Score score{.top = Count{1} << divisions()};
        for (Index k = 0; k < at_.bits(); ++k) {
            score.weights.push_back({system.objectNamed({"w", {k}}), Count{1} << k});
        }
        for (Index product = 0; product < n_ * n_; ++product) {
            score.weights.push_back({system.objectNamed({"p", {product / n_, product % n_}}),
                                     Count{1} << (product / n_ + product % n_)});
        }
        return score;
    }

    std::string candidateIn(Index leaf) const override {
        return fmt::format("y = {}, z = {}", leaf % (Index{1} << n_), leaf >> n_);
    }

    Values answer(const NamedCounts& /*output*/, std::span<const Index> solutions) const override {
        std::vector<Index> factors;
        for (const Index leaf : solutions) {
            factors.insert(factors.end(), {leaf % (Index{1} << n_), leaf >> n_});
        }
        std::ranges::sort(factors);
        return {{"factors", factors}};
    }

private:
    bool hasBit(Index i) const { return (x_ >> i & 1U) != 0; }

    void tick(Index step, Stint& stint) const {
        const Count leaves = leavesAfter(step - 1);
        const auto advance = [&](Index last, Index rule, Count copies) {
            stint.fire(step, rule, step <= last ? copies * leaves : 0);
        };
        advance(3 * n_ + 1, clockOfG_(step - 1), n_ * n_);
        advance(5 * n_ + 1, clocksOfMAndC_(step - 1), 1);
        advance(5 * n_ + 1, clocksOfMAndC_(step - 1) + 1, 1);
        advance(9 * n_ + 2, clockOfR_(step - 1), 2 * n_);
        for (Index i = 0; i < n_; ++i) {
            advance(5 * n_, clockOfX_(step - 1, i), hasBit(i) ? 1 : 0);
        }
        stint.fire(step, beginOrder_(), step == 5 * n_ + 2 ? leaves : 0);
    }

    FactorKernel stageAfter(Index step, const Stint& stint) const {
        return {{{stint.sheet, leavesAfter(stint.first - 1)}},
                at_,
                stint.first - step - 1,
                stint.steps()};
    }

    /// `ruleOf` gives the rule for a step and a tally's slot.
    template <class Kernel, class RuleOf>
    static void launch(Stint& stint, const Kernel& kernel, const RuleOf& ruleOf) {
        stint.tally(
            kernel.talliesPerStep(), [&] { return kernel; },
            [&](Index step, Index slot, Count times) {
                stint.fire(step, ruleOf(step, slot), times);
            });
    }

    void erase(Stint& stint) const {
        launch(stint, EraseZeros{stageAfter(0, stint)}, [&](Index, Index slot) {
            const Index bit = slot / (n_ + 1);
            const Index other = slot % (n_ + 1);
            if (other == n_) {
                return eraseCopy_(bit % n_) + bit / n_;
            }
            return bit < n_ ? eraseRow_(other, bit) : eraseColumn_(other, bit - n_);
        });
        if (const Index bit = stint.first - 1; bit < divisions()) {
            stint.launcher.begin(0);
            stint.divide(leavesAfter(bit), at_.chosen(bit, 0));
            stint.launcher.finish();
            stint.fire(stint.first, bit < n_ ? chooseY_(bit) : chooseZ_(bit - n_),
                       leavesAfter(bit));
        }
    }

    void multiply(Stint& stint) const {
        launch(stint, Multiply{stageAfter(3 * n_ + 1, stint)}, [&](Index step, Index slot) {
            return step == 3 * n_ + 2 ? weigh_(slot % n_, slot / n_) : carry_(slot);
        });
    }

    void compare(Stint& stint) const {
        launch(stint, CompareProduct{stageAfter(5 * n_, stint), x_}, [&](Index step, Index slot) {
            if (step == 5 * n_ + 1) {
                return match_(slot);
            }
            return slot < at_.bits() ? rejectWeight_(slot) : rejectBit_(slot - at_.bits());
        });
    }

    void deleteLosers(Stint& stint) const {
        launch(stint, DeleteLosers{stageAfter(5 * n_ + 2, stint)}, [&](Index step, Index slot) {
            if (slot < at_.bits()) {
                return slot < n_ ? deleteU_(slot) : deleteV_(slot - n_);
            }
            const Index done = step - 5 * n_ - 3;
            const Index i = n_ - 1 - done / 2;
            const Index which = slot - at_.bits();
            if (done % 2 == 0) {
                return readY_(which % 2, which / 2 % 2, which / 4, i);
            }
            return (i == 0 ? readLastZ_() : readZ_(i)) + which;
        });
    }

    void sendFactors(Stint& stint) const {
        launch(stint, SendFactors{stageAfter(9 * n_ + 2, stint)}, [&](Index step, Index bit) {
            if (step == 9 * n_ + 3) {
                return release_(bit % n_) + bit / n_;
            }
            return bit < n_ ? sendY_(bit) : sendZ_(bit - n_);
        });
    }

    void describeProduct(Index step, Leaves& leaves) const {
        const bool weighed = step > 3 * n_ + 1;
        const ObjectName g{"g", {std::min(step, 3 * n_ + 1)}};
        leaves.add(g, n_ * n_);
        for (Index product = 0; product < n_ * n_; ++product) {
            leaves.add(weighed ? g : ObjectName{"p", {product / n_, product % n_}},
                       weighed ? -1 : 1, product);
        }
        for (Index k = 0; weighed && k < at_.bits(); ++k) {
            leaves.addCounter({"w", {k}}, at_.w(k), step < 5 * n_ ? at_.w(k + 1) : at_.w(k) + 1);
        }
        for (Index i = 0; i < n_; ++i) {
            if (hasBit(i) && step <= 5 * n_) {
                leaves.add({"X", {i, step}});
            } else if (hasBit(i)) {
                leaves.add({"X", {i, 5 * n_}}, 1, at_.unmatched(i));
                leaves.add({"e"}, 1, at_.matched(i));
            }
        }
    }

    /// The rules of K with B, for a bit that is the last or is not.
    static std::vector<std::string> comparisons(bool last) {
        std::vector<std::string> rules;
        for (Index which = 0; which < DeleteLosers::kComparisons; ++which) {
            const Index state = which / 2;
            const Index next = afterComparing(last ? 0 : 1, state, which % 2);
            const std::string end = next == kOrdered ? "e" : "F";
            rules.push_back(
                fmt::format("[K{{{0},{1},{2},{3}}},B{{{0},{4}}} --> {5}]'2", last ? '0' : 'i',
                            state / 4, state / 2 % 2, state % 2, which % 2,
                            next >= 0 ? fmt::format("H{{i-1,{},{}}}", next / 2, next % 2) : end));
        }
        return rules;
    }

    const Word x_;
    /// N, the number of x's bits.
    const Index n_;
    const FactorPlanes at_{n_, static_cast<Index>(std::bit_width(static_cast<Word>(2 * n_)))};

    // The members' order is the rules' order.
    Script script_{Factorization::about(), "membrane_division",
                   fmt::format("  let N = {};\n{}", n_, kFactorSetUp)};
    const VariableRange bits_{'i', 0, n_ - 1};
    const VariableRange otherBits_{'j', 0, n_ - 1};
    const RuleBlock clockOfG_ = script_.add("Clocks", {"[g{t} --> g{t+1}]'2"}, {{'t', 0, 3 * n_}});
    const RuleBlock clocksOfMAndC_ =
        script_.add({"[m{t} --> m{t+1}]'2", "[c{t} --> c{t+1}]'2"}, {{'t', 0, 5 * n_}});
    const RuleBlock clockOfR_ = script_.add({"[r{t} --> r{t+1}]'2"}, {{'t', 0, 9 * n_ + 1}});
    const RuleBlock clockOfX_ =
        script_.add({"[X{i,t} --> X{i,t+1}]'2"}, {{'t', 0, 5 * n_ - 1}, bits_});
    const RuleBlock chooseY_ =
        script_.add("All pairs (y, z)", {"[a{i}]'2 --> [A{i,0}] [A{i,1}]"}, {bits_});
    const RuleBlock chooseZ_ = script_.add({"[b{i}]'2 --> [B{i,0}] [B{i,1}]"}, {bits_});
    const RuleBlock eraseRow_ =
        script_.add("Zero bits erase", {"[A{i,0},p{i,j} --> A{i,0}]'2"}, {otherBits_, bits_});
    const RuleBlock eraseColumn_ =
        script_.add({"[B{j,0},p{i,j} --> B{j,0}]'2"}, {bits_, otherBits_});
    const RuleBlock eraseCopy_ =
        script_.add({"[A{i,0},u{i} --> A{i,0}]'2", "[B{i,0},v{i} --> B{i,0}]'2"}, {bits_});
    const RuleBlock weigh_ =
        script_.add("Multiply", {"[g{3*N+1},p{i,j} --> w{i+j}]'2"}, {otherBits_, bits_});
    const RuleBlock carry_ = script_.add({"[w{k}*2 --> w{k+1}]'2"}, {{'k', 0, 2 * n_ - 2}});
    const RuleBlock match_ = script_.add("Compare with x", {"[X{i,5*N},w{i} --> e]'2"}, {bits_});
    const RuleBlock rejectWeight_ =
        script_.add({"[m{5*N+1},w{k} --> F]'2"}, {{'k', 0, 2 * n_ - 1}});
    const RuleBlock rejectBit_ = script_.add({"[m{5*N+1},X{i,5*N} --> F]'2"}, {bits_});
    const RuleBlock beginOrder_ =
        script_.add("Require y >= z >= 2", {"[c{5*N+1} --> H{n,0,0}]'2"}, {});
    const RuleBlock readY_ = script_.add({"[H{i,s,f},A{i,P} --> K{i,s,f,P}]'2"},
                                         {{'P', 0, 1}, {'f', 0, 1}, {'s', 0, 1}, bits_});
    const RuleBlock readZ_ = script_.add(comparisons(false), {{'i', 1, n_ - 1}});
    const RuleBlock readLastZ_ = script_.add(comparisons(true));
    const RuleBlock deleteU_ = script_.add("Delete the losers", {"[F,u{i} --> F]'2"}, {bits_});
    const RuleBlock deleteV_ = script_.add({"[F,v{i} --> F]'2"}, {bits_});
    const RuleBlock release_ = script_.add(
        "Output", {"[r{9*N+2},u{i} --> y{i}]'2", "[r{9*N+2},v{i} --> z{i}]'2"}, {bits_});
    const RuleBlock sendY_ = script_.add({"[y{i}]'2 --> y{i} []'2"}, {bits_});
    const RuleBlock sendZ_ = script_.add({"[z{i}]'2 --> z{i} []'2"}, {bits_});
};

} // namespace

std::unique_ptr<Family> makeFactorization(std::string_view number) {
    const std::optional<Index> x = parseNumber<Index>(number);
    if (!x || *x < 2 || *x > kLargestNumber) {
        throw InputError(fmt::format("x must be a whole number from 2 to {}, not {}",
                                     kLargestNumber, inQuotes(number)));
    }
    return std::make_unique<Factorization>(*x);
}

} // namespace tessera::membrane
