#include "kinds/automata/rules/neighbour_shapes.h"

#include "base/errors.h"

#include <fmt/format.h>

#include <array>
#include <bit>

namespace tessera {
namespace {

/// A ring is the eight neighbours as bits, clockwise from north. These are their bits in a block.
constexpr std::array kRingCells{1, 2, 5, 8, 7, 6, 3, 0};

struct HenselLetters {
    std::string_view letters;
    /// One ring for each letter, which stands for its turns and mirror images too.
    std::array<std::uint8_t, 13> rings;
};

/// By count. Above four, a letter means the complement of what it means for 8 less the count.
constexpr auto kHenselLetters = std::to_array<HenselLetters>({
    {"", {}},
    {"ce", {0x02, 0x01}},
    {"aceikn", {0x03, 0x0A, 0x05, 0x11, 0x09, 0x22}},
    {"aceijknqry", {0x07, 0x2A, 0x15, 0x0E, 0x0D, 0x25, 0x0B, 0x23, 0x13, 0x29}},
    {"aceijknqrtwyz",
     {0x0F, 0xAA, 0x55, 0x1B, 0x35, 0x2D, 0x2E, 0x27, 0x17, 0x39, 0x36, 0x2B, 0x33}},
});

const HenselLetters& henselLettersFor(int count) {
    return kHenselLetters.at(std::min(count, 8 - count));
}

void addImagesOfRing(BlockTable& blocks, unsigned ring) {
    for (int turn = 0; turn < 8; turn += 2) {
        for (const int direction : {1, 7}) {
            unsigned block = 0;
            for (int place = 0; place < 8; ++place) {
                block |= ((ring >> place) & 1U) << kRingCells.at((turn + direction * place) % 8);
            }
            blocks.set(block).set(block | kBlockCentre);
        }
    }
}

/// What a list says of one count.
struct CountMention {
    bool except = false;
    std::string letters;

    bool keeps(char letter) const {
        return letters.empty() || (letters.find(letter) != std::string::npos) != except;
    }
};

CountMention parseMention(int count, std::string_view text, unsigned neighbours) {
    if (count > std::popcount(neighbours)) {
        throw InputError(fmt::format("a cell has only {} neighbours, so {} cannot be counted",
                                     std::popcount(neighbours), count));
    }
    if (!text.empty() && neighbours != kMooreCells) {
        throw InputError("Hensel's letters need all eight neighbours, so cannot go with H or V");
    }
    const bool except = text.starts_with('-');
    text.remove_prefix(except ? 1 : 0);
    if ((except && text.empty()) || text.find('-') != std::string_view::npos) {
        throw InputError("a minus goes between a count and its letters, as in B2-a/S12");
    }
    const std::string_view known = henselLettersFor(count).letters;
    if (const std::size_t bad = text.find_first_not_of(known); bad != std::string_view::npos) {
        throw InputError(fmt::format("{} has no letter {}: it takes {}", count, text[bad],
                                     known.empty() ? "none" : known));
    }
    return {except, std::string(text)};
}

void addMention(ShapeList& list, int count, const CountMention& mention, unsigned neighbours) {
    const HenselLetters& shapes = henselLettersFor(count);
    std::string kept;
    std::string dropped;
    for (const char letter : shapes.letters) {
        (mention.keeps(letter) ? kept : dropped) += letter;
    }
    if (dropped.empty()) {
        list.text += std::to_string(count);
        for (unsigned block = 0; block < list.blocks.size(); ++block) {
            list.blocks[block] = list.blocks[block] || std::popcount(block & neighbours) == count;
        }
    } else if (!kept.empty()) {
        list.text +=
            std::to_string(count) + (dropped.size() + 1 < kept.size() ? "-" + dropped : kept);
        for (const char letter : kept) {
            const unsigned ring = shapes.rings.at(shapes.letters.find(letter));
            addImagesOfRing(list.blocks, count > 4 ? ~ring : ring);
        }
    }
}

} // namespace

ShapeList parseShapeList(std::string_view text, unsigned neighbours) {
    constexpr std::string_view kDigits = "0123456789";
    if (!text.empty() && text.find_first_of(kDigits) != 0) {
        throw InputError("Hensel's letters must follow a count, as in B2a/S12");
    }
    std::array<std::optional<CountMention>, 9> mentions;
    while (!text.empty()) {
        const int count = text.front() - '0';
        const std::size_t end = std::min(text.find_first_of(kDigits, 1), text.size());
        CountMention mention = parseMention(count, text.substr(1, end - 1), neighbours);
        text.remove_prefix(end);
        if (const auto& earlier = mentions.at(count)) {
            if (earlier->except || mention.except ||
                earlier->letters.empty() != mention.letters.empty()) {
                throw InputError(fmt::format("one list has {} twice, with other letters", count));
            }
            mention.letters += earlier->letters;
        }
        mentions.at(count) = mention;
    }
    ShapeList list;
    for (int count = 0; count < std::ssize(mentions); ++count) {
        if (const auto& mention = mentions.at(count)) {
            addMention(list, count, *mention, neighbours);
        }
    }
    return list;
}

} // namespace tessera
