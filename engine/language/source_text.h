#pragma once

#include "base/errors.h"
#include "base/text.h"

#include <string>
#include <string_view>
#include <vector>

namespace tessera {

inline constexpr std::size_t kLongestSource = std::size_t{1} << 20U;

/// A byte's offset in a SourceText.
using Place = std::size_t;

/// An InputError that carries the place in the source text where it arose.
class SourceError : public InputError {
public:
    SourceError(const std::string& message, Place where) : InputError(message), place(where) {}

    Place place;
};

/// A program as its author wrote it, for messages that point into it.
class SourceText {
public:
    /// Drops a byte order mark, makes a web page's blanks plain, and makes every line end in LF.
    /// Throws InputError past 1 MiB.
    SourceText(std::string name, std::string_view text);

    const std::string& name() const { return name_; }
    const std::string& text() const { return text_; }
    /// "name:line:column: cause", the line, and a mark under the place.
    std::string pointingAt(Place place, std::string_view cause) const;
    /// Throws SourceError, with that message.
    [[noreturn]] void fail(Place place, std::string_view cause) const;

private:
    std::string name_;
    std::string text_;
};

/// Throws InputError.
SourceText readSource(const std::string& path);
/// ": did you mean NAME?" for the nearest of the names, or nothing if none is near.
std::string suggestionFor(std::string_view misspelt, const std::vector<std::string>& names);

/// The item with this `name`. Throws InputError, with a suggestion.
template <class Items>
const auto& itemNamed(std::string_view what, std::string_view name, const Items& items) {
    std::vector<std::string> names;
    for (const auto& item : items) {
        if (item.name == name) {
            return item;
        }
        names.push_back(item.name);
    }
    throw InputError("there is no " + std::string(what) + ' ' + inQuotes(name) +
                     suggestionFor(name, names));
}

} // namespace tessera
