#include "kinds/stencils/lenia/animals.h"

#include "fields/host_cells.h"
#include <cmath>
#include <fmt/format.h>

namespace tessera::lenia {
namespace {

constexpr Index kLongestSide = 2048;
constexpr Index kMostCells = kLongestSide * kLongestSide;
constexpr int kFullLevel = 255;

/// Takes one cell's letters.
int takeLevel(std::string_view& text) {
    constexpr int kLetters = 24;
    const bool hasPrefix = text.size() > 1 && text[0] >= 'p' && text[0] <= 'y';
    const std::string_view letters = text.substr(0, hasPrefix ? 2 : 1);
    text.remove_prefix(letters.size());
    if (letters == "." || letters == "b" || letters == "o") {
        return letters == "o" ? kFullLevel : 0;
    }
    if (letters == "#") {
        throw InputError("it has more than three dimensions");
    }
    const int level = (hasPrefix ? letters[0] - 'o' : 0) * kLetters + letters.back() - 'A' + 1;
    if (letters.back() < 'A' || letters.back() > 'X' || level > kFullLevel) {
        throw InputError(fmt::format("its cells have {}, which is no level", inQuotes(letters)));
    }
    return level;
}

/// Visits each run of equal cells along x.
void forEachRun(std::string_view text, const std::function<void(const Box&, int level)>& visit) {
    Triple at{};
    for (text = trimmed(text); !text.empty() && text.front() != '!'; text = trimmed(text)) {
        const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
        const Index count =
            digits.empty() ? 1
                           : std::min(parseNumber<Index>(digits).value_or(kMostCells), kMostCells);
        text.remove_prefix(digits.size());
        if (text.empty()) {
            throw InputError("its cells end in a count");
        }
        if (text.front() == '$' || text.front() == '%') {
            at =
                text.front() == '$' ? Triple{0, at[1] + count, at[2]} : Triple{0, 0, at[2] + count};
            text.remove_prefix(1);
        } else {
            visit({at, {count, 1, 1}}, takeLevel(text));
            at[0] += count;
        }
    }
}

void requireSmall(const Triple& size) {
    if (std::ranges::max(size) > kLongestSide || Box{{}, size}.cells() > kMostCells) {
        throw InputError("it passes the limit of 2048 cells along a side, or 2048x2048 in all");
    }
}

} // namespace

Body Animal::body() const {
    Body body{{1, 1, 1}};
    for (const std::string& channel : cells) {
        forEachRun(channel, [&](const Box& run, int /*level*/) {
            body.size = {std::max(body.size[0], run.end(0)), std::max(body.size[1], run.end(1)),
                         std::max(body.size[2], run.end(2))};
            requireSmall(body.size);
        });
    }
    for (const std::string& channel : cells) {
        std::vector<float>& own = body.channels.emplace_back(Box{{}, body.size}.cells());
        forEachRun(channel, [&](const Box& run, int level) {
            const auto [x, y, z] = run.first;
            std::fill_n(own.begin() + (z * body.size[1] + y) * body.size[0] + x, run.count[0],
                        static_cast<float>(level) / kFullLevel);
        });
    }
    return body;
}

FieldClip Animal::clip(double worldRadius) const {
    const Body own = body();
    if (own.size[2] > 1) {
        throw InputError("an animal of three dimensions cannot be placed: open it instead");
    }
    const auto scaled = [&](Index side) {
        return static_cast<Index>(std::clamp<double>(
            std::round(static_cast<double>(side) * worldRadius / radius), 1, kMostCells));
    };
    const Size size{scaled(own.size[0]), scaled(own.size[1])};
    requireSmall({size.width, size.height, 1});
    FieldClip clip{size};
    for (const std::vector<float>& channel : own.channels) {
        std::vector<float> values;
        for (Index y = 0; y < size.height; ++y) {
            for (Index x = 0; x < size.width; ++x) {
                values.push_back(
                    channel[(2 * y + 1) * own.size[1] / (2 * size.height) * own.size[0] +
                            (2 * x + 1) * own.size[0] / (2 * size.width)]);
            }
        }
        clip.parts.push_back({fieldOfChannel(std::ssize(clip.parts)), Storage::F32,
                              packCells(CellArray::packed(values.data(), Storage::F32,
                                                          {size.width, size.height, 1}))});
    }
    return clip;
}

} // namespace tessera::lenia
