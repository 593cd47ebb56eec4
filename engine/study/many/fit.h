#pragma once

#include "study/many/mapped_study.h"
#include "study/many/misfit.h"

namespace tessera {

enum class FitMethod { NelderMead, LevenbergMarquardt };

inline constexpr std::array kFitMethods{FitMethod::NelderMead, FitMethod::LevenbergMarquardt};

constexpr std::string_view nameOf(FitMethod method) {
    return method == FitMethod::NelderMead ? "nelder-mead" : "levenberg-marquardt";
}

struct FreeParameter {
    std::string name;
    /// Instead of the model's.
    std::optional<ValueRange> range;

    /// From NAME or NAME=FROM:TO. Throws InputError.
    static FreeParameter parse(std::string_view text);
};

struct FitPlan {
    ModelOptions model;
    /// If it is set, it is fitted in place of what the options give, and its model must be Tunable.
    std::optional<Scenario> scenario;
    std::vector<FreeParameter> free;
    FitGoal goal;
    /// By default, Levenberg and Marquardt's if there are data to match.
    std::optional<FitMethod> method;
    std::optional<Index> mostEvaluations;

    Index evaluationLimit() const { return mostEvaluations.value_or(1000 * std::ssize(free)); }
};

/// The best that has been found.
struct FitResult {
    enum class Ending { Converged, OutOfEvaluations, Stopped };

    ParameterValues parameters;
    double objective = 0;
    Index evaluations = 0;
    Ending ending = Ending::Converged;
};

/// `instantiate` makes the simulation for runs that go one at a time. `watch` is called often, and
/// returns true to stop. Throws InputError, also if the first run fails.
FitResult fitParameters(const FitPlan& plan, const StudySetting& setting,
                        const ModelRunner::Instantiator& instantiate,
                        const std::function<bool(const FitResult&)>& watch);

} // namespace tessera
