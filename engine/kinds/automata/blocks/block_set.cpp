#include "kinds/automata/blocks/block_set.h"

namespace tessera {

BlockSet::BlockSet(Leader& leader, const Model& model, const Grid& grid, const Cutting& cutting,
                   std::span<const Execution> ranks)
    : leader_(leader), number_(leader.nextNumber()), cut_(grid, cutting, model.radius()) {
    try {
        for (Message& answer : ask(Order::Create, [&](int rank) {
                 return Message::of(model.name(), model.definition(), grid, cutting.blocks,
                                    cutting.shares, ranks[rank]);
             })) {
            const auto block = answer.empty() ? BlockStatus{} : answer.take<BlockStatus>();
            status_ = {std::max(status_.passSteps, block.passSteps),
                       std::max(status_.roundSteps, block.roundSteps),
                       status_.memory + block.memory,
                       std::max(status_.compileSeconds, block.compileSeconds)};
        }
    } catch (const Error&) {
        leader.tellAll(Order::Destroy, number_);
        throw;
    }
}

std::vector<Message> BlockSet::ask(Order order,
                                   const std::function<Message(int rank)>& detailsFor) const {
    return leader_.askEach(order, number_, [&](int rank) {
        return cut_.block(rank).empty() ? std::nullopt : std::optional(detailsFor(rank));
    });
}

std::vector<Message> BlockSet::ask(Order order, const Message& details) const {
    std::vector<Message> answers = ask(order, [&](int) { return details; });
    std::erase_if(answers, std::mem_fn(&Message::empty));
    return answers;
}

std::vector<Message>
BlockSet::askAbout(Order order, const Region& region,
                   const std::function<Message(const Region& part)>& detailsFor) const {
    return leader_.askEach(order, number_, [&](int rank) {
        const Region part = region.intersected(cut_.block(rank));
        return part.empty() ? std::nullopt : std::optional(detailsFor(part));
    });
}

Bitmap BlockSet::read(const Region& region) const {
    Bitmap cells(region);
    for (const Region& piece : piecesOf(region.intersected(cut_.grid().extent))) {
        for (Message& answer : askAbout(Order::Read, piece, Message::of<Region>)) {
            if (answer.empty()) {
                continue;
            }
            auto part = answer.take<Bitmap>();
            if (part.region() == region) {
                return part;
            }
            cells.paste(part);
        }
    }
    return cells;
}

void BlockSet::write(const Bitmap& cells) {
    for (const Region& piece : piecesOf(cells.region().intersected(cut_.grid().extent))) {
        askAbout(Order::Write, piece, [&](const Region& part) {
            return part == cells.region() ? Message::of(cells) : Message::of(cells.cropped(part));
        });
    }
}

void BlockSet::inherit(const BlockSet& old) {
    ask(Order::Inherit, Message::of(old.number_));
    for (int to = 0; to < leader_.size(); ++to) {
        for (int from = 0; from < leader_.size(); ++from) {
            const Region moving =
                from == to ? Region{} : cut_.block(to).intersected(old.cut_.block(from));
            for (const Region& piece : piecesOf(moving)) {
                write(old.read(piece));
            }
        }
    }
}

} // namespace tessera
