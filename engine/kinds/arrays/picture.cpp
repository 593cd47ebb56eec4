#include "kinds/arrays/picture.h"

#include <cmath>

namespace tessera::array {
namespace {

/// A longer matrix gets oblong cells, or it would be a line.
constexpr double kLongestAspect = 4;
/// Above and below a curve, as a share of the frame.
constexpr Index kCurveMargin = 32;

} // namespace

Region frameOfRank(Index rank) {
    constexpr Index kSide = Index{1} << 20;
    return {0, 0, kSide, rank == 1 ? kSide * 5 / 8 : kSide};
}

Sheet::Sheet(const Array& array, Index rank, Type type, const FieldView& view)
    : remote_(array.address().remote), rank_(rank) {
    if (!array.block) {
        return;
    }
    const Index columns = array.sizes[rank - 1];
    const Index rows = rank > 1 ? array.sizes[rank - 2] : 1;
    slice_ = rank > 2 ? std::clamp<Index>(view.position, 0, array.sizes[0] - 1) : 0;
    cells_ =
        CellArray::packed(array.address().cells + slice_ * rows * columns,
                          type == Type::Real ? Storage::F64 : Storage::I64, {columns, rows, 1});
    const Region frame = frameOfRank(rank);
    Size size{frame.width(), frame.height() - 2 * frame.height() / kCurveMargin};
    if (rank > 1) {
        const double aspect = std::clamp(static_cast<double>(columns) / static_cast<double>(rows),
                                         1 / kLongestAspect, kLongestAspect);
        const auto side = static_cast<double>(frame.width());
        size = {std::llround(side * std::min(1.0, aspect)),
                std::llround(side / std::max(1.0, aspect))};
    }
    place_ =
        Region::at({(frame.width() - size.width) / 2, (frame.height() - size.height) / 2}, size);
}

void Sheet::paint(const CellTools& tools, const Viewport& viewport, Residence residence,
                  Samples& samples) const {
    samples.viewport = viewport;
    samples.holdsStates = true;
    if (place_.empty()) {
        samples.range = ValueRange{0, 1};
        samples.onDevice = false;
        samples.host.assign(viewport.sampleCount(), kBackdropSample);
        return;
    }
    const FieldView& view = viewport.field;
    samples.range = view.range ? *view.range : rangeShowing(tools.survey({cells_}), view.colours);
    const auto share = [](Index part, Index whole) {
        return static_cast<double>(part) / static_cast<double>(whole);
    };
    tools.paint(cells_,
                {.kind = rank_ == 1 ? FieldPicture::Kind::Curve : FieldPicture::Kind::Stretched,
                 .size = viewport.size,
                 .range = *samples.range,
                 .firstShare = {share(viewport.origin.x - place_.left, place_.width()),
                                share(viewport.origin.y - place_.top, place_.height())},
                 .sampleShare = {share(viewport.stride, place_.width()),
                                 share(viewport.stride, place_.height())}},
                residence, samples);
}

std::vector<Index> Sheet::subscriptsAt(Point point) const {
    if (place_.empty() || !place_.contains(Region::at(point, {1, 1}))) {
        return {};
    }
    const auto along = [](Index offset, Index length, Index cells) {
        return 1 + static_cast<Index>(shareOf(offset, length) * static_cast<double>(cells));
    };
    const std::array all{slice_ + 1, along(point.y - place_.top, place_.height(), cells_.size[1]),
                         along(point.x - place_.left, place_.width(), cells_.size[0])};
    return {all.end() - rank_, all.end()};
}

} // namespace tessera::array
