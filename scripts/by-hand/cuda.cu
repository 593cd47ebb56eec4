// cuda elements|tiled|jacobi|bisect|blas N. For `tiled`, N is a multiple of 32. `blas` is one
// cuBLAS call with its copies, from and to pinned memory.

#include "loops.h"

#include <cublas_v2.h>

#include <memory>
#include <stdexcept>
#include <string>

namespace by_hand {
namespace {

__global__ void elements(const double* __restrict a, const double* __restrict b,
                         double* __restrict c, Index n) {
    const Index j = Index{blockIdx.x} * blockDim.x + threadIdx.x;
    const Index i = Index{blockIdx.y} * blockDim.y + threadIdx.y;
    if (i < n && j < n) {
        double sum = 0;
        for (Index k = 0; k < n; ++k) {
            sum += a[i * n + k] * b[k * n + j];
        }
        c[i * n + j] = sum;
    }
}

__global__ void tiled(const double* __restrict a, const double* __restrict b, double* __restrict c,
                      Index n) {
    __shared__ double ofA[kTile][kTile];
    __shared__ double ofB[kTile][kTile];
    const int x = threadIdx.x;
    const int y = threadIdx.y * kStrip;
    const Index top = blockIdx.y * kTile;
    const Index column = blockIdx.x * kTile + x;
    double total[kStrip]{};
    for (Index before = 0; before < n; before += kTile) {
        for (int r = 0; r < kStrip; ++r) {
            ofA[y + r][x] = a[(top + y + r) * n + before + x];
            ofB[y + r][x] = b[(before + y + r) * n + column];
        }
        __syncthreads();
        for (int k = 0; k < kTile; ++k) {
            for (int r = 0; r < kStrip; ++r) {
                total[r] += ofA[y + r][k] * ofB[k][x];
            }
        }
        __syncthreads();
    }
    for (int r = 0; r < kStrip; ++r) {
        c[(top + y + r) * n + column] = total[r];
    }
}

__global__ void sweep(const double* __restrict u, double* __restrict v, Index n) {
    const Index j = 1 + Index{blockIdx.x} * blockDim.x + threadIdx.x;
    const Index i = 1 + Index{blockIdx.y} * blockDim.y + threadIdx.y;
    if (const Index at = i * n + j; i < n - 1 && j < n - 1) {
        v[at] = 0.25 * (u[at - n] + u[at + n] + u[at - 1] + u[at + 1]);
    }
}

__global__ void halve(const double* __restrict d, const double* __restrict e, double* low,
                      double* high, Index n) {
    const Index k = Index{blockIdx.x} * blockDim.x + threadIdx.x;
    if (k >= n) {
        return;
    }
    const double x = (low[k] + high[k]) / 2;
    double q = 1;
    Index count = 0;
    for (Index i = 0; i < n; ++i) {
        q = d[i] - x - (i > 0 ? e[i - 1] * e[i - 1] / q : 0);
        q = q == 0 ? -1e-300 : q;
        count += q < 0 ? 1 : 0;
    }
    (count > k ? high : low)[k] = x;
}

/// The values are those of the shipped product's factors, or all the same. A GPU's speed depends on
/// them, through the power that it draws.
__global__ void fill(double* cells, Index count, Index n, double value, int slope) {
    if (const Index at = Index{blockIdx.x} * blockDim.x + threadIdx.x; at < count) {
        cells[at] = slope == 0 ? value : static_cast<double>(at / n + 1 + slope * (at % n + 1));
    }
}

void check(int status) {
    if (status != 0) {
        throw std::runtime_error("CUDA failed with status " + std::to_string(status));
    }
}

unsigned blocks(Index items, Index each) {
    return static_cast<unsigned>((items + each - 1) / each);
}

using Reals = std::shared_ptr<double>;

Reals onDevice(Index count, Index n, double value, int slope) {
    double* cells = nullptr;
    check(cudaMalloc(&cells, count * sizeof(double)));
    fill<<<blocks(count, 256), 256>>>(cells, count, n, value, slope);
    return {cells, cudaFree};
}

Reals onHost(const Reals& original, Index count) {
    double* cells = nullptr;
    check(cudaMallocHost(&cells, count * sizeof(double)));
    Reals copy(cells, cudaFreeHost);
    check(cudaMemcpy(copy.get(), original.get(), count * sizeof(double), cudaMemcpyDefault));
    return copy;
}

void timeBlas(const Reals& a, const Reals& b, const Reals& c, int n) {
    const Index count = Index{n} * n;
    const Reals hostA = onHost(a, count);
    const Reals hostB = onHost(b, count);
    const Reals hostC = onHost(c, count);
    cublasHandle_t handle = nullptr;
    check(cublasCreate(&handle));
    const std::shared_ptr<cublasContext> owner(handle, cublasDestroy);
    report([&] {
        const double one = 1;
        const double zero = 0;
        check(cudaMemcpy(a.get(), hostA.get(), count * sizeof(double), cudaMemcpyDefault));
        check(cudaMemcpy(b.get(), hostB.get(), count * sizeof(double), cudaMemcpyDefault));
        check(cublasDgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, b.get(), n, a.get(), n,
                          &zero, c.get(), n));
        check(cudaMemcpy(hostC.get(), c.get(), count * sizeof(double), cudaMemcpyDefault));
    });
}

void run(const std::string& name, Index n) {
    const Index count = name == "bisect" ? n : n * n;
    const int slope = name == "bisect" || name == "jacobi" ? 0 : 1;
    const Reals a = onDevice(count, n, 2, slope);
    const Reals b = onDevice(count, n, -1, -slope);
    const Reals c = onDevice(count, n, 0, 0);
    const Reals d = onDevice(count, n, 4, 0);
    if (name == "blas") {
        return timeBlas(a, b, c, static_cast<int>(n));
    }
    const dim3 block(64, 4);
    const dim3 grid(blocks(n, block.x), blocks(n, block.y));
    report([&] {
        if (name == "elements") {
            elements<<<grid, block>>>(a.get(), b.get(), c.get(), n);
        } else if (name == "tiled") {
            tiled<<<dim3(n / kTile, n / kTile), dim3(kTile, kTile / kStrip)>>>(a.get(), b.get(),
                                                                               c.get(), n);
        } else if (name == "jacobi") {
            for (int at = 0; at < kSweeps; at += 2) {
                sweep<<<grid, block>>>(a.get(), b.get(), n);
                sweep<<<grid, block>>>(b.get(), a.get(), n);
            }
        } else {
            fill<<<blocks(n, 256), 256>>>(c.get(), n, n, 0, 0);
            fill<<<blocks(n, 256), 256>>>(d.get(), n, n, 4, 0);
            for (int at = 0; at < kHalvings; ++at) {
                halve<<<blocks(n, 32), 32>>>(a.get(), b.get(), c.get(), d.get(), n);
            }
        }
        check(cudaGetLastError());
        check(cudaDeviceSynchronize());
    });
}

} // namespace
} // namespace by_hand

int main(int argc, char** argv) {
    if (argc == 3) {
        by_hand::run(argv[1], std::atol(argv[2]));
    }
    return argc == 3 ? 0 : 2;
}
