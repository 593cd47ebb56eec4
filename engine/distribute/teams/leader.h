#pragma once

#include "distribute/teams/member.h"

#include <atomic>

namespace tessera {

/// Gives orders to the ranks of a team, and hears their answers.
class Leader : public Interface {
public:
    struct Traits {
        int size;
        /// About how long an order should last. Ranks meet, and hear interrupts, between orders.
        double orderSeconds;
        /// What messages call a rank.
        std::string noun = "rank";
        /// Whether all ranks see the same files. See Team::writeAt.
        bool sharesFiles = false;
    };

    explicit Leader(Traits traits) : traits_(std::move(traits)) {}

    int size() const { return traits_.size; }
    double orderSeconds() const { return traits_.orderSeconds; }
    bool sharesFiles() const { return traits_.sharesFiles; }
    Index nextNumber() { return ++numbers_; }

    /// Sends an order to each rank and waits for all the answers. A rank for which `detailsFor`
    /// gives nothing is left out, with an empty answer. Throws the first failed rank's error.
    std::vector<Message> askEach(Order order, Index number,
                                 const std::function<std::optional<Message>(int rank)>& detailsFor);
    /// Sends an order to every rank and ignores failures. It is meant for clearing up.
    void tellAll(Order order, Index number) noexcept;
    std::vector<RankSeconds> seconds();

    /// Delivers an order to each rank and returns the answers, which are empty for empty orders.
    virtual std::vector<Message> dispatch(std::vector<Message> orders) = 0;

private:
    Traits traits_;
    std::atomic<Index> numbers_ = 0;
};

/// Rank 0, which obeys its own orders too. It dismisses the others when it is destroyed.
class TeamLeader final : public Leader {
public:
    TeamLeader(Member& self, Traits traits) : Leader(std::move(traits)), self_(self) {}
    ~TeamLeader() override { tellAll(Order::Leave, 0); }

    std::vector<Message> dispatch(std::vector<Message> orders) override;

private:
    Member& self_;
};

/// A team within this process, with a rank for each device. Rank 0 is whichever thread gives the
/// orders. Ranks on `cuda` take the machine's GPUs in turn.
std::shared_ptr<Leader> startThreadTeam(const std::vector<Backend>& devices,
                                        const std::shared_ptr<const Model>& model);

} // namespace tessera
