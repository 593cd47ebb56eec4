#include "kinds/stencils/views/flow_lines.h"

#include <complex>

namespace tessera {
namespace {

/// A place or a direction. Places count samples from the corner of the grid, so that the marks hold
/// still as it is panned.
using FlowVector = std::complex<double>;

/// The flow under a viewport.
class FlowLattice {
public:
    FlowLattice(const FieldSimulation& fields, const Viewport& viewport, double samplesInCell)
        : samplesInCell_(samplesInCell) {
        constexpr Index kMostNodes = 160;
        const FieldView& view = viewport.field;
        const auto [across, down] = axesAcross(view.axis);
        const Triple& size = fields.schema().grid.size;
        cells_ = viewport.cells().intersected({0, 0, size[across], size[down]});
        if (cells_.empty()) {
            return;
        }
        spacing_ = ceilDiv(std::max(cells_.width(), cells_.height()), kMostNodes);
        first_ = {cells_.left / spacing_ * spacing_, cells_.top / spacing_ * spacing_};
        count_ = {ceilDiv(cells_.right - first_.x, spacing_),
                  ceilDiv(cells_.bottom - first_.y, spacing_)};
        Box box{.count = {1, 1, 1}, .spacing = spacing_};
        box.first[view.axis] = std::min(view.position, size[view.axis] - 1);
        std::tie(box.first[across], box.first[down]) = std::pair(first_.x, first_.y);
        std::tie(box.count[across], box.count[down]) = std::pair(count_.width, count_.height);
        const std::vector<double> rightwards =
            fields.numbersIn({view.flow.value().layers.at(across), box});
        const std::vector<double> downwards =
            fields.numbersIn({view.flow.value().layers.at(down), box});
        const std::array<double, kAxes> sides = fields.cellSides();
        std::vector<double> speeds;
        for (std::size_t node = 0; node < rightwards.size(); ++node) {
            const FlowVector flow(rightwards[node] / sides.at(across),
                                  downwards[node] / sides.at(down));
            nodes_.push_back(std::isfinite(std::abs(flow)) ? flow : 0);
            if (const double speed = std::abs(nodes_.back()); speed > 0) {
                speeds.push_back(speed);
            }
        }
        // A thin jet would otherwise leave every other arrow a dot.
        const auto brisk = speeds.begin() + std::ssize(speeds) * 19 / 20;
        std::ranges::nth_element(speeds, brisk);
        briskSpeed_ = speeds.empty() ? 0 : *brisk;
    }

    bool isStill() const { return briskSpeed_ == 0; }
    /// The squares of this side that reach into the viewport.
    Region squares(double side) const {
        const auto square = [&](Index cell) {
            return static_cast<Index>(static_cast<double>(cell) * samplesInCell_ / side);
        };
        return {square(cells_.left), square(cells_.top), square(cells_.right) + 1,
                square(cells_.bottom) + 1};
    }

    /// As a share of a brisk speed. It is zero outside.
    FlowVector at(FlowVector place) const {
        const FlowVector cell = place / samplesInCell_;
        if (!cells_.contains(Point{static_cast<Index>(std::floor(cell.real())),
                                   static_cast<Index>(std::floor(cell.imag()))})) {
            return 0;
        }
        const auto among = [&](double position, Index first, Index count) {
            const double node = std::clamp((position - 0.5 - static_cast<double>(first)) /
                                               static_cast<double>(spacing_),
                                           0.0, static_cast<double>(count - 1));
            return std::tuple(static_cast<Index>(node),
                              std::min(static_cast<Index>(node) + 1, count - 1),
                              node - std::floor(node));
        };
        const auto [top, bottom, lower] = among(cell.imag(), first_.y, count_.height);
        const auto inRow = [&, columns = among(cell.real(), first_.x, count_.width)](Index row) {
            const auto [left, right, share] = columns;
            return nodes_[row * count_.width + left] * (1 - share) +
                   nodes_[row * count_.width + right] * share;
        };
        return (inRow(top) * (1 - lower) + inRow(bottom) * lower) / briskSpeed_;
    }

private:
    double samplesInCell_;
    Region cells_;
    /// The nodes: the cells between them, the first one's cell, and their number.
    Index spacing_ = 1;
    Point first_;
    Size count_;
    std::vector<FlowVector> nodes_;
    /// Only a twentieth of the moving nodes are faster.
    double briskSpeed_ = 0;
};

class FlowPlotter {
public:
    FlowPlotter(const FlowLattice& lattice, FlowVector corner, double lineWidth)
        : lattice_(lattice), corner_(corner), unit_(lineWidth) {}

    /// One in each square. A brisk flow fills it.
    std::vector<Stroke> arrows() && {
        const double side = 22 * unit_;
        const Region squares = lattice_.squares(side);
        for (Index y = squares.top; y < squares.bottom; ++y) {
            for (Index x = squares.left; x < squares.right; ++x) {
                const FlowVector middle = middleOf({x, y}, side);
                const FlowVector flow = lattice_.at(middle);
                if (const FlowVector half = flow * (0.45 * side / std::max(1.0, std::abs(flow)));
                    std::abs(half) > 0) {
                    add(middle - half, middle + half);
                    addHead(middle + half,
                            half / std::abs(half) * std::min(5 * unit_, std::abs(half)));
                }
            }
        }
        return std::move(strokes_);
    }

