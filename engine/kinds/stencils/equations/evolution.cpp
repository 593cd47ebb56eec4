// Explicit Runge-Kutta schemes, as stages. In each of these a stage needs only the rate of the one
// before, so a field takes one scratch layer for the stage, and one for the sum of the rates.

#include "base/choice.h"
#include "kinds/stencils/compiler/block_lowering.h"
#include "kinds/stencils/equations/equations.h"
#include "kinds/stencils/kernels/call.h"
#include "kinds/stencils/kernels/tally.h"

#include <numeric>

namespace tessera::stencil {
namespace {

struct Scheme {
    std::string_view name;
    /// Each stage's time, as a share of the step.
    std::vector<double> shares;
    /// Of each stage's rate, to be divided by their sum. Those of `etd` differ from mode to mode.
    std::vector<int> weights;
    /// Of an adaptive pair, in 72nds. The last is for the rate at the end of the step.
    std::vector<int> errorWeights;
};

std::string_view nameOf(const Scheme& scheme) {
    return scheme.name;
}

/// The adaptive pair is Bogacki and Shampine's.
const std::vector<Scheme>& schemes() {
    static const std::vector<Scheme> kSchemes{
        {"euler", {0}, {1}},
        {"midpoint", {0, 0.5}, {0, 1}},
        {"rk4", {0, 0.5, 0.5, 1}, {1, 2, 2, 1}},
        {"adaptive", {0, 0.5, 0.75}, {2, 3, 4}, {-5, 6, 8, -9}},
        {"etd", {0, 0.5, 0.5, 1}}};
    return kSchemes;
}

class EvolveLowering {
public:
    EvolveLowering(const Declaration& evolve, Program& program, Expressions& expressions)
        : evolve_(evolve), program_(program), expressions_(expressions),
          math_(expressions.arithmetic()), values_(expressions.hostValues()),
          scheme_(expressions.at(
              evolve.words[0].place,
              [&] { return parseChoice("scheme", evolve.words[0].text, schemes()); })),
          rates_(BlockLowering(*program.source, program, expressions).lowerRates(evolve)) {}

    std::vector<Stage> run(Index firstStage) {
        takeLinearParts();
        if (rates_.empty()) {
            throw InputError("evolve needs a rate, as in: u' = laplacian(u)");
        }
        if (isAdaptive() ? hasNoise() : evolve_.values.size() > 1) {
            throw InputError(isAdaptive() ? "noise() needs a fixed step: use euler"
                                          : "only the adaptive scheme has a tolerance");
        }
        requireRoomForNoise();
        Evolution evolution = takeStep();
        std::vector<Stage> stages;
        for (std::size_t stage = 0; stage < scheme_.shares.size(); ++stage) {
            stages.push_back(isExponential() ? ratesOf(stage) : stageOf(stage));
        }
        if (isAdaptive()) {
            evolution.error = errorOfStep();
        }
        for (const auto& [component, linear] : values_.transforms().linearParts()) {
            const Index standIn = standIns_.at(component);
            evolution.exponentials.push_back(
                {component, standIn, values_.transforms().factorOf(linear, standIn, {})});
        }
        if (isAdaptive() || isExponential()) {
            std::map<Index, Term> accepted;
            for (const auto& [component, rate] : rates_) {
                accepted[component] = stored(component, read(standIns_.at(component)));
            }
            stages.push_back(values_.stageOf(shape(), accepted, {}, {}));
        }
        evolution.firstStage = firstStage;
        evolution.lastStage = firstStage + std::ssize(stages) - 1;
        program_.evolution = evolution;
        return stages;
    }

private:
    bool isAdaptive() const { return !scheme_.errorWeights.empty(); }
    bool isExponential() const { return scheme_.weights.empty(); }
    Shape shape() const { return program_.layers[rates_.begin()->first].shape; }

    bool hasNoise() const {
        return std::ranges::any_of(rates_, [&](const auto& rate) {
            return std::ranges::any_of(
                program_.graph.neededBy({&rate.second.id, 1}),
                [&](NodeId id) { return program_.graph[id].op == Op::NoiseScale; });
        });
    }

