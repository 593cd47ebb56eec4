#include "fields/cell_tools.h"

#include "device/gpu.h"
#include "device/host/parallel_for.h"
#include "fields/host_cells.h"

#include <cmath>
#include <numeric>

namespace tessera {
namespace {

constexpr int kCellThreads = 256;

Index cellBlocksFor(Index items) {
    return std::clamp<Index>(ceilDiv(items, kCellThreads), 1, 8 * gpu().multiprocessors);
}

} // namespace

CellTools::CellTools(const Device& device) : device_(device) {
    if (device.isGpu()) {
        const DeviceModule& module = module_.emplace(builtInImage("cuda_cells"));
        copy_ = module.kernel("copyArray");
        survey_ = module.kernel("surveyArray");
        paint_ = module.kernel("paintArray");
        strokes_ = module.kernel("drawStrokes");
    }
}

CellArray CellTools::staged(const CellArray& array) const {
    staging_.reserve(array.cells() * bytesOf(array.storage));
    return CellArray::packed(staging_.as<void>(), array.storage, array.size);
}

Cells CellTools::read(const CellArray& array) const {
    if (!device_.isGpu()) {
        return packCells(array);
    }
    Cells cells(array.cells() * bytesOf(array.storage), '\0');
    Stream().launch(copy_, cellBlocksFor(array.cells()), kCellThreads, array, staged(array));
    Stream().download(staging_, cells.data(), std::ssize(cells));
    return cells;
}

void CellTools::write(const CellArray& array, const Cells& cells) const {
    if (!device_.isGpu()) {
        return copyCells(CellArray::packed(cells.data(), array.storage, array.size), array);
    }
    const CellArray packed = staged(array);
    Stream().upload(cells.data(), staging_, std::ssize(cells));
    Stream().launch(copy_, cellBlocksFor(array.cells()), kCellThreads, packed, array);
}

void CellTools::copy(const CellArray& from, const CellArray& to) const {
    device_.isGpu() ? Stream().launch(copy_, cellBlocksFor(from.cells()), kCellThreads, from, to)
                    : copyCells(from, to);
}

Survey CellTools::survey(const SurveyCall& call) const {
    constexpr Index kHostParts = 64;
    const Index rows = call.cells.size[1] * call.cells.size[2];
    std::vector<Survey> parts(std::min(rows, kHostParts));
    if (device_.isGpu()) {
        // A part for each warp.
        const Index blocks = cellBlocksFor(call.cells.cells());
        parts.resize(blocks * kCellThreads / 32);
        const Index bytes = std::ssize(parts) * Index{sizeof(Survey)};
        staging_.reserve(bytes);
        Stream().launch(survey_, blocks, kCellThreads, call, staging_.as<Survey>());
        Stream().download(staging_, parts.data(), bytes);
    } else {
        parallelFor(device_.execution(), std::ssize(parts), [&](Index part, int) {
            for (Index row = part; row < rows; row += kHostParts) {
                parts[part] = parts[part] + call.ofRow(row, 0, call.cells.size[0], 1);
            }
        });
    }
    return std::accumulate(parts.begin(), parts.end(), Survey{});
}

void CellTools::paint(const CellArray& array, const FieldPicture& picture, Residence residence,
                      Samples& samples, std::span<const Stroke> strokes) const {
    const Index count = picture.size.width * picture.size.height;
    device_.sample(count, residence, samples, [&](std::uint8_t* values) {
        if (device_.isGpu()) {
            Stream().launch(paint_, cellBlocksFor(count), kCellThreads, array, picture, values);
            return draw(strokes, picture, values);
        }
        parallelFor(device_.execution(), picture.size.height, [&](Index row, int) {
            // Copies, which no store of a byte can be taken to change.
            const FieldPicture own = picture;
            const CellArray cells = array;
            std::uint8_t* const line = values + row * own.size.width;
            for (Index column = 0; column < own.size.width; ++column) {
                line[column] = own.sample(cells, column, row);
            }
        });
        draw(strokes, picture, values);
    });
}

void CellTools::draw(std::span<const Stroke> strokes, const FieldPicture& picture,
                     std::uint8_t* samples) const {
    if (!device_.isGpu() || strokes.empty()) {
        for (const Stroke& stroke : strokes) {
            stroke.draw(picture, samples, LinedSample::kThirds);
        }
        return;
    }
    const auto bytes = static_cast<Index>(strokes.size_bytes());
    staging_.reserve(bytes);
    Stream().upload(strokes.data(), staging_, bytes);
    for (int thirds = 1; thirds <= LinedSample::kThirds; ++thirds) {
        Stream().launch(strokes_, cellBlocksFor(std::ssize(strokes)), kCellThreads,
                        staging_.as<Stroke>(), std::ssize(strokes), picture, samples, thirds);
    }
}

ValueRange rangeShowing(const Survey& found, ColourMap colours) {
    const auto finite = [](double value) { return std::isfinite(value) ? value + 0.0 : 0; };
    const auto [least, most] = std::minmax({finite(found.least), finite(found.most)});
    ValueRange range{least, most};
    if (least == most) {
        // A uniform layer gets a range from zero, so that what is painted on it will show.
        range = {std::min(least, 0.0), most == 0 ? 1 : std::max(most, 0.0)};
    }
    const double largest = std::max(-range.least, range.most);
    return colours == ColourMap::CoolWarm ? ValueRange{-largest, largest} : range;
}

} // namespace tessera
