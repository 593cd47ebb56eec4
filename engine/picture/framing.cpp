#include "picture/framing.h"
#include <cmath>

namespace tessera {

Framing Framing::fitted(const Region& region, Size picture) {
    const Index stride =
        std::max(ceilDiv(region.width(), picture.width), ceilDiv(region.height(), picture.height));
    const Size samples{ceilDiv(region.width(), stride), ceilDiv(region.height(), stride)};
    const Index magnification =
        stride > 1 ? 1 : std::min(picture.width / samples.width, picture.height / samples.height);
    return {.viewport = {region.origin(), samples, stride},
            .left = std::floor(shareOf(picture.width - samples.width * magnification, 2)),
            .top = std::floor(shareOf(picture.height - samples.height * magnification, 2)),
            .magnification = static_cast<double>(magnification)};
}

Framing Framing::showing(const Pose& pose, Size picture) {
    constexpr double kRounding = 1e-9;
    const auto width = static_cast<double>(picture.width);
    const auto height = static_cast<double>(picture.height);
    const double cellsInPixel = std::max(pose.width / width, pose.height / height);
    const double stride = std::ceil(cellsInPixel * (1 - kRounding));
    const double magnification = stride / cellsInPixel;
    // In samples from cell 0, 0, so that the lattice holds still as the camera moves.
    const double left = pose.x / stride - width / 2 / magnification;
    const double top = pose.y / stride - height / 2 / magnification;
    const Region samples =
        Pose{pose.x / stride, pose.y / stride, width / magnification, height / magnification}
            .cells();
    const auto cells = static_cast<Index>(stride);
    return {.viewport = {{samples.left * cells, samples.top * cells}, samples.size(), cells},
            .left = (static_cast<double>(samples.left) - left) * magnification,
            .top = (static_cast<double>(samples.top) - top) * magnification,
            .magnification = magnification};
}

Framing Framing::clipped(const Region& bounds) const {
    const Region cells = viewport.cells().intersected(bounds);
    if (cells.empty()) {
        return {};
    }
    const Index stride = viewport.stride;
    const Region offsets = cells.moved(Point{} - viewport.origin);
    const Region samples{offsets.left / stride, offsets.top / stride,
                         ceilDiv(offsets.right, stride), ceilDiv(offsets.bottom, stride)};
    return {.viewport = {viewport.cellsOfSample(samples.left, samples.top).origin(), samples.size(),
                         stride},
            .left = left + static_cast<double>(samples.left) * magnification,
            .top = top + static_cast<double>(samples.top) * magnification,
            .magnification = magnification};
}

Point Framing::pixelOf(Point sample) const {
    // A little over a half, so that an edge on a pixel's middle falls the same way everywhere.
    const auto first = [this](double start, Index place) {
        return std::llround(std::ceil(start + static_cast<double>(place) * magnification - 0.5001));
    };
    return {first(left, sample.x), first(top, sample.y)};
}

Region Framing::pixels() const {
    const Point first = pixelOf({});
    const Point end = pixelOf({viewport.size.width, viewport.size.height});
    return {first.x, first.y, end.x, end.y};
}

} // namespace tessera
