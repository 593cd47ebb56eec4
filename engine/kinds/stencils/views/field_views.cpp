// What a FieldSimulation shows: its pictures, their axes, and the values under them.

#include "device/host/processor.h"
#include "fields/cell_tools.h"
#include "kinds/stencils/views/flow_lines.h"

#include <fmt/format.h>

namespace tessera {

void FieldSimulation::sample(const Viewport& viewport, Residence residence,
                             Samples& samples) const {
    samples.viewport = viewport;
    samples.holdsStates = true;
    const FieldView view = samples.viewport.field = suitedTo(*schema_, viewport.field);
    if (view.look == Look::SpaceTime) {
        return samplePast(samples);
    }
    refresh(view.layer);
    const ValueRange range =
        view.range ? *view.range : rangeShowing(survey(view.layer, false), view.colours);
    Projection projection = projectionOf(*schema_, samples.viewport, range);
    if (view.flow) {
        projection.strokes = strokesOfFlow(*this, samples.viewport, projection.picture);
    }
    samples.range = range;
    samples.detail = projection.picture.detail;
    paint(view.layer, projection, residence, samples);
}

const SpaceTime& FieldSimulation::pastUpToNow(Index layer) const {
    const Index width = schema_->layers[layer].shape.size[0];
    const Index spacing = ceilDiv(width, SpaceTime::kMostColumns);
    SpaceTime& past = pasts_[layer];
    past.add({clock(), time().value_or(static_cast<double>(clock())),
              numbersIn({layer, {{}, {ceilDiv(width, spacing), 1, 1}, spacing}})});
    return past;
}

Index FieldSimulation::keepPast(Index steps) const {
    for (const auto& [layer, past] : pasts_) {
        if (past.isDue(clock())) {
            pastUpToNow(layer);
        }
        steps = std::min(steps, past.stepsToNext(clock()));
    }
    return steps;
}

void FieldSimulation::takeMemoriesOf(const Simulation& before) {
    pasts_ = before.expect<FieldSimulation>().pasts_;
}

void FieldSimulation::samplePast(Samples& samples) const {
    const FieldView& view = samples.viewport.field;
    const SpaceTime& past = pastUpToNow(view.layer);
    const std::vector<double> values = past.evenRows();
    const auto rows = CellArray::packed(values.data(), Storage::F64, past.size());
    const Device host(resolved({.backend = Backend::OpenMp}));
    const CellTools tools(host);
    const ValueRange range =
        view.range ? *view.range : rangeShowing(tools.survey({rows}), view.colours);
    const FieldPicture picture = projectionOf(*schema_, samples.viewport, range).picture;
    samples.range = range;
    samples.detail = picture.detail;
    tools.paint(rows, picture, Residence::Host, samples);
}

Sight FieldSimulation::sightAt(const FieldView& view, std::optional<Point> point) const {
    const FieldView suited = suitedTo(*schema_, view);
    const Box box = point ? cellsUnder(*schema_, suited, Region::at(*point, {1, 1})) : Box{};
    if (box.cells() == 0 || suited.look == Look::SpaceTime) {
        return {};
    }

    const double value = valueAt(suited.layer, box.first);
    std::string text;
    for (int axis = 0; axis < schema_->dimensions; ++axis) {
        text += fmt::format("{} {}  ", "xyz"[axis], box.first[axis]);
    }
    return {fmt::format("{}  {} = {:.6g}", text, schema_->layers[suited.layer].name, value), value};
}

std::array<double, kAxes> FieldSimulation::cellSides() const {
    std::array<double, kAxes> sides{1, 1, 1};
    std::ranges::copy(spacing(), sides.begin());
    return sides;
}

double FieldSimulation::firstPosition(Index layer, int axis) const {
    const bool isStaggered =
        schema_->layers[layer].shape.size.at(axis) > schema_->grid.size.at(axis);
    return axis >= std::ssize(spacing()) || isStaggered ? 0 : cellSides().at(axis) / 2;
}

PictureAxes FieldSimulation::axesOf(const FieldView& given) const {
    const FieldView view = suitedTo(*schema_, given);
    const std::array<double, kAxes> sides = cellSides();
    const Triple& size = schema_->layers[view.layer].shape.size;
    const auto line = [&](int axis) {
        return PictureAxes::Line{std::string(1, "xyz"[axis]),
                                 firstPosition(view.layer, axis) - sides.at(axis) / 2,
                                 sides.at(axis)};
    };
    const auto [across, down] = axesAcross(view.axis);
    PictureAxes axes;
    if (schema_->dimensions == kAxes && (!view.orbit || view.look == Look::Surface)) {
        axes.note = fmt::format("{} = {:.6g}", "xyz"[view.axis],
                                line(view.axis).at(static_cast<double>(view.position) + 0.5));
    }
    if (view.orbit) {
        std::vector<double> lengths;
        for (int axis = 0; axis < kAxes; ++axis) {
            lengths.insert(lengths.end(), view.look == Look::Surface && axis == view.axis ? 0 : 1,
                           static_cast<double>(size.at(axis)) * sides.at(axis));
        }
        axes.note +=
            fmt::format("{}over {:.4g}", axes.note.empty() ? "" : ", ", fmt::join(lengths, " × "));
        return axes;
    }
    axes.across = line(across);
    if (view.look == Look::SpaceTime) {
        const SpaceTime& past = pastUpToNow(view.layer);
        const double row = (past.lastTime() - past.firstTime()) /
                           static_cast<double>(std::max<Index>(1, past.size()[1] - 1));
        axes.down = {time() ? "time" : "step", past.firstTime() - row / 2,
                     row * shareOf(past.size()[1], boundsOf(*schema_, view).height()), false};
    } else if (schema_->dimensions > 1) {
        axes.down = line(down);
    }
    return axes;
}

/// A long line is thinned out.
GaugeReading FieldSimulation::readingOf(const Gauge& gauge) const {
    constexpr Index kMostPoints = 2048;
    constexpr Index kMostCells = 512;
    const FieldView view = suitedTo(*schema_, gauge.view);
    const Box first = cellsUnder(*schema_, view, Region::at(gauge.from, {1, 1}));
    const Box last = cellsUnder(*schema_, view, Region::at(gauge.to, {1, 1}));
    if (first.cells() == 0 || last.cells() == 0) {
        return {};
    }
    Box box;
    for (int axis = 0; axis < kAxes; ++axis) {
        box.first[axis] = std::min(first.first[axis], last.first[axis]);
        box.count[axis] = std::abs(last.first[axis] - first.first[axis]) + 1;
    }
    const Index longest = std::ranges::max(box.count);
    const bool isStraight = longest == box.cells();
    box.spacing = ceilDiv(longest, isStraight ? kMostPoints : kMostCells);
    std::ranges::transform(box.count, box.count.begin(),
                           [&](Index count) { return ceilDiv(count, box.spacing); });
    const std::vector<double> numbers = numbersIn({view.layer, box});
    const auto array = CellArray::packed(numbers.data(), Storage::F64, box.count);

    const auto textOf = [&](const Box& cell) {
        return fmt::to_string(fmt::join(std::span(cell.first).first(schema_->dimensions), ", "));
    };
    const std::string& name = schema_->layers[view.layer].name;
    const PictureAxes axes = axesOf(view);
    const auto [across, down] = axesAcross(view.axis);
    const int along = box.count[across] > 1 || !axes.down ? across : down;
    const PictureAxes::Line line = (along == across ? axes.across : axes.down).value();
    GaugeReading reading{longest == 1
                             ? fmt::format("{} at {}", name, textOf(first))
                             : fmt::format("{} from {} to {}", name, textOf(first), textOf(last)),
                         isStraight ? line.title : "distance"};
    const std::array<double, kAxes> sides = cellSides();
    const Index points = std::ranges::max(box.count);
    for (Index point = 0; point < points; ++point) {
        Triple cell{};
        double distance = 0;
        for (int axis = 0; axis < kAxes; ++axis) {
            const double gone =
                shareOf(point * (box.count[axis] - 1), std::max<Index>(1, points - 1));
            const bool isBackwards = !isStraight && last.first[axis] < first.first[axis];
            cell[axis] =
                isBackwards ? box.count[axis] - 1 - std::llround(gone) : std::llround(gone);
            distance =
                std::hypot(distance, gone * static_cast<double>(box.spacing) * sides.at(axis));
        }
        reading.points.emplace_back(
            distance + (isStraight ? line.at(static_cast<double>(box.first[along]) + 0.5) : 0),
            array.value(cell));
    }
    return reading;
}

} // namespace tessera
