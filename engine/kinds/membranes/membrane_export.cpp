
#include "kinds/membranes/pictures.h"
#include "picture/image.h"
#include "picture/shot.h"

#include <fmt/format.h>

namespace tessera {

void saveCarpetTable(const std::filesystem::path& path, const Saving& saving) {
    const auto& simulation = saving.simulation.expect<MembraneSimulation>();
    const membrane::System& system = simulation.system();
    const Index steps = simulation.carpet().steps();
    std::vector<membrane::Carpet::Entry> entries = simulation.carpet().entries();
    std::ranges::stable_sort(entries, {}, &membrane::Carpet::Entry::rule);

    AtomicFile file(path);
    std::string line = "rule";
    for (Index step = 1; step <= steps; ++step) {
        line += fmt::format(",{}", step);
    }
    file.write(line + '\n');
    auto next = entries.begin();
    for (Index rule = 0; rule < std::ssize(system.rules); ++rule) {
        // The number also keeps a spreadsheet from taking a charge for the start of a formula.
        line = fmt::format("\"r{}: {}\"", rule + 1, system.textOf(system.rules[rule]));
        for (Index step = 1; step <= steps; ++step) {
            const bool fired = next != entries.end() && next->rule == rule && next->step == step;
            line += fired ? fmt::format(",{}", (next++)->count) : ",0";
        }
        file.write(line + '\n');
    }
    file.commit();
}

void saveCarpetImage(const std::filesystem::path& path, const Saving& saving) {
    const auto& simulation = saving.simulation.expect<MembraneSimulation>();
    // Whole pixels for each cell, as far as they fit.
    const auto sideFor = [](Index cells) {
        constexpr Index kHandySide = 1024;
        cells = std::max<Index>(cells, 1);
        return std::min(kPictureSideLimit, cells * std::max<Index>(1, kHandySide / cells));
    };
    const Size size{sideFor(simulation.carpet().steps()),
                    sideFor(std::ssize(simulation.system().rules))};
    const Palette& theme = palettes().front();
    writePng(path, {size, stateColours(theme, levelStyles({.colours = ColourMap::Inferno}, theme)),
                    membrane::paintWholeCarpet(simulation, size)});
}

} // namespace tessera
