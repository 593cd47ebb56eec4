#include "study/many/fit.h"

#include "base/text.h"
#include "study/many/minimisers.h"

#include <cmath>
#include <numeric>

namespace tessera {
namespace {

constexpr Index kMostFreeParameters = 64;

Tunable::Knob knobFor(const FreeParameter& free, const Model& model, const ModelOptions& options) {
    Tunable::Knob knob{free.name,
                       free.range ? std::midpoint(free.range->least, free.range->most) : 0};
    if (const auto* tunable = model.as<Tunable>()) {
        tunable->varied({{free.name, 0}}, {});
        const std::vector<Tunable::Knob> all = tunable->knobs();
        knob = *std::ranges::find(all, free.name, &Tunable::Knob::name);
    } else {
        for (const auto& [name, value] : options.parameters) {
            knob.value = name == free.name ? value : knob.value;
        }
    }
    knob.range = free.range ? free.range : knob.range;
    if (knob.range) {
        if (!(knob.range->least < knob.range->most)) {
            throw InputError("the range of " + free.name + " is empty");
        }
        knob.value = std::clamp(knob.value, knob.range->least, knob.range->most);
    }
    return knob;
}

class Fitter {
public:
    Fitter(const FitPlan& plan, const Scenario& start, const ModelRunner::Instantiator& instantiate,
           const std::function<bool(const FitResult&)>& watch)
        : plan_(plan), watch_(watch), model_(start.model),
          misfit_({start, plan.model, instantiate}, plan.goal, names()) {
        for (const FreeParameter& free : plan.free) {
            knobs_.push_back(knobFor(free, *start.model, plan.model));
            best_.parameters.emplace_back(free.name, knobs_.back().value);
        }
        best_.objective = HUGE_VAL;
    }

    FitResult fit(const StudySetting& setting) try {
        ParameterPoint start(knobs_.size());
        std::ranges::transform(knobs_, start.begin(), &Tunable::Knob::value);
        const Misfit::Result first = evaluate(start);
        if (!first.failure.empty()) {
            throw InputError(first.failure);
        }
        const bool hasData = plan_.goal.kind != FitGoal::Kind::Report;
        if (plan_.method == FitMethod::NelderMead || !hasData) {
            minimiseBySimplex(
                knobs_, [&](const ParameterPoint& point) { return evaluate(point).objective; });
            return best_;
        }
        if (gainsFromCrew(setting.execution)) {
            crew_.emplace(mapperFor, Misfit::recipe(plan_.model, plan_.goal, names()),
                          setting.execution, setting.ranks, std::ssize(knobs_));
        }
        minimiseSquares(knobs_, std::ssize(first.residuals),
                        std::bind_front(&Fitter::residualsAt, this));
        return best_;
    } catch (const Cancelled&) {
        best_.ending = isSpent() ? FitResult::Ending::OutOfEvaluations : FitResult::Ending::Stopped;
        return best_;
    }

private:
    std::vector<std::string> names() const {
        std::vector<std::string> all(plan_.free.size());
        std::ranges::transform(plan_.free, all.begin(), &FreeParameter::name);
        return all;
    }

    bool isSpent() const { return best_.evaluations >= plan_.evaluationLimit(); }
    bool interrupts() const { return watch_ && watch_(best_); }

    /// A large grid keeps all the threads or ranks busy by itself, and needs its data only once.
    bool gainsFromCrew(const Execution& execution) const {
        constexpr double kLargeGrid = 1 << 20;
        const std::vector<Index> sides = model_->sides();
        return !plan_.scenario && knobs_.size() > 1 &&
               (execution.backend == Backend::OpenMp || execution.backend == Backend::Mpi) &&
               std::accumulate(sides.begin(), sides.end(), 1.0, [](double cells, Index side) {
                   return cells * static_cast<double>(side);
               }) < kLargeGrid;
    }

    void note(const ParameterPoint& point, double objective) {
        ++best_.evaluations;
        if (objective < best_.objective) {
            best_.objective = objective;
            for (std::size_t at = 0; at < point.size(); ++at) {
                best_.parameters[at].second = point[at];
            }
        }
    }

    Misfit::Result evaluate(const ParameterPoint& point) {
        if (isSpent() || interrupts()) {
            throw Cancelled();
        }
        Misfit::Result result = misfit_.at(point, [&] { return interrupts(); });
        note(point, result.objective);
        return result;
    }

    /// Several at once are for slopes. The limit on evaluations does not part them.
    std::vector<Misfit::Result> evaluateTogether(const std::vector<ParameterPoint>& points) {
        std::vector<Misfit::Result> results(points.size());
        const Interrupt interrupt = [&] { return interrupts(); };
        if (!crew_) {
            std::ranges::transform(points, results.begin(), [&](const ParameterPoint& point) {
                return misfit_.at(point, interrupt);
            });
        } else if (!crew_->mapEach(
                       std::ssize(points),
                       [&](Index number) { return Message::of(points[number]); },
                       [&](RunBatch& batch) { results[batch.first] = Misfit::resultIn(batch); },
                       interrupt)) {
            throw Cancelled();
        }
        return results;
    }

    std::vector<std::vector<double>> residualsAt(const std::vector<ParameterPoint>& points) {
        if (points.size() == 1 || isSpent()) {
            return {evaluate(points.front()).residuals};
        }
        std::vector<std::vector<double>> residuals;
        for (Misfit::Result& result : evaluateTogether(points)) {
            note(points[residuals.size()], result.objective);
            residuals.push_back(std::move(result.residuals));
        }
        return residuals;
    }

    const FitPlan& plan_;
    const std::function<bool(const FitResult&)>& watch_;
    std::shared_ptr<const Model> model_;
    Misfit misfit_;
    std::vector<Tunable::Knob> knobs_;
    std::optional<RunCrew> crew_;
    FitResult best_;
};

} // namespace

FreeParameter FreeParameter::parse(std::string_view text) {
    const bool hasRange = text.find('=') != std::string::npos;
    FreeParameter free{std::string(trimmed(takeWord(text, "=")))};
    if (hasRange) {
        const double least = parseNumber<double>(trimmed(takeWord(text, ":"))).value_or(NAN);
        const double most = parseNumber<double>(trimmed(text)).value_or(NAN);
        if (!std::isfinite(most - least)) {
            throw InputError("expected NAME or NAME=FROM:TO, as in feed=0.01:0.06");
        }
        free.range = {least, most};
    }
    return free;
}

FitResult fitParameters(const FitPlan& plan, const StudySetting& setting,
                        const ModelRunner::Instantiator& instantiate,
                        const std::function<bool(const FitResult&)>& watch) {
    if (plan.free.empty() || std::ssize(plan.free) > kMostFreeParameters) {
        throw InputError("a fit needs from 1 to 64 free parameters");
    }
    for (const FreeParameter& free : plan.free) {
        if (std::ranges::count(plan.free, free.name, &FreeParameter::name) > 1) {
            throw InputError(inQuotes(free.name) + " is freed twice");
        }
    }
    if (plan.method == FitMethod::LevenbergMarquardt && plan.goal.kind == FitGoal::Kind::Report) {
        throw InputError("levenberg-marquardt needs a field or a series to match");
    }
    return Fitter(plan, plan.scenario ? *plan.scenario : loadScenario(plan.model), instantiate,
                  watch)
        .fit(setting);
}

} // namespace tessera
