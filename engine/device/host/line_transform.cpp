#include "device/host/line_transform.h"

#include "base/errors.h"
#include "device/shared_library.h"

#include <fmt/format.h>

#include <array>
#include <complex>
#include <mutex>
#include <numbers>
#include <vector>

namespace tessera {
namespace {

class Fftw {
public:
    static const Fftw& instance(bool isDouble) try {
        if (isDouble) {
            static const Fftw kDoubles("fftw", "libfftw3.so.3");
            return kDoubles;
        }
        static const Fftw kFloats("fftwf", "libfftw3f.so.3");
        return kFloats;
    } catch (const UnavailableError& error) {
        throw UnavailableError(
            fmt::format("Fourier operations need FFTW: install libfftw3-{}3 ({})",
                        isDouble ? "double" : "single", error.what()));
    }

    LineTransform transformOf(const LineShape& shape) const {
        using enum LineShape::Kind;
        constexpr unsigned kEstimateAndDestroyInput = 1U << 6U | 1U;
        // An estimate looks only at where the lines lie.
        alignas(kLineAlignment) std::array<std::byte, 2 * kLineAlignment> places{};
        void* const from = places.data();
        void* const to = &places[kLineAlignment];
        const auto length = static_cast<int>(shape.length);
        const std::string kind =
            shape.kind == FromReal ? "dft_r2c" : (shape.kind == ToReal ? "dft_c2r" : "dft");
        auto* const execute = function<void(void*, void*, void*)>("execute_" + kind);
        auto* const destroy = function<void(void*)>("destroy_plan");

        std::unique_lock lock(planning_);
        void* const made =
            kind == "dft"
                ? function<void*(int, void*, void*, int, unsigned)>("plan_dft_1d")(
                      length, from, to, shape.kind == Forward ? -1 : 1, kEstimateAndDestroyInput)
                : function<void*(int, void*, void*, unsigned)>("plan_" + kind + "_1d")(
                      length, from, to, kEstimateAndDestroyInput);
        lock.unlock();
        if (made == nullptr) {
            throw UnavailableError(fmt::format("FFTW has no plan for {} cells", length));
        }
        const std::shared_ptr<void> plan(made, [this, destroy](void* old) {
            const std::scoped_lock destroying(planning_);
            destroy(old);
        });
        return [plan, execute](void* source, void* target) { execute(plan.get(), source, target); };
    }

private:
    Fftw(std::string prefix, const std::string& file)
        : prefix_(std::move(prefix)), library_(file) {}

    template <class Function> Function* function(const std::string& name) const {
        return library_.function<Function>((prefix_ + '_' + name).c_str());
    }

    std::string prefix_;
    SharedLibrary library_;
    /// Only executing a plan is safe on several threads.
    mutable std::mutex planning_;
};

template <class Real> class PlainTransform {
public:
    explicit PlainTransform(const LineShape& shape)
        : kind_(shape.kind), length_(shape.length), turns_(shape.length) {
        const double sign = kind_ == Kind::FromReal || kind_ == Kind::Forward ? -1 : 1;
        for (Index turn = 0; turn < length_; ++turn) {
            turns_[turn] = std::polar(1.0, sign * 2 * std::numbers::pi * shareOf(turn, length_));
        }
    }

    void operator()(void* from, void* to) const {
        for (Index mode = 0; mode < (kind_ == Kind::FromReal ? length_ / 2 + 1 : length_); ++mode) {
            std::complex<double> sum;
            for (Index at = 0, turn = 0; at < length_; ++at) {
                sum += itemOf(from, at) * turns_[turn];
                turn += turn + mode < length_ ? mode : mode - length_;
            }
            if (kind_ == Kind::ToReal) {
                static_cast<Real*>(to)[mode] = static_cast<Real>(sum.real());
            } else {
                static_cast<std::complex<Real>*>(to)[mode] = sum;
            }
        }
    }

private:
    using Kind = LineShape::Kind;

    std::complex<double> itemOf(const void* line, Index at) const {
        const auto* modes = static_cast<const std::complex<Real>*>(line);
        if (kind_ == Kind::FromReal) {
            return static_cast<const Real*>(line)[at];
        }
        return kind_ == Kind::ToReal && at > length_ / 2 ? std::conj(modes[length_ - at])
                                                         : modes[at];
    }

    Kind kind_;
    Index length_;
    std::vector<std::complex<double>> turns_;
};

} // namespace

LineTransform fftwTransformOf(const LineShape& shape) {
    return Fftw::instance(shape.isDouble).transformOf(shape);
}

LineTransform plainTransformOf(const LineShape& shape) {
    return shape.isDouble ? LineTransform(PlainTransform<double>(shape))
                          : PlainTransform<float>(shape);
}

} // namespace tessera
