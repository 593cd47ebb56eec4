#include "kinds/stencils/blocks/partitioned_fields.h"

#include "base/stopwatch.h"
#include "device/host/processor.h"
#include "fields/host_cells.h"
#include "kinds/stencils/stencil_model.h"

#include <numeric>

namespace tessera {
namespace {

std::optional<stencil::Failure> earliestFailure(std::span<Message> answers) {
    std::optional<stencil::Failure> first;
    for (Message& answer : answers) {
        if (const auto failure =
                answer.empty() ? std::nullopt : answer.take<std::optional<stencil::Failure>>()) {
            first = std::min(*failure, first.value_or(*failure));
        }
    }
    return first;
}

} // namespace

/// The blocks of one cut. The ranks keep them for as long as this lives.
class PartitionedFields::Blocks {
public:
    Blocks(const PartitionedFields& whole, const FieldCutting& cutting)
        : whole_(whole), leader_(*whole.leader_), cut_(whole.program(), cutting, leader_.size()) {
        const FieldRecipe& recipe = whole.recipe_;
        try {
            for (Message& answer : leader_.askEach(Order::CreateFields, number_, [&](int rank) {
                     return holds(rank)
                                ? std::optional(Message::of(recipe.name, recipe.text, recipe.sides,
                                                            recipe.edges, cutting.blocks,
                                                            cutting.shares, whole.ranks_[rank]))
                                : std::nullopt;
                 })) {
                const BlockStatus block =
                    answer.empty() ? BlockStatus{} : answer.take<BlockStatus>();
                status_.memory = status_.memory + block.memory;
                status_.compileSeconds = std::max(status_.compileSeconds, block.compileSeconds);
            }
        } catch (const Error&) {
            leader_.tellAll(Order::Destroy, number_);
            throw;
        }
    }

    Blocks(const Blocks&) = delete;
    Blocks& operator=(const Blocks&) = delete;
    ~Blocks() { leader_.tellAll(Order::Destroy, number_); }

    const FieldCut& cut() const { return cut_; }
    const BlockStatus& status() const { return status_; }

    /// Orders the holders for which there are details. The answers of the rest are empty.
    std::vector<Message>
    askSome(Order order, Index subject,
            const std::function<std::optional<Message>(int rank)>& detailsFor) const {
        const Message start =
            Message::of(whole_.settings().parameters, whole_.settings().seed, subject);
        return leader_.askEach(order, number_, [&](int rank) {
            const std::optional<Message> details = holds(rank) ? detailsFor(rank) : std::nullopt;
            return details ? std::optional(Message(start.bytes() + details->bytes()))
                           : std::nullopt;
        });
    }

    std::vector<Message> askAll(Order order, Index subject, const Message& details = {}) const {
        return askSome(order, subject, [&](int) { return details; });
    }

    /// The same, for an order that reads halos.
    std::vector<Message> askRefreshed(Order order, Index subject, const Message& details = {}) {
        if (!stale_.empty()) {
            askAll(Order::Refresh, 0, Message::of(std::vector(stale_.begin(), stale_.end())));
            stale_.clear();
        }
        return askAll(order, subject, details);
    }

    void noteWritten(Index layer) { stale_.insert(layer); }

    Cells read(const FieldPiece& piece) const {
        const Storage storage = whole_.schema().layers[piece.layer].storage;
        Cells cells(piece.box.cells() * bytesOf(storage), '\0');
        std::vector<Message> answers = askSome(Order::Read, piece.layer, [&](int rank) {
            const Box part = partOn(rank, piece);
            return part.cells() > 0 ? std::optional(Message::of(part)) : std::nullopt;
        });
        for (const int rank : cut_.holders()) {
            if (const Box part = partOn(rank, piece); part.cells() > 0) {
                copyCells(
                    CellArray::packed(answers[rank].take<Cells>().data(), storage, part.count),
                    CellArray::packed(cells.data(), storage, piece.box.count)
                        .part(piece.box.placeOf(part)));
            }
        }
        return cells;
    }

    void write(const FieldPiece& piece, const Cells& cells) {
        const auto all = CellArray::packed(
            cells.data(), whole_.schema().layers[piece.layer].storage, piece.box.count);
        askSome(Order::Write, piece.layer, [&](int rank) {
            const Box part = partOn(rank, piece);
            return part.cells() > 0 ? std::optional(Message::of(
                                          part, packCells(all.part(piece.box.placeOf(part)))))
                                    : std::nullopt;
        });
        noteWritten(piece.layer);
    }

private:
    bool holds(int rank) const { return std::ranges::binary_search(cut_.holders(), rank); }

