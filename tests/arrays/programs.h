#pragma once

#include "device/gpu.h"
#include "kinds/arrays/array_simulation.h"
#include "support/backends.h"
#include "support/checks.h"
#include "support/shipped.h"

#include <fmt/format.h>

namespace tessera::test {

inline const Execution kInterpreted{.backend = Backend::Reference};

/// Adds the column `execution`, with a row for each backend.
inline void addArrayBackends() {
    QTest::addColumn<Execution>("execution");
    for (const Backend backend : kBackends) {
        if (rowOf(backend).home != Home::Workers) {
            QTest::newRow(nameOf(backend).data()) << Execution{.backend = backend, .threads = 3};
        }
    }
}

inline std::unique_ptr<Simulation> startProgram(array::Recipe recipe, const Execution& execution) {
    return programScenario(std::move(recipe), {}).start(execution);
}

inline std::unique_ptr<Simulation> runProgram(array::Recipe recipe, const Execution& execution) {
    std::unique_ptr<Simulation> simulation = startProgram(std::move(recipe), execution);
    simulation->advance(std::numeric_limits<Index>::max());
    return simulation;
}

inline std::unique_ptr<Simulation> runText(const std::string& text,
                                           const Execution& execution = kInterpreted) {
    return runProgram({"t.mo", text}, execution);
}

inline array::Recipe shipped(const std::string& name, const std::string& call,
                             array::Settings settings) {
    array::Recipe recipe = shippedProgram(name);
    recipe.call = call;
    recipe.settings = std::move(settings);
    return recipe;
}

/// The cells of a shown array, row after row.
inline std::vector<double> numbersIn(const Simulation& simulation, Index layer = 0) {
    const ArraySimulation& arrays = *simulation.as<ArraySimulation>();
    std::vector<double> numbers;
    for (const array::Cell cell : arrays.read(layer, 0, array::cellsIn(arrays.shapeOf(layer)))) {
        numbers.push_back(arrays.typeOf(layer) == array::Type::Real
                              ? cell.real
                              : static_cast<double>(cell.whole));
    }
    return numbers;
}

inline double realOutput(const Simulation& simulation, const std::string& name) {
    return std::get<double>(simulation.values().at(name));
}

/// The outputs, scalars first, as in "x=1 v={1,2}".
inline std::string outputsOf(const Simulation& simulation) {
    std::vector<std::string> parts;
    for (const auto& [name, value] : simulation.values()) {
        parts.push_back(name + '=' + formatValue(value));
    }
    const std::vector<array::Shown>& shown = simulation.as<ArraySimulation>()->shown();
    for (Index layer = 0; layer < std::ssize(shown) && shown[layer].isOutput; ++layer) {
        parts.push_back(fmt::format("{}={{{}}}", shown[layer].name,
                                    fmt::join(numbersIn(simulation, layer), ",")));
    }
    return fmt::to_string(fmt::join(parts, " "));
}

} // namespace tessera::test
