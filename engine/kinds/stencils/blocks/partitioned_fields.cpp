#include "kinds/stencils/blocks/partitioned_fields.h"

#include "base/stopwatch.h"
#include "device/host/processor.h"
#include "fields/cell_tools.h"
#include "fields/host_cells.h"
#include "kinds/stencils/blocks/field_cut.h"

namespace tessera {
namespace {

void keepEarliest(std::optional<stencil::Failure>& first, Message& answer) {
    if (const auto failure = answer.take<std::optional<stencil::Failure>>()) {
        first = std::min(*failure, first.value_or(*failure));
    }
}

} // namespace

PartitionedFields::PartitionedFields(Sharing sharing, const StencilModel& model,
                                     const Execution& execution)
    : StencilSimulation(model.program(), execution), sharing_(std::move(sharing)),
      model_(model.with(model.settings())), blocks_(cutAs(sharing_.cutting())) {
    configure(model.settings());
    ownTimings().compile = blocks_->status().compileSeconds;
}

std::unique_ptr<BlockSet> PartitionedFields::cutAs(const Cutting& cutting) const {
    return std::make_unique<BlockSet>(sharing_, *model_, cutting,
                                      FieldCut(program(), cutting, sharing_.leader->size()));
}

void PartitionedFields::recut(const Cutting& cutting) {
    std::unique_ptr<BlockSet> next = cutAs(cutting);
    for (const FieldPiece& piece : piecesOf(schema())) {
        writeTo(*next, piece, read(piece));
    }
    blocks_ = std::move(next);
    forgetTransforms();
}

Message PartitionedFields::about(Index subject) const {
    return Message::of(settings().parameters, settings().seed, hostValues(), subject);
}

void PartitionedFields::refreshHalos() const {
    if (!stale_.empty()) {
        blocks_->askAll(Order::Refresh,
                        about(0) + Message::of(std::vector(stale_.begin(), stale_.end())));
        stale_.clear();
    }
}

/// Along an axis that a layer lacks, every block has a copy.
Box PartitionedFields::partOn(const BlockSet& blocks, int rank, const FieldPiece& piece) const {
    const FieldShape& shape = schema().layers[piece.layer].shape;
    Box own = blocks.cut().block(rank);
    for (int axis = 0; axis < kAxes; ++axis) {
        // A staggered layer has one more cell than the grid, which goes to the last block.
        const bool isLast = own.end(axis) == schema().grid.size[axis];
        own.first[axis] = shape.has[axis] ? own.first[axis] : 0;
        own.count[axis] =
            isLast || !shape.has[axis] ? shape.size[axis] - own.first[axis] : own.count[axis];
    }
    return piece.box.within(own);
}

Cells PartitionedFields::read(const FieldPiece& piece) const {
    const Storage storage = schema().layers[piece.layer].storage;
    Cells cells(piece.box.cells() * bytesOf(storage), '\0');
    std::vector<Message> answers = blocks_->askSome(Order::Read, [&](int rank) {
        const Box part = partOn(*blocks_, rank, piece);
        return part.cells() > 0 ? std::optional(about(piece.layer) + Message::of(part))
                                : std::nullopt;
    });
    for (const int rank : blocks_->cut().holders()) {
        if (const Box part = partOn(*blocks_, rank, piece); part.cells() > 0) {
            copyCells(CellArray::packed(answers[rank].take<Cells>().data(), storage, part.count),
                      CellArray::packed(cells.data(), storage, piece.box.count)
                          .part(piece.box.placeOf(part)));
        }
    }
    return cells;
}

void PartitionedFields::writeTo(const BlockSet& blocks, const FieldPiece& piece,
                                const Cells& cells) {
    const auto all =
        CellArray::packed(cells.data(), schema().layers[piece.layer].storage, piece.box.count);
    blocks.askSome(Order::Write, [&](int rank) {
        const Box part = partOn(blocks, rank, piece);
        return part.cells() > 0
                   ? std::optional(about(piece.layer) +
                                   Message::of(part, packCells(all.part(piece.box.placeOf(part)))))
                   : std::nullopt;
    });
    stale_.insert(piece.layer);
    noteChanged(piece.layer);
}

Survey PartitionedFields::survey(Index layer, bool withChecksum) const {
    Survey whole;
    for (Message& answer :
         blocks_->askAll(Order::Count, about(layer) + Message::of(withChecksum))) {
        whole = whole + answer.take<Survey>();
    }
    return whole;
}

std::optional<stencil::Failure> PartitionedFields::runStageAlone(Index stage, Index step) {
    refreshHalos();
    std::optional<stencil::Failure> failure;
    for (Message& answer : blocks_->askAll(Order::Fill, about(stage) + Message::of(step))) {
        keepEarliest(failure, answer);
    }
    for (const auto& [layer, id] : program().stages[stage].writes) {
        stale_.insert(layer);
    }
    return failure;
}

std::optional<stencil::Failure> PartitionedFields::runSteps(Index first, Index count) {
    const Stopwatch spent;
    refreshHalos();
    std::optional<stencil::Failure> failure;
    const std::vector<BlockCosts> costs = blocks_->advance(
        about(first) + Message::of(count), [&](Message& answer) { keepEarliest(failure, answer); });
    if (!failure) {
        sharing_.tune(spent.seconds(), costs, std::bind_front(&PartitionedFields::recut, this));
    }
    // The slowest rank sets the pace. The rest of the time that has passed went on halos.
    ownTimings().halo +=
        spent.seconds() - std::ranges::max(costs, {}, &BlockCosts::stepping).stepping;
    return failure;
}

std::vector<stencil::Tally> PartitionedFields::tally(Index reduction,
                                                     const stencil::Call& call) const {
    refreshHalos();
    std::vector<stencil::Tally> parts;
    for (Message& answer : blocks_->askAll(Order::Tally, about(reduction) + Message::of(call))) {
        std::ranges::copy(answer.take<std::vector<stencil::Tally>>(), std::back_inserter(parts));
    }
    return parts;
}

bool PartitionedFields::orderSpectra(const stencil::SpectrumOrder& order) {
    std::vector<Message> answers = blocks_->askAll(Order::Transform, about(0) + Message::of(order));
    if (order.replacesLayer()) {
        stale_.insert(order.layer);
        noteChanged(order.layer);
    }
    return std::ranges::all_of(answers, &Message::take<bool>);
}

void PartitionedFields::paint(Index layer, const Projection& projection, Residence residence,
                              Samples& samples) const {
    const Cells cells = read({layer, projection.cells});
    const Device host(resolved({.backend = Backend::OpenMp}));
    CellTools(host).paint(
        CellArray::packed(cells.data(), schema().layers[layer].storage, projection.cells.count),
        projection.picture, residence, samples, projection.strokes);
}

} // namespace tessera
