#include "kinds/automata/formats/pattern.h"

#include "base/text.h"

namespace tessera {
namespace {

struct Heading {
    std::string_view letter;
    std::string_view word;
};

constexpr std::array kHeadings{Heading{"#N ", "Name: "}, Heading{"#O ", "Author: "}};

} // namespace

std::string commentText(const std::vector<std::string>& comments, char letter) {
    const std::string marker = lowerCase(std::string{'#', letter});
    std::string text;
    for (const std::string& line : comments) {
        if (lowerCase(line.substr(0, 2)) == marker) {
            text += text.empty() ? "" : " ";
            text += trimmed(std::string_view(line).substr(2));
        }
    }
    return text;
}

std::string proseOf(std::string_view comment) {
    for (const auto& [letter, word] : kHeadings) {
        if (comment.starts_with(letter)) {
            return std::string(word) += comment.substr(letter.size());
        }
    }
    const bool plain = lowerCase(trimmed(comment.substr(0, 3))) == "#c";
    return std::string(comment.substr(plain ? std::min<std::size_t>(3, comment.size()) : 0));
}

std::string commentOf(std::string_view prose) {
    for (const auto& [letter, word] : kHeadings) {
        if (prose.starts_with(word)) {
            return std::string(letter) += prose.substr(word.size());
        }
    }
    return prose.empty() ? "#C" : "#C " + std::string(prose);
}

} // namespace tessera
