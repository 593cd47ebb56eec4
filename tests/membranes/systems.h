#pragma once

#include "kinds/membranes/families/family.h"
#include "support/backends.h"
#include "support/checks.h"
#include "support/shipped.h"

#include <fmt/format.h>

namespace tessera::test {

using SystemModel = std::shared_ptr<const MembraneModel>;

inline SystemModel systemOf(std::string text, membrane::Design design = membrane::Design::PLingua) {
    return std::make_shared<MembraneModel>(membrane::Recipe{"test", design, std::move(text)});
}

/// From the body of `main`.
inline SystemModel activeSystem(const std::string& body) {
    return systemOf("@model<membrane_division> def main() { " + body + " }");
}

inline SystemModel tissueSystem(const std::string& body) {
    return systemOf("@model<tissue_division> def main() { " + body + " }");
}

inline std::unique_ptr<MembraneSimulation> startOn(const SystemModel& model,
                                                   const Execution& execution) {
    return std::unique_ptr<MembraneSimulation>(
        startOf(model).start(execution).release()->as<MembraneSimulation>());
}

/// As `@mu` would have it, but without the environment's brackets and any label.
inline std::string treeOf(const MembraneSimulation& simulation) {
    const membrane::Configuration all = simulation.view().configuration();
    std::vector<std::string> texts(all.size());
    for (Index number = std::ssize(all) - 1; number > 0; --number) {
        const membrane::Membrane& membrane = all[number];
        texts[membrane.parent].insert(
            0,
            fmt::format("{}[{}{}]", std::array{"", "+", "-"}.at(static_cast<int>(membrane.charge)),
                        simulation.system().textOf(membrane.objects), texts[number]));
    }
    return simulation.system().textOf(all.front().objects) + texts.front();
}

template <class Held> Held valueOf(const Simulation& simulation, const std::string& name) {
    return std::get<Held>(simulation.values().at(name));
}

/// Says where they differ, if they do.
inline std::string differenceOf(const MembraneSimulation& one, const MembraneSimulation& other) {
    if (one.view().configuration() != other.view().configuration()) {
        return treeOf(one).substr(0, 1000) + " against " + treeOf(other).substr(0, 1000);
    }
    if (one.carpet().entries() != other.carpet().entries()) {
        return "the carpets";
    }
    return one.checksum() != other.checksum() ? "the checksums" : "";
}

/// `addFastExecutions`, and `reference`.
inline void addAllExecutions() {
    addFastExecutions();
    QTest::addRow("reference") << Execution{.backend = Backend::Reference};
}

} // namespace tessera::test
