#include "session/past/chronicle.h"

namespace tessera {

Chronicle Chronicle::of(const History& history) {
    const auto [first, last] = history.stretch();
    Chronicle chronicle{.first = history.at(first).generation, .changes = history.changes()};
    std::optional<Backend> running;
    for (Index position = first + 1; position <= last; ++position) {
        const Event& event = history.at(position);
        const Event& before = history.at(position - 1);
        if (event.kind != Event::Kind::Run && event.group != before.group) {
            chronicle.moments.push_back({event.generation, event.label});
        } else if (event.kind == Event::Kind::Run &&
                   std::exchange(running, event.backend) != event.backend) {
            chronicle.moments.push_back({before.generation, "", event.backend});
        }
    }
    return chronicle;
}

} // namespace tessera
