#pragma once

#include "kinds/stencils/local_simulation.h"
#include "kinds/stencils/stencil_model.h"
#include "support/backends.h"
#include "support/checks.h"
#include "support/shipped.h"

#include <cmath>
#include <numeric>

namespace tessera::test {

using Settings = std::map<std::string, double>;
using Fields = std::unique_ptr<stencil::StencilSimulation>;

inline std::shared_ptr<const StencilModel> modelOf(const SourceText& source,
                                                   const std::vector<Index>& size = {}) {
    return StencilModel::of({source.name(), source.text(), size});
}

inline Fields started(const SourceText& source, const Execution& execution,
                      const std::vector<Index>& size = {}, const Settings& settings = {},
                      const std::vector<stencil::PassPlan>& plans = {}) {
    const auto program = modelOf(source, size)->program();
    Fields simulation = stencil::LocalSimulation::make(program, execution, plans);
    FieldSettings chosen = program->defaultSettings();
    for (const auto& [name, value] : settings) {
        chosen.parameters[program->parameterNamed(name)] = value;
    }
    simulation->configure(chosen);
    simulation->start({});
    return simulation;
}

inline FieldPiece wholeLayer(const FieldSimulation& simulation, Index layer) {
    return {layer, simulation.schema().layers.at(layer).shape.box()};
}

inline std::vector<double> numbersIn(const Cells& cells, Storage storage) {
    std::vector<double> values(cells.size() / bytesOf(storage));
    for (Index index = 0; index < std::ssize(values); ++index) {
        values[index] = CellArray::packed(cells.data(), storage, {std::ssize(values), 1, 1})
                            .value({index, 0, 0});
    }
    return values;
}

inline double reportOf(const Fields& simulation, const std::string& name) {
    return numberIn(simulation->values().at(name)).value();
}

/// x fastest.
inline std::vector<double> cellsOf(const Fields& simulation, const std::string& name) {
    const stencil::Field& field = simulation->program().fieldNamed(name);
    return numbersIn(simulation->read(wholeLayer(*simulation, field.firstComponent)),
                     field.storage);
}

inline double largestDifference(const std::vector<double>& ones,
                                const std::vector<double>& others) {
    return std::transform_reduce(ones.begin(), ones.end(), others.begin(), 0.0, std::ranges::max,
                                 [](double one, double other) { return std::abs(one - other); });
}

/// A global table for TESSERA_SKIP_MISSING_EXECUTION.
inline void addCompiledExecutions() {
    QTest::addColumn<Execution>("execution");
    QTest::addRow("serial") << Execution{};
    QTest::addRow("openmp") << Execution{.backend = Backend::OpenMp, .threads = 2};
    QTest::addRow("cuda") << Execution{.backend = Backend::Cuda};
}

} // namespace tessera::test

#define TESSERA_NEAR(actual, expected, tolerance)                                                  \
    do {                                                                                           \
        const double found = (actual);                                                             \
        QVERIFY2(std::abs(found - (expected)) <= (tolerance),                                      \
                 qPrintable(QString::number(found, 'g', 17)));                                     \
    } while (false)
