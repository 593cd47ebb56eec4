#include "cli/run_host.h"

#include "cli/terminal.h"
#include "distribute/backends.h"
#include "model/capabilities.h"
#include "study/benchmark_report.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <set>

namespace tessera {
namespace {

/// What ran, and its state at the end.
struct RunSubject {
    RunSubject(const Model& model, const Simulation& simulation)
        : RunSubject(model, simulation, simulation.summary()) {}
    RunSubject(const Model& model, const Simulation& simulation, Summary summary)
        : size(summary.sides.empty() ? model.sides() : summary.sides),
          values(std::move(summary.values)), reach(std::move(summary.reach)),
          checksum(summary.checksum || !simulation.hasChecksum() ? summary.checksum
                                                                 : simulation.checksum()),
          running(simulation.running()), parts(simulation.parts()) {
        running.algorithm =
            running.algorithm.empty() ? model.algorithms().front() : running.algorithm;
    }

    std::string sizeText() const {
        return reach && !Lens{}.reaches(*reach)
                   ? reach->width().digits() + 'x' + reach->height().digits()
                   : formatSides(size);
    }
    /// In 3-D, the rows are slices.
    Index rowsOf(const Box& part) const { return part.count.at(size.size() - 1); }
    /// How many there are along each axis.
    std::vector<Index> blocks() const {
        std::vector<Index> counts;
        for (std::size_t axis = 0; axis < size.size(); ++axis) {
            std::set<Index> starts;
            for (const GridPart& part : parts) {
                starts.insert(part.box.first[axis]);
            }
            counts.push_back(std::ssize(starts));
        }
        return counts;
    }

