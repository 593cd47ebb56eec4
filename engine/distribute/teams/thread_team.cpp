#include "distribute/teams/leader.h"

#include "device/gpu.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace tessera {
namespace {

/// Parcels have the tags from 0 up.
constexpr int kLetterTag = -1;
/// Orders cost threads so little that the window can have a picture after each.
constexpr double kThreadOrderSeconds = 0.008;

/// What has been sent to one rank, by sender and tag.
class Mailbox {
public:
    void post(int sender, int tag, std::string bytes) {
        const std::scoped_lock lock(mutex_);
        queues_[{sender, tag}].push_back(std::move(bytes));
        arrived_.notify_one();
    }
    std::string collect(int sender, int tag) {
        std::unique_lock lock(mutex_);
        std::deque<std::string>& queue = queues_[{sender, tag}];
        arrived_.wait(lock, [&] { return !queue.empty(); });
        std::string bytes = std::move(queue.front());
        queue.pop_front();
        return bytes;
    }

private:
    std::mutex mutex_;
    std::condition_variable arrived_;
    std::map<std::pair<int, int>, std::deque<std::string>> queues_;
};

class ThreadTeam final : public Team {
public:
    ThreadTeam(std::span<Mailbox> boxes, int rank) : boxes_(boxes), rank_(rank) {}

    int rank() const override { return rank_; }
    int size() const override { return static_cast<int>(boxes_.size()); }
    void send(int rank, const Message& message) override {
        boxes_[rank].post(rank_, kLetterTag, message.bytes());
    }
    Message receive(int rank) override { return Message(boxes_[rank_].collect(rank, kLetterTag)); }

    bool parcelsAreSlow() const override { return false; }
    void beginExchange(std::span<const Parcel> outgoing,
                       std::span<const Parcel> incoming) override {
        for (const auto& [rank, tag, words] : outgoing) {
            boxes_[rank].post(rank_, tag,
                              {reinterpret_cast<const char*>(words.data()), words.size_bytes()});
        }
        awaited_ = incoming;
    }
    void finishExchange() override {
        for (const auto& [rank, tag, words] : awaited_) {
            boxes_[rank_].collect(rank, tag).copy(reinterpret_cast<char*>(words.data()),
                                                  words.size_bytes());
        }
    }

private:
    std::span<Mailbox> boxes_;
    int rank_;
    std::span<const Parcel> awaited_;
};

/// The order of its members matters: the leader dismisses the threads, which are then joined.
struct ThreadCrew {
    ThreadCrew(const std::vector<Backend>& devices, const std::shared_ptr<const Model>& model)
        : boxes(devices.size()), team(boxes, 0), self(team, model),
          leader(self, {team.size(), kThreadOrderSeconds, "device"}) {
        for (int rank = 1; rank < team.size(); ++rank) {
            const auto turn = std::count(devices.begin(), devices.begin() + rank, Backend::Cuda);
            threads.emplace_back([this, rank, turn, model] {
                takeTurnsOnGpus(static_cast<int>(turn));
                ThreadTeam own(boxes, rank);
                Member(own, model).serve();
            });
        }
    }

    std::vector<Mailbox> boxes;
    std::vector<std::jthread> threads;
    ThreadTeam team;
    Member self;
    TeamLeader leader;
};

} // namespace

std::shared_ptr<Leader> startThreadTeam(const std::vector<Backend>& devices,
                                        const std::shared_ptr<const Model>& model) {
    const auto crew = std::make_shared<ThreadCrew>(devices, model);
    return {crew, &crew->leader};
}

} // namespace tessera
