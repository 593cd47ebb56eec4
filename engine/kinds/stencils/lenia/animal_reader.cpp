#include "kinds/stencils/lenia/animals.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/files.h"
#include "kinds/stencils/compiler/syntax.h"
#include <cmath>

namespace tessera::lenia {
namespace {

using Json = nlohmann::json;

constexpr std::size_t kLongestFile = 16U << 20U;
constexpr Index kMostKernels = 30;
constexpr Index kMostRings = 32;
constexpr Index kMostChannels = 8;
constexpr Index kMostTaxa = 9;

std::string_view fromFirstSign(std::string_view text) {
    return text.substr(std::min(text.size(), text.find_first_not_of("\xEF\xBB\xBF \t\r\n")));
}

/// Lenia saves single animals, and appends those that it finds with a comma after each.
Json listIn(std::string_view text) {
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
        throw InputError("this is UTF-16 text: save it as UTF-8");
    }
    if (fromFirstSign(text).starts_with('[')) {
        return Json::parse(text);
    }
    text = fromFirstSign(text);
    return Json::parse(fmt::format("[{}]", text.substr(0, text.find_last_not_of(", \t\r\n") + 1)));
}

/// An item that may stand alone or in a list.
std::vector<const Json*> itemsOf(const Json& value, const char* what, Index most) {
    if (!value.is_array()) {
        return {&value};
    }
    if (value.empty() || std::ssize(value) > most) {
        throw InputError(fmt::format("it must have from 1 to {} {}", most, what));
    }
    std::vector<const Json*> items(value.size());
    std::ranges::transform(value, items.begin(), [](const Json& item) { return &item; });
    return items;
}

double checked(const Json& value, const char* key, double least, double most) {
    if (!value.is_number() || value.get<double>() < least || value.get<double>() > most) {
        throw InputError(fmt::format("{} must be a number from {} to {}", key, least, most));
    }
    return value.get<double>();
}

double numberAt(const Json& params, const char* key, double least, double most,
                std::optional<double> usual = {}) {
    if (!params.contains(key)) {
        return usual ? *usual : throw InputError(fmt::format("{} is missing", key));
    }
    return checked(params.at(key), key, least, most);
}

Index wholeOf(double number, const char* key) {
    if (number != std::floor(number)) {
        throw InputError(fmt::format("{} must be a whole number", key));
    }
    return static_cast<Index>(number);
}

std::vector<double> ringsIn(const std::string& fractions) {
    constexpr double kHighest = 1e6;
    std::vector<double> rings;
    for (std::string_view rest = fractions; !rest.empty() && std::ssize(rings) <= kMostRings;) {
        std::string_view fraction = takeWord(rest, ",");
        const auto above = parseNumber<double>(trimmed(takeWord(fraction, "/")));
        const auto below = parseNumber<double>(fraction.empty() ? "1" : trimmed(fraction));
        rings.push_back(above && below ? *above / *below : NAN);
    }
    if (std::ssize(rings) > kMostRings ||
        !std::ranges::all_of(rings, [&](double ring) { return ring >= 0 && ring <= kHighest; }) ||
        std::ranges::count(rings, 0.0) == std::ssize(rings)) {
        throw InputError(
            fmt::format("b must be up to {} heights such as \"1,2/3\", and not all 0", kMostRings));
    }
    return rings;
}

Kernel kernelOf(const Json& params, Index channels) {
    Kernel kernel{.rings = ringsIn(params.value("b", "1")),
                  .shape = wholeOf(numberAt(params, "kn", 1, 4, 1), "kn"),
                  .reach = numberAt(params, "r", 0.01, 10, 1),
                  .centre = numberAt(params, "m", -10, 10),
                  .spread = numberAt(params, "s", 1e-6, 10),
                  .weight = numberAt(params, "h", 0, 1000, 1)};
    if (params.contains("c")) {
        const auto channelAt = [&](std::size_t end) {
            return wholeOf(
                checked(params.at("c").at(end), "c", 0, static_cast<double>(channels - 1)), "c");
        };
        kernel.from = channelAt(0);
        kernel.to = channelAt(1);
    }
    return kernel;
}

void readRule(const Json& entry, Animal& animal) {
    for (const Json* channel : itemsOf(entry.at("cells"), "channels", kMostChannels)) {
        animal.cells.push_back(channel->get<std::string>());
    }
    const std::vector<const Json*> kernels = itemsOf(entry.at("params"), "kernels", kMostKernels);
    animal.radius = numberAt(*kernels.front(), "R", 1, 256);
    animal.stepsInUnit = numberAt(*kernels.front(), "T", 0.01, 1e6);
    animal.growth = wholeOf(numberAt(*kernels.front(), "gn", 1, 3, 1), "gn");
    for (const Json* params : kernels) {
        animal.kernels.push_back(kernelOf(*params, std::ssize(animal.cells)));
    }
}

/// With the library's complaints as InputErrors.
template <class Read> auto readingJson(const std::string& subject, const Read& read) {
    return naming(subject, [&] {
        try {
            return read();
        } catch (const Json::exception& error) {
            // It starts with the exception's name in brackets, and may end with any bytes.
            const std::string_view message = error.what();
            throw InputError(std::string(
                message.substr(0, message.find("; last read")).substr(message.find(' ') + 1)));
        }
    });
}

std::vector<Animal> animalsIn(const Json& list) {
    constexpr std::size_t kLongestTaxon = 200;
    std::vector<Animal> animals;
    std::vector<std::string> taxa;
    for (const Json& entry : list) {
        if (!entry.is_object()) {
            continue;
        }
        Animal animal{entry.value("code", ""), entry.value("name", ""), taxa};
        if (entry.contains("params")) {
            readingJson(fmt::format("animal {}", animals.size() + 1),
                        [&] { readRule(entry, animal); });
            animals.push_back(std::move(animal));
        } else if (animal.code.starts_with('>')) {
            taxa.resize(std::clamp<Index>(parseNumber<Index>(animal.code.substr(1)).value_or(1), 1,
                                          kMostTaxa) -
                        1);
            taxa.push_back(animal.name.substr(0, kLongestTaxon));
        }
    }
    if (animals.empty()) {
        throw InputError("it has none of Lenia's animals");
    }
    return animals;
}

} // namespace