    std::vector<Index> size;
    Values values;
    std::optional<BigRegion> reach;
    std::optional<std::uint64_t> checksum;
    Execution running;
    std::vector<GridPart> parts;
};

double rateOf(double updates, const Simulation& simulation) {
    const double seconds = simulation.timings().stepping();
    return seconds > 0 ? updates / seconds : 0;
}

std::string partsText(const Simulation& simulation, const RunSubject& subject) {
    const std::vector<GridPart>& parts = subject.parts;
    if (simulation.execution().backend == Backend::Cuda && !parts.empty()) {
        return ", streamed in " + formatCount(std::ssize(parts), "band");
    }
    std::string text;
    if (simulation.execution().backend == Backend::Hybrid) {
        for (const auto& [box, backend] : parts) {
            text += fmt::format("{} {} on {}", text.empty() ? ":" : ",",
                                formatShare(shareOf(subject.rowsOf(box), subject.size.back())),
                                nameOf(backend));
        }
    }
    return text;
}

nlohmann::ordered_json nested(std::span<const Value> cells, std::span<const Index> shape) {
    if (shape.empty()) {
        return jsonOf(cells.front());
    }
    auto rows = nlohmann::ordered_json::array();
    for (Index row = 0; row < shape.front(); ++row) {
        const Index length = std::ssize(cells) / shape.front();
        rows.push_back(nested(cells.subspan(row * length, length), shape.subspan(1)));
    }
    return rows;
}

/// Each one's shape, and the cells of a small one.
nlohmann::ordered_json outputArrays(const LendsArrays& simulation) {
    constexpr Index kMostCells = 100;
    auto arrays = nlohmann::ordered_json::object();
    for (const auto& [name, shape, cells] : simulation.resultArrays(kMostCells)) {
        arrays[name] = {{"shape", shape}};
        if (!cells.empty()) {
            arrays[name]["cells"] = nested(cells, shape);
        }
    }
    return arrays;
}

} // namespace

void printRunJson(const Model& model, const Simulation& simulation, const RunCosts& costs) {
    const RunSubject subject(model, simulation);
    const Timings& timings = simulation.timings();
    auto values = nlohmann::ordered_json::object();
    for (const auto& [name, value] : subject.values) {
        values[name] = jsonOf(value);
    }
    nlohmann::ordered_json report(
        {{"backend", nameOf(subject.running.backend)},
         {"algorithm", subject.running.algorithm},
         {model.traits().noun, model.name()},
         {"size", subject.size},
         {"edges", model.traits().edges},
         {"steps", jsonOf(valueOf(costs.steps))},
         {"generation", jsonOf(valueOf(simulation.generation()))},
         {"checksum",
          subject.checksum ? nlohmann::ordered_json(formatChecksum(*subject.checksum)) : nullptr},
         {"values", values},
         {"seconds",
          {{"compile", timings.compile},
           {"fill", costs.fill},
           {"evolve", timings.evolve},
           {"halo", timings.halo},
           {"general", timings.general},
           {"output", costs.output},
           {"total", costs.total}}},
         {"computed_cell_updates_per_second", rateOf(simulation.work().computed(), simulation)},
         {"cell_updates_per_second", rateOf(simulation.work().updates, simulation)},
         {"skipped_share", simulation.work().skippedShare()},
         {"memory_bytes", simulation.memory().host + simulation.memory().device}});
    if (const std::optional<double> time = simulation.time()) {
        report["time"] = *time;
    }
    if (const std::optional<BigRegion>& box = subject.reach) {
        for (const BigCount& number : {box->first.x, box->first.y, box->width(), box->height()}) {
            report["bounding_box"].push_back(jsonOf(valueOf(number)));
        }
        if (!Lens{}.reaches(*box)) {
            report["size"] = {report["bounding_box"][2], report["bounding_box"][3]};
        }
    }
    for (const auto& [name, value] : simulation.diagnostics()) {
        report[name] = jsonOf(value);
    }
    if (const auto* arrays = simulation.as<LendsArrays>()) {
        report["seconds"]["transfer"] = timings.transfer;
        report["arrays"] = outputArrays(*arrays);
    }
    if (const Execution& execution = simulation.execution(); execution.backend == Backend::Mpi) {
        report["rank_backend"] = nameOf(execution.cluster.backend);
        report["ranks"] = execution.cluster.ranks;
    } else {
        for (const auto& [box, backend] : subject.parts) {
            report["parts"].push_back(
                {{"backend", nameOf(backend)}, {"rows", subject.rowsOf(box)}});
        }
    }
    if (costs.team) {
        report["blocks"] = subject.blocks();
        report["cuda_aware"] = costs.team->cudaAware;
        for (const auto& [name, least, most] : costs.team->spreads) {
            report["rank_seconds"][std::string(name)] = {least, most};
        }
    }
    printJson(report);
}

namespace {

std::string modelText(const Model& model, const RunSubject& subject) {
    const std::string edges = model.traits().edges;
    if (edges == "none") {
        return model.name();
    }
    return fmt::format("{} on a {} {}{}", model.name(), subject.sizeText(), edges,
                       edges == "open" || model.traits().noun == "model" ? " grid" : "");
}

} // namespace

void printRunText(const Model& model, const Simulation& simulation, const RunCosts& costs) {
    const RunSubject subject(model, simulation);
    std::string text;
    const auto line = [&](std::string_view name, std::string_view value) {
        text += fmt::format("{:<11} {}\n", name, value);
    };
    const TeamReport team = costs.team.value_or(TeamReport{});
    const auto timeLine = [&](std::string_view name, double seconds) {
        std::string value = formatSeconds(seconds);
        for (const auto& spread : team.spreads) {
            if (spread.name == name) {
                value += fmt::format(" (the ranks: {} to {})", formatSeconds(spread.least),
                                     formatSeconds(spread.most));
            }
        }
        line(name, value);
    };
    const Timings& timings = simulation.timings();
    const MemoryUse memory = simulation.memory();
    line("model", modelText(model, subject));
    line("backend",
         labelOf(subject.running) + (costs.team ? ", " + formatSides(subject.blocks()) + " blocks"
                                                : partsText(simulation, subject)));
    if (model.algorithms().size() > 1) {
        line("algorithm", subject.running.algorithm);
    }
    line("generation", formatCount(simulation.generation()));
    if (const std::optional<double> time = simulation.time()) {
        line("time", formatValue(*time));
    }
    for (const auto& [name, value] : subject.values) {
        line(name, formatValue(value));
    }
    const auto* lender = simulation.as<LendsArrays>();
    if (lender != nullptr) {
        const nlohmann::ordered_json arrays = outputArrays(*lender);
        for (const auto& [name, found] : arrays.items()) {
            line(name, found.contains("cells")
                           ? found["cells"].dump()
                           : formatSides(found["shape"].get<std::vector<Index>>()) + " values");
        }
    }
    line("checksum", subject.checksum ? formatChecksum(*subject.checksum)
                                      : "none: the pattern is too large or too far out");
    line("compile", formatSeconds(timings.compile));
    timeLine("fill", costs.fill);
    timeLine("evolve", timings.evolve);
    if (timings.general > 0) {
        line("", formatSeconds(timings.general) +
                     " of it on a general kernel, while its own was compiled");
    }
    timeLine(lender != nullptr ? "transfer" : "halo",
             lender != nullptr ? timings.transfer : timings.halo);
    timeLine("output", costs.output);
    line("total", formatSeconds(costs.total));
    line("speed", formatRates(simulation.work(), timings.stepping(),
                              model.traits().workUnit.value_or("cell updates")));
    const std::string onHost = formatBytes(static_cast<double>(memory.host));
    line("memory", memory.device == 0
                       ? onHost
                       : formatBytes(static_cast<double>(memory.device)) + " on the GPU" +
                             (memory.host > 0 ? ", and " + onHost + " on the host" : ""));
    printResult(text);
}

} // namespace tessera
