#pragma once

#include "device/execution.h"
#include "device/gpu.h"
#include "device/host/processor.h"

#include <QTest>

Q_DECLARE_METATYPE(tessera::Execution)

namespace tessera::test {

/// Adds the column `execution`, and a row for every fast backend, instruction set and schedule.
inline void addFastExecutions(const std::string& algorithm = {}) {
    QTest::addColumn<Execution>("execution");
    for (const InstructionSet set : kInstructionSets) {
        QTest::addRow("serial %s", nameOf(set).data())
            << Execution{.instructionSet = set, .algorithm = algorithm};
    }
    for (const Schedule schedule : kSchedules) {
        QTest::addRow("openmp %s", nameOf(schedule).data()) << Execution{
            .backend = Backend::OpenMp, .threads = 3, .schedule = schedule, .algorithm = algorithm};
    }
    QTest::addRow("cuda") << Execution{.backend = Backend::Cuda, .algorithm = algorithm};
}

/// Adds the column `execution`, with a row for each way that a picture reaches the screen.
inline void addCpuAndGpu() {
    QTest::addColumn<Execution>("execution");
    QTest::newRow("openmp") << Execution{Backend::OpenMp};
    QTest::newRow("cuda") << Execution{Backend::Cuda};
}

/// Empty if the execution can run here.
inline std::string whyMissing(const Execution& execution) {
    if (execution.instructionSet && !isSupported(*execution.instructionSet)) {
        return "this processor lacks the instruction set";
    }
    const bool needsGpu = rowOf(execution.backend).home == Home::Gpu &&
                          (execution.backend != Backend::Hybrid || execution.devices.empty());
    return needsGpu ? gpu().problem : "";
}

} // namespace tessera::test

/// For `init` in a suite whose global table is `addFastExecutions`.
#define TESSERA_SKIP_MISSING_EXECUTION()                                                           \
    QFETCH_GLOBAL(const tessera::Execution, execution);                                            \
    if (const std::string reason = tessera::test::whyMissing(execution); !reason.empty()) {        \
        QSKIP(reason.c_str());                                                                     \
    }
