#include "kinds/stencils/field_clip.h"

#include "base/text.h"
#include "fields/host_cells.h"
#include "kinds/stencils/views/projection.h"

#include <cmath>
#include <fmt/format.h>

namespace tessera {
namespace {

constexpr Size kLargestClip{2048, 2048};

void requireClipSize(Size size) {
    if (size.area() > kLargestClip.area()) {
        throw InputError(fmt::format("{} cells are too many to work on at once: the limit is {}",
                                     formatSize(size), formatSize(kLargestClip)));
    }
}

/// The layer that a view shows, and then the others of its shape.
std::vector<Index> layersBeside(const FieldSchema& schema, const FieldView& view) {
    std::vector<Index> layers{suitedTo(schema, view).layer};
    schema.requireStored(layers.front());
    for (Index layer = 0; layer < std::ssize(schema.layers); ++layer) {
        if (layer != layers.front() && schema.layers[layer].isStored() &&
            schema.layers[layer].shape == schema.layers[layers.front()].shape) {
            layers.push_back(layer);
        }
    }
    return layers;
}

/// The picture of a 1-D grid has many rows, which are all its one row of cells.
Region onCells(const FieldSchema& schema, const Region& region) {
    return schema.dimensions == 1 ? Region{region.left, 0, region.right, 1} : region;
}

using Writes = std::vector<std::pair<FieldPiece, Cells>>;

/// All is worked out before anything is written, so that a refusal changes nothing.
Edit writingEdit(std::function<Writes(const FieldSimulation&)> plan, Index bytes = 0) {
    const auto apply = [plan = std::move(plan)](Simulation& simulation) {
        auto& fields = simulation.expect<FieldSimulation>();
        Writes undoing;
        Index kept = 0;
        for (const auto& [piece, cells] : plan(fields)) {
            undoing.emplace(undoing.begin(), piece, fields.read(piece));
            kept += std::ssize(cells);
            fields.write(piece, cells);
        }
        const auto undo = [undoing](Simulation& changed) {
            for (const auto& [piece, cells] : undoing) {
                changed.expect<FieldSimulation>().write(piece, cells);
            }
            return Edit::Outcome{};
        };
        return Edit::Outcome{!undoing.empty(), Edit{undo, kept}};
    };
    return {apply, bytes};
}

Writes pasting(const FieldSchema& schema, const FieldView& view, const FieldClip& clip,
               Point corner) {
    const Region place = onCells(schema, Region::at(corner, clip.size));
    const Region inside = place.intersected(boundsOf(schema, view));
    const Box box = cellsUnder(schema, view, inside);
    Writes writes;
    const auto add = [&](Index layer, const FieldClip::Part& part) {
        writes.emplace_back(
            FieldPiece{layer, box},
            convertedCells(clip.arrayOf(part).part(boxOf(inside.moved(Point{} - place.origin()))),
                           schema.layers[layer].storage));
    };
    if (box.cells() == 0) {
        return writes;
    }
    const std::vector<Index> layers = layersBeside(schema, view);
    for (const Index layer : layers) {
        if (const auto part =
                std::ranges::find(clip.parts, schema.layers[layer].name, &FieldClip::Part::layer);
            part != clip.parts.end()) {
            add(layer, *part);
        }
    }
    if (writes.empty()) {
        add(layers.front(), clip.parts.front());
    }
    return writes;
}

Writes clearing(const FieldSchema& schema, const FieldView& view, const Region& region) {
    requireClipSize(onCells(schema, region).size());
    const Box box = cellsUnder(schema, view, region);
    Writes writes;
    for (const Index layer : box.cells() > 0 ? layersBeside(schema, view) : std::vector<Index>()) {
        writes.emplace_back(FieldPiece{layer, box},
                            Cells(box.cells() * bytesOf(schema.layers[layer].storage), '\0'));
    }
    return writes;
}

} // namespace

FieldClip FieldClip::of(const FieldSimulation& fields, const FieldView& view,
                        const Region& region) {
    const FieldSchema& schema = fields.schema();
    FieldClip clip{onCells(schema, region.intersected(boundsOf(schema, view))).size()};
    requireClipSize(clip.size);
    const Box box = cellsUnder(schema, view, region);
    if (box.cells() == 0) {
        throw InputError("no cells are selected: choose a slice");
    }
    for (const Index layer : layersBeside(schema, view)) {
        clip.parts.push_back(
            {schema.layers[layer].name, schema.layers[layer].storage, fields.read({layer, box})});
    }
    return clip;
}

FieldClip FieldClip::ofText(std::string_view text) {
    std::vector<double> numbers;
    Size size;
    text.remove_prefix(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    while (!text.empty()) {
        std::string_view line = trimmed(takeWord(text, "\r\n"));
        // Between tabs or semicolons, a comma can only be a decimal one.
        const char* separators = line.find_first_of("\t;") != std::string::npos ? "\t; " : ", ";
        const std::size_t earlier = numbers.size();
        while (!line.empty()) {
            std::string word(takeWord(line, separators));
            std::ranges::replace(word, ',', '.');
            const std::optional<double> number = parseNumber<double>(word);
            if (!number || !std::isfinite(*number)) {
                throw InputError(fmt::format("a field takes rows of numbers, and row {} has {}",
                                             size.height + 1, inQuotes(word)));
            }
            numbers.push_back(*number);
        }
        const auto count = static_cast<Index>(numbers.size() - earlier);
        if (count > 0 && size.height > 0 && count != size.width) {
            throw InputError(fmt::format("row {} has {}, and those above it have {}",
                                         size.height + 1, formatCount(count, "number"),
                                         size.width));
        }
        size = count > 0 ? Size{count, size.height + 1} : size;
        requireClipSize(size);
    }
    if (numbers.empty()) {
        throw InputError("the clipboard has no numbers");
    }
    return {size, {{"", Storage::F64, rawBytesOf(std::span(numbers))}}};
}

std::string FieldClip::text() const {
    const CellArray cells = arrayOf(parts.front());
    std::string text;
    for (Index y = 0; y < size.height; ++y) {
        for (Index x = 0; x < size.width; ++x) {
            cells.visit({x, y, 0}, [&](const auto* value) {
                fmt::format_to(std::back_inserter(text), "{}{}", +*value,
                               x + 1 < size.width ? '\t' : '\n');
            });
        }
    }
    return text;
}

Edit pasteEdit(const FieldView& view, FieldClip clip, Point corner) {
    Index bytes = 0;
    for (const FieldClip::Part& part : clip.parts) {
        bytes += std::ssize(part.cells);
    }
    return writingEdit(
        [=, clip = std::move(clip)](const FieldSimulation& fields) {
            return pasting(fields.schema(), view, clip, corner);
        },
        bytes);
}

Edit clearEdit(const FieldView& view, const Region& region) {
    return writingEdit(
        [=](const FieldSimulation& fields) { return clearing(fields.schema(), view, region); });
}

Edit moveEdit(const FieldView& view, const Region& region, Point offset) {
    return writingEdit([=](const FieldSimulation& fields) {
        const FieldSchema& schema = fields.schema();
        if (!boundsOf(schema, view).contains(onCells(schema, region.moved(offset)))) {
            throw InputError("some of the selected cells would fall off the grid");
        }
        Writes writes = clearing(schema, view, region);
        std::ranges::move(
            pasting(schema, view, FieldClip::of(fields, view, region), region.origin() + offset),
            std::back_inserter(writes));
        return writes;
    });
}

} // namespace tessera
