#include "core/text.h"
#include "formats/pattern_draft.h"
#include "formats/run_collector.h"
#include "formats/snapshot_format.h"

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

/// Reads the records in order, and checks each before it believes it.
class SnapshotParser {
public:
    explicit SnapshotParser(PatternDraft& draft) : draft_(draft) {}

    Pattern read() {
        takeBytes(snapshot::kMagic.size());
        if (const auto version = takeValue<std::uint64_t>(); version != snapshot::kVersion) {
            throw InputError(fmt::format("this snapshot is of version {}, and only version {} is "
                                         "known: it is damaged, or needs a later Tessera",
                                         version, snapshot::kVersion));
        }
        require(takeRecord() == snapshot::Kind::Header);
        takeHeader();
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
    void require(bool sound) const {
        if (!sound) {
            throw InputError(
                fmt::format("the snapshot is damaged before byte {}", formatCount(offset_)));
        }
    }

    std::string takeBytes(std::size_t count) {
        std::string bytes(count, '\0');
        if (!draft_.input().take(bytes)) {
            throw InputError("the snapshot is cut short or damaged");
        }
        offset_ += std::ssize(bytes);
        return bytes;
    }

    template <class Value> Value takeValue() {
        std::array<char, sizeof(Value)> bytes{};
        takeBytes(bytes.size()).copy(bytes.data(), bytes.size());
        return std::bit_cast<Value>(bytes);
    }

    snapshot::Kind takeRecord() {
        const auto frame = takeValue<snapshot::Frame>();
        require(frame.bytes <= snapshot::kRecordLimit);
        contents_ = takeBytes(frame.bytes);
        require(snapshot::hashOf(frame.kind, contents_) == frame.hash);
        return frame.kind;
    }

    void takeHeader() {
        for (std::string_view rest = contents_; !rest.empty();) {
            const std::string_view line = takeWord(rest, "\n");
            const std::string_view key = line.substr(0, line.find(' '));
            std::string_view value = line.substr(std::min(key.size() + 1, line.size()));
            if (key == "family" && value != "automaton") {
                throw InputError(
                    fmt::format("a model of the family {} needs a later Tessera", inQuotes(value)));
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
        require(box_.width() >= 0 && box_.height() >= 0);
    }

    Region takePiece() {
        const std::optional<Bitmap> piece = expandPiece(contents_, box_, states_);
        require(piece.has_value());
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
        Index start = offset_;
        for (; takeRecord() == snapshot::Kind::Piece; start = offset_) {
            entries.push_back({takePiece(), start});
        }
        require(snapshot::directoryRecord(entries, start).substr(sizeof(snapshot::Frame)) ==
                contents_);
        char more = 0;
        require(!draft_.input().take({&more, 1}));
    }

    PatternDraft& draft_;
    Index offset_ = 0;
    /// Of the last record.
    std::string contents_;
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
