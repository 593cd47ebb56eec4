#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

namespace tessera {

/// Those after `OpenMp` keep the state where it can be lost, and those after `Cuda` combine
/// devices.
enum class Backend { Reference, Serial, OpenMp, Cuda, Hybrid, Mpi };

struct BackendRow {
    Backend backend;
    /// In options and JSON.
    std::string_view name;
    /// In the window.
    std::string_view title;
    /// As 0xRRGGBB, from Okabe and Ito's set.
    std::uint32_t colour;
};

/// Options, menus, charts and tests all take their backends from here.
inline constexpr std::array kBackendTable{
    BackendRow{Backend::Reference, "reference", "Reference", 0xCC79A7},
    BackendRow{Backend::Serial, "serial", "Serial", 0xE69F00},
    BackendRow{Backend::OpenMp, "openmp", "OpenMP", 0x56B4E9},
    BackendRow{Backend::Cuda, "cuda", "CUDA", 0x009E73},
    BackendRow{Backend::Hybrid, "hybrid", "Hybrid", 0xD55E00},
    BackendRow{Backend::Mpi, "mpi", "MPI", 0x0072B2},
};

constexpr const BackendRow& rowOf(Backend backend) {
    return kBackendTable.at(static_cast<std::size_t>(backend));
}

constexpr std::string_view nameOf(Backend backend) {
    return rowOf(backend).name;
}

template <Backend kLast> constexpr auto backendsUpTo() {
    std::array<Backend, static_cast<std::size_t>(kLast) + 1> backends{};
    std::transform(kBackendTable.begin(), kBackendTable.begin() + backends.size(), backends.begin(),
                   [](const BackendRow& row) { return row.backend; });
    return backends;
}

inline constexpr std::array kBackends = backendsUpTo<kBackendTable.back().backend>();
/// Those that can hold a block of a grid.
inline constexpr std::array kDeviceBackends = backendsUpTo<Backend::Cuda>();

static_assert(kBackends.size() == kBackendTable.size() &&
                  std::is_sorted(kBackends.begin(), kBackends.end()),
              "the table follows the enum's order");

} // namespace tessera
