#include "kinds/automata/cells/grid_simulation.h"
#include "kinds/automata/formats/readers/pattern_draft.h"
#include "kinds/automata/formats/readers/run_collector.h"
#include "kinds/automata/quadtree/tree_records.h"

#include <fmt/format.h>

namespace tessera {

namespace {

PatternCells cellsIn(SnapshotReader& reader, int states, const Region& box,
                     const ReadOptions& options) {
    std::optional<Record> record = reader.next();
    PatternCells cells;
    if (record && record->type == Record::Type::Nodes) {
        for (TreeRestorer restorer; record; record = reader.next()) {
            requireUndamaged(record->type == Record::Type::Nodes && !cells.tree);
            cells.tree = restorer.take(record->unpacked());
        }
        requireUndamaged(cells.tree != nullptr);
    } else {
        requireRoomFor(box, planesFor(states), options.availableBytes);
        cells.dense = Bitmap(options.scan != nullptr ? Region{} : box, planesFor(states));
    }
    for (; record; record = reader.next()) {
        requireUndamaged(record->type == Record::Type::Bits);
        const Bitmap piece = cellsOf(record->unpacked(), states, box);
        cells.dense.paste(piece);
        if (options.scan != nullptr) {
            options.scan->add(piece);
        }
    }
    requireUndamaged(reader.sawDirectory());
    return cells;
}

} // namespace

Pattern readSnapshot(PatternDraft& draft) {
    SnapshotReader reader([&draft](std::span<char> bytes) { return draft.input().take(bytes); });
    int states = 2;
    Region box;
    for (const auto& [key, text] : reader.keys()) {
        std::string_view value = text;
        if (key == "family" && value != "automaton") {
            throw InputError("it holds a model's state, and no pattern");
        }
        if (key == "rule") {
            draft.setRule(std::string(value));
        } else if (key == "states") {
            states = static_cast<int>(wholeNumber(key, value, 2, kStateLimit));
        } else if (key == "generation") {
            draft.setGeneration(value);
        } else if (key == "box") {
            for (Index* side : {&box.left, &box.top, &box.right, &box.bottom}) {
                *side = wholeNumber(key, takeWord(value));
            }
        } else if (key == "comment") {
            draft.addComment(std::string(value));
        } else if (key == "definition") {
            draft.attachRuleLine(value);
        }
    }

    requireUndamaged(box.width() >= 0 && box.height() >= 0);
    PatternCells cells =
        draft.options().headerOnly ? PatternCells{} : cellsIn(reader, states, box, draft.options());
    if (const Pattern& known = draft.resolve(); known.rule && known.rule->stateCount() != states) {
        throw InputError(fmt::format("it was saved with {} states, but {} now has {}", states,
                                     known.rule->name, known.rule->stateCount()));
    }
    return draft.finish(std::move(cells), true, box);
}

} // namespace tessera
