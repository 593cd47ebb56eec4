#include "base/text.h"
#include "kinds/automata/search/soup_runner.h"

#include <openssl/sha.h>

#include <bit>
#include <bitset>

namespace tessera::search {
namespace {

/// Which cells of the 16x16 square a copy has.
enum class Part { Square, Transposed, Upper, Lower };

struct SoupCopy {
    Part part;
    bool mirrorsX = false;
    bool mirrorsY = false;
};

struct Symmetry {
    std::string name;
    std::vector<SoupCopy> copies;
    /// The mirrors send x to -x minus this, and y likewise.
    Point gap;
    Index width = 16;
};

const std::vector<Symmetry>& symmetries() {
    using enum Part;
    static const std::vector<Symmetry> kAll = [] {
        std::vector<Symmetry> all{{"C1", {{Square}}}};
        for (Index width = 32; width <= 256; width *= 2) {
            all.push_back(
                {std::to_string(256 / width) + 'x' + std::to_string(width), {{Square}}, {}, width});
        }
        const auto add = [&](const std::string& stem, std::string_view digits,
                             const std::vector<SoupCopy>& copies) {
            for (const char digit : digits) {
                all.push_back({stem + digit, copies, {digit == '1' ? 0 : 1, digit == '4' ? 1 : 0}});
            }
        };
        const auto fourOf = [](Part turned, Part mirrored) {
            return std::vector<SoupCopy>{
                {turned}, {turned, true, true}, {mirrored, true, false}, {mirrored, false, true}};
        };
        add("C2_", "124", {{Square}, {Square, true, true}});
        all.push_back({"D2_+1", {{Square}, {Square, false, true}}});
        all.push_back({"D2_+2", all.back().copies, {0, 1}});
        all.push_back({"D2_x", {{Upper}}});
        add("C4_", "14", fourOf(Square, Transposed));
        add("D4_+", "124", fourOf(Square, Square));
        add("D4_x", "14", fourOf(Upper, Lower));
        add("D8_", "14", fourOf(Upper, Upper));
        return all;
    }();
    return kAll;
}

const Symmetry& symmetryNamed(const std::string& name) {
    const auto found = std::ranges::find_if(symmetries(), [&](const Symmetry& each) {
        return lowerCase(each.name) == lowerCase(name);
    });
    return found != symmetries().end()
               ? *found
               : throw InputError(inQuotes(name) + " is no symmetry: choose " +
                                  formatChoices(soupSymmetries()));
}

CellList partOfSquare(const CellList& square, Part part) {
    CellList cells;
    for (const auto [x, y] : square) {
        if ((part == Part::Upper && x < y) || (part == Part::Lower && x > y)) {
            continue;
        }
        if (part != Part::Transposed) {
            cells.push_back({x, y});
        }
        if (part != Part::Square) {
            cells.push_back({y, x});
        }
    }
    return cells;
}

CellList arranged(const CellList& square, const Symmetry& symmetry) {
    constexpr Index kHalf = 16;
    // Copies overlap along the mirrors.
    std::array<std::bitset<2 * kHalf>, 2 * kHalf> taken{};
    CellList cells;
    for (const auto& [part, mirrorsX, mirrorsY] : symmetry.copies) {
        for (const Point cell : partOfSquare(square, part)) {
            const Index x = kHalf + (mirrorsX ? -cell.x - symmetry.gap.x : cell.x);
            const Index y = kHalf + (mirrorsY ? -cell.y - symmetry.gap.y : cell.y);
            if (!taken.at(y)[x]) {
                taken.at(y).set(x);
                // Its middle is where that of the square is.
                cells.push_back({x - kHalf / 2, y - kHalf / 2});
            }
        }
    }
    return cells;
}

} // namespace

std::vector<std::string> soupSymmetries() {
    std::vector<std::string> names(symmetries().size());
    std::ranges::transform(symmetries(), names.begin(), &Symmetry::name);
    return names;
}

CellList hashSoup(const std::string& root, Index index, const std::string& symmetry) {
    const Symmetry& own = symmetryNamed(symmetry);
    const std::string seed = root + std::to_string(index);
    std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
    if (SHA256(reinterpret_cast<const unsigned char*>(seed.data()), seed.size(), digest.data()) ==
        nullptr) {
        throw Error("OpenSSL has no SHA-256, from which soups are made");
    }
    // apgsearch transposes this one, except under roots of that form.
    const bool isTurned = own.name == "C2_2" && !root.starts_with("l_");
    CellList square;
    for (Index byte = 0; byte < std::ssize(digest); ++byte) {
        for (unsigned bits = digest.at(byte); bits != 0; bits &= bits - 1) {
            const Index bit = 8 * byte + 7 - std::countr_zero(bits);
            square.push_back(isTurned ? Point{bit / own.width, bit % own.width}
                                      : Point{bit % own.width, bit / own.width});
        }
    }
    return own.copies.size() == 1 && own.copies.front().part == Part::Square
               ? square
               : arranged(square, own);
}

} // namespace tessera::search
