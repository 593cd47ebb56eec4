#include "distribute/member.h"

#include "base/stopwatch.h"
#include "kinds/automata/blocks/block_samples.h"
#include "model/snapshot_format.h"

#include <utility>

namespace tessera {

void Member::serve() {
    while (!leaving_) {
        team_.send(0, obey(team_.receive(0)));
    }
}

Message Member::obey(Message order) {
    const auto failed = [](Outcome outcome, const std::string& cause) {
        return Message::of(outcome, cause);
    };
    try {
        const auto kind = order.take<Order>();
        Message answer = Message::of(Outcome::Done);
        carryOut(kind, order.take<Index>(), order, answer);
        return answer;
    } catch (const MemoryError& error) {
        return failed(Outcome::NoMemory, error.what());
    } catch (const InputError& error) {
        return failed(Outcome::BadInput, error.what());
    } catch (const UnavailableError& error) {
        return failed(Outcome::Unavailable, error.what());
    } catch (const DeviceError& error) {
        return failed(Outcome::Lost, error.what());
    } catch (const std::bad_alloc&) {
        return failed(Outcome::NoMemory, "out of memory");
    } catch (const std::exception& error) {
        return failed(Outcome::Failed, error.what());
    }
}

void Member::carryOut(Order order, Index number, Message& details, Message& answer) {
    double untold = 0;
    const bool fills =
        order == Order::Fill || order == Order::Write || order == Order::ReadSnapshot;
    const bool outputs = order >= Order::Read && order <= Order::WriteSnapshot;
    const ScopedTimer timer(fills ? seconds_.fill : (outputs ? seconds_.output : untold));
    const auto cells = [&]() -> GridSimulation& { return blocks_.at(number).cells(); };
    if (const auto block = fieldBlocks_.find(number);
        block != fieldBlocks_.end() && order != Order::Destroy) {
        return carryOutOnFields(order, block->second, details, answer);
    }
    switch (order) {
    case Order::CreateFields:
        return answer.put(createFields(number, details));
    case Order::Tally:
    case Order::Refresh:
        throw Error("this rank has no such fields");
    case Order::Create:
        return answer.put(create(number, details));
    case Order::Inherit:
        if (const auto old = blocks_.find(details.take<Index>()); old != blocks_.end()) {
            blocks_.at(number).inherit(old->second);
        }
        return;
    case Order::Destroy:
        blocks_.erase(number);
        fieldBlocks_.erase(number);
        return;
    case Order::Advance:
        return answer.put(advance(blocks_.at(number), details));
    case Order::Fill: {
        const auto region = details.take<Region>();
        return cells().fill(region.intersected(blocks_.at(number).region()), details.take<Soup>());
    }
    case Order::Write:
        return cells().write(details.take<Bitmap>());
    case Order::Read:
        return answer.put(cells().read(details.take<Region>()));
    case Order::Count:
        return answer.put(cells().census());
    case Order::Sample: {
        const auto grid = details.take<Region>();
        return answer.put(
            sampleBlock(cells(), blocks_.at(number).region(), grid, details.take<Viewport>())
                .bytes());
    }
    case Order::PackSnapshot:
        return packSnapshot(cells(), details, answer);
    case Order::WriteSnapshot: {
        const auto path = details.take<std::string>();
        return files().writeAt(path, details.take<Index>(), std::exchange(packed_, {}));
    }
    case Order::ReadSnapshot:
        return readSnapshot(cells(), details);
    case Order::Report:
        return answer.put(seconds_);
    case Order::Leave:
        leaving_ = true;
    }
}

BlockStatus Member::create(Index number, Message& details) {
    const auto name = details.take<std::string>();
    const auto definition = details.take<std::string>();
    const auto grid = details.take<Grid>();
    if (!model_ || model_->name() != name || model_->definition() != definition) {
        model_ = source_(name, definition, grid);
    }
    const Cutting cutting{details.take<Size>(), details.take<std::vector<double>>()};
    const Decomposition cut(grid, cutting, model_->radius());
    const Block& block =
        blocks_.try_emplace(number, *model_, cut, team_, details.take<Execution>()).first->second;
    return {std::min(block.cells().preferredSteps(), block.roundSteps()), block.roundSteps(),
            block.memory(), block.cells().timings().compile};
}

BlockCosts Member::advance(Block& block, Message& details) {
    const auto generation = details.take<Index>();
    const BlockCosts costs = block.advance(generation, details.take<Index>());
    count(costs);
    return costs;
}

void Member::count(const BlockCosts& costs) {
    seconds_.evolve += costs.stepping;
    seconds_.halo += costs.halo + costs.waiting;
}

BlockStatus Member::createFields(Index number, Message& details) {
    const FieldRecipe recipe{details.take<std::string>(), details.take<std::string>(),
                             details.take<std::vector<Index>>(), details.take<std::string>()};
    const FieldCutting cutting{details.take<Triple>(), details.take<std::vector<double>>()};
    const Simulation& fields =
        fieldBlocks_.try_emplace(number, recipe, cutting, team_, details.take<Execution>())
            .first->second.fields();
    return {.memory = fields.memory(), .compileSeconds = fields.timings().compile};
}

void Member::carryOutOnFields(Order order, FieldBlock& block, Message& details, Message& answer) {
    stencil::LocalSimulation& fields = block.fields();
    fields.configure({details.take<std::vector<double>>(), details.take<std::uint64_t>()});
    // A stage, a step, a layer or a reduction.
    const auto subject = details.take<Index>();
    switch (order) {
    case Order::Fill:
        return answer.put(fields.runStartStage(subject));
    case Order::Advance: {
        BlockCosts costs;
        answer.put(block.advance(subject, details.take<Index>(), costs));
        count(costs);
        return answer.put(costs);
    }
    case Order::Write: {
        const auto box = details.take<Box>();
        return block.write({subject, box}, details.take<Cells>());
    }
    case Order::Read:
        return answer.put(block.read({subject, details.take<Box>()}));
    case Order::Count:
        return answer.put(fields.survey(subject, details.take<bool>()));
    case Order::Tally:
        return answer.put(fields.tally(subject, details.take<stencil::Call>()));
    case Order::Refresh: {
        const auto layers = details.take<std::vector<Index>>();
        return block.refresh({layers.begin(), layers.end()});
    }
    default:
        throw Error("that order does not apply to fields");
    }
}

SharedFiles& Member::files() const {
    if (files_ == nullptr) {
        throw Error("only the ranks of an MPI job share files");
    }
    return *files_;
}

void Member::packSnapshot(const GridSimulation& cells, Message& details, Message& answer) {
    constexpr Index kPiecesInTurn = 8;
    const std::vector<Region> pieces = piecesOf(details.take<Region>().intersected(cells.extent()));
    const Index first = std::min(details.take<Index>() * kPiecesInTurn, std::ssize(pieces));
    const Index end = std::min(first + kPiecesInTurn, std::ssize(pieces));
    packed_.clear();
    std::vector<snapshot::Entry> entries;
    Index bytes = 0;
    for (const Region& piece : std::span(pieces).subspan(first, end - first)) {
        if (std::string record = snapshot::pieceRecord(cells.read(piece), cells.stateCount());
            !record.empty()) {
            entries.push_back({piece, bytes});
            bytes += std::ssize(packed_.emplace_back(std::move(record)));
        }
    }
    answer.put(entries);
    answer.put(bytes);
    answer.put(end < std::ssize(pieces));
}

void Member::readSnapshot(GridSimulation& cells, Message& details) {
    const auto path = details.take<std::string>();
    for (const snapshot::Span& piece : details.take<std::vector<snapshot::Span>>()) {
        cells.write(snapshot::cellsOfRecord(files().readAt(path, piece.entry.offset, piece.bytes),
                                            piece.entry, cells.stateCount()));
    }
}

} // namespace tessera