    /// No two cross the same square. Seeds that are far apart go first, and so make long lines.
    std::vector<Stroke> streamlines() && {
        squares_ = lattice_.squares(squareSide());
        isTaken_.resize(squares_.width() * squares_.height());
        for (const Index apart : {8, 4, 2, 1}) {
            for (Index y = ceilDiv(squares_.top, apart) * apart; y < squares_.bottom; y += apart) {
                for (Index x = ceilDiv(squares_.left, apart) * apart; x < squares_.right;
                     x += apart) {
                    addStreamline(middleOf({x, y}, squareSide()));
                }
            }
        }
        return std::move(strokes_);
    }

private:
    static FlowVector middleOf(Point square, double side) {
        return FlowVector(static_cast<double>(square.x) + 0.5,
                          static_cast<double>(square.y) + 0.5) *
               side;
    }
    double squareSide() const { return 13 * unit_; }
    /// Negative outside.
    Index squareOf(FlowVector place) const {
        const Point square{static_cast<Index>(std::floor(place.real() / squareSide())),
                           static_cast<Index>(std::floor(place.imag() / squareSide()))};
        return squares_.contains(square)
                   ? (square.y - squares_.top) * squares_.width() + square.x - squares_.left
                   : -1;
    }

    void add(FlowVector from, FlowVector to) {
        const auto inPicture = [&](FlowVector place) {
            return std::array{static_cast<float>((place - corner_).real()),
                              static_cast<float>((place - corner_).imag())};
        };
        strokes_.push_back({inPicture(from), inPicture(to)});
    }
    void addHead(FlowVector tip, FlowVector length) {
        add(tip, tip - length * FlowVector(0.9, 0.45));
        add(tip, tip - length * FlowVector(0.9, -0.45));
    }

    /// Zero where the flow is too slow for its direction to mean anything.
    FlowVector directionAt(FlowVector place) const {
        const FlowVector flow = lattice_.at(place);
        const double speed = std::sqrt(std::norm(flow));
        return speed > 1e-5 ? flow / speed : 0;
    }

    /// Adds places by the midpoint rule, and takes their squares, until it meets one that is taken.
    void follow(std::vector<FlowVector>& line, double step, std::vector<Index>& taken) {
        constexpr int kMostStepsInSquare = 12;
        for (int inSquare = 0; inSquare < kMostStepsInSquare; ++inSquare) {
            const FlowVector here = line.back();
            const FlowVector first = directionAt(here);
            const FlowVector second = directionAt(here + first * (step / 2));
            const Index square = squareOf(here + second * step);
            if ((first * std::conj(second)).real() <= 0 || square < 0) {
                return;
            }
            line.push_back(here + second * step);
            if (square != squareOf(here)) {
                if (isTaken_[square]) {
                    return;
                }
                isTaken_[taken.emplace_back(square)] = true;
                inSquare = 0;
            }
        }
    }

    void addStreamline(FlowVector seed) {
        constexpr std::size_t kFewestSquares = 7;
        constexpr std::size_t kStepsBetweenHeads = 90;
        std::vector<Index> taken{squareOf(seed)};
        if (isTaken_[taken.front()]) {
            return;
        }
        isTaken_[taken.front()] = true;
        std::vector<FlowVector> line{seed};
        follow(line, -3 * unit_, taken);
        std::ranges::reverse(line);
        follow(line, 3 * unit_, taken);
        if (taken.size() < kFewestSquares) {
            for (const Index square : taken) {
                isTaken_[square] = false;
            }
            return;
        }
        for (std::size_t end = 1; end < line.size(); ++end) {
            add(line[end - 1], line[end]);
            if (end % kStepsBetweenHeads == line.size() / 2 % kStepsBetweenHeads) {
                addHead(line[end], 2.0 * (line[end] - line[end - 1]));
            }
        }
    }

    const FlowLattice& lattice_;
    FlowVector corner_;
    /// Lengths go with a line's width.
    double unit_;
    Region squares_;
    std::vector<bool> isTaken_;
    std::vector<Stroke> strokes_;
};

} // namespace

std::vector<Stroke> strokesOfFlow(const FieldSimulation& fields, const Viewport& viewport,
                                  const FieldPicture& picture) {
    const double samplesInCell = shareOf(picture.detail, viewport.stride);
    const FlowLattice lattice(fields, viewport, samplesInCell);
    if (lattice.isStill()) {
        return {};
    }
    FlowPlotter plotter(
        lattice,
        FlowVector(static_cast<double>(viewport.origin.x), static_cast<double>(viewport.origin.y)) *
            samplesInCell,
        picture.lineWidth);
    return viewport.field.flow.value().marks == Flow::Marks::Arrows
               ? std::move(plotter).arrows()
               : std::move(plotter).streamlines();
}

} // namespace tessera
