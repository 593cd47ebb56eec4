#include "base/choice.h"
#include "embedded/membrane_files.h"
#include "kinds/membranes/membrane_simulation.h"
#include "model/kind.h"

#include <fmt/format.h>

namespace tessera {
namespace {

using membrane::Design;
using membrane::Recipe;

/// It has no file, since a number is all that describes it.
constexpr std::string_view kFactorName = "factor";

Recipe recipeOfFactor(const ModelOptions& options) {
    Recipe recipe{std::string(kFactorName), Design::Factor, "35"};
    for (const auto& [name, value] : options.parameters) {
        if (lowerCase(name) != "x") {
            throw InputError("--set: factor has only x, and no " + inQuotes(name));
        }
        recipe.text = fmt::format("{}", value);
    }
    return recipe;
}

/// Whether comments, if any, are followed by DIMACS's header.
bool looksLikeFormula(std::string_view start) {
    const SourceText plain(
        "", start.substr(start.starts_with("\xFF") || start.starts_with("\xFE") ? 1 : 0,
                         kLongestSource));
    for (std::string_view rest = plain.text(); !rest.empty();) {
        const std::string line = lowerCase(trimmed(takeWord(rest, "\n")));
        if (std::string_view words = line; !line.empty() && !line.starts_with('c')) {
            return takeWord(words) == "p" && takeWord(words) == "cnf";
        }
    }
    return false;
}

Recipe recipeOf(const Source& source, const ModelOptions& options) {
    if (!source.path() && source.name() == kFactorName) {
        options.allowOnly({"--seed", "--set"}, "this membrane system");
        return recipeOfFactor(options);
    }
    const std::string name = lowerCase(source.name());
    const bool isFormula =
        looksLikeFormula(source.start()) ||
        (!membrane::looksLikePLingua(source.start()) && name.find(".pli") == std::string::npos);
    options.allowOnly({"--seed", isFormula ? "--design" : ""}, "this membrane system");
    const std::string design = options.valueOf("--design").value_or("cells");
    return {source.name(),
            isFormula ? parseChoice("design", design, membrane::kSatDesigns) : Design::PLingua,
            source.text().text()};
}

Recipe recipeOfKeys(const SavedState& saved, const std::string& name) {
    Recipe recipe{name};
    std::string* text = &recipe.text;
    for (const auto& [key, value] : saved.keys) {
        if (key == "design") {
            recipe.design = parseChoice("design", value, membrane::kDesigns);
        } else if (key == "include") {
            text = &recipe.includes[value];
        } else if (key == "definition") {
            *text += value + '\n';
        }
    }
    return recipe;
}

Scenario scenarioOfSavedSystem(const Source& source) {
    const auto saved = std::make_shared<const SavedState>(source);
    const auto fill = [saved](Simulation& simulation) {
        saved->restoreChunks(simulation);
        const auto& system = simulation.expect<MembraneSimulation>();
        requireUndamaged(std::ssize(saved->records) >=
                             system.chunkCount() - system.carpetChunks() &&
                         system.carpet().steps() == saved->generation);
    };
    return {.model = std::make_shared<MembraneModel>(recipeOfKeys(*saved, source.name())),
            .generation = saved->generation,
            .fill = fill,
            .bytes = [saved] { return saved->bytes(); }};
}

class MembranesKind final : public Kind {
public:
    MembranesKind()
        : Kind({.snapshot = {"membranes", 2},
                .noun = "a membrane system",
                .listing = "membranes",
                .extensions = {".pli", ".cnf", ".dimacs"},
                .options = {{"--design", "cells|tissue",
                             "The membrane system that solves a .cnf file (default cells)"},
                            {"--carpet", "FILE", "Save a membrane system's carpet as .csv or .png",
                             true}}}) {}

    std::vector<EmbeddedFile> shipped() const override {
        std::vector<EmbeddedFile> files(membraneFiles().begin(), membraneFiles().end());
        files.push_back({kFactorName, ""});
        return files;
    }

    Likeness recognise(std::string_view start) const override {
        return looksLikeFormula(start) || membrane::looksLikePLingua(start) ? Likeness::Certain
                                                                            : Likeness::None;
    }

    Scenario load(const Source& source, const ModelOptions& options,
                  const Loading& /*loading*/) const override {
        if (source.isSnapshot()) {
            options.allowOnly({"--seed"}, "a snapshot of membranes");
            return naming(source.name(), [&] { return scenarioOfSavedSystem(source); });
        }
        return startOf(std::make_shared<MembraneModel>(
            recipeOf(source, options), [&](const std::string& name) {
                return readSource(source.path().value_or("").parent_path() / name);
            }));
    }

    std::vector<std::string> convert(const Source& source, const ModelOptions& options,
                                     const std::filesystem::path& to) const override {
        if (!hasExtension(to, ".pli")) {
            throw InputError("a membrane system can be converted only to .pli");
        }
        writeFile(to, load(source, options, {}).model->expect<MembraneModel>().definition());
        return {};
    }
};

} // namespace

const Kind& membranesKind() {
    static const MembranesKind kKind;
    return kKind;
}

} // namespace tessera
