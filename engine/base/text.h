#pragma once

#include "base/region.h"

#include <charconv>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tessera {

std::string_view trimmed(std::string_view text);
/// Removes the first word, which ends at any of the separators, and returns it.
std::string_view takeWord(std::string_view& text, std::string_view separators = " \t");
/// Changes only ASCII letters, whatever the locale.
std::string lowerCase(std::string_view text);
/// For messages: in quotes, cut short if long, with control characters escaped.
std::string inQuotes(std::string_view text);

/// Reads a number. Returns nothing unless the whole text is one number that fits the type.
template <class Number> std::optional<Number> parseNumber(std::string_view text) {
    Number value{};
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, value);
    return error == std::errc{} && stop == end ? std::optional(value) : std::nullopt;
}

/// "640x480", or "640" for a square. Throws InputError.
Size parseSize(std::string_view text);
/// One to three sides: "512", "640x480" or "64x64x128". Throws InputError.
std::vector<Index> parseSides(std::string_view text);
/// "a, b or c"
std::string formatChoices(std::span<const std::string> choices);
std::string formatSides(std::span<const Index> sides);
/// "512M", "1.5 GiB" or "4096", in powers of 1024. Throws InputError.
Index parseBytes(std::string_view text);

std::string formatSize(Size size);
/// "1,234,567"
std::string formatCount(Index count);
/// "1 frame", "2,000 frames"
std::string formatCount(Index count, std::string_view noun);
/// "1.50 GiB"
std::string formatBytes(double bytes);
/// "12.3 ms"
std::string formatSeconds(double seconds);
/// "39.1 T"
std::string formatRate(double perSecond);
/// Formats 0.12 as "12%".
std::string formatShare(double share);
std::string formatChecksum(std::uint64_t checksum);
/// The system's words for an `errno` value.
std::string systemMessage(int error);

} // namespace tessera
