#include "study/wide_benchmark.h"

#include "base/text.h"
#include "embedded/benchmark_files.h"
#include "study/limits.h"

#include <cmath>
#include <fmt/format.h>

namespace tessera {
namespace {

/// A large grid outgrows the caches, which takes more on a GPU. An empty size is the model's own.
struct Sizes {
    std::string small;
    std::string largeOnHost;
    std::string largeOnGpu;
};

struct Workload {
    std::string name;
    Sizes sizes;
    /// With no rule, the source is the benchmark or the shipped model of the workload's name.
    ModelOptions options;
};

std::vector<Workload> workloads() {
    const Sizes cells{"1024", "16384", "16384"};
    const Sizes costlyCells{"1024", "4096", "16384"};
    const Sizes plane{"512", "8192", "16384"};
    const Sizes space{"64", "384", "512"};
    const Sizes flow{"32", "192", "256"};
    return {
        {"life", cells, {.rule = "B3/S23"}},
        {"klein", cells, {.rule = "B3/S23", .edges = "klein"}},
        {"life-like", cells, {.rule = "B368/S245"}},
        {"generations", costlyCells, {.rule = "B2/S345/4"}},
        {"isotropic", cells, {.rule = "B2-a3i/S12e3"}},
        {"square", costlyCells, {.rule = "R10,C0,M1,S123..212,B123..170,NM"}},
        {"circle", costlyCells, {.rule = "R10,C0,M1,S98..168,B98..135,NC"}},
        {"strip", {"1x1048576", "4x16777216", "4x16777216"}, {.rule = "B3/S23"}},
        {"five", plane},
        {"box9", plane},
        {"five64", plane},
        {"star9", plane},
        {"gray-scott", plane},
        {"wave", plane},
        {"barkley", plane},
        {"shallow-water", {"256", "4096", "8192"}},
        {"cahn-hilliard", plane},
        {"heat-red-black", plane},
        {"ising", plane},
        {"forest-fire", plane},
        {"lenia", {"256", "2048", "4096"}},
        {"lattice-boltzmann", {"512x256", "4096x2048", "8192x4096"}},
        {"diffusion-3d", space},
        {"box27", space},
        {"acoustic8", space},
        {"life3d", space},
        {"himeno", {"64x32x32", "512x256x256", "512x256x256"}},
        {"seismic", {"32", "256", "384"}},
        {"d3q19", flow},
        {"d3q19-f16", flow},
        {"queens"},
        {"subset-sum"},
        {"factor"},
        {"matrix-product", {"64", "512", "2048"}},
        {"stationary-heat", {"129", "2049", "4097"}, {.parameters = {{"most", 200}}}},
    };
}

Scenario scenarioOf(const Workload& work, const std::string& size) {
    ModelOptions options = work.options;
    options.size = size.empty() ? std::nullopt : std::optional(size);
    for (const EmbeddedFile& file : benchmarkFiles()) {
        if (file.name == work.name + ".stencil") {
            return loadScenario({std::string(file.name), std::string(file.bytes)}, options);
        }
    }
    return options.rule ? loadScenario(options)
                        : loadScenario(shippedSource(work.name).value(), options);
}

/// Backends that work together, on one size of one workload.
struct Heat {
    Workload work;
    std::string size;
    std::vector<Execution> executions;
};

std::vector<Heat> heatsFor(const std::vector<std::string>& chosen,
                           const std::vector<Execution>& all) {
    std::vector<Workload> works = workloads();
    std::vector<std::string> names{"small", "large"};
    std::ranges::transform(works, std::back_inserter(names), &Workload::name);
    const auto isNamed = [&](const std::string& name) {
        return std::ranges::count(chosen, name) > 0;
    };
    for (const std::string& name : chosen) {
        if (std::ranges::count(names, name) == 0) {
            throw InputError(fmt::format("the wide benchmark has no {}: choose from {}",
                                         inQuotes(name), fmt::join(names, ", ")));
        }
    }
    if (std::ranges::any_of(works, isNamed, &Workload::name)) {
        std::erase_if(works, [&](const Workload& work) { return !isNamed(work.name); });
    }
    std::vector<Execution> onGpu;
    std::vector<Execution> onHost;
    std::ranges::partition_copy(
        all, std::back_inserter(onGpu), std::back_inserter(onHost),
        [](const Execution& each) { return rowOf(each.backend).home == Home::Gpu; });
    std::vector<Heat> heats;
    for (const Workload& work : works) {
        if (isNamed("small") || !isNamed("large")) {
            heats.push_back({work, work.sizes.small, all});
        }
        if ((isNamed("large") || !isNamed("small")) && !work.sizes.largeOnHost.empty()) {
            heats.push_back({work, work.sizes.largeOnHost, onHost});
            heats.push_back({work, work.sizes.largeOnGpu, onGpu});
        }
    }
    std::erase_if(heats, [](const Heat& heat) { return heat.executions.empty(); });
    return heats;
}

/// Ranks share the cores that `openmp` has, and `hybrid` should do no worse than the GPU.
void lendLimits(std::vector<Trial>& trials) {
    for (Trial& trial : trials) {
        const Backend lender =
            rowOf(trial.execution.backend).home == Home::Gpu ? Backend::Cuda : Backend::OpenMp;
        const auto found = std::ranges::find(
            trials, lender, [](const Trial& each) { return each.execution.backend; });
        if (trial.ran() && !rowOf(trial.execution.backend).isDevice && found != trials.end()) {
            trial.limit = found->limit;
        }
    }
}

} // namespace

std::vector<Trial> benchmarkWidely(const std::vector<std::string>& chosen,
                                   const BenchmarkSettings& settings, const Progress& progress) {
    const std::vector<Heat> heats = heatsFor(chosen, settings.executions);
    std::vector<Trial> trials;
    double done = 0;
    for (const Heat& heat : heats) {
        BenchmarkSettings own = settings;
        own.executions = heat.executions;
        for (Execution& execution : own.executions) {
            execution.skip = false;
        }
        const Scenario scenario = scenarioOf(heat.work, heat.size);
        own.brief = !settings.steps && scenario.model->traits().hasEvenSteps();
        own.alwaysTunes = true;
        std::vector<Trial> more = compareBackends(scenario, own, [&](double share) {
            return progress && progress((done + share) / static_cast<double>(heats.size()));
        });
        if (more.empty()) {
            break;
        }
        measureLimits(*scenario.model, more);
        lendLimits(more);
        for (Trial& trial : more) {
            trial.program = heat.work.name;
            trials.push_back(std::move(trial));
        }
        ++done;
    }
    std::ranges::stable_sort(
        trials, {}, [](const Trial& trial) { return trial.shareOfLimit().value_or(HUGE_VAL); });
    return trials;
}

} // namespace tessera
