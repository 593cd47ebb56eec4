#include "cli/run_host.h"
#include "cli/terminal.h"

namespace tessera {
namespace {

struct ConvertOptions {
    std::string from;
    std::string to;
    ModelOptions model;
};

void convert(const ConvertOptions& options) {
    if (options.to.empty()) {
        throw InputError(
            "convert needs a pattern and a file to write, as in: convert in.mcl out.rle");
    }
    const Source source = openSource(options.from);
    std::ranges::for_each(kindOf(source).convert(source, options.model, options.to), printWarning);
}

} // namespace

void addConvertCommand(Command program) {
    const auto owner = std::make_shared<ConvertOptions>();
    ConvertOptions& options = *owner;
    Command command = program.subcommand("convert", "Write a pattern in another format",
                                         [owner] { convert(*owner); });
    command.option("from", "FILE|NAME", "A file, a shipped pattern or an apgcode",
                   [&](const std::string& text) { options.from = text; });
    command.option(
        "to,--out", "FILE",
        "Ending in .rle, .tessera, .mc, .cells, .lif or .png; for a membrane system, .pli",
        [&](const std::string& text) { options.to = text; });
    command.option("--rule", "RULE", "Write this rule, and not the file's",
                   [&](const std::string& text) { options.model.rule = text; });
    command.parameterOptions(options.model);
}

} // namespace tessera
