#include "cli/run_host.h"
#include "cli/terminal.h"
#include "device/host/host_compiler.h"
#include "device/host/host_memory.h"
#include "device/host/processor.h"
#include "device/kernel_cache.h"
#include "distribute/backends.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace tessera {
namespace {

void printInfoJson() {
    auto backends = nlohmann::ordered_json::array();
    for (const Backend backend : kBackends) {
        const BackendInfo info = describe(backend);
        backends.push_back(
            {{"name", nameOf(backend)}, {"available", info.available}, {"detail", info.detail}});
    }
    const auto compiler = findHostCompiler();
    printJson({{"version", TESSERA_VERSION},
               {"processor", processorName()},
               {"cores", coreCount()},
               {"instruction_set", nameOf(widestInstructionSet())},
               {"available_memory_bytes", availableHostMemory()},
               {"compiler", compiler ? nlohmann::ordered_json(compiler->string()) : nullptr},
               {"kernel_cache", kernelCacheFolder().string()},
               {"backends", backends}});
}

void printInfoText() {
    std::string text = fmt::format(
        "Tessera {}\nprocessor     {}\nmemory        {} available\ncompiler      {}\nkernel cache  "
        "{}\n\n",
        TESSERA_VERSION, processorName(), formatBytes(static_cast<double>(availableHostMemory())),
        findHostCompiler().value_or("none: rules other than Life need g++ or clang++").string(),
        kernelCacheFolder().string());
    for (const Backend backend : kBackends) {
        const BackendInfo info = describe(backend);
        text += fmt::format("{:<13} {}{}\n", nameOf(backend),
                            info.available ? "" : "unavailable: ", info.detail);
    }
    printResult(text);
}

} // namespace

void addInfoCommand(Command program) {
    const auto json = std::make_shared<bool>(false);
    program
        .subcommand("info", "Describe this machine and its backends",
                    [json] { *json ? printInfoJson() : printInfoText(); })
        .flag("--json", *json, "Print one JSON object");
}

} // namespace tessera
