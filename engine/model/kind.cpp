#include "model/kind.h"

#include <fmt/format.h>

namespace tessera {
namespace {

bool hasExtensionOf(const Kind& kind, std::filesystem::path name) {
    name = hasExtension(name, ".gz") ? name.stem() : name;
    return std::ranges::any_of(kind.facts().extensions, [&](std::string_view extension) {
        return hasExtension(name, extension);
    });
}

/// Whatever else is wrong with the header is left to the kind's reader.
const Kind& kindOfSnapshot(std::string_view start) {
    constexpr std::size_t kBeforeHeader = 40;
    for (const auto& [key, value] : keysIn(start.substr(std::min(start.size(), kBeforeHeader)))) {
        if (key == "family") {
            return kindOfFamily(value);
        }
    }
    return *kinds().front();
}

} // namespace

std::optional<std::string> ModelOptions::valueOf(const std::string& option) const {
    const auto found = declared.find(option);
    return found != declared.end() ? std::optional(found->second) : std::nullopt;
}

void ModelOptions::allowOnly(const std::vector<std::string_view>& allowed,
                             std::string_view subject) const {
    std::vector<std::pair<std::string_view, bool>> options{
        {"--rule", rule.has_value()},   {"--size", size.has_value()},
        {"--edges", edges.has_value()}, {"--random", density.has_value()},
        {"--seed", seed.has_value()},   {"--start", !starts.empty()},
        {"--set", !parameters.empty()}};
    for (const auto& [name, value] : declared) {
        options.emplace_back(name, true);
    }
    for (const auto& [name, given] : options) {
        if (given && std::ranges::count(allowed, name) == 0) {
            throw InputError(fmt::format("{} does not apply to {}", name, subject));
        }
    }
}

std::vector<Kind::Listing> Kind::listings() const {
    return {{facts_.listing, [this] {
                 Keys lines;
                 for (const auto& [name, bytes] : shipped()) {
                     const Source source{std::string(name), std::string(bytes)};
                     lines.emplace_back(std::filesystem::path(name).stem(),
                                        load(source, {}, {}).model->about());
                 }
                 std::ranges::sort(lines);
                 return lines;
             }}};
}

std::shared_ptr<const Model> Kind::modelOf(const Keys& /*keys*/) const {
    throw Error(fmt::format("{} has no blocks", facts_.noun));
}

std::vector<std::string> Kind::convert(const Source& source, const ModelOptions& /*options*/,
                                       const std::filesystem::path& /*to*/) const {
    throw InputError(
        fmt::format("{} is {}, and no pattern: tessera-cli run --steps 0 --out saves it",
                    inQuotes(source.name()), facts_.noun));
}

const Kind& kindOfFamily(std::string_view family) {
    for (const Kind* kind : kinds()) {
        if (kind->facts().snapshot.family == family) {
            return *kind;
        }
    }
    throw InputError(fmt::format("it is damaged, or a model of the family {} needs a later Tessera",
                                 inQuotes(family)));
}

const Kind& kindOf(const Source& source) {
    if (source.isSnapshot()) {
        return *naming(source.name(), [&] { return &kindOfSnapshot(source.start()); });
    }
    const Kind* best = nullptr;
    int bestWeight = 0;
    std::vector<std::string> nouns;
    for (const Kind* kind : kinds()) {
        const auto isSource = [&](const EmbeddedFile& file) { return file.name == source.name(); };
        if (!source.path() && std::ranges::any_of(kind->shipped(), isSource)) {
            return *kind;
        }
        const int weight = static_cast<int>(kind->recognise(source.start())) +
                           (hasExtensionOf(*kind, source.name()) ? 2 : 0);
        best = weight > bestWeight ? kind : best;
        bestWeight = std::max(weight, bestWeight);
        nouns.emplace_back(kind->facts().noun);
    }
    if (best == nullptr) {
        throw InputError(source.name() + (source.start().empty()
                                              ? ": it is empty"
                                              : ": it does not look like " + formatChoices(nouns)));
    }
    return *best;
}

std::optional<Source> shippedSource(const std::string& name) {
    for (const Kind* kind : kinds()) {
        for (const EmbeddedFile& file : kind->shipped()) {
            if (std::filesystem::path(file.name).stem() == lowerCase(name)) {
                return Source(std::string(file.name), std::string(file.bytes));
            }
        }
    }
    return std::nullopt;
}

Source openSource(const std::string& fileOrName, const Progress& progress) {
    std::error_code missing;
    const auto status = std::filesystem::status(fileOrName, missing);
    if ((exists(status) && !is_directory(status)) ||
        fileOrName.find_first_of("./") != std::string::npos) {
        return Source::ofFile(fileOrName, progress);
    }
    if (std::optional<Source> shipped = shippedSource(fileOrName)) {
        return std::move(*shipped);
    }
    if (kinds().front()->recognise(fileOrName) == Kind::Likeness::Certain) {
        return {"apgcode", fileOrName};
    }
    throw InputError(inQuotes(fileOrName) +
                     " is neither a file nor a shipped pattern: tessera-cli list names those");
}

Scenario loadScenario(const Source& source, const ModelOptions& options, const Loading& loading) {
    return kindOf(source).load(source, options, loading);
}

Scenario loadScenario(const ModelOptions& options, const Loading& loading) {
    return options.source
               ? loadScenario(openSource(*options.source, loading.progress), options, loading)
               : kinds().front()->load({"", ""}, options, loading);
}

} // namespace tessera
