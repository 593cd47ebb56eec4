#include "kinds/stencils/views/projection.h"
#include "base/text.h"

#include <cmath>
#include <fmt/format.h>
#include <functional>
#include <numbers>

namespace tessera {
namespace {

/// Large, so that zooming in on a volume shows more of it.
constexpr Index kVolumeSide = 8192;
/// A longer volume or surface is thinned out.
constexpr Index kMostVolumeCells = 256;
constexpr Index kMostSurfaceCells = 512;
constexpr Index kMostDetail = 256;

/// The sides of the box that an orbit looks at, in the cells that the projection takes.
std::array<double, kAxes> takeCellsInBox(Projection& projection, Triple size,
                                         const FieldView& view) {
    constexpr double kSurfaceHeight = 0.25;
    Box& cells = projection.cells;
    if (view.look == Look::Surface) {
        size[view.axis] = 1;
        cells.first[view.axis] = view.position;
    }
    cells.spacing = ceilDiv(std::ranges::max(size),
                            view.look == Look::Plain ? kMostVolumeCells : kMostSurfaceCells);
    std::array<double, kAxes> sides{};
    for (int axis = 0; axis < kAxes; ++axis) {
        cells.count[axis] = ceilDiv(size[axis], cells.spacing);
        sides[axis] = static_cast<double>(cells.count[axis]);
    }
    const auto [across, down] = axesAcross(view.axis);
    return view.look == Look::Surface
               ? std::array{sides[across], kSurfaceHeight * std::ranges::max(sides), sides[down]}
               : sides;
}

Projection projectionOfRays(const Triple& size, const Viewport& viewport, const ValueRange& range) {
    const FieldView& view = viewport.field;
    const Orbit orbit = view.orbit.value();
    Projection projection{.picture = {.kind = FieldPicture::Kind::Rays,
                                      .rays = {.look = view.look,
                                               .opacity = static_cast<float>(view.opacity),
                                               .level = view.levelIn(range),
                                               .axes = axesAcross(view.axis)}}};
    const std::array<double, kAxes> sides = takeCellsInBox(projection, size, view);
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
    RayPicture& picture = projection.picture.rays;
    for (int axis = 0; axis < kAxes; ++axis) {
        picture.corner[axis] =
            static_cast<float>(sides[axis] / 2 + fromMiddle(viewport.origin.x) * across[axis] +
                               fromMiddle(viewport.origin.y) * down[axis]);
        picture.across[axis] = static_cast<float>(sample * across[axis]);
        picture.down[axis] = static_cast<float>(sample * down[axis]);
        picture.forward[axis] = static_cast<float>(forward[axis]);
        picture.sides[axis] = static_cast<float>(sides[axis]);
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
        // Smooth values need the cells on either side.
        const Index margin = viewport.field.hasLines() ? 1 : 0;
        const Index first = std::clamp<Index>(start - margin, 0, last);
        projection.cells.first[axis] = first * stride;
        projection.cells.count[axis] =
            std::clamp(start + samples + margin - 1, first, last) - first + 1;
        return start - first;
    };
    projection.picture.firstCell = {
        fit(projection.picture.axes[0], viewport.origin.x, viewport.size.width),
        fit(projection.picture.axes[1], viewport.origin.y, viewport.size.height)};
    return projection;
}

Projection projectionOfHistory(const Size& frame, const Viewport& viewport, Index detail) {
    return {.picture = {.kind = FieldPicture::Kind::Stretched,
                        .firstShare = {shareOf(viewport.origin.x, frame.width),
                                       shareOf(viewport.origin.y, frame.height)},
                        .sampleShare = {shareOf(viewport.stride, detail * frame.width),
                                        shareOf(viewport.stride, detail * frame.height)}}};
}

bool suits(int dimensions, Look look) {
    switch (look) {
    case Look::Plain:
        return true;
    case Look::SpaceTime:
        return dimensions == 1;
    case Look::Isosurface:
        return dimensions == kAxes;
    default:
        return dimensions > 1;
    }
}

bool coversGrid(const FieldSchema& schema, Index layer) {
    return layer < std::ssize(schema.namedLayers()) &&
           schema.layers[layer].shape.has == schema.grid.has;
}

} // namespace

std::array<int, 2> axesAcross(int axis) {
    return {axis == 0 ? 1 : 0, axis == 2 ? 1 : 2};
}

FieldView suitedTo(const FieldSchema& schema, FieldView view) {
    view.layer = std::min(view.layer, std::ssize(schema.namedLayers()) - 1);
    view.look = suits(schema.dimensions, view.look) ? view.look : Look::Plain;
    view.axis = schema.dimensions < kAxes ? 2 : view.axis;
    if (view.look == Look::Surface || view.look == Look::Isosurface) {
        view.orbit = view.orbit.value_or(Orbit{});
    } else if (schema.dimensions < kAxes || view.look != Look::Plain) {
        view.orbit.reset();
    }
    if (view.flow && (view.orbit || schema.dimensions == 1 || !coversGrid(schema, view.layer) ||
                      !std::ranges::all_of(std::span(view.flow->layers).first(schema.dimensions),
                                           std::bind_front(coversGrid, std::cref(schema))))) {
        view.flow.reset();
    }
    view.position =
        std::clamp<Index>(view.position, 0, schema.layers[view.layer].shape.size[view.axis] - 1);
    return view;
}

FieldView requireSuited(const FieldSchema& schema, const FieldView& view) {
    const FieldView suited = suitedTo(schema, view);
    if (suited.look != view.look) {
        throw InputError(fmt::format("a {}-D model cannot be shown as {}", schema.dimensions,
                                     nameOf(view.look)));
    }
    if (suited.flow != view.flow) {
        throw InputError("arrows and streamlines need a flat picture of fields that have all the "
                         "axes of a 2-D or 3-D grid");
    }
    return suited;
}

Flow flowOf(const FieldSchema& schema, Flow::Marks marks, const std::vector<std::string>& names) {
    if (std::ssize(names) != schema.dimensions) {
        throw InputError(fmt::format("a flow needs {}, one for each axis",
                                     formatCount(schema.dimensions, "field")));
    }
    Flow flow{marks};
    std::ranges::transform(names, flow.layers.begin(), [&](const std::string& name) {
        return schema.layersNamed(name).front();
    });
    return flow;
}

Region boundsOf(const FieldSchema& schema, const FieldView& view) {
    const FieldView suited = suitedTo(schema, view);
    if (suited.orbit) {
        return {0, 0, kVolumeSide, kVolumeSide};
    }
    const Triple& size = schema.layers[suited.layer].shape.size;
    const auto [across, down] = axesAcross(suited.axis);
    return {0, 0, size[across],
            schema.dimensions == 1
                ? std::max<Index>(8, size[0] * (suited.look == Look::SpaceTime ? 2 : 1) / 3)
                : size[down]};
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
    const bool isHistory = view.look == Look::SpaceTime;
    const Index detail =
        view.hasLines() || isHistory ? std::min(viewport.magnification, kMostDetail) : 1;
    Projection projection =
        view.orbit  ? projectionOfRays(size, viewport, range)
        : isHistory ? projectionOfHistory(boundsOf(schema, view).size(), viewport, detail)
                    : projectionOfSlice(size, viewport);
    FieldPicture& picture = projection.picture;
    picture.size = {viewport.size.width * detail, viewport.size.height * detail};
    picture.range = range;
    picture.detail = detail;
    if (view.hasLines()) {
        picture.kind = FieldPicture::Kind::Lined;
        picture.hasContours = view.look == Look::Contours;
        // In whole steps, so that it holds still as the picture is panned.
        picture.lineWidth = 0.6F * static_cast<float>(std::max<Index>(
                                       2, std::max(picture.size.width, picture.size.height) / 450));
    } else if (schema.dimensions == 1 && !isHistory) {
        picture.kind = FieldPicture::Kind::Profile;
        picture.profileRows = ceilDiv(boundsOf(schema, view).height(), viewport.stride);
    }
    return projection;
}

} // namespace tessera
