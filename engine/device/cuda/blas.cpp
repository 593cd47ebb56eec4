#include "device/blas.h"
#include "base/errors.h"
#include "device/cuda/checks.h"
#include "device/gpu_runtime.h"

#include <cublas_v2.h>
#include <fmt/format.h>

namespace tessera {
namespace {

const SharedLibrary& cublas() {
    static const SharedLibrary kLibrary =
        loadFromToolkit(fmt::format("libcublas.so.{}", CUBLAS_VER_MAJOR), "A * B needs cuBLAS");
    return kLibrary;
}

#define TESSERA_CUBLAS(name) cublas().function<decltype(name)>(#name)

void checkCublas(cublasStatus_t status) {
    if (status != CUBLAS_STATUS_SUCCESS) {
        throw DeviceError(
            fmt::format("cuBLAS failed: {}", TESSERA_CUBLAS(cublasGetStatusString)(status)));
    }
}

} // namespace

GpuMultiply loadGpuBlas() {
    cublasHandle_t handle = nullptr;
    checkCublas(TESSERA_CUBLAS(cublasCreate_v2)(&handle));
    // Destroying the handle fails only after a device failure, which has been reported.
    const std::shared_ptr<cublasContext> context(handle, TESSERA_CUBLAS(cublasDestroy_v2));
    checkCublas(TESSERA_CUBLAS(cublasSetStream_v2)(handle, cudaStreamPerThread));
    const auto multiply = [context, dgemm = TESSERA_CUBLAS(cublasDgemm_v2)](const Product& product,
                                                                            bool adding) {
        const double one = 1;
        const double kept = adding ? 1 : 0;
        const auto inner = static_cast<int>(product.inner);
        const auto columns = static_cast<int>(product.columns);
        // cuBLAS reads by columns, and so sees transposes: c' = b' a'.
        checkCublas(dgemm(context.get(), CUBLAS_OP_N, CUBLAS_OP_N, columns,
                          static_cast<int>(product.rows), inner, &one, product.b, columns,
                          product.a, inner, &kept, product.c, columns));
    };
    // The first product loads much of the library, which is not to be timed as a step.
    constexpr Index kSide = 512;
    const DeviceBuffer cells(2 * kSide * kSide * Index{sizeof(double)});
    Stream().clear(cells);
    auto* const first = cells.as<double>();
    multiply({first, first, first + kSide * kSide, kSide, kSide, kSide}, false);
    Stream().wait();
    return multiply;
}

} // namespace tessera
