#pragma once

#include "base/stopwatch.h"
#include "kinds/arrays/compiler/kernel_printer.h"

#include <functional>
#include <list>

namespace tessera::array {

/// A program's kernels, each compiled once a launch needs it in a form that there is not yet.
template <class Compiled> class CompiledKernels {
public:
    using Compile = std::function<Compiled(const std::string& code, const Variant& variant)>;

    CompiledKernels(const Program& program, double& seconds, Compile compile)
        : program_(program), seconds_(seconds), compile_(std::move(compile)) {}

    /// The form that is safe for this launch. It lives as long as this does.
    const Compiled& suitedTo(const CallFrame& kernel, const Geometry& geometry) {
        Forms& forms = kernels_[kernel.function];
        if (std::vector<Whole> facts = factsOf(kernel, geometry); facts != forms.lastFacts) {
            const Variant wanted = variantFor(program_, kernel, geometry);
            auto found = std::ranges::find_if(
                forms.all, [&](const auto& form) { return form.first.covers(wanted); });
            if (found == forms.all.end()) {
                const ScopedTimer timer(seconds_);
                found = forms.all.emplace(
                    found, wanted,
                    compile_(printKernel(program_, kernel.function, wanted), wanted));
            }
            forms.last = &found->second;
            forms.lastFacts = std::move(facts);
        }
        return *forms.last;
    }

private:
    struct Forms {
        std::list<std::pair<Variant, Compiled>> all;
        /// A loop mostly makes the same launch again, which needs no new proof.
        std::vector<Whole> lastFacts;
        const Compiled* last = nullptr;
    };

    /// All that a variant depends on.
    std::vector<Whole> factsOf(const CallFrame& kernel, const Geometry& geometry) const {
        std::vector<Whole> facts{geometry.dimensions};
        std::ranges::copy(geometry.size, std::back_inserter(facts));
        std::ranges::copy(geometry.groupSize, std::back_inserter(facts));
        const Function& function = program_.functions[kernel.function];
        for (const Index input : function.inputs) {
            if (function.variables[input].isArray) {
                std::ranges::copy(kernel.arrays[input].sizes, std::back_inserter(facts));
            } else if (function.variables[input].type == Type::Integer) {
                facts.push_back(kernel.scalars[input].whole);
            }
        }
        return facts;
    }

    const Program& program_;
    double& seconds_;
    Compile compile_;
    std::map<Index, Forms> kernels_;
};

} // namespace tessera::array
