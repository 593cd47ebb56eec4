#pragma once

#include "model/scenario.h"

#include <atomic>
#include <future>

namespace tessera {

/// A simulation's records, copied to the host at once and then compressed in the background. Any
/// thread may use it.
class StateCopy : Pinned {
public:
    /// Null if interrupted. Throws MemoryError if there is no room.
    static std::shared_ptr<const StateCopy> of(const Simulation& simulation,
                                               const Interrupt& interrupt = {});
    explicit StateCopy(std::vector<Record> records);
    ~StateCopy() { abandoned_ = true; }

    /// The memory that the copy takes, which falls as the records are compressed.
    Index bytes() const { return bytes_; }
    /// The compressed records. The call waits until they are ready.
    const std::vector<Record>& packedRecords() const { return packed_.get(); }

private:
    std::vector<Record> pack(std::vector<Record> records);

    std::atomic<Index> bytes_ = 0;
    std::atomic<bool> abandoned_ = false;
    /// Declared last, since destroying it waits for the thread that uses the other members.
    std::shared_future<std::vector<Record>> packed_;
};

/// Copies the state into a scenario that starts from it. Returns nothing if interrupted.
std::optional<Scenario> takeSnapshot(std::shared_ptr<const Model> model,
                                     const Simulation& simulation, const Interrupt& interrupt = {});

} // namespace tessera
