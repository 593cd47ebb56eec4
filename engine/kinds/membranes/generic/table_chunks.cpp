#include "kinds/membranes/generic/column_table.h"

namespace tessera::membrane {
namespace {

/// The most words or parents in a chunk.
constexpr Index kChunkItems = Index{1} << 18;

Index chunksFor(Index items) {
    return ceilDiv(items, kChunkItems);
}

template <class Item> std::span<const Item> pieceOf(const std::vector<Item>& items, Index index) {
    const auto rest = std::span(items).subspan(index * kChunkItems);
    return rest.first(std::min(kChunkItems, std::ssize(rest)));
}

void requireSound(bool sound) {
    if (!sound) {
        throw InputError("the saved state is damaged, or belongs to another system");
    }
}

class ChunkReader {
public:
    explicit ChunkReader(const Chunk& chunk) : rest_(chunk) {}

    bool done() const { return rest_.empty(); }
    /// A number from `least` to `most`.
    Index next(Index least, Index most) {
        requireSound(!done());
        const auto number = static_cast<Index>(rest_.front());
        requireSound(number >= least && number <= most);
        rest_ = rest_.subspan(1);
        return number;
    }

private:
    std::span<const Word> rest_;
};

Chunk outlineOf(const ColumnTable& table) {
    std::vector<Index> numbers{table.rows, table.wide ? 1 : 0, std::ssize(table.columns)};
    std::ranges::transform(table.columns, std::back_inserter(numbers), &Column::symbol);
    for (const Membrane& membrane : table.outer) {
        numbers.insert(numbers.end(),
                       {static_cast<Index>(membrane.charge), membrane.objects.distinct()});
        for (const auto& [object, count] : membrane.objects) {
            numbers.insert(numbers.end(), {object, count});
        }
    }
    return {numbers.begin(), numbers.end()};
}

void restoreOutline(ChunkReader reader, const System& system, ColumnTable& table) {
    table.rows = reader.next(0, kCoordinateLimit);
    table.wide = reader.next(0, 1) != 0;
    table.slots = reader.next(table.rows > 0 ? 1 : 0, table.rows > 0 ? system.symbolCount() : 0);
    for (Index slot = 0; slot < table.slots; ++slot) {
        const Index least = slot > 0 ? table.columns.back().symbol + 1 : 0;
        table.columns.push_back({reader.next(least, system.symbolCount() - 1), slot, 0});
    }
    const Index objects = std::ssize(system.objects);
    for (Index number = 0; number < system.outerCount(); ++number) {
        Membrane& membrane = table.outer.emplace_back(Membrane{
            system.start[number].label, static_cast<Charge>(reader.next(0, kCharges - 1))});
        for (Index left = reader.next(0, objects), object = -1; left > 0; --left) {
            object = reader.next(object + 1, objects - 1);
            membrane.objects.add(object, reader.next(1, kCountLimit));
        }
    }
    requireSound(reader.done());
    table.allocate();
}

void restoreColumn(Chunk words, Index index, ColumnTable& table) {
    Column& column = table.columns[index / chunksFor(table.words())];
    const Index first = index % chunksFor(table.words()) * kChunkItems;
    requireSound(std::ssize(words) == std::min(kChunkItems, table.words() - first));
    const Index rows =
        table.wide ? std::ssize(words) : std::min(8 * std::ssize(words), table.rows - 8 * first);
    requireSound(table.wide || rows % 8 == 0 || words.back() >> (rows % 8 * 8) == 0);
    for (const Word word : words) {
        requireSound((word & (table.wide ? Wide::kTops : Narrow::kTops)) == 0);
        for (int place = 0; place < (table.wide ? 1 : Narrow::kCounts); ++place) {
            column.total += table.wide ? word : Narrow::at(word, place);
        }
    }
    words.resize(padded(std::ssize(words)));
    table.launcher->write(table.sheet()[column.slot] + first, words);
}

Index columnChunks(const ColumnTable& table) {
    return std::ssize(table.columns) * chunksFor(table.words());
}

} // namespace

Index countChunks(const ColumnTable& table, const Carpet& carpet) {
    return 1 + columnChunks(table) + chunksFor(std::ssize(table.parents)) + carpet.pieces();
}

Chunk chunkOf(const ColumnTable& table, const Carpet& carpet, Index index) {
    if (index-- == 0) {
        return outlineOf(table);
    }
    if (index < columnChunks(table)) {
        const Index first = index % chunksFor(table.words()) * kChunkItems;
        return table.launcher->read(
            table.sheet()[table.columns[index / chunksFor(table.words())].slot] + first,
            std::min(kChunkItems, table.words() - first));
    }
    index -= columnChunks(table);
    if (index < chunksFor(std::ssize(table.parents))) {
        const auto parents = pieceOf(table.parents, index);
        return {parents.begin(), parents.end()};
    }
    std::vector<Index> numbers;
    for (const auto& [step, rule, count] :
         carpet.piece(index - chunksFor(std::ssize(table.parents)))) {
        numbers.insert(numbers.end(), {step, rule, count});
    }
    return {numbers.begin(), numbers.end()};
}

void restoreFrom(const Chunk& chunk, Index index, const System& system, ColumnTable& table,
                 Carpet& carpet) {
    ChunkReader reader(chunk);
    if (index == 0) {
        restoreOutline(reader, system, table);
    } else if (index <= columnChunks(table)) {
        restoreColumn(chunk, index - 1, table);
    } else if (!system.isFlat() && std::ssize(table.parents) < table.rows) {
        requireSound(std::ssize(chunk) ==
                     std::min(kChunkItems, table.rows - std::ssize(table.parents)));
        while (!reader.done()) {
            table.parents.push_back(reader.next(kSkin, kSkin + std::ssize(table.parents)));
        }
    } else {
        while (!reader.done()) {
            const Index last = carpet.steps();
            const Index step = reader.next(std::max<Index>(last, 1), last + 1);
            const Index rule = reader.next(step == last ? carpet.entries().back().rule + 1 : 0,
                                           std::ssize(system.rules) - 1);
            carpet.add({step, rule, reader.next(1, kCountLimit)});
        }
    }
}

} // namespace tessera::membrane
