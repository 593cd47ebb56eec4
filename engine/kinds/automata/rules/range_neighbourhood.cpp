#include "kinds/automata/rules/range_rule.h"

#include "base/errors.h"
#include "base/text.h"

#include <fmt/format.h>

#include <numeric>

namespace tessera {
namespace {

constexpr int kGaussianRadiusLimit = 50;
constexpr std::string_view kShapeLetters = "MNC2BD+X*#HA3G";
constexpr std::string_view kNeighbourhoodDigits = "0123456789ABCDEF";

bool shapeHolds(char shape, int x, int y, int radius) {
    switch (shape) {
    case 'N':
        return std::abs(x) + std::abs(y) <= radius;
    case 'C':
        return x * x + y * y <= radius * radius + radius;
    case '2':
        return x * x + y * y <= radius * radius;
    case 'B':
        return (x + y) % 2 != 0;
    case 'D':
        return (x + y) % 2 == 0;
    case '+':
        return x == 0 || y == 0;
    case 'X':
        return std::abs(x) == std::abs(y);
    case '*':
        return x == 0 || y == 0 || std::abs(x) == std::abs(y);
    case '#':
        return std::abs(x) == 1 || std::abs(y) == 1;
    case 'H':
        return std::abs(x - y) <= radius;
    case 'A':
        return x == 0 || y == 0 || x == y;
    case '3':
        return (x == 0 && y < 0) || (y == 0 && x < 0) || (x == y && x > 0);
    default:
        return true;
    }
}

/// From the weights that a rule with M0 counts.
RangeNeighbourhood withCentreAdded(std::vector<int> weights) {
    const int total = std::accumulate(weights.begin(), weights.end(), 0);
    ++weights[weights.size() / 2];
    return {std::move(weights), total};
}

RangeNeighbourhood shapedNeighbourhood(char shape, int radius) {
    if (shape == 'G' && radius > kGaussianRadiusLimit) {
        throw InputError(fmt::format("the Gaussian neighbourhood's radius is at most {}, not {}",
                                     kGaussianRadiusLimit, radius));
    }
    std::vector<int> weights;
    for (int y = -radius; y <= radius; ++y) {
        for (int x = -radius; x <= radius; ++x) {
            if (shape == 'G') {
                weights.push_back((radius + 1 - std::abs(x)) * (radius + 1 - std::abs(y)));
            } else {
                weights.push_back((x != 0 || y != 0) && shapeHolds(shape, x, y, radius) ? 1 : 0);
            }
        }
    }
    return withCentreAdded(std::move(weights));
}

/// The digits after N@ or NW. A final H only asks Golly to draw hexagons.
std::vector<int> neighbourhoodDigits(std::string_view text) {
    if (text.ends_with('L')) {
        throw InputError("triangular neighbourhoods (a final L) are not supported");
    }
    text.remove_suffix(text.ends_with('H') ? 1 : 0);
    std::vector<int> digits;
    for (const char& letter : text) {
        const std::size_t value = kNeighbourhoodDigits.find(letter);
        if (value == std::string_view::npos) {
            throw InputError(
                fmt::format("{} is not a hexadecimal digit", inQuotes({&letter, std::size_t{1}})));
        }
        digits.push_back(static_cast<int>(value));
    }
    return digits;
}

RangeNeighbourhood maskedNeighbourhood(std::string_view text, Index cells) {
    const std::vector<int> digits = neighbourhoodDigits(text);
    if (std::ssize(digits) != cells / 4) {
        throw InputError(fmt::format("N@ needs {} hexadecimal digits at this radius, not {}",
                                     cells / 4, digits.size()));
    }
    std::vector<int> weights;
    for (const int digit : digits) {
        for (int bit = 3; bit >= 0; --bit) {
            weights.push_back((digit >> bit) & 1);
        }
    }
    weights.insert(weights.begin() + cells / 2, 0);
    return withCentreAdded(std::move(weights));
}

RangeNeighbourhood weightedNeighbourhood(std::string_view text, Index cells) {
    if (text.find(',') != std::string_view::npos) {
        throw InputError("state weights (after NW's digits and a comma) are not supported");
    }
    const std::vector<int> digits = neighbourhoodDigits(text);
    const bool paired = std::ssize(digits) == 2 * cells;
    if (!paired && std::ssize(digits) != cells) {
        throw InputError(fmt::format("NW needs {} or {} hexadecimal digits at this radius, not {}",
                                     cells, 2 * cells, digits.size()));
    }
    const int sign = paired ? 0x80 : 0x8;
    RangeNeighbourhood neighbourhood{.addsCentre = false};
    for (Index cell = 0; cell < cells; ++cell) {
        const int code = paired ? 16 * digits[2 * cell] + digits[2 * cell + 1] : digits[cell];
        neighbourhood.weights.push_back(code < sign ? code : sign - code);
        neighbourhood.highestCount += code < sign ? code : 0;
    }
    return neighbourhood;
}

} // namespace

RangeNeighbourhood parseRangeNeighbourhood(std::string_view text, int radius) {
    const Index side = 2 * radius + 1;
    if (text.starts_with('@')) {
        return maskedNeighbourhood(text.substr(1), side * side);
    }
    if (text.starts_with('W')) {
        return weightedNeighbourhood(text.substr(1), side * side);
    }
    if (text == "L") {
        throw InputError("the triangular neighbourhood (NL) is not supported");
    }
    if (text.size() != 1 || kShapeLetters.find(text) == std::string_view::npos) {
        throw InputError(fmt::format("{} is not a neighbourhood: N takes one of {} @ W",
                                     inQuotes(fmt::format("N{}", text)),
                                     fmt::join(kShapeLetters, " ")));
    }
    return shapedNeighbourhood(text.front(), radius);
}

} // namespace tessera
