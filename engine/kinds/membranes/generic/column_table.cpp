#include "kinds/membranes/generic/column_table.h"

#include "base/text.h"

#include <utility>

namespace tessera::membrane {

ColumnTable ColumnTable::of(const System& system, const Configuration& configuration,
                            Launcher& launcher) {
    const auto inner = std::span(configuration).subspan(system.outerCount());
    ColumnTable table{&launcher,
                      {configuration.begin(), configuration.begin() + system.outerCount()},
                      std::ssize(inner)};
    const auto forEachCount = [&](const auto& visit) {
        for (Index row = 0; row < table.rows; ++row) {
            visit(row, system.tagOf(inner[row].label, inner[row].charge), 1);
            for (const auto& [object, count] : inner[row].objects) {
                visit(row, object, count);
            }
        }
    };
    std::vector<Total> totals(system.symbolCount());
    forEachCount([&](Index, Index symbol, Count count) {
        totals[symbol] += count;
        table.wide = table.wide || count > Count{Narrow::kMost};
    });
    std::vector<Index> slotOf(totals.size());
    for (Index symbol = 0; symbol < std::ssize(totals); ++symbol) {
        if (totals[symbol] > 0) {
            slotOf[symbol] = table.slots++;
            table.columns.push_back({symbol, slotOf[symbol], totals[symbol]});
        }
    }
    table.allocate();

    const Index pitch = table.sheet().pitch;
    std::vector<Word> words(table.slots * pitch);
    forEachCount([&](Index row, Index symbol, Word count) {
        words[slotOf[symbol] * pitch + (table.wide ? row : row / 8)] |=
            count << (table.wide ? 0 : row % 8 * 8);
    });
    launcher.write(table.memory.get(), words);
    if (!system.isFlat()) {
        std::ranges::transform(inner, std::back_inserter(table.parents), &Membrane::parent);
    }
    return table;
}

void ColumnTable::allocate() {
    memory = launcher->allocate(Size{slots, pitchFor(words())}.area(),
                                "a configuration of " +
                                    formatCount(rows + std::ssize(outer) - 1, "membrane"));
}

View ColumnTable::view(const System& system) const {
    View::Symbols symbols;
    for (const Column& column : columns) {
        symbols[column.symbol] = {
            {.data = sheet()[column.slot], .form = wide ? Term::Form::Words : Term::Form::Bytes}};
    }
    return {system, *launcher, outer, rows, std::move(symbols), parents};
}

ColumnTable ColumnTable::gathered(std::vector<Column> kept, const Layout& layout) const {
    ColumnTable next{launcher, outer, layout.rows, layout.wide, std::move(kept), {}, layout.slots};
    next.allocate();
    std::vector<Index> oldSlots;
    oldSlots.reserve(next.columns.size());
    for (Column& column : next.columns) {
        oldSlots.push_back(std::exchange(column.slot, std::ssize(oldSlots)));
    }
    launcher->begin(0);
    launcher->launch(GatherRows{sheet(), next.sheet(), launcher->stage(oldSlots),
                                layout.sources.empty() ? nullptr : launcher->stage(layout.sources),
                                rows, next.rows, wide, next.wide},
                     next.words(), std::ssize(oldSlots));
    launcher->finish();
    return next;
}

} // namespace tessera::membrane
