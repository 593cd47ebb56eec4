// The part of Document that serves membrane systems.

#include "desktop/document/document.h"
#include "kinds/membranes/pictures.h"

#include <fmt/format.h>

namespace tessera {
namespace {

Document::Inspection inspectionOf(const MembraneSimulation& simulation, const FieldView& view,
                                  std::optional<Point> cell) {
    constexpr Index kMostObjects = 2000;
    const membrane::System& system = simulation.system();
    Document::Inspection found{cell ? sightAt(simulation, membrane::pictureOf(view), *cell).text
                                    : ""};
    if (view.position >= simulation.view().membranes()) {
        found.title =
            "the last membrane is number " + formatCount(simulation.view().membranes() - 1);
        return found;
    }
    const membrane::Membrane held = simulation.view().membraneAt(view.position);
    found.title = titleOf(system, view.position, held);
    if (held.parent != membrane::kEnvironment) {
        found.title += ", within " + formatCount(held.parent);
    }
    std::vector<std::string> items;
    for (const membrane::Amount& amount : held.objects) {
        if (std::ssize(items) == kMostObjects) {
            items.push_back("and " + formatCount(held.objects.distinct() - kMostObjects) + " more");
            break;
        }
        items.push_back(system.textOf(membrane::Multiset({amount})));
    }
    found.contents = fmt::to_string(fmt::join(items, ", "));
    return found;
}

} // namespace

void Document::lookAt(std::optional<Point> cell) {
    lookedAt_ = cell;
    refreshInspection();
}

void Document::inspectMembraneAt(Point cell) {
    const auto job = [cell, picture = membrane::pictureOf(view_)](Session& session,
                                                                  const Progress&) {
        return sightAt(membranesOf(session.simulation()), picture, cell).membrane;
    };
    ask("inspect the membrane", job, [this](const std::optional<Index>& number) {
        changeView([&](FieldView& view) { view.position = number.value_or(view.position); });
    });
}

/// It follows the census, which is taken as often as the stepping thread can afford.
void Document::refreshInspection() {
    const auto wanted = std::tuple(status_.model, status_.censusGeneration, view_, lookedAt_);
    if (membranes() == nullptr || inspecting_ || std::exchange(inspectedFor_, wanted) == wanted) {
        return;
    }
    inspecting_ = true;
    const auto job = [view = view_, cell = lookedAt_](Session& session, const Progress&) {
        try {
            return inspectionOf(membranesOf(session.simulation()), view, cell);
        } catch (const Error& error) {
            // The next step or picture reports a failure that matters.
            return Inspection{.title = error.what()};
        }
    };
    const auto show = [this](const Inspection& found) {
        inspection_ = found;
        inspecting_ = false;
        emit inspected();
        refreshInspection();
    };
    ask("inspect the membrane", job, show,
        [show](const std::string& cause) { show({.title = cause}); });
}

} // namespace tessera
