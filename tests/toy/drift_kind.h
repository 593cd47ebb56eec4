#pragma once

#include "base/stopwatch.h"
#include "desktop/kinds/kind_part.h"
#include "desktop/window/workspace.h"
#include "model/capabilities.h"

#include <QLabel>

#include <fmt/format.h>
#include <sstream>

namespace tessera::test {

// A fifth kind of model, which shows all that a new one must supply. "drift W H" is a torus of
// levels from 0 to 9, whose rows move one cell to the right in each step.

const Kind& driftKind();

class DriftSimulation final : public ChunkedSimulation {
public:
    DriftSimulation(Size size, const Execution& execution)
        : ChunkedSimulation(execution), size_(size), cells_(size.width * size.height) {}

    std::uint64_t& at(Point cell) { return cells_.at(cell.y * size_.width + cell.x); }
    const Chunk& cells() const { return cells_; }

    MemoryUse memory() const override { return {static_cast<Index>(stateBytes())}; }
    Values values() const override {
        return {{"marked", std::ssize(cells_) - std::ranges::count(cells_, 0)}};
    }
    std::uint64_t checksum() const override {
        return std::hash<std::string>()(rawBytesOf(std::span(cells_)));
    }
    void sample(const Viewport& viewport, Residence /*residence*/,
                Samples& samples) const override {
        samples = {.viewport = viewport, .holdsStates = true, .range = ValueRange{0, 9}};
        for (Index index = 0; index < viewport.sampleCount(); ++index) {
            const Point cell =
                viewport.cellsOfSample(index % viewport.size.width, index / viewport.size.width)
                    .origin();
            samples.host.push_back(static_cast<std::uint8_t>(
                Region::at({}, size_).contains(cell)
                    ? cells_[cell.y * size_.width + cell.x] * kTopLevel / 9
                    : kBackdropSample));
        }
    }
    void restart() override {
        std::ranges::fill(cells_, 0);
        cells_.front() = 9;
    }
    double stateBytes() const override { return 8 * size_.area(); }
    Index chunkCount() const override { return 1; }

private:
    Chunk saveChunk(Index /*index*/) const override { return cells_; }
    void restoreChunk(Index /*index*/, const Chunk& chunk) override {
        requireUndamaged(chunk.size() == cells_.size());
        cells_ = chunk;
    }
    Index advanceSome(Index steps, const Interrupt& /*interrupt*/) override {
        const ScopedTimer timer(ownTimings().evolve);
        const Index made = execution().algorithm == "jump" ? steps : 1;
        for (auto row = cells_.begin(); row != cells_.end(); row += size_.width) {
            std::rotate(row, row + size_.width - made % size_.width, row + size_.width);
        }
        addWork({size_.area() * static_cast<double>(made)});
        return made;
    }

    Size size_;
    Chunk cells_;
};

class DriftModel final : public Model, public Paintable {
public:
    explicit DriftModel(const std::string& text) : Model(driftKind(), {.cellCost = 1}) {
        std::string word;
        if (!(std::istringstream(text) >> word >> size_.width >> size_.height) || size_.width < 1 ||
            size_.height < 1) {
            throw InputError("expected drift, a width and a height");
        }
    }

    std::string name() const override {
        return fmt::format("drift {} {}", size_.width, size_.height);
    }
    std::vector<Index> sides() const override { return {size_.width, size_.height}; }
    Region frameOf(const FieldView& /*view*/) const override { return Region::at({}, size_); }
    std::vector<std::string> algorithms() const override { return {"step", "jump"}; }
    Keys keys() const override { return {{"definition", name()}}; }

    /// With no inverse, so that undoing it replays the history.
    Edit paint(Shape shape, const Brush& brush, const FieldView& view) const override {
        return {[=, frame = frameOf(view)](Simulation& simulation) {
            for (const Region& part : shape) {
                const Region inside = part.intersected(frame);
                for (Index y = inside.top; y < inside.bottom; ++y) {
                    std::fill_n(&simulation.expect<DriftSimulation>().at({inside.left, y}),
                                inside.width(),
                                static_cast<std::uint64_t>(std::clamp(brush.value, 0.0, 9.0)));
                }
            }
            return Edit::Outcome{};
        }};
    }

private:
    std::unique_ptr<Simulation> makeOnDevice(const Execution& execution) const override {
        return std::make_unique<DriftSimulation>(size_, execution);
    }

    Size size_;
};

class DriftKind final : public Kind {
public:
    DriftKind() : Kind({.snapshot = {"drift", 2}, .noun = "a drift", .extensions = {".drift"}}) {}

    Likeness recognise(std::string_view start) const override {
        return start.starts_with("drift ") ? Likeness::Certain : Likeness::None;
    }
    Scenario load(const Source& source, const ModelOptions& options,
                  const Loading& /*loading*/) const override {
        options.allowOnly({}, facts().noun);
        if (!source.isSnapshot()) {
            return startOf(std::make_shared<DriftModel>(source.text().text()));
        }
        const auto saved = std::make_shared<const SavedState>(source);
        return {.model = std::make_shared<DriftModel>(saved->valueOf("definition").value_or("")),
                .generation = saved->generation,
                .fill = [saved](Simulation& simulation) { saved->restoreChunks(simulation); }};
    }
};

inline const Kind& driftKind() {
    static const DriftKind kKind;
    return kKind;
}

inline KindPart driftPart() {
    return {&driftKind(), [](Workspace& workspace) {
                workspace.addKindDock(driftKind(), "drift", "Drift", "Drift Panel",
                                      new QLabel("Rows move right."));
            }};
}

} // namespace tessera::test
