#include "kinds/automata/cpu/steppers/row_stepper.h"

#include "device/host/parallel_for.h"

namespace tessera {

bool suitsRowKernel(const Region& extent) {
    constexpr Index kMostRows = 16;
    return extent.height() <= kMostRows && wordsAcross(extent) >= cpu_pass::kLeastRowWords;
}

void stepRows(cpu_pass::RowKernel* kernel, const Execution& execution, const HostPass& pass,
              bool wrapsRows) {
    // Less would not repay waking a thread.
    constexpr Index kTaskWords = 4096;
    const GridLayout& layout = pass.source.layout;
    const Region& grid = layout.extent;
    const Index words = wordsAcross(grid);
    const Index rows = grid.height();
    const Index tasks =
        std::clamp<Index>(words * rows / kTaskWords, 1, 4 * Index{execution.threads});
    parallelFor(execution, tasks, [&](Index task, int) {
        const Index first = wordOf(grid.left) + words * task / tasks;
        const cpu_pass::RowBatch batch{.source = pass.source.at(first, grid.top, 0),
                                       .target = pass.target.at(first, grid.top, 0),
                                       .words =
                                           wordOf(grid.left) + words * (task + 1) / tasks - first,
                                       .rows = rows,
                                       .pitch = layout.pitch,
                                       .planeWords = layout.planeWords(),
                                       .above = (wrapsRows ? rows - 1 : -1) * layout.pitch,
                                       .below = (wrapsRows ? 0 : rows) * layout.pitch,
                                       .phase = pass.generation % 2};
        kernel(&batch);
    });
    for (int plane = 0; plane < layout.planes; ++plane) {
        for (Index y = grid.top; y < grid.bottom; ++y) {
            for (const Index word : {wordOf(grid.left), wordOf(grid.right - 1)}) {
                *pass.target.at(word, y, plane) &= columnMask(word, grid.left, grid.right);
            }
        }
    }
}

} // namespace tessera
