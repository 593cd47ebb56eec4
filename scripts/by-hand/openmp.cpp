// openmp elements|tiled|jacobi|bisect N. For `tiled`, N is a multiple of 32.

#include "loops.h"

#include <array>
#include <cstdlib>
#include <memory>
#include <string>

#include <sys/mman.h>

namespace by_hand {
namespace {

using Reals = std::unique_ptr<double, decltype(&std::free)>;

/// In huge pages, as Tessera's arrays are.
Reals filled(Index count, double value) {
    constexpr Index kPage = Index{2} << 20;
    const Index bytes = (count * 8 + kPage - 1) / kPage * kPage;
    Reals reals(static_cast<double*>(std::aligned_alloc(kPage, bytes)), std::free);
    // This is advice: a refusal only costs speed.
    madvise(reals.get(), bytes, MADV_HUGEPAGE);
#pragma omp parallel for
    for (Index at = 0; at < count; ++at) {
        reals.get()[at] = value;
    }
    return reals;
}

void elements(const double* a, const double* b, double* c, Index n) {
#pragma omp parallel for collapse(2)
    for (Index i = 0; i < n; ++i) {
        for (Index j = 0; j < n; ++j) {
            double sum = 0;
            for (Index k = 0; k < n; ++k) {
                sum += a[i * n + k] * b[k * n + j];
            }
            c[i * n + j] = sum;
        }
    }
}

using Tile = std::array<std::array<double, kTile>, kTile>;

void addProduct(const Tile& a, const Tile& b, Tile& total) {
    for (Index y = 0; y < kTile; y += kStrip) {
        for (Index x = 0; x < kTile; ++x) {
            for (Index k = 0; k < kTile; ++k) {
                for (Index r = 0; r < kStrip; ++r) {
                    total[y + r][x] += a[y + r][k] * b[k][x];
                }
            }
        }
    }
}

void tiled(const double* a, const double* b, double* c, Index n) {
#pragma omp parallel for collapse(2)
    for (Index top = 0; top < n; top += kTile) {
        for (Index left = 0; left < n; left += kTile) {
            Tile ofA;
            Tile ofB;
            Tile total{};
            for (Index before = 0; before < n; before += kTile) {
                for (Index y = 0; y < kTile; ++y) {
                    std::copy_n(&a[(top + y) * n + before], kTile, ofA[y].begin());
                    std::copy_n(&b[(before + y) * n + left], kTile, ofB[y].begin());
                }
                addProduct(ofA, ofB, total);
            }
            for (Index y = 0; y < kTile; ++y) {
                std::copy_n(total[y].begin(), kTile, &c[(top + y) * n + left]);
            }
        }
    }
}

void sweep(const double* u, double* v, Index n) {
#pragma omp parallel for
    for (Index i = 1; i < n - 1; ++i) {
        for (Index at = i * n + 1; at < (i + 1) * n - 1; ++at) {
            v[at] = 0.25 * (u[at - n] + u[at + n] + u[at - 1] + u[at + 1]);
        }
    }
}

void halve(const double* d, const double* e, double* low, double* high, Index n) {
#pragma omp parallel for
    for (Index k = 0; k < n; ++k) {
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
}

void run(const std::string& name, Index n) {
    const Index cells = name == "bisect" ? n : n * n;
    const std::array arrays{filled(cells, 2), filled(cells, -1), filled(cells, 0),
                            filled(cells, 4)};
    double* const a = arrays[0].get();
    double* const b = arrays[1].get();
    double* const c = arrays[2].get();
    report([&] {
        if (name == "jacobi") {
            for (int at = 0; at < kSweeps; at += 2) {
                sweep(a, b, n);
                sweep(b, a, n);
            }
        } else if (name == "bisect") {
            std::fill_n(c, n, 0);
            std::fill_n(arrays[3].get(), n, 4);
            for (int at = 0; at < kHalvings; ++at) {
                halve(a, b, c, arrays[3].get(), n);
            }
        } else {
            (name == "tiled" ? tiled : elements)(a, b, c, n);
        }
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
