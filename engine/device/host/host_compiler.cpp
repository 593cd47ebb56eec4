#include "device/host/host_compiler.h"

#include "base/errors.h"
#include "base/process.h"
#include "device/kernel_cache.h"

#include <fmt/format.h>

namespace tessera {
namespace {

std::string compileIn(const std::filesystem::path& folder, const KernelSource& source) {
    const auto compiler = findHostCompiler();
    if (!compiler) {
        throw UnavailableError("this model's kernel needs a C++ compiler: install g++");
    }
    const auto place = [&](const KernelSource::File& file) {
        std::filesystem::path path = folder / file.name;
        std::filesystem::create_directories(path.parent_path());
        writeFile(path, file.text);
        return path;
    };
    for (const KernelSource::File& header : source.headers) {
        place(header);
    }
    const std::filesystem::path output = folder / "compiled.so";
    std::vector<std::string> command{*compiler, place(source.main), "-I", folder, "-o", output};
    command.insert(command.end(), source.options.begin(), source.options.end());

    const Process::Result result = Process(command).finish();
    const auto binary = readFile(output);
    if (!result.succeeded || !binary) {
        throw UnavailableError(
            fmt::format("{} could not compile the kernel: {}", compiler->string(), result.output));
    }
    return *binary;
}

std::filesystem::path buildIn(const std::filesystem::path& folder, KernelSource source,
                              InstructionSet instructionSet) {
    constexpr std::array kTargetFlags{"-msse2", "-mavx2", "-mavx512f"};
    // The kernel's own options come last, and so win.
    source.options.insert(source.options.begin(),
                          {"-std=c++17", "-O2", "-shared", "-fPIC", "-ffp-contract=off",
                           "-DTESSERA_HOST_KERNEL",
                           // Only the maths asks for a fused operation, where that changes no bit.
                           instructionSet == InstructionSet::Sse2 ? "-mno-fma" : "-mfma",
                           kTargetFlags.at(static_cast<std::size_t>(instructionSet))});
    std::filesystem::path library = folder / "kernel.so";
    writeFile(library, cachedKernel(source, "x86-64", [&] { return compileIn(folder, source); }));
    return library;
}

} // namespace

std::optional<std::filesystem::path> findHostCompiler() {
    if (const auto chosen = environmentValue("TESSERA_CXX")) {
        return findProgram(*chosen);
    }
    for (const char* name : {"c++", "g++", "clang++"}) {
        if (auto path = findProgram(name)) {
            return path;
        }
    }
    return std::nullopt;
}

HostModule::HostModule(KernelSource source, InstructionSet instructionSet)
    : library_(buildIn(folder_.path(), std::move(source), instructionSet)) {}

} // namespace tessera
