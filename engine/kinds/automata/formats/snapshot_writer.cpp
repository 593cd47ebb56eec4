#include "base/errors.h"
#include "kinds/automata/formats/format_writers.h"
#include "kinds/automata/formats/pattern_input.h"
#include "model/snapshot_format.h"

#include <fmt/format.h>
#include <utility>

namespace tessera {
namespace snapshot {
namespace {

template <class Item> std::string rawBytes(std::span<const Item> items) {
    return {reinterpret_cast<const char*>(items.data()), items.size_bytes()};
}

} // namespace

std::string headerRecord(const PatternSource& source) {
    const Region& box = source.box;
    std::string text =
        fmt::format("family automaton\nrule {}{}\nstates {}\ngeneration {}\nbox {} {} {} {}\n",
                    source.rule, source.gridSuffix, source.states.size(), source.generation,
                    box.left, box.top, box.right, box.bottom);
    for (const std::string& comment : source.comments) {
        text += fmt::format("comment {}\n", comment);
    }
    PatternInput definition(bytesOf(source.definition), "");
    while (const auto line = definition.nextLine()) {
        text += fmt::format("definition {}\n", *line);
    }
    return fileStart(text);
}

std::string pieceRecord(const Bitmap& cells, int states) {
    if (std::ranges::all_of(cells.words(), [](CellWord bits) { return bits == 0; })) {
        return "";
    }
    Bitmap whole = cells;
    whole.addPlanes(planesFor(states));
    return framed(Kind::Piece,
                  rawBytesOf(cells.region()) + compressed(rawBytes(std::as_const(whole).words())));
}

std::string directoryRecord(std::span<const Entry> entries, Index ownOffset) {
    return framed(Kind::Directory, rawBytes(entries) + rawBytesOf(ownOffset));
}

} // namespace snapshot

void writeSnapshot(const PatternSource& source, const ByteSink& sink) {
    Index offset = 0;
    const auto put = [&](const std::string& record) {
        sink(record);
        offset += std::ssize(record);
    };
    put(snapshot::headerRecord(source));
    std::vector<snapshot::Entry> entries;
    for (const Region& piece : piecesOf(source.box)) {
        const std::string record =
            snapshot::pieceRecord(source.read(piece), static_cast<int>(source.states.size()));
        if (!record.empty()) {
            entries.push_back({piece, offset});
            put(record);
        }
    }
    put(snapshot::directoryRecord(entries, offset));
}

} // namespace tessera
