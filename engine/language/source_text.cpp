#include "language/source_text.h"

#include <fmt/format.h>

#include <fstream>
#include <numeric>
#include <utility>

namespace tessera {
namespace {

std::size_t editDistance(std::string_view from, std::string_view to) {
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : from) {
        std::size_t diagonal = row[0]++;
        for (std::size_t column = 1; column < row.size(); ++column) {
            const std::size_t replaced = diagonal + (letter == to[column - 1] ? 0 : 1);
            diagonal = std::exchange(row[column],
                                     std::min({replaced, row[column] + 1, row[column - 1] + 1}));
        }
    }
    return row.back();
}

bool continuesCharacter(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
}

} // namespace

SourceText::SourceText(std::string name, std::string_view text) : name_(std::move(name)) {
    if (text.size() > kLongestSource) {
        throw InputError(name_ + ": a model's text passes the limit of 1 MiB");
    }
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
        throw InputError(name_ + ": this is UTF-16 text: save it as UTF-8");
    }
    text.remove_prefix(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text.substr(at, 2) == "\xC2\xA0") {
            text_ += ' ';
            ++at;
        } else if (text.substr(at, 2) != "\r\n") {
            text_ += text[at] == '\r' ? '\n' : text[at];
        }
    }
}

std::string SourceText::pointingAt(Place place, std::string_view cause) const {
    constexpr std::size_t kContext = 100;
    const std::string_view before = std::string_view(text_).substr(0, place);
    const std::string_view lead = before.substr(before.rfind('\n') + 1);
    const auto characters = [](std::string_view bytes) {
        return bytes.size() - std::ranges::count_if(bytes, continuesCharacter);
    };
    const std::string_view shown = lead.substr(lead.size() - std::min(lead.size(), kContext));
    std::string line = std::string(shown) +
                       text_.substr(place, std::min(text_.find('\n', place) - place, kContext));
    std::ranges::replace_if(
        line, [](char byte) { return byte >= 0 && byte < ' '; }, ' ');
    return fmt::format("{}:{}:{}: {}\n    {}\n    {:>{}}", name_,
                       std::ranges::count(before, '\n') + 1, characters(lead) + 1, cause, line, '^',
                       characters(shown) + 1);
}

void SourceText::fail(Place place, std::string_view cause) const {
    throw SourceError(pointingAt(place, cause), place);
}

SourceText readSource(const std::string& path) {
    // One byte more than is allowed is enough to refuse it.
    std::string text(kLongestSource + 1, '\0');
    std::ifstream file(path, std::ios::binary);
    if (!file || file.read(text.data(), std::ssize(text)).bad()) {
        throw InputError(fmt::format("cannot read {}: {}", path, systemMessage(errno)));
    }
    return {path, text.substr(0, file.gcount())};
}

std::string suggestionFor(std::string_view misspelt, const std::vector<std::string>& names) {
    std::size_t nearest = (misspelt.size() + 1) / 3 + (misspelt.size() > 3 ? 2 : 1);
    std::string suggestion;
    for (const std::string& name : names) {
        if (const std::size_t distance = editDistance(lowerCase(misspelt), lowerCase(name));
            distance < nearest) {
            nearest = distance;
            suggestion = ": did you mean " + name + '?';
        }
    }
    return suggestion;
}

} // namespace tessera
