#pragma once

#include "picture/afterglow.h"
#include "picture/camera_plan.h"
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

    bool gridLines = false;
    /// Whether every tenth of those stands out.
    bool boldLines = true;
    bool trails = false;
    /// The name under a field's colour bar. Without one there is no bar.
    std::optional<std::string> legend;
    /// What the window remembered when the shot was set up, if anything.
    std::shared_ptr<const Afterglow> glow;

    // With any of these the cells fill the picture, at any scale, and `region` sets only its size.

    /// A single keyframe is a camera that stands still.
    std::vector<Keyframe> keyframes;
    /// Moves the keyframes' pose, or else the region.
    std::optional<Track> track;
    /// Whether the camera keeps the live cells in view.
    bool fits = false;

    bool hasCamera() const { return !keyframes.empty() || track || fits; }
    bool remembers() const { return !field && (trails || palette.aged); }
};

/// The shot's own size, or else that of its region when fitted to 1280x1024. Throws InputError if
/// the region is empty or a side is outside 1 to kPictureSideLimit.
Size pictureSize(const Shot& shot);

/// Writes a shot as a PNG file, atomically. `bounds` are those of the simulation's grid.
void saveImage(const Simulation& simulation, const Region& bounds, const Shot& shot,
               const std::filesystem::path& png);

} // namespace tessera
