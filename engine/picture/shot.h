#pragma once

#include "picture/palette.h"

#include <filesystem>
#include <optional>

namespace tessera {

class Simulation;

inline constexpr Index kPictureSideLimit = 8192;

/// What a picture shows. The region is centred at the largest whole magnification, or the smallest
/// whole reduction, that fits. The rest, and all beyond the grid, has the colour `outside`.
struct Shot {
    Region region;
    /// In pixels.
    std::optional<Size> size;
    Palette palette = palettes().front();
    /// Whether to write the generation in a corner.
    bool caption = false;
    /// The model's states. Empty means two plain ones.
    std::vector<StateStyle> states;
    /// For a model with fields, instead of its states.
    std::optional<FieldView> field;
    /// What the region counts through.
    Lens lens;
};

/// The shot's own size, or else that of its region when fitted to 1280x1024. Throws InputError if
/// the region is empty or a side is outside 1 to kPictureSideLimit.
Size pictureSize(const Shot& shot);

/// Writes a shot as a PNG file, atomically. `bounds` are those of the simulation's grid.
void saveImage(const Simulation& simulation, const Region& bounds, const Shot& shot,
               const std::filesystem::path& png);

} // namespace tessera
