#include "kinds/automata/kernel_sources.h"

#include "embedded/automata_kernel_texts.h"
#include "kinds/automata/kernels/cuda_pass.h"

#include <fmt/format.h>

namespace tessera {
namespace {

/// One unit that includes each of the files.
KernelSource sourceOf(const std::string& name, const std::vector<std::string_view>& files,
                      const RuleProgram& program) {
    KernelSource source{.main = {name, ""}, .headers = {{"rule.h", program.header}}};
    for (const std::string_view file : files) {
        source.main.text += fmt::format("#include \"kinds/automata/kernels/{}\"\n", file);
    }
    for (const EmbeddedFile& embedded : automataKernelTexts()) {
        source.headers.push_back(
            {"kinds/automata/kernels/" + std::string(embedded.name), std::string(embedded.bytes)});
    }
    return source;
}

} // namespace

KernelSource cpuKernelSource(const RuleProgram& program, bool withDensePass) {
    std::vector<std::string_view> files{"cpu_patches.cpp", "cpu_rows.cpp"};
    if (withDensePass) {
        files.emplace_back("cpu_pass.cpp");
    }
    KernelSource source = sourceOf("kernel.cpp", files, program);
    source.options = {fmt::format("-DTESSERA_PASS_NAME={}", kCpuPassName),
                      fmt::format("-DTESSERA_PATCHES_NAME={}", kCpuPatchesName),
                      fmt::format("-DTESSERA_ROWS_NAME={}", kCpuRowsName)};
    return source;
}

KernelSource cpuSoupSource(const RuleProgram& program) {
    KernelSource source = sourceOf("kernel.cpp", {"cpu_soups.cpp"}, program);
    source.options = {fmt::format("-DTESSERA_SOUPS_NAME={}", kCpuSoupsName)};
    return source;
}

KernelSource cudaKernelSource(const RuleProgram& program, bool clip) {
    KernelSource source = sourceOf("kernel.cu", {"cuda_pass.cu"}, program);
    source.options = {clip ? "-DTESSERA_CLIPPED_ONLY" : "-DTESSERA_UNCLIPPED_ONLY",
                      fmt::format("-DTESSERA_DEPTH={}", cudaDepthFor(program))};
    return source;
}

KernelSource cudaSmallGridSource(const RuleProgram& program) {
    return sourceOf("kernel.cu", {"cuda_tiles.cu"}, program);
}

KernelSource cudaTileSource(const RuleProgram& program) {
    return sourceOf("kernel.cu", {"cuda_sparse.cu"}, program);
}

Index cudaDepthFor(const RuleProgram& program) {
    // Life takes 50 and 64. Rows on their way in and out take some words for each plane.
    constexpr double kMostWords = 50;
    constexpr int kWordsPerPlane = 6;
    constexpr int kMostGates = 128;
    for (const int depth : {cuda_pass::kMaxDepth, 6, 4, 3, 2}) {
        if (depth * program.keptWords + kWordsPerPlane * program.planes <= kMostWords &&
            depth * program.gates <= kMostGates && depth % program.phases == 0) {
            return depth;
        }
    }
    return 1;
}

} // namespace tessera
