#pragma once

#include "model/simulation.h"

#include <filesystem>
#include <pugixml.hpp>

namespace tessera {

/// A .pvd file, which tells ParaView the times of some .vti files beside it.
class VtkSeries {
public:
    /// A run that starts after generation 0 carries on the series that is there, from before its
    /// own start.
    VtkSeries(std::filesystem::path path, const BigCount& start);

    /// That of the first file that is carried on from.
    const std::optional<BigCount>& firstKept() const { return firstKept_; }
    /// "run-000120.vti" for "run.pvd".
    std::filesystem::path fileAt(const BigCount& generation) const;
    /// Lists the simulation's file, which must have been written. Throws Error.
    void add(const Simulation& simulation);

private:
    pugi::xml_node collection() const { return document_.child("VTKFile").child("Collection"); }

    std::filesystem::path path_;
    pugi::xml_document document_;
    std::optional<BigCount> firstKept_;
};

} // namespace tessera
