#include "kinds/stencils/imported_model.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <sstream>

namespace tessera {
namespace {

/// With nothing that could end a quoted text, and cut short after a whole word if it is long.
std::vector<std::string> quotableWords(std::string text, std::size_t longest) {
    std::ranges::replace(text, '"', '\'');
    std::ranges::replace_if(
        text, [](unsigned char letter) { return letter < ' ' || letter == '\x7F'; }, ' ');
    if (text.size() > longest) {
        text = text.substr(0, text.rfind(' ', longest) + 1) + "...";
    }
    std::istringstream words(text);
    return {std::istream_iterator<std::string>(words), {}};
}

} // namespace

std::string modelHeading(std::string title, std::string about) {
    constexpr std::size_t kLongestTitle = 200;
    constexpr std::size_t kLongestAbout = 16'000;
    constexpr std::size_t kAboutColumns = 90;
    std::vector<std::string> lines;
    for (const std::string& word : quotableWords(std::move(about), kLongestAbout)) {
        if (lines.empty() || lines.back().size() + word.size() > kAboutColumns) {
            lines.push_back(word);
        } else {
            lines.back() += " " + word;
        }
    }
    std::string text = fmt::format("model \"{}\"\n",
                                   fmt::join(quotableWords(std::move(title), kLongestTitle), " "));
    for (const std::string& line : lines) {
        text += fmt::format("about \"{}\"\n", line);
    }
    return text;
}

} // namespace tessera
