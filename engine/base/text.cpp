#include "base/text.h"

#include "base/errors.h"

#include <fmt/format.h>

#include <initializer_list>
#include <system_error>

namespace tessera {
namespace {

/// Three significant digits, in the first unit that keeps the number under 1000.
std::string scaled(double value, double step, std::initializer_list<std::string_view> units) {
    const auto* unit = units.begin();
    for (; value >= 999.5 && unit + 1 != units.end(); ++unit) {
        value /= step;
    }
    const int decimals = value < 9.995 ? 2 : static_cast<int>(value < 99.95);
    return std::string(trimmed(fmt::format("{:.{}f} {}", value, decimals, *unit)));
}

} // namespace

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view kBlanks = " \t\r\n";
    const std::size_t first = text.find_first_not_of(kBlanks);
    if (first == std::string_view::npos) {
        return text.substr(text.size());
    }
    return text.substr(first, text.find_last_not_of(kBlanks) - first + 1);
}

std::string_view takeWord(std::string_view& text, std::string_view separators) {
    const std::string_view word = text.substr(0, text.find_first_of(separators));
    text.remove_prefix(std::min(text.find_first_not_of(separators, word.size()), text.size()));
    return word;
}

std::string lowerCase(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) {
        if (letter >= 'A' && letter <= 'Z') {
            letter = static_cast<char>(letter - 'A' + 'a');
        }
    }
    return lower;
}

std::string inQuotes(std::string_view text) {
    constexpr std::size_t kLongest = 60;
    return fmt::format("{:?}{}", text.substr(0, kLongest), text.size() > kLongest ? "..." : "");
}

std::vector<Index> parseSides(std::string_view text) {
    const std::string lower = lowerCase(text);
    std::vector<Index> sides;
    std::size_t start = 0;
    for (const char* name : {"width", "height", "depth"}) {
        const std::size_t cross = lower.find('x', start);
        const auto value = parseNumber<Index>(trimmed(lower.substr(start, cross - start)));
        if (!value || *value < 1 || *value > kCoordinateLimit) {
            throw InputError(
                fmt::format("size {}: the {} must be a whole number from 1 to 2^48, as in 1024x768",
                            inQuotes(text), name));
        }
        sides.push_back(*value);
        if (cross == std::string::npos) {
            return sides;
        }
        start = cross + 1;
    }
    throw InputError(fmt::format("size {}: a grid has at most three dimensions", inQuotes(text)));
}

Size parseSize(std::string_view text) {
    const std::vector<Index> sides = parseSides(text);
    if (sides.size() > 2) {
        throw InputError(fmt::format("size {}: this model has two dimensions", inQuotes(text)));
    }
    return {sides.front(), sides.back()};
}

std::string formatChoices(std::span<const std::string> choices) {
    return choices.size() < 2
               ? fmt::to_string(fmt::join(choices, ""))
               : fmt::format("{} or {}", fmt::join(choices.first(choices.size() - 1), ", "),
                             choices.back());
}

std::string formatSides(std::span<const Index> sides) {
    return fmt::to_string(fmt::join(sides, "x"));
}

Index parseBytes(std::string_view text) {
    const std::string lower = lowerCase(trimmed(text));
    const std::size_t end = std::min(lower.find_first_not_of("0123456789."), lower.size());
    const std::string_view unit = trimmed(std::string_view(lower).substr(end));
    double bytes = parseNumber<double>(lower.substr(0, end)).value_or(0);
    for (const std::string prefix : {"", "k", "m", "g", "t"}) {
        const bool named = unit == prefix || unit == prefix + "b" || unit == prefix + "ib";
        if (named && bytes >= 1 && bytes < 0x1p62) {
            return static_cast<Index>(bytes);
        }
        bytes *= 1024;
    }
    throw InputError("expected a size such as 512M or 1.5GiB, not " + inQuotes(text));
}

std::string formatSize(Size size) {
    return fmt::format("{}x{}", size.width, size.height);
}

std::string formatCount(Index count) {
    const auto magnitude = static_cast<std::uint64_t>(count);
    return fmt::format("{}{}", count < 0 ? "-" : "",
                       fmt::group_digits(count < 0 ? 0 - magnitude : magnitude));
}

std::string formatCount(Index count, std::string_view noun) {
    return fmt::format("{} {}{}", formatCount(count), noun, count == 1 ? "" : "s");
}

std::string formatBytes(double bytes) {
    return scaled(bytes / 1024, 1024, {"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"});
}

std::string formatSeconds(double seconds) {
    return seconds == 0 ? "0 s" : scaled(seconds * 1e9, 1000, {"ns", "µs", "ms", "s"});
}

std::string formatRate(double perSecond) {
    return perSecond >= 1e18 ? fmt::format("{:.2e}", perSecond)
                             : scaled(perSecond, 1000, {"", "k", "M", "G", "T", "P"});
}

std::string formatShare(double share) {
    return fmt::format("{:.0f}%", 100 * share);
}

std::string formatChecksum(std::uint64_t checksum) {
    return fmt::format("{:016x}", checksum);
}

std::string systemMessage(int error) {
    return std::generic_category().message(error);
}

} // namespace tessera