    void requireRoomForNoise() {
        const bool hasTransforms =
            isExponential() || std::ranges::any_of(rates_, [&](const auto& rate) {
                return !values_.transforms().layersIn({&rate.second.id, 1}).empty();
            });
        if (hasTransforms && scheme_.shares.size() > 1 && hasNoise()) {
            throw InputError("noise() goes with Fourier operations only under euler: use that, or "
                             "add normal() in a step block");
        }
    }

    /// Under `etd`, each component gets both a rate and a linear part.
    void takeLinearParts() {
        std::map<Index, WrittenFactor>& parts = values_.transforms().linearParts();
        if (!isExponential()) {
            return;
        }
        requireTorus(program_, "etd");
        if (parts.empty()) {
            throw InputError("etd needs a linear part before it, as in: linear u = -kx^2");
        }
        for (const auto& [component, part] : parts) {
            rates_.try_emplace(
                component,
                math_.converted(math_.whole(0), typeOf(program_.layers[component].storage)));
        }
        for (const auto& [component, rate] : rates_) {
            if (program_.layers[component].shape != program_.grid) {
                throw InputError("etd takes no field that is staggered, or lacks an axis");
            }
            parts.try_emplace(component, WrittenFactor{.real = math_.real(0)});
        }
    }

    /// The host makes the rest of a stage of `etd`.
    Stage ratesOf(std::size_t stage) {
        const Moment moment{scheme_.shares[stage] - 1, standIns_};
        std::map<Index, Term> writes;
        FaultNode fault;
        for (const auto& [component, rate] : rates_) {
            writes[scratchIn(standIns_, component)] = rate;
            fault = math_.firstOf(fault, rate.fault);
        }
        return values_.stageOf(shape(), writes, fault, moment);
    }

    Term call(std::string_view name, const Arithmetic::Terms& arguments) {
        return math_.call(name, arguments, evolve_.keyword.place).value();
    }
    Term times(double factor, const Term& term) {
        return factor == 1 ? term : call("*", {math_.real(factor), term});
    }
    Term read(Index component) {
        return expressions_.present(program_.fieldOf(component), component);
    }
    Term stored(Index component, Term term) {
        if (program_.layers[component].storage == Storage::F16) {
            term.id = program_.graph.apply(Op::ToF16, {term.id});
        }
        return term;
    }

    Evolution takeStep() {
        const Expression& given = evolve_.values[0];
        const Term step = math_.converted(expressions_.reportValue(given), Type::F64);
        const bool isSteady = expressions_.hasOnlyParameters(step.id);
        if (isSteady) {
            program_.positives.push_back({step.id, given.token.place, "step"});
        }
        step_ = {isSteady && !isAdaptive()
                     ? step.id
                     : program_.graph.leaf(Op::Parameter, Type::F64, kTimeStep)};
        return {
            .step = values_.forHost(step, {}), .isSteady = isSteady, .place = given.token.place};
    }

    /// It counts as a part of the field, so that messages name that.
    Index scratchIn(std::map<Index, Index>& scratches, Index component) {
        if (!scratches.contains(component)) {
            if (program_.layers.size() >= kComponentLimit) {
                throw InputError(fmt::format(
                    "a model has at most {} fields, and {} needs up to {} more for each rate",
                    kComponentLimit, scheme_.name,
                    scheme_.shares.size() / 2 + (isAdaptive() ? 2 : 0)));
            }
            scratches[component] = std::ssize(program_.layers);
            const Storage storage =
                program_.layers[component].storage == Storage::F64 ? Storage::F64 : Storage::F32;
            program_.layers.push_back({"", storage, shape(), Layer::Role::Scratch});
            program_.components.push_back(Index{program_.components[component]});
        }
        return scratches[component];
    }

    /// The sum that a scratch layer holds, if there is one yet, and a multiple of the rate.
    std::optional<Term> added(const std::map<Index, Index>& sums, Index component, int weight,
                              const Term& rate) {
        if (weight == 0) {
            return std::nullopt;
        }
        return sums.contains(component) ? call("+", {read(sums.at(component)), times(weight, rate)})
                                        : times(weight, rate);
    }

