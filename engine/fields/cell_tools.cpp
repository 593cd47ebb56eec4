#include "fields/cell_tools.h"

#include "compute/parallel_for.h"
#include "fields/host_cells.h"

#include <cmath>
#include <numeric>

namespace tessera {
namespace {

class HostCellTools final : public CellTools {
public:
    explicit HostCellTools(Execution execution) : execution_(std::move(execution)) {}

    Cells read(const CellArray& array) override { return packCells(array); }

    void write(const CellArray& array, const Cells& cells) override {
        copyCells(CellArray::packed(cells.data(), array.storage, array.size), array);
    }

    Survey survey(const SurveyCall& call) override {
        constexpr Index kParts = 64;
        const Index rows = call.cells.size[1] * call.cells.size[2];
        std::vector<Survey> parts(std::min(rows, kParts));
        parallelFor(execution_, std::ssize(parts), [&](Index part, int) {
            for (Index row = part; row < rows; row += kParts) {
                parts[part] = parts[part] + call.ofRow(row, 0, call.cells.size[0], 1);
            }
        });
        return std::accumulate(parts.begin(), parts.end(), Survey{});
    }

    void paint(const CellArray& array, const FieldPicture& picture, Residence /*residence*/,
               Samples& samples) override {
        samples.onDevice = false;
        samples.host.resize(picture.size.width * picture.size.height);
        parallelFor(execution_, picture.size.height, [&](Index row, int) {
            // Copies, which no store of a byte can be taken to change.
            const FieldPicture own = picture;
            const CellArray cells = array;
            std::uint8_t* const line = &samples.host[row * own.size.width];
            for (Index column = 0; column < own.size.width; ++column) {
                line[column] = own.sample(cells, column, row);
            }
        });
    }

private:
    Execution execution_;
};

} // namespace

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

std::unique_ptr<CellTools> makeCellTools(const Execution& execution) {
#if TESSERA_WITH_CUDA
    if (execution.backend == Backend::Cuda) {
        return makeCudaCellTools();
    }
#endif
    return std::make_unique<HostCellTools>(execution);
}

} // namespace tessera
