#include "picture/image.h"

#include "base/text.h"

#include <array>

namespace tessera {
namespace {

// Lengths are in dots of the font.
constexpr Index kCapitalHeight = 7;
constexpr Index kLetterGap = 1;
constexpr Index kPlatePadding = 3;

struct Glyph {
    char letter;
    /// From the top. The last lies below the baseline.
    std::array<std::string_view, kCapitalHeight + 1> rows;

    Index advance() const { return std::ssize(rows.front()) + kLetterGap; }
};

// The digits are equally wide, so that a running count stays still.
constexpr std::array kGlyphs{
    Glyph{'0', {".###.", "#...#", "#...#", "#...#", "#...#", "#...#", ".###."}},
    Glyph{'1', {"..#..", ".##..", "..#..", "..#..", "..#..", "..#..", ".###."}},
    Glyph{'2', {".###.", "#...#", "....#", "..##.", ".#...", "#....", "#####"}},
    Glyph{'3', {".###.", "#...#", "....#", "..##.", "....#", "#...#", ".###."}},
    Glyph{'4', {"...#.", "..##.", ".#.#.", "#..#.", "#####", "...#.", "...#."}},
    Glyph{'5', {"#####", "#....", "####.", "....#", "....#", "#...#", ".###."}},
    Glyph{'6', {".###.", "#....", "#....", "####.", "#...#", "#...#", ".###."}},
    Glyph{'7', {"#####", "....#", "...#.", "...#.", "..#..", "..#..", "..#.."}},
    Glyph{'8', {".###.", "#...#", "#...#", ".###.", "#...#", "#...#", ".###."}},
    Glyph{'9', {".###.", "#...#", "#...#", ".####", "....#", "....#", ".###."}},
    Glyph{'G', {".###.", "#...#", "#....", "#..##", "#...#", "#...#", ".###."}},
    Glyph{'a', {".....", ".....", ".###.", "....#", ".####", "#...#", ".####"}},
    Glyph{'e', {".....", ".....", ".###.", "#...#", "#####", "#....", ".###."}},
    Glyph{'i', {"#", ".", "#", "#", "#", "#", "#"}},
    Glyph{'n', {".....", ".....", "####.", "#...#", "#...#", "#...#", "#...#"}},
    Glyph{'o', {".....", ".....", ".###.", "#...#", "#...#", "#...#", ".###."}},
    Glyph{'r', {"....", "....", "#.##", "##..", "#...", "#...", "#..."}},
    Glyph{'t', {".#..", ".#..", "####", ".#..", ".#..", ".#..", "..##"}},
    Glyph{',', {"..", "..", "..", "..", "..", ".#", ".#", "#."}},
    Glyph{'-', {"....", "....", "....", "####", "....", "....", "...."}},
    Glyph{' ', {"...", "...", "...", "...", "...", "...", "..."}},
};

const Glyph& glyphOf(char letter) {
    const auto* found = std::ranges::find(kGlyphs, letter, &Glyph::letter);
    return found == kGlyphs.end() ? kGlyphs.back() : *found;
}

Index plateWidth(std::string_view text) {
    Index width = 2 * kPlatePadding - kLetterGap;
    for (const char letter : text) {
        width += glyphOf(letter).advance();
    }
    return width;
}

void drawGlyph(Image& image, const Glyph& glyph, Point corner, Index dot, Ink ink) {
    for (const std::string_view row : glyph.rows) {
        for (Index column = 0; column < std::ssize(row); ++column) {
            if (row[column] == '#') {
                image.fill(Region::at(corner + Point{column * dot, 0}, {dot, dot}), ink);
            }
        }
        corner.y += dot;
    }
}

} // namespace

void drawCaption(Image& image, const BigCount& generation, Ink lettering, Ink plate) {
    // Pixels a dot. It does not depend on the text, so it holds throughout a recording.
    const Index dot = std::max<Index>(1, std::min(image.size.width, image.size.height) / 240);
    const std::string number = formatCount(generation);
    std::string text = "Generation " + number;
    if (plateWidth(text) * dot > image.size.width) {
        text = number;
    }

    const Size size{plateWidth(text) * dot, (kCapitalHeight + 2 * kPlatePadding) * dot};
    const Point corner{0, image.size.height - size.height};
    image.fill(Region::at(corner, size), plate);
    Point pen = corner + Point{kPlatePadding * dot, kPlatePadding * dot};
    for (const char letter : text) {
        const Glyph& glyph = glyphOf(letter);
        drawGlyph(image, glyph, pen, dot, lettering);
        pen.x += glyph.advance() * dot;
    }
}

} // namespace tessera
