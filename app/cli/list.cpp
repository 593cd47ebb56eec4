#include "base/choice.h"
#include "cli/subcommands.h"
#include "cli/terminal.h"
#include "kinds/automata/formats/pattern_library.h"
#include "kinds/automata/rules/files/rule_folders.h"
#include "kinds/automata/rules/rule_parser.h"
#include "kinds/membranes/membrane_scenario.h"
#include "kinds/stencils/compiler/program.h"
#include "kinds/stencils/model_library.h"

#include "kinds/arrays/array_scenario.h"
#include <fmt/format.h>

namespace tessera {
namespace {

void listPatterns() {
    for (const EmbeddedFile& file : shippedPatterns()) {
        const Pattern pattern = readPattern(file.bytes, file.name);
        printResult(fmt::format("{:<28} {:<14} {}\n",
                                std::filesystem::path(file.name).stem().string(),
                                pattern.rule->name, commentText(pattern.comments, 'O')));
    }
}

void listRules() {
    for (const auto& [name, rule] : namedRules()) {
        printResult(fmt::format("{:<28} {}\n", name, rule));
    }
    for (const std::filesystem::path& file : ruleFilesInFolders()) {
        printResult(fmt::format("{:<28} {}\n", file.stem().string(), file.string()));
    }
}

void listModels() {
    for (const EmbeddedFile& file : stencil::shippedModels()) {
        printResult(fmt::format("{:<28} {}\n", std::filesystem::path(file.name).stem().string(),
                                stencil::lower({std::string(file.name), file.bytes}).about));
    }
}

void listSystems() {
    for (const std::string& name : shippedSystems()) {
        printResult(fmt::format("{:<28} {}\n", name, shippedSystem(name)->about()));
    }
}

void listPrograms() {
    for (const EmbeddedFile& file : shippedPrograms()) {
        printResult(fmt::format("{:<28} {}\n", std::filesystem::path(file.name).stem().string(),
                                array::lower({std::string(file.name), file.bytes}).about));
    }
}

struct Listing {
    std::string_view name;
    void (*print)();
};

constexpr std::array kListings{Listing{"patterns", listPatterns}, Listing{"rules", listRules},
                               Listing{"models", listModels}, Listing{"membranes", listSystems},
                               Listing{"programs", listPrograms}};

std::string_view nameOf(const Listing& listing) {
    return listing.name;
}

} // namespace

void addListCommand(Command program) {
    const auto chosen = std::make_shared<Listing>(kListings.front());
    program
        .subcommand(
            "list",
            "Name the shipped patterns, rules, stencil models, membrane systems or array programs",
            [chosen] { chosen->print(); })
        .option(
            "what", "patterns|rules|models|membranes|programs", "Default: patterns",
            [chosen](const std::string& text) { *chosen = parseChoice("list", text, kListings); });
}

} // namespace tessera
