#include "kinds/arrays/executors/host_executor.h"

#include "device/host/parallel_for.h"

#include <mutex>

namespace tessera::array {

HostExecutor::HostExecutor(const Assignment& assignment, std::function<Memory(Index)> hostSource)
    : Executor(assignment, std::move(hostSource)),
      kernels_(program(), timings().compile,
               [this](const std::string& code, const Variant&) { return load(code); }) {
    if (!findHostCompiler()) {
        throw UnavailableError("this program's kernels need a C++ compiler: install g++");
    }
    if (assignment.hasProducts) {
        const ScopedTimer timer(timings().compile);
        loadHostBlas();
    }
}

HostExecutor::Loaded HostExecutor::load(const std::string& code) const {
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

void HostExecutor::launch(const CallFrame& kernel, const Geometry& geometry) {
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

void HostExecutor::multiply(const Product& product) {
    // BLAS cannot be cancelled, so it is given about a second's work at a time.
    constexpr Index kTermsPerThread = Index{1} << 34;
    constexpr Index kFewestRows = 256;
    const int threads = teamSizeOf(execution());
    const Index rows =
        std::max(kFewestRows, kTermsPerThread * threads / (product.inner * product.columns));
    for (Index first = 0; first < product.rows; first += rows) {
        throwIfCancelled();
        multiplyOnHost(product.rowsFrom(first, std::min(rows, product.rows - first)), threads);
    }
}

} // namespace tessera::array
