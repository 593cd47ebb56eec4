#include "kinds/stencils/blocks/field_block.h"

#include "base/stopwatch.h"

namespace tessera {

FieldBlock::FieldBlock(const stencil::Program& whole, const Cutting& cutting, Team& team,
                       const Execution& execution)
    : team_(team), cut_(whole, cutting, team.size()), placement_(cut_.placementOf(team.rank())) {
    const auto [across, down, deep] = cut_.counts();
    const auto part = std::make_shared<const stencil::Program>(
        partOf(whole, cut_.sizeOf(team.rank()), {across > 1, down > 1, deep > 1}));
    own_ = stencil::LocalSimulation::make(part, execution,
                                          plansFor(*part, execution.backend, cut_.roundSteps()));
    own_->place(placement_);
}

Triple FieldBlock::originOf(Index layer) const {
    Triple origin{};
    for (int axis = 0; axis < kAxes; ++axis) {
        origin[axis] = own_->schema().layers[layer].shape.has[axis] ? placement_.origin[axis] : 0;
    }
    return origin;
}

void FieldBlock::unlessFailed(const std::function<void()>& work) {
    try {
        if (!error_) {
            work();
        }
    } catch (const std::exception&) {
        error_ = std::current_exception();
    }
}

void FieldBlock::throwIfFailed() {
    if (error_) {
        std::rethrow_exception(std::exchange(error_, nullptr));
    }
}

std::vector<FieldPiece> FieldBlock::bandOf(const std::set<Index>& components, int axis, int side,
                                           bool own) const {
    const Index depth = cut_.halo()[axis];
    const Index cut = side < 0 ? placement_.own.first[axis] : placement_.own.end(axis);
    std::vector<FieldPiece> band;
    for (const Index component : components) {
        if (const FieldShape& shape = own_->schema().layers[component].shape; shape.has[axis]) {
            Box& box = band.emplace_back(FieldPiece{component, shape.box()}).box;
            box.first[axis] = (side < 0) == own ? cut : cut - depth;
            box.count[axis] = depth;
        }
    }
    return band;
}

void FieldBlock::exchangeAlong(int axis, const std::set<Index>& components, BlockCosts& costs) {
    const auto bytesIn = [&](const FieldPiece& piece) {
        return piece.box.cells() * bytesOf(own_->schema().layers[piece.layer].storage);
    };
    std::map<int, std::vector<CellWord>> ours;
    std::map<int, std::vector<CellWord>> theirs;
    std::vector<Parcel> outgoing;
    std::vector<Parcel> incoming;
    for (const int side : {-1, 1}) {
        const std::optional<int> rank = cut_.rankBeside(team_.rank(), axis, side);
        if (!rank) {
            continue;
        }
        const ScopedTimer timer(costs.halo);
        std::vector<CellWord>& words = ours[side];
        for (const FieldPiece& piece : bandOf(components, axis, side, true)) {
            const std::size_t start = words.size();
            words.resize(start + ceilDiv(bytesIn(piece), sizeof(CellWord)));
            unlessFailed(
                [&] { std::memcpy(&words[start], own_->read(piece).data(), bytesIn(piece)); });
        }
        theirs[side].resize(words.size());
        // The tag is the way that a parcel travels.
        outgoing.push_back({*rank, 1 + side, words});
        incoming.push_back({*rank, 1 - side, theirs[side]});
    }
    {
        const ScopedTimer timer(costs.waiting);
        team_.beginExchange(outgoing, incoming);
        team_.finishExchange();
    }
    const ScopedTimer timer(costs.halo);
    for (const auto& [side, words] : theirs) {
        const CellWord* next = words.data();
        for (const FieldPiece& piece : bandOf(components, axis, side, false)) {
            unlessFailed([&] {
                own_->write(piece, Cells(reinterpret_cast<const char*>(next), bytesIn(piece)));
            });
            next += ceilDiv(bytesIn(piece), sizeof(CellWord));
        }
    }
}

/// An axis at a time, each taking in the halos before it, so that corners need no parcels.
void FieldBlock::exchange(const std::set<Index>& components, BlockCosts& costs) {
    for (int axis = 0; axis < kAxes; ++axis) {
        if (cut_.halo()[axis] > 0) {
            exchangeAlong(axis, components, costs);
        }
    }
}

BlockStatus FieldBlock::status() const {
    return {cut_.roundSteps(), cut_.roundSteps(), own_->memory(), own_->timings().compile};
}

Index FieldBlock::takeSubject(Message& details) {
    own_->configure({details.take<std::vector<double>>(), details.take<std::uint64_t>()});
    return details.take<Index>();
}

void FieldBlock::obey(Order order, Message& details, Message& answer) {
    const Index subject = takeSubject(details);
    switch (order) {
    case Order::Fill:
        return answer.put(own_->runStartStage(subject));
    case Order::Write: {
        const auto box = details.take<Box>();
        return own_->write(local({subject, box}), details.take<Cells>());
    }
    case Order::Read:
        return answer.put(own_->read(local({subject, details.take<Box>()})));
    case Order::Count:
        return answer.put(own_->survey(subject, details.take<bool>()));
    case Order::Tally:
        return answer.put(own_->tally(subject, details.take<stencil::Call>()));
    case Order::Refresh: {
        const auto layers = details.take<std::vector<Index>>();
        BlockCosts untold;
        exchange({layers.begin(), layers.end()}, untold);
        return throwIfFailed();
    }
    default:
        throw Error("that order does not apply to fields");
    }
}

BlockCosts FieldBlock::advance(Message& details, Message& answer) {
    const Index first = takeSubject(details);
    const auto count = details.take<Index>();
    BlockCosts costs;
    const std::set<Index> written = own_->program().writtenInSteps();
    std::optional<stencil::Failure> failure;
    for (Index done = 0; done < count; done += cut_.roundSteps()) {
        unlessFailed([&] {
            const ScopedTimer timer(costs.stepping);
            if (!failure) {
                failure = own_->runSteps(first + done, std::min(cut_.roundSteps(), count - done));
            }
        });
        exchange(written, costs);
    }
    throwIfFailed();
    costs.work.updates = static_cast<double>(placement_.own.cells()) * static_cast<double>(count);
    answer.put(failure);
    return costs;
}

} // namespace tessera
