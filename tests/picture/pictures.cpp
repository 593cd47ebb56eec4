#include "pictures.h"

#include "base/errors.h"
#include "base/process.h"
#include "support/models.h"

#include <png.h>

#include <cstdlib>
#include <cstring>

namespace tessera::test {

std::unique_ptr<Simulation> soupOn(const Region& extent, const Execution& execution) {
    auto simulation = automaton("Life", Grid{extent}).instantiate(execution);
    simulation->as<GridSimulation>()->fill(extent, Soup{.density = 0.35});
    return simulation;
}

Pixels expectedPicture(Simulation& simulation, const Shot& shot, Size size, Point corner,
                       Index magnification) {
    const Region shown = shot.region.intersected(simulation.as<GridSimulation>()->extent());
    const Bitmap cells = simulation.as<GridSimulation>()->read(shown);
    Pixels picture{size, {}};
    for (Index y = 0; y < size.height; ++y) {
        for (Index x = 0; x < size.width; ++x) {
            const Point cell = shot.region.origin() + Point{floorDiv(x - corner.x, magnification),
                                                            floorDiv(y - corner.y, magnification)};
            const Colour state = cells.get(cell) != 0 ? shot.palette.alive : shot.palette.dead;
            picture.colours.push_back(shown.contains(cell) ? state : shot.palette.outside);
        }
    }
    return picture;
}

int largestDifference(const Pixels& first, const Pixels& second) {
    if (first.size != second.size) {
        return 256;
    }
    int largest = 0;
    for (std::size_t index = 0; index < first.colours.size(); ++index) {
        const Colour one = first.colours[index];
        const Colour other = second.colours[index];
        largest = std::max({largest, std::abs(one.red - other.red),
                            std::abs(one.green - other.green), std::abs(one.blue - other.blue)});
    }
    return largest;
}

Pixels readPng(const std::filesystem::path& file) {
    png_image header{};
    header.version = PNG_IMAGE_VERSION;
    if (png_image_begin_read_from_file(&header, file.c_str()) == 0) {
        throw Error(header.message);
    }
    header.format = PNG_FORMAT_RGB;
    Pixels picture{{header.width, header.height},
                   std::vector<Colour>(std::size_t{header.width} * header.height)};
    if (png_image_finish_read(&header, nullptr, picture.colours.data(), 0, nullptr) == 0) {
        throw Error(header.message);
    }
    return picture;
}

std::vector<Pixels> readVideo(const std::filesystem::path& file, Size size) {
    // -vsync keeps ffmpeg from adding or dropping frames itself. Version 5.1 renamed it.
    static const bool renamed =
        Process({"ffmpeg", "-h", "long"}).finish().output.find("-fps_mode") != std::string::npos;
    const std::string bytes =
        Process({"ffmpeg", "-loglevel", "quiet", "-fflags", "+discardcorrupt", "-i",
                 "file:" + file.string(), renamed ? "-fps_mode" : "-vsync", "passthrough",
                 "-sws_flags", "neighbor+accurate_rnd+full_chroma_int", "-pix_fmt", "rgb24", "-f",
                 "rawvideo", "-"})
            .finish()
            .output;
    const auto pixelCount = static_cast<std::size_t>(size.width * size.height);
    const std::size_t frameBytes = pixelCount * sizeof(Colour);
    if (bytes.size() % frameBytes != 0) {
        throw Error("the video has another size");
    }
    std::vector<Pixels> frames;
    for (std::size_t start = 0; start < bytes.size(); start += frameBytes) {
        frames.push_back({size, std::vector<Colour>(pixelCount)});
        std::memcpy(frames.back().colours.data(), bytes.data() + start, frameBytes);
    }
    return frames;
}

std::string probeVideo(const std::filesystem::path& file, const std::string& entries) {
    return Process({"ffprobe", "-loglevel", "error", "-show_entries", entries, "-of",
                    "default=noprint_wrappers=1", "file:" + file.string()})
        .finish()
        .output;
}

std::vector<std::string> namesIn(const std::filesystem::path& folder) {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
        names.push_back(entry.path().filename().string());
    }
    std::ranges::sort(names);
    return names;
}

} // namespace tessera::test
