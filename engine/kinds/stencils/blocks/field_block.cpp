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
    afterRounds_ = exchangesOf(part->writtenInSteps());
    if (!whole.factors.empty()) {
        Holding holding{whole.grid.size, &team};
        for (int rank = 0; rank < team.size(); ++rank) {
            holding.blocks.push_back(cut_.block(rank));
        }
        spectra_.emplace(own_->program(), holding, own_->execution(),
                         std::bind_front(&FieldBlock::lendOwn, this));
    }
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

void FieldBlock::lendOwn(Index layer, stencil::Loan loan, const stencil::Borrower& use) {
    bool isUsed = false;
    unlessFailed([&] {
        own_->lend(layer, loan, [&](const CellArray& cells) {
            isUsed = true;
            use(cells.part(placement_.own));
        });
    });
    if (!isUsed) {
        const Storage storage = own_->schema().layers[layer].storage;
        const Cells zeros(placement_.own.cells() * bytesOf(storage), '\0');
        use(CellArray::packed(zeros.data(), storage, placement_.own.count));
    }
}

void FieldBlock::throwIfFailed() {
    if (error_) {
        std::rethrow_exception(std::exchange(error_, nullptr));
    }
}

std::vector<HaloExchange> FieldBlock::exchangesOf(const std::set<Index>& components) {
    std::vector<HaloExchange> exchanges;
    for (int axis = 0; axis < kAxes; ++axis) {
        if (cut_.halo()[axis] > 0) {
            exchanges.emplace_back(*own_, cut_, team_, axis, components);
        }
    }
    return exchanges;
}

void FieldBlock::trade(HaloExchange& halos, BlockCosts& costs) {
    {
        const ScopedTimer timer(costs.waiting);
        halos.trade();
    }
    const ScopedTimer timer(costs.halo);
    unlessFailed([&] { halos.unpack(); });
}

void FieldBlock::exchange(std::span<HaloExchange> exchanges, BlockCosts& costs) {
    for (HaloExchange& halos : exchanges) {
        unlessFailed([&] {
            const ScopedTimer timer(costs.halo);
            halos.pack();
        });
        trade(halos, costs);
    }
}

std::optional<stencil::Failure> FieldBlock::runRound(Index first, Index count, BlockCosts& costs) {
    const Index band = cut_.halo()[own_->program().dimensions - 1];
    std::span<HaloExchange> due = afterRounds_;
    const stencil::RoundEnd end{band,
                                [&] {
                                    const ScopedTimer timer(costs.halo);
                                    due.front().pack();
                                },
                                [&] { trade(std::exchange(due, {}).front(), costs); }};
    std::optional<stencil::Failure> failure;
    const double otherBefore = costs.halo + costs.waiting;
    const Stopwatch spent;
    unlessFailed([&] {
        failure = band > 0 && due.size() == 1 ? own_->runRound(first, count, end)
                                              : own_->runSteps(first, count);
    });
    costs.stepping += spent.seconds() - (costs.halo + costs.waiting - otherBefore);
    exchange(due, costs);
    return failure;
}

BlockStatus FieldBlock::status() const {
    return {cut_.roundSteps(), cut_.roundSteps(), own_->memory(), own_->timings().compile};
}

Index FieldBlock::takeSubject(Message& details) {
    own_->configure({details.take<std::vector<double>>(), details.take<std::uint64_t>()});
    own_->setHostValues(details.take<std::vector<double>>());
    return details.take<Index>();
}

void FieldBlock::obey(Order order, Message& details, Message& answer) {
    const Index subject = takeSubject(details);
    switch (order) {
    case Order::Fill:
        return answer.put(own_->runStageAlone(subject, details.take<Index>()));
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
    case Order::Transform:
        answer.put(spectra_.value().obey(details.take<stencil::SpectrumOrder>()));
        return throwIfFailed();
    case Order::Refresh: {
        const auto layers = details.take<std::vector<Index>>();
        BlockCosts untold;
        std::vector<HaloExchange> exchanges = exchangesOf({layers.begin(), layers.end()});
        exchange(exchanges, untold);
        if (own_->execution().backend == Backend::Cuda) {
            // The buffers are still being read.
            Stream().wait();
        }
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

    std::optional<stencil::Failure> failure;
    for (Index done = 0; done < count; done += cut_.roundSteps()) {
        if (failure) {
            exchange(afterRounds_, costs);
        } else {
            failure = runRound(first + done, std::min(cut_.roundSteps(), count - done), costs);
        }
    }
    throwIfFailed();
    costs.work.updates = static_cast<double>(placement_.own.cells()) * static_cast<double>(count);
    answer.put(failure);
    return costs;
}

} // namespace tessera