    /// Along an axis that a layer lacks, every block has a copy.
    Box partOn(int rank, const FieldPiece& piece) const {
        const FieldShape& shape = whole_.schema().layers[piece.layer].shape;
        const stencil::Placement placement = cut_.placementOf(rank);
        Box own = placement.ownCells(whole_.program(), shape);
        for (int axis = 0; axis < kAxes; ++axis) {
            own.first[axis] += shape.has[axis] ? placement.origin[axis] : 0;
            own.count[axis] = shape.has[axis] ? own.count[axis] : 1;
        }
        return piece.box.within(own);
    }

    const PartitionedFields& whole_;
    Leader& leader_;
    Index number_ = leader_.nextNumber();
    FieldCut cut_;
    BlockStatus status_;
    /// The layers whose halos are out of date.
    std::set<Index> stale_;
};

PartitionedFields::PartitionedFields(std::shared_ptr<Leader> leader, const FieldModel& model,
                                     const FieldCutting& cutting, const Execution& execution,
                                     std::vector<Execution> ranks)
    : StencilSimulation(dynamic_cast<const stencil::StencilModel&>(model).program(), execution),
      leader_(std::move(leader)), recipe_(model.recipe()), ranks_(std::move(ranks)),
      blocks_(std::make_unique<Blocks>(*this, cutting)) {
    configure(model.settings());
    ownTimings().compile = blocks_->status().compileSeconds;
}

PartitionedFields::~PartitionedFields() = default;

const FieldCut& PartitionedFields::cut() const {
    return blocks_->cut();
}

Index PartitionedFields::preferredSteps() const {
    return cut().roundSteps();
}

MemoryUse PartitionedFields::memory() const {
    return blocks_->status().memory;
}

std::vector<FieldPart> PartitionedFields::parts() const {
    std::vector<FieldPart> parts;
    for (const int rank : cut().holders()) {
        const auto [origin, own, size] = cut().placementOf(rank);
        parts.push_back({own.from({-origin[0], -origin[1], -origin[2]}), ranks_[rank].backend});
    }
    return parts;
}

void PartitionedFields::recut(const FieldCutting& cutting) {
    auto next = std::make_unique<Blocks>(*this, cutting);
    for (const FieldPiece& piece : pieces()) {
        next->write(piece, read(piece));
    }
    blocks_ = std::move(next);
}

Cells PartitionedFields::read(const FieldPiece& piece) const {
    return blocks_->read(piece);
}

void PartitionedFields::write(const FieldPiece& piece, const Cells& cells) {
    blocks_->write(piece, cells);
}

Survey PartitionedFields::survey(Index layer, bool withChecksum) const {
    Survey whole;
    for (Message& answer : blocks_->askAll(Order::Count, layer, Message::of(withChecksum))) {
        whole = whole + (answer.empty() ? Survey{} : answer.take<Survey>());
    }
    return whole;
}

std::optional<stencil::Failure> PartitionedFields::runStartStage(Index stage) {
    std::vector<Message> answers = blocks_->askRefreshed(Order::Fill, stage);
    for (const auto& [layer, id] : program().stages[stage].writes) {
        blocks_->noteWritten(layer);
    }
    return earliestFailure(answers);
}

std::optional<stencil::Failure> PartitionedFields::runSteps(Index first, Index count) {
    const Stopwatch spent;
    std::vector<Message> answers = blocks_->askRefreshed(Order::Advance, first, Message::of(count));
    const std::optional<stencil::Failure> failure = earliestFailure(answers);
    std::vector<BlockCosts> costs(answers.size());
    for (const int rank : cut().holders()) {
        costs[rank] = answers[rank].take<BlockCosts>();
    }
    if (!failure) {
        stepped(spent.seconds(), costs);
    }
    // The slowest rank sets the pace. The rest of the time that has passed went on halos.
    ownTimings().halo +=
        spent.seconds() - std::ranges::max(costs, {}, &BlockCosts::stepping).stepping;
    return failure;
}

std::vector<stencil::Tally> PartitionedFields::tally(Index reduction,
                                                     const stencil::Call& call) const {
    std::vector<stencil::Tally> parts;
    for (Message& answer : blocks_->askRefreshed(Order::Tally, reduction, Message::of(call))) {
        if (!answer.empty()) {
            std::ranges::copy(answer.take<std::vector<stencil::Tally>>(),
                              std::back_inserter(parts));
        }
    }
    return parts;
}

void PartitionedFields::paint(Index layer, const Projection& projection, Residence residence,
                              Samples& samples) const {
    const Cells cells = read({layer, projection.cells});
    const Device host(resolved({.backend = Backend::OpenMp}));
    CellTools(host).paint(
        CellArray::packed(cells.data(), schema().layers[layer].storage, projection.cells.count),
        projection.picture, residence, samples);
}

} // namespace tessera
