#pragma once

#include "kinds/automata/cells/grid_simulation.h"
#include "picture/shot.h"

#include <filesystem>
#include <string>
#include <vector>

namespace tessera::test {

/// A decoded picture.
struct Pixels {
    Size size;
    std::vector<Colour> colours;

    bool operator==(const Pixels&) const = default;
    Colour at(Point pixel) const { return colours.at(pixel.y * size.width + pixel.x); }
};

/// Life on a torus, filled at random.
std::unique_ptr<Simulation> soupOn(const Region& extent, const Execution& execution = {});

/// What a shot should look like if its region starts at the pixel `corner`. Made a cell at a time,
/// without the code under test.
Pixels expectedPicture(Simulation& simulation, const Shot& shot, Size size, Point corner,
                       Index magnification);

/// The largest difference in any channel. 256 if the sizes differ.
int largestDifference(const Pixels& first, const Pixels& second);

/// Throws if the file is not a whole PNG.
Pixels readPng(const std::filesystem::path& file);
/// Every frame that ffmpeg can decode.
std::vector<Pixels> readVideo(const std::filesystem::path& file, Size size);
/// What ffprobe says of the given entries, as lines of name=value.
std::string probeVideo(const std::filesystem::path& file, const std::string& entries);

/// Sorted, with the hidden ones.
std::vector<std::string> namesIn(const std::filesystem::path& folder);

} // namespace tessera::test
