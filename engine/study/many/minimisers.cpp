// Nelder and Mead's method is NLopt's, and Levenberg and Marquardt's is MINPACK's.

#include "study/many/minimisers.h"

#include "device/host/host_memory.h"

#include <cminpack.h>
#include <nlopt.h>

#include <cmath>

namespace tessera {
namespace {

using Knob = Tunable::Knob;

/// The size of change that means something for it.
double scaleOf(const Knob& knob) {
    return knob.range ? knob.range->most - knob.range->least
                      : (knob.value != 0 ? std::abs(knob.value) : 1);
}

/// Carries an exception past a library in C.
class HeldError {
public:
    /// Returns false if the work threw.
    bool guard(const std::function<void()>& work) try {
        work();
        return true;
    } catch (const std::exception&) {
        error_ = std::current_exception();
        return false;
    }

    void rethrow() const {
        if (error_) {
            std::rethrow_exception(error_);
        }
    }

private:
    std::exception_ptr error_;
};

class Simplex {
public:
    Simplex(const std::vector<Knob>& knobs, std::function<double(const ParameterPoint&)> objective)
        : method_(nlopt_create(NLOPT_LN_NELDERMEAD, static_cast<unsigned>(knobs.size())),
                  nlopt_destroy),
          objective_(std::move(objective)) {
        const auto set = [&](auto* setter, const auto& valueOf) {
            ParameterPoint values(knobs.size());
            std::ranges::transform(knobs, values.begin(), valueOf);
            check(setter(method_.get(), values.data()));
        };
        set(nlopt_set_lower_bounds,
            [](const Knob& knob) { return knob.range ? knob.range->least : -HUGE_VAL; });
        set(nlopt_set_upper_bounds,
            [](const Knob& knob) { return knob.range ? knob.range->most : HUGE_VAL; });
        set(nlopt_set_initial_step, [](const Knob& knob) { return scaleOf(knob) / 10; });
        set(nlopt_set_xtol_abs, [](const Knob& knob) { return scaleOf(knob) * 1e-8; });
        check(nlopt_set_min_objective(method_.get(), evaluate, this));
    }

    /// Moves the point to the least value that it finds, and returns that.
    double descend(ParameterPoint& point) {
        double least = HUGE_VAL;
        const nlopt_result result = nlopt_optimize(method_.get(), point.data(), &least);
        error_.rethrow();
        check(result);
        return least;
    }

private:
    /// Its other failures mean only that rounding has stopped it.
    static void check(nlopt_result result) {
        if (result == NLOPT_INVALID_ARGS || result == NLOPT_OUT_OF_MEMORY) {
            throw Error(std::string("NLopt failed: ") + nlopt_result_to_string(result));
        }
    }

    static double evaluate(unsigned count, const double* point, double* /*gradient*/, void* self) {
        Simplex& own = *static_cast<Simplex*>(self);
        double value = HUGE_VAL;
        if (!own.error_.guard([&] { value = own.objective_({point, point + count}); })) {
            nlopt_force_stop(own.method_.get());
        }
        return value;
    }

    std::unique_ptr<nlopt_opt_s, void (*)(nlopt_opt)> method_;
    std::function<double(const ParameterPoint&)> objective_;
    HeldError error_;
};

/// MINPACK has no bounds, so a parameter with a range is the sine of one without.
class LeastSquares {
public:
    LeastSquares(const std::vector<Knob>& knobs, const ResidualsAt& residualsAt)
        : knobs_(knobs), residualsAt_(residualsAt) {}

