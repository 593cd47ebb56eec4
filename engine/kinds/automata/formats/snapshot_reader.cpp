#include "base/text.h"
#include "kinds/automata/formats/pattern_draft.h"
#include "kinds/automata/formats/run_collector.h"
#include "model/snapshot_format.h"

#include <fmt/format.h>
#include <zstd.h>

namespace tessera {
namespace {

/// Nothing unless it is sound and lies in the box.
std::optional<Bitmap> expandPiece(std::string_view contents, const Region& box, int states) {
    Region region;
    const std::string_view packed =
        contents.substr(contents.copy(reinterpret_cast<char*>(&region), sizeof region));
    if (region.empty() || !box.contains(region) ||
        stateBytes(region, states) > snapshot::kRecordLimit) {
        return std::nullopt;
    }
    Bitmap piece(region, planesFor(states));
    const std::size_t bytes = piece.words().size_bytes();
    if (ZSTD_decompress(piece.words().data(), bytes, packed.data(), packed.size()) != bytes) {
        return std::nullopt;
    }
    return piece;
}

class SnapshotParser {
public:
    explicit SnapshotParser(PatternDraft& draft)
        : draft_(draft),
          records_([&draft](std::span<char> bytes) { return draft.input().take(bytes); }) {}

    Pattern read() {
        records_.forEachKey(
            [this](std::string_view key, std::string_view value) { takeKey(key, value); });
        records_.require(box_.width() >= 0 && box_.height() >= 0);
        if (!draft_.options().headerOnly) {
            takePieces();
        }
        if (const Pattern& known = draft_.resolve();
            known.rule && known.rule->stateCount() != states_) {
            throw InputError(fmt::format("it was saved with {} states, but {} now has {}", states_,
                                         known.rule->name, known.rule->stateCount()));
        }
        return draft_.finish(std::move(cells_), true, box_);
    }

private:
    void takeKey(std::string_view key, std::string_view value) {
        if (key == "family" && value != "automaton") {
            throw InputError(value == "stencil" || value == "membranes" || value == "arrays"
                                 ? "it holds a model's state, and no pattern"
                                 : fmt::format("a model of the family {} needs a later Tessera",
                                               inQuotes(value)));
        }
        if (key == "rule") {
            draft_.setRule(std::string(value));
        } else if (key == "states") {
            states_ = static_cast<int>(wholeNumber(key, value, 2, kStateLimit));
        } else if (key == "generation") {
            draft_.setGeneration(value);
        } else if (key == "box") {
            for (Index* side : {&box_.left, &box_.top, &box_.right, &box_.bottom}) {
                *side = wholeNumber(key, takeWord(value));
            }
        } else if (key == "comment") {
            draft_.addComment(std::string(value));
        } else if (key == "definition") {
            draft_.attachRuleLine(value);
        }
    }

    Region takePiece() {
        const std::optional<Bitmap> piece = expandPiece(records_.contents(), box_, states_);
        records_.require(piece.has_value());
        if (CellScan* scan = draft_.options().scan) {
            scan->bounds = scan->bounds.united(piece->liveBounds());
            scan->highestState = std::max(scan->highestState, piece->highestState());
            if (scan->take) {
                scan->take(*piece);
            }
        } else {
            cells_.paste(*piece);
        }
        return piece->region();
    }

    void takePieces() {
        requireRoomFor(box_, planesFor(states_), draft_.options().availableBytes);
        cells_ = Bitmap(draft_.options().scan != nullptr ? Region{} : box_, planesFor(states_));
        std::vector<snapshot::Entry> entries;
        Index start = records_.offset();
        for (; records_.next() == snapshot::Kind::Piece; start = records_.offset()) {
            entries.push_back({takePiece(), start});
        }
        records_.require(
            snapshot::directoryRecord(entries, start).substr(sizeof(snapshot::Frame)) ==
            records_.contents());
        records_.requireEnd();
    }

    PatternDraft& draft_;
    snapshot::RecordReader records_;
    int states_ = 2;
    Region box_;
    Bitmap cells_;
};

} // namespace

Bitmap snapshot::cellsOfRecord(std::string_view record, const Entry& entry, int states) {
    Frame frame{};
    const std::string_view contents =
        record.substr(record.copy(reinterpret_cast<char*>(&frame), sizeof frame));
    const bool sound = frame.kind == Kind::Piece && frame.bytes == contents.size() &&
                       frame.hash == hashOf(frame.kind, contents);
    std::optional<Bitmap> cells =
        sound ? expandPiece(contents, entry.region, states) : std::nullopt;
    if (!cells) {
        throw InputError("the snapshot is damaged after byte " + formatCount(entry.offset));
    }
    return std::move(*cells);
}

Pattern readSnapshot(PatternDraft& draft) {
    return SnapshotParser(draft).read();
}

} // namespace tessera
