#pragma once

#include "picture/shot.h"

namespace tessera {

/// Throws InputError unless the path ends in .png, .svg or .pdf.
void requireFigureFormat(const std::filesystem::path& path);

/// Saves a shot on white, with axes in the model's units, a colour bar and the time. A PNG fits
/// within the shot's size, if that has one. `bounds` are those of the grid. Throws Error.
void saveFigure(const Simulation& simulation, const Region& bounds, const Shot& shot,
                const std::filesystem::path& path);

} // namespace tessera
