#include "distribute/teams/leader.h"

#include "base/log.h"

#include <fmt/format.h>

namespace tessera {

std::vector<Message>
Leader::askEach(Order order, Index number,
                const std::function<std::optional<Message>(int rank)>& detailsFor) {
    // All are made before any is sent, so that a failure here leaves no rank halfway.
    std::vector<Message> orders(size());
    for (int rank = 0; rank < size(); ++rank) {
        if (const std::optional<Message> details = detailsFor(rank)) {
            orders[rank] = Message::of(order, number) + *details;
        }
    }
    std::vector<Message> answers = dispatch(std::move(orders));
    for (int rank = 0; rank < size(); ++rank) {
        const Outcome outcome =
            answers[rank].empty() ? Outcome::Done : answers[rank].take<Outcome>();
        if (outcome == Outcome::Done) {
            continue;
        }
        const std::string cause =
            fmt::format("{} {}: {}", traits_.noun, rank, answers[rank].take<std::string>());
        // After a failed step, the blocks are at different generations.
        if (outcome == Outcome::Lost || order == Order::Advance) {
            throw DeviceError(cause);
        }
        if (outcome == Outcome::NoMemory) {
            throw MemoryError(cause);
        }
        if (outcome == Outcome::BadInput) {
            throw InputError(cause);
        }
        if (outcome == Outcome::Unavailable) {
            throw UnavailableError(cause);
        }
        throw Error(cause);
    }
    return answers;
}

void Leader::tellAll(Order order, Index number) noexcept {
    try {
        askEach(order, number, [](int) { return Message(); });
    } catch (const std::exception& error) {
        logProblem(fmt::format("a message to a {} was lost: {}", traits_.noun, error.what()));
    }
}

std::vector<RankSeconds> Leader::seconds() {
    std::vector<RankSeconds> all;
    for (Message& answer : askEach(Order::Report, 0, [](int) { return Message(); })) {
        all.push_back(answer.take<RankSeconds>());
    }
    return all;
}

std::vector<Message> TeamLeader::dispatch(std::vector<Message> orders) {
    for (int rank = 1; rank < size(); ++rank) {
        if (!orders.at(rank).empty()) {
            self_.team().send(rank, orders[rank]);
        }
    }
    std::vector<Message> answers(size());
    for (int rank = 0; rank < size(); ++rank) {
        if (!orders[rank].empty()) {
            answers[rank] =
                rank == 0 ? self_.obey(std::move(orders[0])) : self_.team().receive(rank);
        }
    }
    return answers;
}

} // namespace tessera
