#pragma once

#include "base/files.h"
#include "device/execution.h"
#include "device/kernel_source.h"
#include "device/shared_library.h"

namespace tessera {

/// $TESSERA_CXX, or else the first of c++, g++ and clang++ on the path.
std::optional<std::filesystem::path> findHostCompiler();

/// A kernel compiled for this machine and loaded.
class HostModule {
public:
    /// Throws UnavailableError if the kernel is not in the cache and there is no compiler.
    HostModule(KernelSource source, InstructionSet instructionSet);

    const SharedLibrary& library() const { return library_; }

private:
    /// Keeps the library's path reserved while loaded, as the loader tells libraries apart by path.
    TemporaryFolder folder_;
    SharedLibrary library_;
};

} // namespace tessera
