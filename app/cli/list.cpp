#include "base/choice.h"
#include "cli/run_host.h"
#include "cli/terminal.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace tessera {
namespace {

struct NamedListing : Kind::Listing {};

std::string_view nameOf(const NamedListing& listing) {
    return listing.name;
}

} // namespace

void addListCommand(Command program) {
    std::vector<NamedListing> listings;
    std::vector<std::string_view> names;
    for (const Kind* kind : kinds()) {
        for (const Kind::Listing& listing : kind->listings()) {
            listings.push_back({listing});
            names.push_back(listing.name);
        }
    }
    const auto chosen = std::make_shared<NamedListing>(listings.front());
    const auto print = [chosen] {
        for (const auto& [name, text] : chosen->lines()) {
            printResult(fmt::format("{:<28} {}\n", name, text));
        }
    };
    program.subcommand("list", "Name the shipped patterns, rules or models", print)
        .option("what", fmt::to_string(fmt::join(names, "|")),
                fmt::format("Default: {}", names.front()),
                [=](const std::string& text) { *chosen = parseChoice("list", text, listings); });
}

} // namespace tessera
