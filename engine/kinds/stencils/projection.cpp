#include "kinds/stencils/projection.h"

#include <cmath>
#include <numbers>

namespace tessera {
namespace {

/// Large, so that zooming in on a volume shows more of it.
constexpr Index kVolumeSide = 8192;
/// A longer volume is thinned out.
constexpr Index kMostVolumeCells = 256;

std::array<int, 2> axesAcross(int axis) {
    return {axis == 0 ? 1 : 0, axis == 2 ? 1 : 2};
}

Projection projectionOfVolume(const Triple& size, const Viewport& viewport, const Orbit& orbit) {
    Projection projection{.cells = {.spacing = ceilDiv(std::ranges::max(size), kMostVolumeCells)},
                          .picture = {.kind = FieldPicture::Kind::Volume}};
    std::array<double, kAxes> sides{};
    for (int axis = 0; axis < kAxes; ++axis) {
        projection.cells.count[axis] = ceilDiv(size[axis], projection.cells.spacing);
        sides[axis] = static_cast<double>(projection.cells.count[axis]);
    }
    // Slightly askew, so that no ray is parallel to a face.
    const double turn = orbit.turn * std::numbers::pi / 180 + 1e-4;
    const double tilt = orbit.tilt * std::numbers::pi / 180 + 1e-4;
    const std::array across{std::cos(turn), 0.0, std::sin(turn)};
    const std::array down{std::sin(turn) * std::sin(tilt), std::cos(tilt),
                          -std::cos(turn) * std::sin(tilt)};
    const std::array forward{-std::sin(turn) * std::cos(tilt), std::sin(tilt),
                             std::cos(turn) * std::cos(tilt)};

    const double scale = std::hypot(sides[0], sides[1], sides[2]) / kVolumeSide;
    const double sample = scale * static_cast<double>(viewport.stride);
    const auto fromMiddle = [&](Index origin) {
        return scale * (static_cast<double>(origin) - kVolumeSide / 2.0) + sample / 2;
    };
    FieldPicture& picture = projection.picture;
    for (int axis = 0; axis < kAxes; ++axis) {
        picture.corner[axis] =
            static_cast<float>(sides[axis] / 2 + fromMiddle(viewport.origin.x) * across[axis] +
                               fromMiddle(viewport.origin.y) * down[axis]);
        picture.across[axis] = static_cast<float>(sample * across[axis]);
        picture.down[axis] = static_cast<float>(sample * down[axis]);
        picture.forward[axis] = static_cast<float>(forward[axis]);
    }
    picture.outlineWidth = static_cast<float>(1.2 * sample);
    return projection;
}

/// Each sample shows the nearest cell whose coordinates are multiples of the stride, so that the
/// picture holds still as it is panned.
Projection projectionOfSlice(const Triple& size, const Viewport& viewport) {
    const Index stride = viewport.stride;
    Projection projection{.cells = {.count = {1, 1, 1}, .spacing = stride},
                          .picture = {.axes = axesAcross(viewport.field.axis)}};
    projection.cells.first[viewport.field.axis] = viewport.field.position;
    const auto fit = [&](int axis, Index origin, Index samples) {
        const Index start = floorDiv(origin + stride / 2, stride);
        const Index last = ceilDiv(size[axis], stride) - 1;
        const Index first = std::clamp<Index>(start, 0, last);
        projection.cells.first[axis] = first * stride;
        projection.cells.count[axis] = std::clamp(start + samples - 1, first, last) - first + 1;
        return start - first;
    };
    projection.picture.firstCell = {
        fit(projection.picture.axes[0], viewport.origin.x, viewport.size.width),
        fit(projection.picture.axes[1], viewport.origin.y, viewport.size.height)};
    return projection;
}

} // namespace

FieldView suitedTo(const FieldSchema& schema, FieldView view) {
    view.layer = std::min(view.layer, std::ssize(schema.namedLayers()) - 1);
    if (schema.dimensions < kAxes) {
        view.axis = 2;
        view.orbit.reset();
    }
    view.position =
        std::clamp<Index>(view.position, 0, schema.layers[view.layer].shape.size[view.axis] - 1);
    return view;
}

Region boundsOf(const FieldSchema& schema, const FieldView& view) {
    const FieldView suited = suitedTo(schema, view);
    if (suited.orbit) {
        return {0, 0, kVolumeSide, kVolumeSide};
    }
    const Triple& size = schema.layers[suited.layer].shape.size;
    const auto [across, down] = axesAcross(suited.axis);
    return {0, 0, size[across],
            schema.dimensions == 1 ? std::max<Index>(8, size[0] / 3) : size[down]};
}

Box cellsUnder(const FieldSchema& schema, const FieldView& view, const Region& region) {
    const FieldView suited = suitedTo(schema, view);
    const Region inside = region.intersected(boundsOf(schema, view));
    if (suited.orbit || inside.empty()) {
        return {};
    }
    Box box{.count = {1, 1, 1}};
    const auto [across, down] = axesAcross(suited.axis);
    box.first[suited.axis] = suited.position;
    box.first[across] = inside.left;
    box.count[across] = inside.width();
    if (schema.dimensions > 1) {
        box.first[down] = inside.top;
        box.count[down] = inside.height();
    }
    return box;
}

Region regionShowing(const FieldSchema& schema, const FieldView& view, const Box& box) {
    const Box seen = cellsUnder(schema, view, boundsOf(schema, view)).within(box);
    const auto [across, down] = axesAcross(suitedTo(schema, view).axis);
    return seen.cells() > 0
               ? Region{seen.first[across], seen.first[down], seen.end(across), seen.end(down)}
               : Region{};
}

Projection projectionOf(const FieldSchema& schema, const Viewport& viewport,
                        const ValueRange& range) {
    const FieldView& view = viewport.field;
    const Triple& size = schema.layers[view.layer].shape.size;
    Projection projection = view.orbit ? projectionOfVolume(size, viewport, *view.orbit)
                                       : projectionOfSlice(size, viewport);
    projection.picture.size = viewport.size;
    projection.picture.range = range;
    if (schema.dimensions == 1) {
        projection.picture.kind = FieldPicture::Kind::Profile;
        projection.picture.profileRows = ceilDiv(boundsOf(schema, view).height(), viewport.stride);
    }
    return projection;
}

} // namespace tessera
