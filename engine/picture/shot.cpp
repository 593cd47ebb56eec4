#include "picture/shot.h"

#include "base/text.h"
#include "picture/painter.h"

#include <fmt/format.h>

namespace tessera {

Size pictureSize(const Shot& shot) {
    if (shot.region.empty()) {
        throw InputError("the region to show is empty");
    }
    if (!Region{}.grown(2 * kCoordinateLimit).contains(shot.region)) {
        throw InputError("the region to show is too far from the origin: the limit is 2^49 cells");
    }
    if (!shot.size) {
        constexpr Size kDefaultRoom{1280, 1024};
        return Framing::fitted(shot.region, kDefaultRoom).pixels().size();
    }
    const auto [shorter, longer] = std::minmax(shot.size->width, shot.size->height);
    if (shorter < 1 || longer > kPictureSideLimit) {
        throw InputError(fmt::format("picture size {}: each side must be from 1 to {} pixels",
                                     formatSize(*shot.size), kPictureSideLimit));
    }
    return *shot.size;
}

void saveImage(const Simulation& simulation, const Region& bounds, const Shot& shot,
               const std::filesystem::path& png) {
    writePng(png, imageOf(Photographer(shot).expose(simulation, bounds)));
}

} // namespace tessera
