#pragma once

#include "device/host/host_compiler.h"
#include "kinds/arrays/executors/compiled_kernels.h"
#include "kinds/arrays/executors/executor.h"

#include <map>

namespace tessera::array {

/// `serial` and `openmp`: kernels from the C++ compiler, and products from OpenBLAS.
class HostExecutor : public Executor {
public:
    explicit HostExecutor(const Assignment& assignment,
                          std::function<Memory(Index)> hostSource = {});

    void launch(const CallFrame& kernel, const Geometry& geometry) override;
    void multiply(const Product& product) override;

private:
    using Entry = Failure(const Call& call, Whole first, Whole end);
    struct Loaded {
        std::unique_ptr<HostModule> module;
        Entry* entry;
    };

    Loaded load(const std::string& code) const;

    CompiledKernels<Loaded> kernels_;
    /// The items of each function's last launch, if that was too quick to be worth sharing out.
    std::map<Index, Index> quickLaunches_;
};

} // namespace tessera::array
