#pragma once

#include "base/errors.h"
#include "base/text.h"

#include <fmt/format.h>

namespace tessera {

/// Lists the choices' names for a message, as in "static, dynamic".
template <class Choices> std::string namesOf(const Choices& choices) {
    std::string names;
    for (const auto& choice : choices) {
        names += fmt::format("{}{}", names.empty() ? "" : ", ", nameOf(choice));
    }
    return names;
}

/// The choice whose `nameOf` is `text`, in any letter case. Throws InputError, listing the names.
template <class Choices>
auto parseChoice(std::string_view what, std::string_view text, const Choices& choices) {
    const std::string wanted = lowerCase(trimmed(text));
    for (const auto& choice : choices) {
        if (nameOf(choice) == wanted) {
            return choice;
        }
    }
    throw InputError(
        fmt::format("unknown {} {}: choose from {}", what, inQuotes(text), namesOf(choices)));
}

} // namespace tessera
