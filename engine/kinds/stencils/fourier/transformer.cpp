#include "kinds/stencils/fourier/transformer.h"

#include "device/host/processor.h"
#include "fields/fourier.h"
#include "kinds/stencils/fourier/exponential_weights.h"
#include "kinds/stencils/fourier/factor_inputs.h"
#include "kinds/stencils/stencil_simulation.h"

namespace tessera::stencil {
namespace {

/// Ranks keep their cores busy while they wait, so the one that leads them uses only its own.
Execution hostExecutionFor(const Execution& execution) {
    if (execution.backend == Backend::Cuda || execution.backend == Backend::Hybrid) {
        return resolved({.backend = Backend::OpenMp});
    }
    return execution.backend == Backend::Mpi ? resolved({.backend = Backend::Serial}) : execution;
}

/// If two are equal, so is whatever follows from those inputs.
struct Stamp {
    FieldSettings settings;
    Index changes = 0;
    std::array<double, 4> clock{};

    bool operator==(const Stamp&) const = default;
};

template <class Real> class HostTransformer final : public Transformer {
public:
    using Complex = std::complex<Real>;
    using Spectrum = std::vector<Complex>;

    HostTransformer(StencilSimulation& simulation, const Execution& execution)
        : simulation_(simulation), program_(simulation.program()),
          fourier_(program_.grid.size, execution),
          modes_{{}, Fourier<Real>::modesOf(program_.grid.size)},
          scale_(static_cast<Real>(shareOf(1, program_.grid.cells()))) {
        for (Index layer = 0; layer < std::ssize(program_.layers); ++layer) {
            everything_.layers.insert(layer);
        }
        for (const Transform& transform : program_.transforms) {
            everything_.layers.erase(transform.target);
        }
    }

    static double bytesFor(const Program& program, const Execution& execution) {
        constexpr Index kForEachExponential =
            3 + sizeof(ExponentialWeights<Real>) / sizeof(Complex);
        // Two are worked in, and a device's layer passes through a third.
        const Index spectra =
            3 + std::ssize(program.factors) +
            (program.evolution ? kForEachExponential * std::ssize(program.evolution->exponentials)
                               : 0);
        return Fourier<Real>::bytesFor(program.grid.size, execution) +
               sizeof(Complex) * static_cast<double>(spectra) *
                   static_cast<double>(Box{{}, Fourier<Real>::modesOf(program.grid.size)}.cells());
    }

    void make(Index number, Index step) override {
        if (Stamp now = stampOf(everything_, step); now != heldAt_) {
            heldAt_ = std::move(now);
            held_.clear();
            operandKey_.reset();
        }
        const Transform& transform = program_.transforms[number];
        if (const auto held = held_.find(transform.target);
            held != held_.end() && held->second == number) {
            return;
        }
        held_.erase(transform.target);
        const Spectrum& factor = factorAt(transform.factor, step).modes;
        if (operandKey_ != transform.operand.key) {
            fill(transform.operand, step);
            forward(transform.operand.layer, operand_);
            operandKey_ = transform.operand.key;
        }
        work_.resize(modes_.cells());
        fourier_.forModes([&](Index first, Index end) {
            for (Index mode = first; mode < end; ++mode) {
                work_[mode] = productOf(operand_[mode], factor[mode]) * scale_;
            }
        });
        inverseInto(transform.target);
        held_[transform.target] = number;
    }

    void prepare(const Exponential& exponential, Index step) override {
        const KeptFactor& linear = factorAt(exponential.linear, step);
        Stepping& own = exponentials_[exponential.component];
        const double length = simulation_.modelTime().step;
        if (own.step == length && own.stamp == linear.stamp) {
            return;
        }
        own.weights.resize(modes_.cells());
        fourier_.forModes([&](Index first, Index end) {
            for (Index mode = first; mode < end; ++mode) {
                const auto exact = exponentialWeightsOf(linear.modes[mode], length);
                own.weights[mode] = {Complex(exact.whole),  Complex(exact.half),
                                     Complex(exact.stage),  Complex(exact.first),
                                     Complex(exact.middle), Complex(exact.last)};
            }
        });
        own.step = length;
        own.stamp = linear.stamp;
    }

    void finishStage(const Exponential& exponential, Index stage) override {
        Stepping& own = exponentials_.at(exponential.component);
        if (stage == 0) {
            forward(exponential.component, own.halfway);
            own.third.resize(modes_.cells());
            own.total.resize(modes_.cells());
        }
        forward(exponential.standIn, work_);
        fourier_.forModes([&](Index first, Index end) {
            for (Index mode = first; mode < end; ++mode) {
                work_[mode] = own.valueAfter(stage, mode, work_[mode]) * scale_;
            }
        });
        inverseInto(exponential.standIn);
    }

private:
    struct KeptFactor {
        FactorInputs inputs;
        std::optional<Stamp> stamp;
        Spectrum modes;
    };

    /// Of a component, through a step of `etd`.
    struct Stepping {
        /// What the weights are for.
        double step = 0;
        std::optional<Stamp> stamp;
        std::vector<ExponentialWeights<Real>> weights;
        /// The field after half a step of its linear part, and what is known so far of the third
        /// stage's values and of the result.
        Spectrum halfway;
        Spectrum third;
        Spectrum total;

        Complex valueAfter(Index stage, Index mode, Complex rate) {
            const ExponentialWeights<Real>& weight = weights[mode];
            const Complex push = productOf(weight.stage, rate);
            if (stage == 0) {
                total[mode] =
                    productOf(weight.whole, halfway[mode]) + productOf(weight.first, rate);
                halfway[mode] = productOf(weight.half, halfway[mode]);
                third[mode] = productOf(weight.half, halfway[mode] + push) - push;
                return halfway[mode] + push;
            }
            if (stage == 3) {
                return total[mode] + productOf(weight.last, rate);
            }
            total[mode] += productOf(weight.middle, rate);
            return stage == 1 ? halfway[mode] + push : third[mode] + push + push;
        }
    };

    Stamp stampOf(const FactorInputs& inputs, Index step) const {
        Stamp stamp{simulation_.settings()};
        for (const Index layer : inputs.layers) {
            stamp.changes += simulation_.changesTo(layer);
        }
        if (inputs.hasClock) {
            const ModelTime& time = simulation_.modelTime();
            stamp.clock = {static_cast<double>(step), time.base, time.steps, time.step};
        }
        return stamp;
    }

    void fill(const Operand& operand, Index step) {
        if (operand.fill) {
            simulation_.runLedStage(program_.stageOfFill(*operand.fill), step);
        }
    }

    void forward(Index layer, Spectrum& spectrum) {
        simulation_.lend(layer, StencilSimulation::Loan::ToRead,
                         [&](const CellArray& cells) { fourier_.forward(cells, spectrum); });
    }

    void inverseInto(Index layer) {
        simulation_.lend(layer, StencilSimulation::Loan::ToReplace,
                         [&](const CellArray& cells) { fourier_.inverse(work_, cells); });
    }

    const KeptFactor& factorAt(Index number, Index step) {
        const Factor& factor = program_.factors[number];
        if (!factors_.contains(number)) {
            factors_[number].inputs = inputsOf(program_, factor);
        }
        KeptFactor& kept = factors_[number];
        Stamp now = stampOf(kept.inputs, step);
        if (kept.stamp == now) {
            return kept;
        }
        kept.stamp.reset();
        if (factor.isKernel) {
            fill(factor.real, step);
            forward(factor.real.layer, kept.modes);
        } else {
            kept.modes.assign(modes_.cells(), {});
            addPart(factor.real, false, step, kept.modes);
            if (factor.imaginary) {
                addPart(*factor.imaginary, true, step, kept.modes);
            }
        }
        if (!std::ranges::all_of(kept.modes, [](Complex each) {
                return std::isfinite(each.real()) && std::isfinite(each.imag());
            })) {
            throw BlowUpError(
                program_.source->pointingAt(
                    factor.place,
                    factor.isKernel
                        ? "this kernel is NaN or infinite in some cell"
                        : "this is NaN or infinite for some wave number: guard it with if"),
                step);
        }
        kept.stamp = std::move(now);
        return kept;
    }

    /// A real field stays real under the even half of a real part, and the odd half of an imaginary
    /// one.
    void addPart(const Operand& part, bool isImaginary, Index step, Spectrum& modes) {
        fill(part, step);
        simulation_.lend(part.layer, StencilSimulation::Loan::ToRead, [&](const CellArray& cells) {
            fourier_.forModes([&](Index first, Index end) {
                for (Index mode = first; mode < end; ++mode) {
                    const Index row = mode / modes_.count[0];
                    const Triple own{mode % modes_.count[0], row % modes_.count[1],
                                     row / modes_.count[1]};
                    Triple opposite{};
                    std::ranges::transform(own, cells.size, opposite.begin(),
                                           [](Index at, Index size) { return (size - at) % size; });
                    const auto half = static_cast<Real>(
                        (cells.value(own) + (isImaginary ? -1 : 1) * cells.value(opposite)) / 2);
                    modes[mode] += isImaginary ? Complex(0, half) : Complex(half);
                }
            });
        });
    }

    StencilSimulation& simulation_;
    const Program& program_;
    Fourier<Real> fourier_;
    Box modes_;
    Real scale_;
    std::map<Index, KeptFactor> factors_;
    /// By component.
    std::map<Index, Stepping> exponentials_;
    Spectrum work_;

    /// The rest holds only while nothing changes.
    FactorInputs everything_{.hasClock = true};
    Stamp heldAt_;
    /// By layer, the transform that is in it.
    std::map<Index, Index> held_;
    Spectrum operand_;
    std::optional<Index> operandKey_;
};

template <class Real>
std::unique_ptr<Transformer> hostTransformerOf(StencilSimulation& simulation) {
    const Execution execution = hostExecutionFor(simulation.execution());
    requireMemory("transforming a " + formatSides(simulation.program().sides()) + " grid",
                  HostTransformer<Real>::bytesFor(simulation.program(), execution),
                  availableHostMemory());
    return std::make_unique<HostTransformer<Real>>(simulation, execution);
}

} // namespace

std::unique_ptr<Transformer> Transformer::of(StencilSimulation& simulation, Storage storage) {
    return storage == Storage::F32 ? hostTransformerOf<float>(simulation)
                                   : hostTransformerOf<double>(simulation);
}

} // namespace tessera::stencil
