#include "cli/vtk_series.h"

#include "base/files.h"

#include <fmt/format.h>

#include <sstream>

namespace tessera {

VtkSeries::VtkSeries(std::filesystem::path path, const BigCount& start) : path_(std::move(path)) {
    const AtomicFile rehearsal(path_);
    document_.load_string(R"(<VTKFile type="Collection" version="0.1"><Collection/></VTKFile>)");
    pugi::xml_document old;
    if (start == 0 || !old.load_file(path_.c_str())) {
        return;
    }
    for (const pugi::xml_node entry : old.child("VTKFile").child("Collection")) {
        const std::string stem =
            std::filesystem::path(entry.attribute("file").value()).stem().string();
        if (const auto generation = BigCount::parse(stem.substr(stem.rfind('-') + 1));
            generation && *generation < start) {
            firstKept_ = firstKept_.value_or(*generation);
            collection().append_copy(entry);
        }
    }
}

std::filesystem::path VtkSeries::fileAt(const BigCount& generation) const {
    return path_.parent_path() /
           fmt::format("{}-{:0>6}.vti", path_.stem().string(), generation.digits());
}

void VtkSeries::add(const Simulation& simulation) {
    pugi::xml_node entry = collection().append_child("DataSet");
    entry.append_attribute("timestep") =
        fmt::to_string(simulation.time().value_or(simulation.generation().nearestDouble())).c_str();
    entry.append_attribute("file") = fileAt(simulation.generation()).filename().c_str();
    std::ostringstream text;
    document_.save(text);
    writeFile(path_, text.str());
}

} // namespace tessera
