#include "stencils/stencil_simulation.h"

#include "compute/processor.h"
#include "core/stopwatch.h"
#include "core/text.h"
#include "stencils/compiled_simulation.h"
#include "stencils/kernels/common.h"
#include "stencils/reference_simulation.h"

#include <fmt/format.h>

#include <cmath>
#include <cstring>

namespace tessera::stencil {
namespace {

constexpr double kBatchSeconds = 4e-3;

template <class Stored> Stored storedAt(const Cells& cells, Index index) {
    Stored value{};
    std::memcpy(&value, cells.data() + index * sizeof value, sizeof value);
    return value;
}

} // namespace

Value valueAt(const Cells& cells, Storage storage, Index index) {
    switch (storage) {
    case Storage::U8:
        return {.whole = storedAt<std::uint8_t>(cells, index)};
    case Storage::I32:
        return {.whole = storedAt<std::int32_t>(cells, index)};
    case Storage::I64:
        return {.whole = storedAt<Index>(cells, index)};
    case Storage::F32:
        return {.real = storedAt<float>(cells, index)};
    default:
        return {.real = storedAt<double>(cells, index)};
    }
}

Value leafValue(const Node& node, const Call& call, const Triple& cell) {
    switch (node.op) {
    case Op::Parameter:
        return {.real = call.parameters[node.number]};
    case Op::Coordinate:
        return {.whole = cell.at(node.number)};
    case Op::StepNumber:
        return {.whole = call.step};
    case Op::Seed:
        return {.whole = call.seed};
    default:
        return node.constant();
    }
}

std::string formatShape(const Program& program) {
    return fmt::to_string(fmt::join(std::span(program.grid.size).first(program.dimensions), "x"));
}

std::unique_ptr<StencilSimulation> StencilSimulation::make(std::shared_ptr<const Program> program,
                                                           const Execution& execution) {
    if (execution.backend > Backend::Cuda) {
        throw UnavailableError(fmt::format(
            "a stencil model cannot run on {}: choose reference, serial, openmp or cuda",
            nameOf(execution.backend)));
    }
    return (execution.backend == Backend::Reference
                ? makeReferenceSimulation
                : makeCompiledSimulation)(std::move(program), resolved(execution));
}

StencilSimulation::StencilSimulation(std::shared_ptr<const Program> program,
                                     const Execution& execution)
    : Simulation(execution), program_(std::move(program)),
      parameters_(program_->parameters.size()) {
    std::ranges::transform(program_->parameters, parameters_.begin(), &Parameter::value);
}

void StencilSimulation::setParameter(Index parameter, double value) {
    if (!std::isfinite(value)) {
        throw InputError(program_->parameters.at(parameter).name + " must be a finite number");
    }
    parameters_.at(parameter) = std::isnormal(value) ? value : 0;
}

Call StencilSimulation::callFor(Index step) const {
    Call call{.step = step, .seed = seed_};
    std::ranges::copy(parameters_, std::begin(call.parameters));
    return call;
}

void StencilSimulation::requireFinite() {
    if (const std::optional<Failure> failure = finishStages()) {
        throw Error(fmt::format(
            "{} turned to NaN or infinity {}", program_->nameOfComponent(failure->component),
            failure->step == 0 ? "in its start value" : "in step " + formatCount(failure->step)));
    }
}

void StencilSimulation::start() {
    for (Index stage = 0; stage < program_->startStages; ++stage) {
        runStage(stage, 0);
    }
    requireFinite();
}

void StencilSimulation::runStep(Index step) {
    for (Index stage = program_->startStages; stage < std::ssize(program_->stages); ++stage) {
        runStage(stage, step);
    }
}

bool StencilSimulation::hasStopped() const {
    const std::optional<NodeId>& condition = program_->stopCondition;
    return condition && generation() > 0 && generation() % program_->stopEvery == 0 &&
           evaluate({&*condition, 1}).front().whole != 0;
}

Index StencilSimulation::advanceSome(Index steps, const Interrupt& /*interrupt*/) {
    const ScopedTimer timer(ownTimings().evolve);
    if (hasStopped()) {
        return 0;
    }
    const Index untilCheck =
        program_->stopCondition ? program_->stopEvery - generation() % program_->stopEvery : steps;
    const Index made = std::min({steps, untilCheck, batch_ * preferredSteps()});
    const Stopwatch spent;
    Index done = 0;
    for (; done + preferredSteps() <= made; done += preferredSteps()) {
        runPass(generation() + done + 1);
    }
    for (; done < made; ++done) {
        runStep(generation() + done + 1);
    }
    requireFinite();
    batch_ *= made == batch_ * preferredSteps() && spent.seconds() < kBatchSeconds ? 2 : 1;
    addWork({static_cast<double>(program_->grid.cells()) * static_cast<double>(made), 0});
    return made;
}

double StencilSimulation::reduce(Index reduction) const {
    Call call = callFor(generation());
    Tally range = emptyTally();
    for (const Tally& part : tally(reduction, call)) {
        range = merged(range, part);
    }
    const Reduction::Kind kind = program_->reductions[reduction].kind;
    if (kind != Reduction::Kind::Sum) {
        // Either zero may have come first.
        return (kind == Reduction::Kind::Least ? range.least : range.most) + 0.0;
    }
    const double largest = std::max(-range.least, range.most);
    if (largest == 0 || !std::isfinite(largest)) {
        return range.least + range.most + 0.0;
    }
    // The largest term gets 62 bits.
    const int shift = 61 - std::ilogb(largest);
    call.scales[0] = std::ldexp(1.0, shift / 2);
    call.scales[1] = std::ldexp(1.0, shift - shift / 2);
    __extension__ __int128 units = 0;
    for (const Tally& part : tally(reduction, call)) {
        units += static_cast<decltype(units)>(part.high) * (Index{1} << 31) + part.low;
    }
    return std::ldexp(static_cast<double>(units), -shift);
}

std::vector<Value> StencilSimulation::evaluate(std::span<const NodeId> roots) const {
    const Graph& graph = program_->graph;
    const Call call = callFor(generation());
    std::map<NodeId, Value> known;
    for (const NodeId id : graph.neededBy(roots)) {
        const Node& node = graph[id];
        if (node.operands.empty()) {
            known[id] = node.op == Op::Reduced ? Value{.real = reduce(node.number)}
                                               : leafValue(node, call, {});
            continue;
        }
        std::array<Value, 3> operands{};
        std::ranges::transform(node.operands, operands.begin(),
                               [&](NodeId each) { return known.at(each); });
        const DenormalsFlushed flushed;
        known[id] = graph.evaluate(node, operands);
    }
    std::vector<Value> results(roots.size());
    std::ranges::transform(roots, results.begin(), [&](NodeId id) { return known.at(id); });
    return results;
}

Values StencilSimulation::values() const {
    std::vector<NodeId> roots(program_->reports.size());
    std::ranges::transform(program_->reports, roots.begin(), &Report::value);
    const std::vector<Value> results = evaluate(roots);
    Values values;
    for (std::size_t index = 0; index < roots.size(); ++index) {
        values[program_->reports[index].name] = results[index].real;
    }
    return values;
}

std::uint64_t StencilSimulation::checksum() const {
    std::uint64_t sum = 0;
    for (Index component = 0; component < chunkCount(); ++component) {
        const Field& field = program_->fieldOf(component);
        const Cells cells = read(component);
        const auto [width, height, depth] = field.shape.size;
        const Index bytes = bytesOf(field.storage);
        for (Index row = 0; row < height * depth; ++row) {
            const std::uint64_t key = hashPosition(component, row % height, row / height);
            for (Index x = 0; x < width; ++x) {
                std::uint64_t bits = 0;
                std::memcpy(&bits, cells.data() + (row * width + x) * bytes, bytes);
                sum += bits == 0 ? 0 : scramble(scramble(key + x) ^ bits);
            }
        }
    }
    return sum;
}

void StencilSimulation::sample(const Viewport& viewport, Residence /*residence*/,
                               Samples& samples) const {
    const Field& field = program_->fields[program_->shownField];
    const Cells cells = read(field.firstComponent);
    const Triple& size = field.shape.size;
    std::vector<double> slice(size[0] * size[1]);
    for (Index index = 0; index < std::ssize(slice); ++index) {
        const Value value = valueAt(cells, field.storage, size[2] / 2 * std::ssize(slice) + index);
        slice[index] = value.real + static_cast<double>(value.whole);
    }
    const auto [least, most] = std::ranges::minmax(slice);
    samples = {.viewport = viewport, .host = std::vector<std::uint8_t>(viewport.sampleCount())};
    for (Index index = 0; index < viewport.sampleCount() && most > least; ++index) {
        const Region square =
            viewport.cellsOfSample(index % viewport.size.width, index / viewport.size.width)
                .intersected({0, 0, size[0], size[1]});
        if (!square.empty()) {
            const double value = slice[square.centre().y * size[0] + square.centre().x];
            samples.host[index] = static_cast<std::uint8_t>(
                std::lround(255 * ((value / 2 - least / 2) / (most / 2 - least / 2))));
        }
    }
}

Chunk StencilSimulation::saveChunk(Index index) const {
    const Cells cells = read(index);
    Chunk chunk(ceilDiv(std::ssize(cells), sizeof(std::uint64_t)));
    std::memcpy(chunk.data(), cells.data(), cells.size());
    return chunk;
}

void StencilSimulation::restoreChunk(Index index, const Chunk& chunk) {
    const Field& field = program_->fieldOf(index);
    const Index bytes = field.shape.cells() * bytesOf(field.storage);
    if (std::ssize(chunk) != ceilDiv(bytes, sizeof(std::uint64_t))) {
        throw Error("the saved state belongs to another model");
    }
    write(index, Cells(reinterpret_cast<const char*>(chunk.data()), bytes));
}

} // namespace tessera::stencil
