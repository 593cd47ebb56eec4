#pragma once

#include "stencils/model_library.h"
#include "stencils/stencil_simulation.h"
#include "support/backends.h"
#include "support/checks.h"

#include <cmath>

namespace tessera::test {

using Settings = std::map<std::string, double>;
using Fields = std::unique_ptr<stencil::StencilSimulation>;

inline Fields started(const SourceText& source, const Execution& execution,
                      const std::vector<Index>& size = {}, const Settings& settings = {}) {
    const auto program = std::make_shared<const stencil::Program>(stencil::lower(source, {size}));
    Fields simulation = stencil::StencilSimulation::make(program, execution);
    for (const auto& [name, value] : settings) {
        simulation->setParameter(program->parameterNamed(name), value);
    }
    simulation->start();
    return simulation;
}

inline double reportOf(const Fields& simulation, const std::string& name) {
    return std::get<double>(simulation->values().at(name));
}

/// x fastest.
inline std::vector<double> cellsOf(const Fields& simulation, const std::string& name) {
    const stencil::Field& field = simulation->program().fieldNamed(name);
    const stencil::Cells cells = simulation->read(field.firstComponent);
    std::vector<double> values(field.shape.cells());
    for (Index index = 0; index < std::ssize(values); ++index) {
        const stencil::Value value = valueAt(cells, field.storage, index);
        values[index] = value.real + static_cast<double>(value.whole);
    }
    return values;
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
