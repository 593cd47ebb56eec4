#include "kinds/automata/formats/pattern_reader.h"

#include "kinds/automata/automaton.h"
#include "kinds/automata/formats/readers/pattern_draft.h"

#include <fmt/format.h>

namespace tessera {
namespace {

using FormatReader = Pattern (*)(PatternDraft&);

constexpr std::array<std::pair<std::string_view, std::string_view>, 6> kUnreadable{{
    {"PK\x03\x04", "a zip archive: unpack it, and open the pattern inside"},
    {"\xFF\xFE", "UTF-16 text: save it as UTF-8"},
    {"\xFE\xFF", "UTF-16 text: save it as UTF-8"},
    {"GIF8", "a GIF image: convert it to PNG"},
    {"\xFF\xD8\xFF", "a JPEG image: convert it to PNG"},
    {"@RULE", "a rule file and not a pattern: choose it as the rule"},
}};

/// Counts, or $ between rows, tell runs from a picture that is drawn in the same letters.
bool looksLikeRuns(std::string_view line) {
    const auto has = [&](std::string_view any) {
        return line.find_first_of(any) != std::string::npos;
    };
    return has("0123456789") || line.ends_with('!') || (has("$") && has("bo"));
}

/// Of a line in lower case. Null if the line could start several formats, or none.
FormatReader readerNamedBy(std::string_view line) {
    if (line.starts_with("#life 1.0")) {
        return readLife;
    }
    if (line.starts_with("#mcell")) {
        return readMCell;
    }
    if (line.starts_with("[m2]")) {
        return readMacrocell;
    }
    if (looksLikeApgcode(line)) {
        return readApgcode;
    }
    return isRleHeader(line) ? readRle : nullptr;
}

/// For a file with no header, from its first line that is not a comment.
FormatReader readerOfBody(std::string_view line, bool afterHash) {
    const auto only = [&](std::string_view all) {
        return line.find_first_not_of(all) == std::string::npos;
    };
    if (only("0123456789- \t") && line.find_first_of(" \t") != std::string::npos) {
        return readLife;
    }
    if (looksLikeRuns(line) || (afterHash && line.find('b') != std::string::npos)) {
        return readRle;
    }
    return afterHash ? readLife : readPlaintext;
}

/// Whether a line has only what runs, pictures and coordinates are written in.
bool looksLikeCells(std::string_view line) {
    return line.find_first_not_of("0123456789ABCDEFGHIJKLMNOPQRSTUVWXbopqrstuvwxy.,_*@$!- \t") ==
               std::string::npos &&
           (line.find(',') == std::string::npos ||
            line.find_first_of("0123456789") == std::string::npos);
}

struct Guess {
    FormatReader reader = readRle;
    Kind::Likeness likeness = Kind::Likeness::None;
};

/// It looks past whatever a web page has put before the pattern.
Guess guessFromText(std::string_view start) {
    using enum Kind::Likeness;
    PatternInput lines(bytesOf(start.substr(0, start.find('\0'))), "");
    std::optional<Guess> guess;
    bool afterHash = false;
    while (const auto next = lines.nextLine()) {
        const std::string line = lowerCase(trimmed(*next));
        if (const FormatReader named = readerNamedBy(line);
            named != nullptr && (!guess || named != readApgcode)) {
            return {named, guess ? Possible : Certain};
        }
        if (line.starts_with('!') && !guess && !afterHash) {
            return {readPlaintext, Possible};
        }
        if (line.starts_with('#')) {
            afterHash = true;
        } else if (!guess && !line.empty()) {
            guess = {readerOfBody(line, afterHash),
                     looksLikeCells(next->substr(0, next->find('!'))) ? Possible : None};
        }
    }
    return guess.value_or(Guess{.likeness = afterHash ? Possible : None});
}

FormatReader readerOf(std::string_view start) {
    for (const auto& [magic, kind] : kUnreadable) {
        if (start.starts_with(magic)) {
            throw InputError(fmt::format("this is {}", kind));
        }
    }
    if (start.starts_with(kSnapshotMagic)) {
        return readSnapshot;
    }
    return start.starts_with("\x89PNG") ? readPng : guessFromText(start).reader;
}

Pattern readInput(PatternInput input, const ReadOptions& options,
                  std::optional<std::filesystem::path> folder) {
    PatternDraft draft(input, options, std::move(folder));
    try {
        return readerOf(input.start())(draft);
    } catch (const PlacedError&) {
        throw;
    } catch (const InputError& error) {
        throw PlacedError(input.place(), error.what());
    }
}

} // namespace

Pattern readPattern(std::string_view text, std::string_view name, const ReadOptions& options) {
    return readInput({bytesOf(text), std::string(name)}, options, std::nullopt);
}

Pattern readPattern(const Source& source, const ReadOptions& options) {
    const auto& path = source.path();
    return readInput({source.bytes(), source.name()}, options,
                     path ? std::optional(absolute(*path).parent_path()) : std::nullopt);
}

Pattern loadPattern(const std::string& fileOrName, const ReadOptions& options) {
    const Source source = openSource(fileOrName);
    if (const Kind& kind = kindOf(source); &kind != &automataKind()) {
        throw InputError(
            fmt::format("{} is {}, and no pattern", inQuotes(fileOrName), kind.facts().noun));
    }
    return readPattern(source, options);
}

Kind::Likeness likenessToPattern(std::string_view start) {
    // The reader has advice for each of the unreadable ones.
    const auto isAtStart = [&](const auto& unreadable) {
        return start.starts_with(unreadable.first);
    };
    return start.starts_with("\x89PNG") || std::ranges::any_of(kUnreadable, isAtStart)
               ? Kind::Likeness::Possible
               : guessFromText(start).likeness;
}

} // namespace tessera
