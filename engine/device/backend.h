#pragma once

// The ways to run a model. kBackendTable has a row for each; distribute/backends.cpp describes it.

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

namespace tessera {

enum class Backend { Reference, Serial, OpenMp, Cuda, Hybrid, Mpi };

/// Where a backend keeps the state. A state on a GPU or on workers is lost if they fail.
enum class Home { Host, Gpu, Workers };

struct BackendRow {
    Backend backend;
    /// The name in options and JSON.
    std::string_view name;
    /// The name in the window.
    std::string_view title;
    /// The colour in charts, as 0xRRGGBB, from Okabe and Ito's palette.
    std::uint32_t colour;
    Home home;
    /// Whether the backend is a single device, and so can hold one block of a shared grid.
    bool isDevice;
    /// A guess at relative speed, which sets the first shares of `hybrid`. The range is narrow on
    /// purpose: a CPU measured on a thin slab would seem slower than it is.
    double pace;
    /// What the backend is, in one plain sentence.
    std::string_view about;
};

/// Options, menus, charts and tests all take their backends from here.
inline constexpr std::array kBackendTable{
    BackendRow{Backend::Reference, "reference", "Reference", 0xCC79A7, Home::Host, true, 0.1,
               "Reference updates one cell at a time, as a textbook would."},
    BackendRow{Backend::Serial, "serial", "Serial", 0xE69F00, Home::Host, true, 1,
               "Serial uses one core, and updates many cells with each instruction."},
    BackendRow{Backend::OpenMp, "openmp", "OpenMP", 0x56B4E9, Home::Host, true, 2,
               "OpenMP shares the grid among the cores of this processor."},
    BackendRow{Backend::Cuda, "cuda", "CUDA", 0x009E73, Home::Gpu, true, 8,
               "CUDA shares the grid among thousands of threads on the graphics card."},
    BackendRow{Backend::Hybrid, "hybrid", "Hybrid", 0xD55E00, Home::Gpu, false, 10,
               "Hybrid cuts the grid between the graphics card and the processor."},
    BackendRow{Backend::Mpi, "mpi", "MPI", 0x0072B2, Home::Workers, false, 16,
               "MPI cuts the grid among processes, which send each other their borders."},
};

constexpr const BackendRow& rowOf(Backend backend) {
    return kBackendTable.at(static_cast<std::size_t>(backend));
}

constexpr std::string_view nameOf(Backend backend) {
    return rowOf(backend).name;
}

template <auto kWanted> constexpr auto backendsWhere() {
    std::array<Backend, std::count_if(kBackendTable.begin(), kBackendTable.end(), kWanted)> found{};
    auto next = found.begin();
    for (const BackendRow& row : kBackendTable) {
        if (kWanted(row)) {
            *next++ = row.backend;
        }
    }
    return found;
}

inline constexpr std::array kBackends = backendsWhere<[](const BackendRow&) { return true; }>();
inline constexpr std::array kDeviceBackends =
    backendsWhere<[](const BackendRow& row) { return row.isDevice; }>();

static_assert(std::all_of(kBackendTable.begin(), kBackendTable.end(),
                          [](const BackendRow& row) { return &rowOf(row.backend) == &row; }),
              "the table follows the enum's order");

} // namespace tessera
