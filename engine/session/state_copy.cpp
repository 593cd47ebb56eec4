#include "session/state_copy.h"

#include "device/host/host_memory.h"

namespace tessera {

std::shared_ptr<const StateCopy> StateCopy::of(const Simulation& simulation,
                                               const Interrupt& interrupt) try {
    requireMemory("a snapshot", simulation.stateBytes(), availableHostMemory());
    std::vector<Record> records;
    simulation.save([&](Record record) {
        if (!records.empty() && interrupt && interrupt()) {
            throw Cancelled();
        }
        records.push_back(std::move(record));
    });
    return std::make_shared<const StateCopy>(std::move(records));
} catch (const Cancelled&) {
    return nullptr;
}

StateCopy::StateCopy(std::vector<Record> records) {
    for (const Record& record : records) {
        bytes_ += std::ssize(record.bytes);
    }
    packed_ = std::async(std::launch::async, &StateCopy::pack, this, std::move(records));
}

std::vector<Record> StateCopy::pack(std::vector<Record> records) {
    std::vector<Record> packed;
    for (auto next = records.begin(); next != records.end() && !abandoned_; ++next) {
        Record plain = std::move(*next);
        const Index before = std::ssize(plain.bytes);
        bytes_ += std::ssize(packed.emplace_back(std::move(plain).packed()).bytes) - before;
    }
    return packed;
}

std::optional<Scenario> takeSnapshot(std::shared_ptr<const Model> model,
                                     const Simulation& simulation, const Interrupt& interrupt) {
    const std::shared_ptr<const StateCopy> copy = StateCopy::of(simulation, interrupt);
    if (!copy) {
        return std::nullopt;
    }
    const auto fill = [copy](Simulation& target) {
        for (const Record& record : copy->packedRecords()) {
            target.restore(record.unpacked());
        }
    };
    return Scenario{.model = std::move(model),
                    .generation = simulation.generation(),
                    .fill = fill,
                    .bytes = [copy] { return copy->bytes(); }};
}

} // namespace tessera
