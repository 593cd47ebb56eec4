#pragma once

#include "arrays/devices/device.h"
#include "compute/cuda/runtime.h"

struct cublasContext;

namespace tessera::array {

/// cuBLAS, which is large, and so is loaded only for a program that has a product.
class CudaBlas {
public:
    /// Its work goes to the calling thread's stream. Throws UnavailableError.
    CudaBlas();

    /// In device memory. With `adding`, c += a b.
    void multiply(const Product& product, bool adding = false) const;

private:
    struct Destroy {
        void operator()(cublasContext* context) const;
    };

    std::unique_ptr<cublasContext, Destroy> context_;
};

} // namespace tessera::array