bool looksLikeAnimals(std::string_view start) {
    return fromFirstSign(start).find_first_of("[{") == 0 &&
           start.find(R"("params")") != std::string::npos &&
           start.find(R"("cells")") != std::string::npos;
}

bool holdsAnimals(const Source& source) {
    return looksLikeAnimals(source.start()) ||
           (hasExtension(source.name(), ".json") && !stencil::looksLikeModel(source.start()));
}

std::vector<Animal> readAnimals(const Source& source) {
    return readingJson(source.name(), [&] {
        std::string text(kLongestFile + 1, '\0');
        text.resize(source.bytes()(text));
        if (text.size() > kLongestFile) {
            throw InputError("a file of animals passes the limit of 16 MiB");
        }
        return animalsIn(listIn(text));
    });
}

const Animal& animalCalled(const std::vector<Animal>& animals, const std::string& name) {
    if (const auto number = parseNumber<Index>(name);
        number && *number >= 1 && *number <= std::ssize(animals)) {
        return animals[*number - 1];
    }
    // Some codes differ only in case.
    auto found = std::ranges::find(animals, name, &Animal::code);
    if (found == animals.end()) {
        found = std::ranges::find_if(animals, [&](const Animal& animal) {
            return lowerCase(animal.name) == lowerCase(name) ||
                   lowerCase(animal.code) == lowerCase(name);
        });
    }
    if (found == animals.end()) {
        throw InputError(
            fmt::format("there is no animal {}: give a name, a code, or a number from 1 to {}",
                        inQuotes(name), animals.size()));
    }
    return *found;
}

} // namespace tessera::lenia
