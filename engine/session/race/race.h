#pragma once

#include "base/stopwatch.h"
#include "picture/recorder.h"
#include "session/frame_feed.h"
#include "session/race/standings.h"

#include <map>

namespace tessera {

/// Some backends, run side by side from one state. They take turns, and each has the same time in
/// all, so that none disturbs another's figures. Each stops at the same checkpoints, 1, 2, 4… steps
/// from the start, where their checksums are compared.
///
/// Every lane has a thread, so that a turn can end in the middle of a long pass. Only the thread
/// whose turn it is does anything.
class Race : Pinned {
public:
    /// It starts once every lane is ready. A recording gets a frame for each round of turns, so
    /// that
    /// it plays at the pace of the race. Throws as Recorder's constructor does.
    Race(Scenario start, const std::vector<Execution>& executions,
         const std::optional<Recording>& recording = {});
    /// Finishes any recording. It may have to wait for a compiler.
    ~Race();

    // The viewer's methods. None waits for a turn.

    const Model& model() const { return *start_.model; }
    Standings standings() const;
    void setRunning(bool running);
    /// What every lane's frames should show, and what its part of a recording should.
    void aim(const FrameRequest& request, const Shot& shot);
    /// See FrameFeed::latest.
    const Frame& latestFrame(Index lane) { return lanes_.at(lane).feed.latest(); }

    /// Whether any turn has ended since the last call.
    bool takeNews() { return hasNews_.exchange(false); }

    void stopRecording();
    /// How recordings have ended since the last call.
    std::vector<std::string> takeNotices();

private:
    struct Lane {
        FrameFeed feed{Throttle(0, 1), FrameFeed::Edits::ShownAtOnce};
        /// Whether it must have a turn only to renew its pictures. The mutex guards it.
        bool mustShow = false;
        std::unique_ptr<Simulation> simulation;
        std::optional<Photographer> photographer;
        Stopwatch turn;
        /// The time, steps and work at the end of the last turn, and their fading sums.
        std::array<double, 3> totals{};
        std::array<double, 3> recent{};
        /// Its time at each checkpoint.
        std::vector<double> splits;
        std::thread thread;
    };

    struct Checkpoint {
        std::uint64_t checksum;
        Results results;
        Index lanes = 0;
    };

    void drive(Index number);
    void run(Index number);
    /// Waits for a turn in which the lane may step. Throws Cancelled if the race closes first.
    void rest(Index number);
    void noteTurn(Index number);
    void passCheckpoint(Index number);
    /// Renews the lane's pictures, and gives up the turn.
    void show(Index number, bool atOnce);
    /// Adds a frame to the recording if one is due, or ends it if the viewer wants that.
    void film();
    /// These two need the mutex held.
    bool isNext(Index number) const;
    void showAll();

    const Scenario start_;
    std::deque<Lane> lanes_;
    std::atomic<bool> closing_ = false;
    std::atomic<bool> hasNews_ = false;
    std::atomic<bool> endsRecording_ = false;

    // Only the thread whose turn it is uses these.
    std::map<BigCount, Checkpoint> checkpoints_;
    std::vector<std::optional<Exposure>> exposures_;
    std::unique_ptr<Recorder> recorder_;
    double filmedUntil_ = 0;

    mutable std::mutex mutex_;
    std::condition_variable changed_;
    bool isTaken_ = false;
    Standings standings_;
    Shot shot_;

    std::vector<std::string> notices_;
};

} // namespace tessera
