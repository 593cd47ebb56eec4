#include "kinds/stencils/fourier/spectra.h"

#include "device/host/processor.h"
#include "kinds/stencils/fourier/exponential_weights.h"

namespace tessera::stencil {
namespace {

template <class Real> class SpectraOf {
public:
    using Complex = std::complex<Real>;
    using Spectrum = std::vector<Complex>;

    SpectraOf(const Holding& holding, const Execution& execution, Lender lend)
        : fourier_(holding, execution), size_(holding.size), count_(fourier_.ownModes().cells()),
          scale_(static_cast<Real>(shareOf(1, Box{{}, size_}.cells()))), lend_(std::move(lend)) {}

    static Index mostFor(const Program& program) {
        constexpr Index kForEachExponential =
            3 + sizeof(ExponentialWeights<Real>) / sizeof(Complex);
        // Two are worked in, and a device's layer passes through a third.
        return 3 + std::ssize(program.factors) +
               (program.evolution
                    ? kForEachExponential * std::ssize(program.evolution->exponentials)
                    : 0);
    }

    bool obey(const SpectrumOrder& order) {
        using enum SpectrumOrder::Kind;
        switch (order.kind) {
        case Prepare:
            break;
        case TakeOperand:
            forward(order.layer, operand_);
            break;
        case TakeKernel:
            forward(order.layer, factors_[order.factor]);
            return isFinite(factors_[order.factor]);
        case TakeRealPart:
            factors_[order.factor].assign(count_, {});
            [[fallthrough]];
        case AddImaginaryPart:
            addPart(order.layer, order.kind == AddImaginaryPart, factors_[order.factor]);
            return isFinite(factors_[order.factor]);
        case Multiply:
            multiply(factors_.at(order.factor), order.layer);
            break;
        case Weigh:
            weigh(order.exponential, order.timeStep);
            break;
        case FinishStage:
            finishStage(order.exponential, order.stage);
            break;
        }
        return true;
    }

private:
    /// Of a component, through a step of `etd`.
    struct Stepping {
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

    static bool isFinite(const Spectrum& modes) {
        return std::ranges::all_of(modes, [](Complex each) {
            return std::isfinite(each.real()) && std::isfinite(each.imag());
        });
    }

    void forward(Index layer, Spectrum& spectrum) {
        lend_(layer, Loan::ToRead,
              [&](const CellArray& cells) { fourier_.forward(cells, spectrum); });
    }

    template <class ValueOf> void inverseInto(Index layer, const ValueOf& valueOf) {
        work_.resize(count_);
        fourier_.forModes([&](Index first, Index end) {
            Real* const parts = reinterpret_cast<Real*>(work_.data());
            const Real scale = scale_;
#pragma omp simd
            for (Index mode = first; mode < end; ++mode) {
                const Complex value = valueOf(mode);
                parts[2 * mode] = value.real() * scale;
                parts[2 * mode + 1] = value.imag() * scale;
            }
        });
        lend_(layer, Loan::ToReplace,
              [&](const CellArray& cells) { fourier_.inverse(work_, cells); });
    }

    void multiply(const Spectrum& factor, Index layer) {
        inverseInto(layer, [&](Index mode) { return productOf(operand_[mode], factor[mode]); });
    }

    void weigh(const Exponential& exponential, double timeStep) {
        const Spectrum& linear = factors_.at(exponential.linear);
        Stepping& own = exponentials_[exponential.component];
        own.weights.resize(count_);
        own.third.resize(count_);
        own.total.resize(count_);
        fourier_.forModes([&](Index first, Index end) {
            for (Index mode = first; mode < end; ++mode) {
                const auto exact = exponentialWeightsOf(linear[mode], timeStep);
                own.weights[mode] = {Complex(exact.whole),  Complex(exact.half),
                                     Complex(exact.stage),  Complex(exact.first),
                                     Complex(exact.middle), Complex(exact.last)};
            }
        });
    }

    void finishStage(const Exponential& exponential, Index stage) {
        Stepping& own = exponentials_.at(exponential.component);
        if (stage == 0) {
            forward(exponential.component, own.halfway);
        }
        forward(exponential.standIn, work_);
        inverseInto(exponential.standIn,
                    [&](Index mode) { return own.valueAfter(stage, mode, work_[mode]); });
    }

    /// A real field stays real under the even half of a real part, and the odd half of an imaginary
    /// one.
    void addPart(Index layer, bool isImaginary, Spectrum& modes) {
        const Box& box = fourier_.ownModes();
        const auto add = [&](const typename SlabFourier<Real>::CellReader& valueAt) {
            fourier_.forModes([&](Index first, Index end) {
                for (Index mode = first; mode < end; ++mode) {
                    const Index row = mode / box.count[0];
                    const Triple own{box.first[0] + mode % box.count[0],
                                     box.first[1] + row % box.count[1], row / box.count[1]};
                    Triple opposite{};
                    std::ranges::transform(own, size_, opposite.begin(),
                                           [](Index at, Index size) { return (size - at) % size; });
                    const auto half = static_cast<Real>(
                        (valueAt(own) + (isImaginary ? -1 : 1) * valueAt(opposite)) / 2);
                    modes[mode] += isImaginary ? Complex(0, half) : Complex(half);
                }
            });
        };
        lend_(layer, Loan::ToRead,
              [&](const CellArray& cells) { fourier_.withCellsAtModes(cells, add); });
    }

    SlabFourier<Real> fourier_;
    Triple size_;
    /// Of the modes that are held here.
    Index count_;
    Real scale_;
    Lender lend_;
    std::map<Index, Spectrum> factors_;
    /// By component.
    std::map<Index, Stepping> exponentials_;
    Spectrum operand_;
    Spectrum work_;
};

template <class Real>
std::function<bool(const SpectrumOrder&)> spectraOf(const Program& program, const Holding& holding,
                                                    const Execution& execution,
                                                    const Lender& lend) {
    requireMemory(
        "transforming a " +
            formatSides(
                std::vector(holding.size.begin(), holding.size.begin() + program.dimensions)) +
            " grid",
        SlabFourier<Real>::bytesFor(holding, execution, SpectraOf<Real>::mostFor(program)),
        availableHostMemory());
    return std::bind_front(&SpectraOf<Real>::obey,
                           std::make_shared<SpectraOf<Real>>(holding, execution, lend));
}

} // namespace

Spectra::Spectra(const Program& program, Holding holding, const Execution& execution, Lender lend)
    : program_(program), holding_(std::move(holding)),
      execution_(execution.backend == Backend::Cuda ? resolved({.backend = Backend::OpenMp})
                                                    : execution),
      lend_(std::move(lend)) {}

bool Spectra::obey(const SpectrumOrder& order) {
    auto& own = byPrecision_[order.storage];
    if (!own) {
        own = (order.storage == Storage::F32
                   ? spectraOf<float>
                   : spectraOf<double>)(program_, holding_, execution_, lend_);
    }
    return own(order);
}

} // namespace tessera::stencil
