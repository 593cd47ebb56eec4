#include "kinds/automata/formats/grid_suffix.h"

#include "base/text.h"

#include <fmt/format.h>

namespace tessera {
namespace {

/// In the order of `Edges`. An open grid has no suffix.
constexpr std::string_view kEdgeLetters = "TP KCS";

/// As in "640*+1".
struct SuffixSide {
    Index length = 0;
    bool twisted = false;
    Index shift = 0;

    bool plain() const { return !twisted && shift == 0; }
};

SuffixSide parseSuffixSide(std::string_view text) {
    const auto number = [](std::string_view digits) {
        const auto value = parseNumber<Index>(trimmed(digits));
        if (!value || *value < 0 || *value > kCoordinateLimit) {
            throw InputError("expected a width and a height of at most 2^48, as in :T640,480");
        }
        return *value;
    };
    SuffixSide side;
    if (const std::size_t sign = text.find_first_of("+-"); sign != std::string::npos) {
        side.shift = (text[sign] == '-' ? -1 : 1) * number(text.substr(sign + 1));
        text = text.substr(0, sign);
    }
    text = trimmed(text);
    side.twisted = text.ends_with('*');
    side.length = number(text.substr(0, text.size() - (side.twisted ? 1 : 0)));
    return side;
}

void twist(Grid& grid, const SuffixSide& width, const SuffixSide& height) {
    if (width.twisted && height.twisted) {
        throw InputError("a Klein bottle has one twisted side: for two, use a cross-surface (:C)");
    }
    grid.twisted = width.twisted ? Axis::X : Axis::Y;
    if ((width.twisted ? height : width).shift != 0) {
        throw InputError("only the twisted side of a Klein bottle can have a shift");
    }
    // Any shift counts as 1, and on a side of odd length as none.
    const auto shiftOf = [](const SuffixSide& side) {
        return Index{side.shift != 0 && side.length % 2 == 0 ? 1 : 0};
    };
    grid.shift = {shiftOf(width), shiftOf(height)};
}

Grid gridOfSides(Edges edges, const SuffixSide& width, const SuffixSide& height) {
    Grid grid{Region::centred({width.length, height.length}), edges};
    if (width.length == 0 || height.length == 0) {
        if ((edges != Edges::Torus && edges != Edges::Plane) || !width.plain() || !height.plain()) {
            throw InputError("only a plane, or a torus with no shift, can have an endless side");
        }
        grid.endless = width.length == 0 ? Axis::X : Axis::Y;
        grid.extent = Region::centred({width.length + height.length, width.length + height.length});
    } else if (edges == Edges::Klein) {
        twist(grid, width, height);
    } else if (width.twisted || height.twisted) {
        throw InputError("only a Klein bottle (:K) marks a side with *");
    } else if (width.shift != 0 || height.shift != 0) {
        if (edges != Edges::Torus || (width.shift != 0 && height.shift != 0)) {
            throw InputError("only one side, of a torus or a Klein bottle, can have a shift");
        }
        grid.shift = {width.shift % width.length, height.shift % height.length};
    } else if (edges == Edges::Sphere && width.length != height.length) {
        throw InputError("a sphere has one size, as in :S100");
    }
    return grid;
}

/// Sides below `leastSide` are raised to it.
std::optional<Grid> parseSuffix(std::string_view text, Index leastSide) {
    const std::size_t colon = text.rfind(':');
    if (colon == std::string::npos) {
        return std::nullopt;
    }
    try {
        const std::string suffix = lowerCase(trimmed(text.substr(colon + 1)));
        const std::size_t kind = lowerCase(kEdgeLetters).find(suffix.substr(0, 1));
        if (suffix.empty() || kind == std::string::npos) {
            throw InputError("expected T (torus), P (plane), K (Klein bottle), C (cross-surface) "
                             "or S (sphere), as in :T640,480");
        }
        const std::string_view sides = std::string_view(suffix).substr(1);
        const std::size_t comma = sides.find(',');
        SuffixSide width = parseSuffixSide(sides.substr(0, comma));
        SuffixSide height = comma == std::string::npos ? SuffixSide{width.length}
                                                       : parseSuffixSide(sides.substr(comma + 1));
        width.length = std::max(width.length, leastSide);
        height.length = std::max(height.length, leastSide);
        if (width.length == 0 && height.length == 0) {
            return std::nullopt;
        }
        return gridOfSides(kEdges.at(kind), width, height);
    } catch (const InputError& error) {
        throw InputError(fmt::format("grid {}: {}", inQuotes(text.substr(colon)), error.what()));
    }
}

} // namespace

RuleOnGrid parseRuleOnGrid(std::string_view text, const RuleSearch& search) {
    std::shared_ptr<const Rule> rule = parseRule(text.substr(0, text.rfind(':')), search);
    const bool wide = std::holds_alternative<RangeRule>(rule->dynamics);
    const std::optional<Grid> grid = parseSuffix(text, wide ? 2 * rule->radius() : 0);
    return {std::move(rule), grid};
}

std::optional<Grid> gridInRule(std::string_view text) {
    return parseSuffix(text, 0);
}

std::string gridSuffix(const Grid& grid) {
    if (grid.edges == Edges::Open) {
        return "";
    }
    const auto side = [&](Axis axis, Index length, Index shift) {
        return fmt::format("{}{}{}", grid.endless == axis ? 0 : length,
                           grid.edges == Edges::Klein && grid.twisted == axis ? "*" : "",
                           shift != 0 ? fmt::format("{:+}", shift) : "");
    };
    const std::string height =
        grid.edges == Edges::Sphere ? "" : "," + side(Axis::Y, grid.extent.height(), grid.shift.y);
    return fmt::format(":{}{}{}", kEdgeLetters.at(static_cast<std::size_t>(grid.edges)),
                       side(Axis::X, grid.extent.width(), grid.shift.x), height);
}

} // namespace tessera
