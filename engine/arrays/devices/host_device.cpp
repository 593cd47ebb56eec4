#include "arrays/devices/host_device.h"

#include "compute/parallel_for.h"
#include "core/stopwatch.h"

#include <fmt/format.h>

#include <mutex>

namespace tessera::array {
namespace {

/// It is large, and starts threads, so it is loaded only for a program that has a product.
class OpenBlas {
public:
    static const OpenBlas& instance() try {
        static const OpenBlas kInstance;
        return kInstance;
    } catch (const UnavailableError& error) {
        throw UnavailableError(
            fmt::format("A * B needs OpenBLAS: install libopenblas0-pthread ({})", error.what()));
    }

    void multiply(const Product& product, int threads) const {
        constexpr int kRowMajor = 101;
        constexpr int kAsItIs = 111;
        const auto inner = static_cast<int>(product.inner);
        const auto columns = static_cast<int>(product.columns);
        // The count of threads belongs to the whole process.
        const std::scoped_lock lock(mutex_);
        setThreads_(threads);
        dgemm_(kRowMajor, kAsItIs, kAsItIs, static_cast<int>(product.rows), columns, inner, 1,
               product.a, inner, product.b, columns, 0, product.c, columns);
    }

private:
    using Dgemm = void(int, int, int, int, int, int, double, const double*, int, const double*, int,
                       double, double*, int);

    SharedLibrary library_{"libopenblas.so.0"};
    void (*setThreads_)(int) = library_.function<void(int)>("openblas_set_num_threads");
    Dgemm* dgemm_ = library_.function<Dgemm>("cblas_dgemm");
    mutable std::mutex mutex_;
};

} // namespace

HostDevice::HostDevice(const Assignment& assignment)
    : Device(assignment),
      kernels_(program(), timings().compile,
               [this](const std::string& code, const Variant&) { return load(code); }) {
    if (!findHostCompiler()) {
        throw UnavailableError("this program's kernels need a C++ compiler: install g++");
    }
    if (assignment.hasProducts) {
        const ScopedTimer timer(timings().compile);
        OpenBlas::instance();
    }
}

HostDevice::Loaded HostDevice::load(const std::string& code) const {
    const InstructionSet vectors = execution().instructionSet.value();
    std::vector<std::string> options{"-O3", "-w", "-fno-math-errno", "-fno-trapping-math",
                                     "-fopenmp-simd"};
    if (vectors == InstructionSet::Avx512) {
        options.insert(options.end(), {"-mavx512dq", "-mavx512vl"});
    }
    auto module = std::make_unique<HostModule>(
        sourceAround("kernel.cpp", "cpu_driver.h", code, std::move(options)), vectors);
    auto* entry = module->library().function<Entry>("tesseraKernel");
    return {std::move(module), entry};
}

void HostDevice::launch(const Frame& kernel, const Geometry& geometry) {
    constexpr Index kSharesPerThread = 16;
    constexpr Index kMostShareItems = Index{1} << 16;
    constexpr double kQuickSeconds = 20e-6;
    Entry* const entry = kernels_.suitedTo(kernel, geometry).entry;
    Call call{geometry, cancelFlag()};
    packInputs(program(), kernel, call);

    const Index unit = program().functions[kernel.function].hasGroups() ? geometry.groupItems() : 1;
    const Index count = geometry.items() / unit;
    Index& quickCount = quickLaunches_[kernel.function];
    const Index shares = count == quickCount ? 1 : kSharesPerThread * execution().threads;
    const Index length = std::min(ceilDiv(count, shares), kMostShareItems / unit);
    const Stopwatch spent;
    std::mutex mutex;
    std::atomic<Index> firstFailed = count;
    Failure failure{};
    parallelFor(execution(), ceilDiv(count, length), [&](Index share, int) {
        if (share > firstFailed || isCancelled()) {
            return;
        }
        const Failure found = entry(call, share * length, std::min(count, (share + 1) * length));
        if (found.fault != Fault::None) {
            const std::scoped_lock lock(mutex);
            failure = share < firstFailed ? found : failure;
            firstFailed = std::min<Index>(firstFailed, share);
        }
    });
    quickCount = execution().automatic && spent.seconds() < kQuickSeconds ? count : 0;
    throwIfCancelled();
    if (failure.fault != Fault::None) {
        report(failure);
    }
}

void HostDevice::multiply(const Product& product) {
    // BLAS cannot be cancelled, so it is given about a second's work at a time.
    constexpr Index kTermsPerThread = Index{1} << 34;
    constexpr Index kFewestRows = 256;
    const int threads = execution().threads;
    const Index rows =
        std::max(kFewestRows, kTermsPerThread * threads / (product.inner * product.columns));
    for (Index first = 0; first < product.rows; first += rows) {
        throwIfCancelled();
        OpenBlas::instance().multiply(product.rowsFrom(first, std::min(rows, product.rows - first)),
                                      threads);
    }
}

} // namespace tessera::array
