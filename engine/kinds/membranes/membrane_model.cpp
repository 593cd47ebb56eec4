#include "kinds/membranes/membrane_model.h"

#include "base/choice.h"
#include "device/host/processor.h"
#include "kinds/membranes/families/family.h"
#include "kinds/membranes/generic/generic_simulation.h"

#include <fmt/format.h>

namespace tessera {
namespace {

using membrane::Design;
using membrane::Picture;

/// The generic algorithm replays a family's steps whenever it takes over, and that cannot be
/// cancelled.
constexpr Index kMostReferenceDivisions = 14;

std::unique_ptr<membrane::Family> familyOf(const membrane::Recipe& recipe) {
    const SourceText source(recipe.name, recipe.text);
    switch (recipe.design) {
    case Design::Cells:
        return membrane::makeCellSat(membrane::readDimacs(source));
    case Design::Tissue:
        return membrane::makeTissueSat(membrane::readDimacs(source));
    case Design::Factor:
        return membrane::makeFactorization(trimmed(recipe.text));
    default:
        return nullptr;
    }
}

/// The first line of the comment that a text starts with.
std::string_view openingComment(std::string_view text) {
    text = trimmed(text);
    const bool isComment =
        text.starts_with("/*") || text.starts_with("//") || text.starts_with("c ");
    text = isComment ? text.substr(2, text.find("*/") - 2) : "";
    text.remove_prefix(std::min(text.find_first_not_of(" \t\n*"), text.size()));
    return trimmed(text.substr(0, text.find('\n')));
}

} // namespace

MembraneModel::MembraneModel(membrane::Recipe recipe, const membrane::IncludeLoader& load)
    // Most systems halt within a few hundred steps, so they play slowly.
    : Model(membranesKind(),
            {.workUnit = "firings", .ending = "the system has halted after step", .pace = 10}),
      recipe_(std::move(recipe)), family_(familyOf(recipe_)) {
    const auto include = [&](const std::string& name) {
        if (const auto kept = recipe_.includes.find(name); kept != recipe_.includes.end()) {
            return SourceText(name, kept->second);
        }
        if (!load) {
            throw InputError("there is no file " + inQuotes(name));
        }
        SourceText text = load(name);
        recipe_.includes[name] = text.text();
        return text;
    };
    system_ = std::make_shared<const membrane::System>(
        membrane::expand(membrane::parsePLingua({recipe_.name, definition()}, include)));
}

std::string MembraneModel::about() const {
    const std::string_view comment = openingComment(recipe_.text);
    return std::string(comment) + (family_ && !comment.empty() ? " " : "") +
           (family_ ? family_->about() : "");
}

std::vector<Picture> MembraneModel::pictures() const {
    std::vector pictures{Picture::Objects, Picture::Carpet};
    pictures.insert(pictures.begin(), family_ ? 1 : 0, Picture::Solutions);
    return pictures;
}

FieldView MembraneModel::viewOf(Picture picture) const {
    // The first membrane that is not an outer one.
    return {.layer = static_cast<Index>(picture),
            .position = std::min(membrane::kFirstLeaf, std::ssize(system_->start) - 1),
            .colours = picture == Picture::Carpet ? ColourMap::Inferno : ColourMap::Viridis};
}

std::string MembraneModel::name() const {
    return recipe_.design == Design::Factor ? fmt::format("factor {}", trimmed(recipe_.text))
                                            : std::filesystem::path(recipe_.name).stem().string();
}

std::string MembraneModel::definition() const {
    return family_ ? family_->program() : recipe_.text;
}

std::vector<std::string> MembraneModel::algorithms() const {
    return family_ ? std::vector<std::string>{"specific", "generic"}
                   : std::vector<std::string>{"generic"};
}

std::unique_ptr<Simulation> MembraneModel::makeOnDevice(const Execution& execution) const {
    // `reference` is the oracle, and so uses no family's shortcuts unless it is told to.
    const bool isPlain = execution.algorithm.empty() && execution.backend == Backend::Reference;
    Execution named = resolved(execution);
    named.algorithm =
        family_ && !isPlain && execution.algorithm != "generic" ? "specific" : "generic";
    if (named.algorithm == "specific") {
        return membrane::makeStagedSimulation(*this, named);
    }
    if (family_ && family_->divisions() > kMostReferenceDivisions) {
        throw UnavailableError(fmt::format("{} takes up to 2^{} membranes of this family, "
                                           "and {} makes 2^{}",
                                           isPlain ? "reference" : "the generic algorithm",
                                           kMostReferenceDivisions, name(), family_->divisions()));
    }
    return membrane::makeGenericSimulation(*this, named);
}

std::vector<Index> MembraneModel::sides() const {
    return {std::ssize(system_->objects), std::ssize(system_->rules)};
}

Keys MembraneModel::keys() const {
    Keys keys{{"design", std::string(nameOf(recipe_.design))}, {"definition", recipe_.text}};
    for (const auto& [name, text] : recipe_.includes) {
        keys.insert(keys.end(), {{"include", name}, {"definition", text}});
    }
    return keys;
}

Keys MembraneModel::keysOfState(const Simulation& simulation) const {
    return {{"chunks", std::to_string(simulation.expect<ChunkedSimulation>().chunkCount())}};
}

std::vector<Format> MembraneModel::formats() const {
    const auto writeSystem = [this](const std::filesystem::path& path, const Saving&) {
        writeFile(path, definition());
    };
    return {{"P-Lingua", ".pli", writeSystem},
            Model::formats().front(),
            {"CSV tables", ".csv", saveCarpetTable, false, "--carpet"},
            {"PNG images", ".png", saveCarpetImage, false, "--carpet"}};
}

std::vector<std::string> MembraneModel::layerNames() const {
    return {"objects", "carpet", "solutions"};
}

FieldView MembraneModel::viewFor(const ViewRequest& request) const {
    if (request.slice || request.volume) {
        throw InputError("--slice and --volume apply only to 3-D models");
    }
    return request.layer ? viewOf(parseChoice("picture", *request.layer, pictures())) : firstView();
}

} // namespace tessera
