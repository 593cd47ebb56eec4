#include "cli/run_report.h"

#include "base/text.h"
#include "cli/terminal.h"
#include "distribute/backends/backends.h"
#include "kinds/arrays/array_simulation.h"
#include "kinds/automata/cells/grid_simulation.h"
#include "kinds/stencils/field_simulation.h"
#include "study/benchmark_report.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace tessera {
namespace {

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
        for (const auto& [region, backend] : parts) {
            text += fmt::format("{} {} on {}", text.empty() ? ":" : ",",
                                formatShare(shareOf(region.height(), subject.size.back())),
                                nameOf(backend));
        }
    }
    return text;
}

nlohmann::ordered_json nested(std::span<const array::Cell> cells, std::span<const Index> shape,
                              array::Type type) {
    if (shape.empty()) {
        return jsonOf(valueOfCell(cells.front(), type));
    }
    auto rows = nlohmann::ordered_json::array();
    for (Index row = 0; row < shape.front(); ++row) {
        const Index length = std::ssize(cells) / shape.front();
        rows.push_back(nested(cells.subspan(row * length, length), shape.subspan(1), type));
    }
    return rows;
}

/// Each one's shape, and the cells of a small one.
nlohmann::ordered_json outputArrays(const ArraySimulation& simulation) {
    constexpr Index kMostCells = 100;
    auto arrays = nlohmann::ordered_json::object();
    for (Index layer = 0;
         layer < std::ssize(simulation.shown()) && simulation.shown()[layer].isOutput; ++layer) {
        const std::vector<Index> shape = simulation.shapeOf(layer);
        auto& found = arrays[simulation.shown()[layer].name] = {{"shape", shape}};
        if (const Index cells = array::cellsIn(shape); cells > 0 && cells <= kMostCells) {
            found["cells"] =
                nested(simulation.read(layer, 0, cells), shape, simulation.typeOf(layer));
        }
    }
    return arrays;
}

} // namespace

RunSubject subjectOf(const Model& model, const Simulation& simulation) {
    if (!model.hasGrid()) {
        return {"model",
                model.name(),
                model.sides(),
                "none",
                simulation.values(),
                simulation.checksum(),
                {},
                model.workUnit().value_or("")};
    }
    if (const FieldSimulation* fields = simulation.fields()) {
        const FieldSchema& schema = fields->schema();
        std::vector<GridPart> parts;
        for (const auto& [box, backend] : fields->parts()) {
            parts.push_back({Region::at({}, {1, box.count.at(schema.dimensions - 1)}), backend});
        }
        return {"model",          model.name(),       schema.sides(), schema.edgeNames,
                fields->values(), fields->checksum(), parts};
    }
    const GridSimulation& grid = *simulation.grid();
    const Census census = grid.census();
    return {"rule",
            model.name(),
            {grid.extent().width(), grid.extent().height()},
            std::string(nameOf(model.grid().edges)),
            census.values(),
            census.checksum,
            grid.parts()};
}

void printRunJson(const RunSubject& subject, const Simulation& simulation, const RunCosts& costs) {
    const Timings& timings = simulation.timings();
    auto values = nlohmann::ordered_json::object();
    for (const auto& [name, value] : subject.values) {
        values[name] = jsonOf(value);
    }
    nlohmann::ordered_json report(
        {{"backend", nameOf(simulation.execution().backend)},
         {subject.kind, subject.name},
         {"size", subject.size},
         {"edges", subject.edges},
         {"steps", costs.steps},
         {"generation", simulation.generation()},
         {"checksum", formatChecksum(subject.checksum)},
         {"values", values},
         {"seconds",
          {{"compile", timings.compile},
           {"fill", costs.fill},
           {"evolve", timings.evolve},
           {"halo", timings.halo},
           {"output", costs.output},
           {"total", costs.total}}},
         {"computed_cell_updates_per_second", rateOf(simulation.work().computed(), simulation)},
         {"cell_updates_per_second", rateOf(simulation.work().updates, simulation)},
         {"skipped_share", simulation.work().skippedShare()},
         {"memory_bytes", simulation.memory().host + simulation.memory().device}});
    if (simulation.arrays() != nullptr) {
        report["seconds"]["transfer"] = timings.transfer;
        report["arrays"] = outputArrays(*simulation.arrays());
    }
    if (const Execution& execution = simulation.execution(); execution.backend == Backend::Mpi) {
        report["rank_backend"] = nameOf(execution.cluster.backend);
        report["ranks"] = execution.cluster.ranks;
    } else {
        for (const auto& [region, backend] : subject.parts) {
            report["parts"].push_back({{"backend", nameOf(backend)}, {"rows", region.height()}});
        }
    }
    if (costs.team) {
        report["blocks"] = costs.team->blocks;
        report["cuda_aware"] = costs.team->cudaAware;
        for (const auto& [name, least, most] : costs.team->spreads) {
            report["rank_seconds"][std::string(name)] = {least, most};
        }
    }
    printJson(report);
}

void printRunText(const RunSubject& subject, const Simulation& simulation, const RunCosts& costs) {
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
    line("model", subject.edges == "none"
                      ? subject.name
                      : fmt::format("{} on a {} {}", subject.name, fmt::join(subject.size, "x"),
                                    subject.edges == "open" || subject.kind == "model"
                                        ? subject.edges + " grid"
                                        : subject.edges));
    line("backend",
         labelOf(simulation.execution()) + (costs.team ? ", " + formatSides(team.blocks) + " blocks"
                                                       : partsText(simulation, subject)));
    line("generation", formatCount(simulation.generation()));
    for (const auto& [name, value] : subject.values) {
        line(name, formatValue(value));
    }
    if (simulation.arrays() != nullptr) {
        const nlohmann::ordered_json arrays = outputArrays(*simulation.arrays());
        for (const auto& [name, found] : arrays.items()) {
            line(name, found.contains("cells")
                           ? found["cells"].dump()
                           : formatSides(found["shape"].get<std::vector<Index>>()) + " values");
        }
    }
    line("checksum", formatChecksum(subject.checksum));
    line("compile", formatSeconds(timings.compile));
    timeLine("fill", costs.fill);
    timeLine("evolve", timings.evolve);
    timeLine(simulation.arrays() != nullptr ? "transfer" : "halo",
             simulation.arrays() != nullptr ? timings.transfer : timings.halo);
    timeLine("output", costs.output);
    line("total", formatSeconds(costs.total));
    line("speed", formatRates(simulation.work(), timings.stepping(), subject.unit));
    const std::string onHost = formatBytes(static_cast<double>(memory.host));
    line("memory", memory.device == 0
                       ? onHost
                       : formatBytes(static_cast<double>(memory.device)) + " on the GPU" +
                             (memory.host > 0 ? ", and " + onHost + " on the host" : ""));
    printResult(text);
}

} // namespace tessera