    void solve(int rows) {
        constexpr double kTolerance = 1e-10;
        // At an end, the sine has no slope.
        constexpr double kNearEnd = 0.999;
        ParameterPoint free;
        for (const Knob& knob : knobs_) {
            free.push_back(
                knob.range
                    ? std::asin(std::clamp(2 * (knob.value - knob.range->least) / scaleOf(knob) - 1,
                                           -kNearEnd, kNearEnd))
                    : knob.value / scaleOf(knob));
        }
        std::vector<double> residuals(rows);
        std::vector<double> slopes(residuals.size() * free.size());
        std::vector<int> pivots(free.size());
        std::vector<double> work(5 * free.size() + residuals.size());
        const int outcome = lmder1(evaluate, this, rows, static_cast<int>(free.size()), free.data(),
                                   residuals.data(), slopes.data(), rows, kTolerance, pivots.data(),
                                   work.data(), static_cast<int>(work.size()));
        error_.rethrow();
        if (outcome == 0) {
            throw Error("MINPACK refused the problem");
        }
    }

private:
    ParameterPoint bounded(ParameterPoint free) const {
        std::ranges::transform(free, knobs_, free.begin(), [](double value, const Knob& knob) {
            return knob.range
                       ? std::lerp(knob.range->least, knob.range->most, (std::sin(value) + 1) / 2)
                       : value * scaleOf(knob);
        });
        return free;
    }

    void findResiduals(const ParameterPoint& free, std::span<double> residuals) const {
        // Worse than any real misfit, and its squares still add up.
        constexpr double kHopeless = 1e100;
        std::vector<double> found = std::move(residualsAt_({bounded(free)}).front());
        found.resize(residuals.size(), kHopeless);
        std::ranges::copy(found, residuals.begin());
    }

    void findSlopes(const ParameterPoint& free, std::span<const double> residuals,
                    double* slopes) const {
        // Well above the rounding of a long run in f32.
        constexpr double kStep = 1e-4;
        std::vector<ParameterPoint> points(free.size(), free);
        for (std::size_t at = 0; at < free.size(); ++at) {
            points[at][at] += kStep;
            points[at] = bounded(points[at]);
        }
        for (const std::vector<double>& moved : residualsAt_(points)) {
            for (std::size_t row = 0; row < residuals.size(); ++row) {
                *slopes++ = moved.empty() ? 0 : (moved[row] - residuals[row]) / kStep;
            }
        }
    }

    static int evaluate(void* self, int rows, int count, const double* free, double* residuals,
                        double* slopes, int /*stride*/, int wanted) {
        LeastSquares& own = *static_cast<LeastSquares*>(self);
        const std::span all(residuals, static_cast<std::size_t>(rows));
        return own.error_.guard([&] {
            wanted == 1 ? own.findResiduals({free, free + count}, all)
                        : own.findSlopes({free, free + count}, all, slopes);
        })
                   ? 0
                   : -1;
    }

    const std::vector<Knob>& knobs_;
    const ResidualsAt& residualsAt_;
    HeldError error_;
};

} // namespace

void minimiseBySimplex(const std::vector<Knob>& knobs,
                       const std::function<double(const ParameterPoint&)>& objective) {
    constexpr double kLeastGain = 1e-6;
    ParameterPoint point(knobs.size());
    std::ranges::transform(knobs, point.begin(), &Knob::value);
    Simplex simplex(knobs, objective);
    // A simplex can go flat short of the minimum, so a new one starts from where it ends.
    double before = simplex.descend(point);
    for (double after = simplex.descend(point); before - after > kLeastGain * std::abs(before);) {
        before = std::exchange(after, simplex.descend(point));
    }
}

void minimiseSquares(const std::vector<Knob>& knobs, Index residuals,
                     const ResidualsAt& residualsAt) {
    const Index slopes = residuals * std::ssize(knobs);
    if (residuals < std::ssize(knobs) || slopes > Index{1} << 30) {
        throw InputError("levenberg-marquardt needs as many values to match as parameters, and "
                         "their product below 2^30");
    }
    requireMemory("levenberg-marquardt",
                  2 * sizeof(double) * static_cast<double>(slopes + 2 * residuals),
                  availableHostMemory());
    LeastSquares(knobs, residualsAt).solve(static_cast<int>(residuals));
}

} // namespace tessera