    Stage stageOf(std::size_t stage) {
        const bool isLast = stage + 1 == scheme_.shares.size();
        const Moment quiet{scheme_.shares[stage] - 1, standIns_, math_.real(0).id};
        // Under Euler and Maruyama, noise is taken at the start of the step.
        const Moment noisy{-1, {}, call("/", {math_.whole(1), call("sqrt", {step_})}).id};
        const bool isOnly = scheme_.shares.size() == 1;
        std::map<Index, Term> writes;
        FaultNode fault;
        for (const auto& [component, written] : rates_) {
            const Term rate = values_.forCells(written, isOnly ? noisy : quiet);
            const auto advanced = [&, from = read(component)](double share, const Term& by) {
                return call("+", {from, call("*", {times(share, step_), by})});
            };
            fault = math_.firstOf(fault, rate.fault);
            const std::optional<Term> sum = added(sums_, component, scheme_.weights[stage], rate);
            if (isAdaptive()) {
                const Term error =
                    added(errors_, component, scheme_.errorWeights[stage], rate).value();
                writes[scratchIn(errors_, component)] = error;
            }
            if (!isLast) {
                writes[scratchIn(standIns_, component)] = advanced(scheme_.shares[stage + 1], rate);
                if (sum) {
                    writes[scratchIn(sums_, component)] = *sum;
                }
                continue;
            }
            Term next = advanced(1.0 / std::reduce(scheme_.weights.begin(), scheme_.weights.end()),
                                 sum.value());
            if (!isOnly && hasNoise()) {
                const Term kick =
                    call("-", {values_.forCells(written, noisy),
                               values_.forCells(written, {-1, {}, quiet.noiseScale})});
                next = call("+", {next, call("*", {step_, kick})});
            }
            writes[isAdaptive() ? standIns_.at(component) : component] =
                isAdaptive() ? next : stored(component, next);
        }
        return values_.stageOfSettled(shape(), writes, fault, isOnly ? noisy : quiet);
    }

    /// Each field's error counts against one more than its size.
    Report errorOfStep() {
        constexpr double kUsualTolerance = 1e-4;
        const Term tolerance = evolve_.values.size() > 1
                                   ? Term{expressions_.positive(evolve_.values[1], "tolerance")}
                                   : math_.real(kUsualTolerance);
        Term total = math_.whole(0);
        for (const auto& [component, rate] : rates_) {
            const Term error =
                call("abs", {added(errors_, component, scheme_.errorWeights.back(), rate).value()});
            total =
                call("+", {total, call("/", {error, call("+", {math_.whole(1),
                                                               call("abs", {read(component)})})})});
        }
        const Index number =
            values_.add({ReductionKind::Most, shape(), math_.converted(total, Type::F64).id},
                        evolve_.keyword.place);
        const Term largest{program_.graph.leaf(Op::Reduced, Type::F64, number)};
        return values_.forHost(call("*", {largest, call("/", {step_, times(72, tolerance)})}),
                               {0, standIns_});
    }

    const Declaration& evolve_;
    Program& program_;
    Expressions& expressions_;
    Arithmetic& math_;
    HostValues& values_;
    Scheme scheme_;
    std::map<Index, Term> rates_;
    Term step_;
    /// The scratch layers, by their fields' components.
    std::map<Index, Index> standIns_;
    std::map<Index, Index> sums_;
    std::map<Index, Index> errors_;
};

} // namespace

void takeLinearPart(const Declaration& linear, Program& program, Expressions& expressions) {
    const Field& field = expressions.fieldNamed(linear.name);
    program.requireStored(field.firstComponent);
    if (isWhole(field.storage)) {
        throw InputError(field.name +
                         " holds whole numbers, and so has no rate: make it f32 or f64");
    }
    const Index first = expressions.componentOf(field, linear.element);
    const WrittenFactor factor = expressions.factorOfModes(linear.values[0]);
    for (Index component = first; component < first + (linear.element ? 1 : field.elements);
         ++component) {
        if (!expressions.hostValues()
                 .transforms()
                 .linearParts()
                 .emplace(component, factor)
                 .second) {
            throw InputError(program.layers[component].name +
                             " has a linear part already: add the two together");
        }
    }
}

std::vector<Stage> lowerEvolve(const Declaration& evolve, Index firstStage, Program& program,
                               Expressions& expressions) {
    return EvolveLowering(evolve, program, expressions).run(firstStage);
}

} // namespace tessera::stencil
