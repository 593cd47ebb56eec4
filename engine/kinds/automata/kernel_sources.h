#pragma once

#include "kinds/automata/logic/rule_program.h"

namespace tessera {

/// What the CPU kernels export when they are compiled at run time.
inline constexpr const char* kCpuPassName = "tesseraPass";
inline constexpr const char* kCpuPatchesName = "tesseraPatches";
inline constexpr const char* kCpuRowsName = "tesseraRows";
inline constexpr const char* kCpuSoupsName = "tesseraSoups";

/// The hand-written kernels, with the rule's generated header.
KernelSource cpuKernelSource(const RuleProgram& program, bool withDensePass);
KernelSource cpuSoupSource(const RuleProgram& program);
KernelSource cudaKernelSource(const RuleProgram& program, bool clip);
/// Of a rule with two states.
KernelSource cudaSmallGridSource(const RuleProgram& program);
KernelSource cudaTileSource(const RuleProgram& program);

/// How many generations of the rule fit a GPU's registers, and its cache of instructions.
Index cudaDepthFor(const RuleProgram& program);

} // namespace tessera
