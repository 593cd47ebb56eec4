#include "kinds/arrays/array_simulation.h"

#include "device/host/processor.h"

#include <fmt/format.h>

#include <cmath>

namespace tessera {
namespace {

using array::Cell;

constexpr double kLaunchBatchSeconds = 0.004;
constexpr Index kLargestBatch = 128;

/// The CPU's part of `hybrid` is set up as `openmp` is.
Execution resolvedForArrays(Execution execution) {
    const Backend backend = execution.backend;
    execution.backend = backend == Backend::Hybrid ? Backend::OpenMp : backend;
    execution = resolved(std::move(execution));
    execution.backend = backend;
    if (backend == Backend::Hybrid) {
        execution.devices = {Backend::Cuda, Backend::OpenMp};
    }
    return execution;
}

/// Processors differ in the bits of a NaN.
std::uint64_t mixed(std::uint64_t sum, Cell cell, array::Type type) {
    const bool isNan = type == array::Type::Real && std::isnan(cell.real);
    return scramble(sum ^ (isNan ? ~std::uint64_t{0} : static_cast<std::uint64_t>(cell.whole))) + 1;
}

} // namespace

Value valueOfCell(Cell cell, array::Type type) {
    if (type == array::Type::Real) {
        return cell.real;
    }
    return type == array::Type::Integer ? Value(cell.whole) : Value(cell.whole != 0);
}

ArraySimulation::ArraySimulation(const ArrayModel& model, const Execution& execution)
    : ChunkedSimulation(resolvedForArrays(execution)), program_(model.program()),
      signature_(model.signature()), starts_(model.recipe().starts), shown_(model.shown()),
      backendsRoundDifferently_(model.uses(array::Instruction::Kind::Product) ||
                                model.uses(array::Instruction::Kind::Transform)),
      executor_(array::makeExecutor({*program_, this->execution(),
                                     model.uses(array::Instruction::Kind::Product), ownTimings()})),
      machine_(*program_, *executor_), watchdog_([this] { executor_->cancel(true); }) {
    for (const array::Signature::Input& input : signature_.inputs) {
        scalars_.push_back(model.valueOf(input));
    }
    machine_.start({*program_, signature_.function});
}

void ArraySimulation::enterFunction() {
    pieces_.clear();
    midStep_ = false;
    executor_->cancel(false);
    machine_.start({*program_, signature_.function});
    array::CallFrame& frame = machine_.frames().front();
    const array::Function& function = program_->functions[frame.function];
    auto variable = function.inputs.begin();
    for (std::size_t at = 0; at < scalars_.size(); ++at, ++variable) {
        const auto start = starts_.find(signature_.inputs[at].name);
        frame.scalars[*variable] = scalars_[at].value_or(Cell{});
        if (start != starts_.end()) {
            const array::Variable& declared = function.variables[*variable];
            frame.arrays[*variable] = upload(*start->second, declared);
        }
        if (signature_.inputs[at].hasDefault) {
            frame.scalars[*++variable].whole = scalars_[at] || start != starts_.end() ? 1 : 0;
        }
    }
}

array::Array ArraySimulation::upload(const array::Table& table, const array::Variable& declared) {
    array::Sizes sizes{1, 1, 1};
    std::ranges::copy(table.shape, sizes.begin());
    array::Array made = executor_->allocate(sizes, declared.space);
    std::vector<Cell> cells = table.cells;
    if (declared.type == array::Type::Real && table.type != declared.type) {
        std::ranges::for_each(cells,
                              [](Cell& cell) { cell.real = static_cast<double>(cell.whole); });
    }
    if (made.block) {
        executor_->transfer(made.address(), {cells.data()}, made.cells());
    }
    return made;
}

void ArraySimulation::requireInputs() const {
    for (std::size_t at = 0; at < scalars_.size(); ++at) {
        const array::Signature::Input& input = signature_.inputs[at];
        if (!input.hasDefault && !scalars_[at] && !starts_.contains(input.name)) {
            throw InputError(fmt::format("the input {0} of {1} has no value: give {2} {0}={3}",
                                         input.name, signature_.name,
                                         input.sizes.empty() ? "--set" : "--start",
                                         input.sizes.empty() ? "VALUE" : "FILE.npy"));
        }
    }
}

void ArraySimulation::restart() {
    enterFunction();
    try {
        requireInputs();
        machine_.prepare();
        executor_->finish();
    } catch (const InputError&) {
        // So that the program opens, to be mended. The first step meets the same fault.
        enterFunction();
    }
}

Index ArraySimulation::advanceSome(Index steps, const Interrupt& /*interrupt*/) {
    if (midStep_ && fault_) {
        std::rethrow_exception(fault_);
    }
    if (midStep_) {
        throw Error("the program was stopped within a step, and must start again");
    }
    fault_ = nullptr;
    requireInputs();
    if (machine_.finished()) {
        return 0;
    }
    pieces_.clear();
    midStep_ = true;
    const Timings before = timings();
    const Stopwatch spent;
    Index made = 0;
    const bool stopped = watchdog_.watch([&] {
        try {
            made = makeSteps(std::min(steps, batch_));
        } catch (const array::Abandoned&) {
            made = 0;
        }
    });
    if (stopped) {
        return 0;
    }
    if (fault_) {
        // The steps before the fault count. A GPU's launches queue, so which those are is unknown.
        if (made == 0 || execution().backend == Backend::Cuda ||
            execution().backend == Backend::Hybrid) {
            std::rethrow_exception(fault_);
        }
        return made;
    }
    midStep_ = false;
    const double seconds = spent.seconds() - (timings().compile - before.compile);
    ownTimings().evolve += seconds - (timings().transfer - before.transfer);
    batch_ =
        std::clamp<Index>(std::llround(kLaunchBatchSeconds / seconds * static_cast<double>(made)),
                          1, std::min(2 * batch_, kLargestBatch));
    return made;
}

Index ArraySimulation::makeSteps(Index most) {
    const Stopwatch spent;
    Index made = 0;
    try {
        do {
            addWork({machine_.step()});
        } while (++made < most && !machine_.finished() && spent.seconds() < kLaunchBatchSeconds);
    } catch (const DeviceError&) {
        throw;
    } catch (const InputError&) {
        fault_ = std::current_exception();
    } catch (...) {
        executor_->finish();
        throw;
    }
    // If a launch that was still queued has failed, that came first.
    executor_->finish();
    return made;
}

const array::Array* ArraySimulation::find(Index layer) const {
    if (layer >= std::ssize(shown_)) {
        return nullptr;
    }
    const std::vector<array::CallFrame>& frames = machine_.frames();
    const auto frame =
        std::ranges::find(frames, shown_[layer].function, &array::CallFrame::function);
    return frame != frames.end() ? &frame->arrays[shown_[layer].variable] : nullptr;
}

std::vector<Index> ArraySimulation::shapeOf(Index layer) const {
    const array::Array* found = find(layer);
    return found != nullptr
               ? std::vector(found->sizes.begin(), found->sizes.begin() + shown_[layer].rank)
               : std::vector<Index>();
}

array::Type ArraySimulation::typeOf(Index layer) const {
    return program_->functions[shown_[layer].function].variables[shown_[layer].variable].type;
}

std::vector<Cell> ArraySimulation::download(const Piece& piece) const {
    std::vector<Cell> cells(piece.count);
    if (piece.count > 0) {
        executor_->copy({cells.data()}, piece.first, piece.count);
    }
    return cells;
}

std::vector<Cell> ArraySimulation::read(Index layer, Index first, Index count) const {
    return download({find(layer)->address() + first, count});
}

double ArraySimulation::stateBytes() const {
    double cells = 0;
    for (const Piece& piece : pieces()) {
        cells += static_cast<double>(piece.count);
    }
    return cells * sizeof(Cell);
}

Values ArraySimulation::values() const {
    const array::CallFrame& frame = machine_.frames().front();
    const array::Function& function = program_->functions[frame.function];
    Values values;
    for (const Index output : function.outputs) {
        if (const array::Variable& variable = function.variables[output]; !variable.isArray) {
            values[variable.name] = valueOfCell(frame.scalars[output], variable.type);
        }
    }
    return values;
}

std::uint64_t ArraySimulation::checksum() const {
    std::uint64_t sum = 0;
    for (const array::CallFrame& frame : machine_.frames()) {
        const std::vector<array::Variable>& variables =
            program_->functions[frame.function].variables;
        for (std::size_t number = 0; number < variables.size(); ++number) {
            const array::Variable& variable = variables[number];
            if (variable.name.empty()) {
                continue;
            }
            sum = mixed(sum, frame.scalars[number], variable.type);
            for (const Piece& piece :
                 variable.isArray ? piecesOf(frame.arrays[number]) : std::vector<Piece>()) {
                for (const Cell cell : download(piece)) {
                    sum = mixed(sum, cell, variable.type);
                }
            }
        }
    }
    return sum;
}

array::Sheet ArraySimulation::sheetOf(const FieldView& view) const {
    const array::Array* found = find(view.layer);
    return found != nullptr
               ? array::Sheet(*found, shown_[view.layer].rank, typeOf(view.layer), view)
               : array::Sheet();
}

void ArraySimulation::sample(const Viewport& viewport, Residence residence,
                             Samples& samples) const {
    const array::Sheet sheet = sheetOf(viewport.field);
    std::optional<CellTools>& tools = tools_.at(sheet.isRemote() ? 1 : 0);
    if (!tools) {
        tools.emplace(executor_->deviceOf(sheet.isRemote()));
    }
    sheet.paint(*tools, viewport, residence, samples);
}

Sight ArraySimulation::sightAt(const FieldView& view, std::optional<Point> point) const {
    if (view.layer >= std::ssize(shown_)) {
        return {};
    }
    const std::vector<Index> subscripts =
        point ? sheetOf(view).subscriptsAt(*point) : std::vector<Index>();
    if (subscripts.empty()) {
        const std::vector<Index> shape = shapeOf(view.layer);
        return {shown_[view.layer].name + (shape.empty()
                                               ? " exists only while its function runs"
                                               : ": " + formatSides(shape) + " elements")};
    }
    Index offset = 0;
    for (std::size_t at = 0; at < subscripts.size(); ++at) {
        offset = offset * find(view.layer)->sizes.at(at) + subscripts[at] - 1;
    }
    return {
        fmt::format("{}[{}] = {}", shown_[view.layer].name, fmt::join(subscripts, ", "),
                    formatValue(valueOfCell(read(view.layer, offset, 1)[0], typeOf(view.layer))))};
}

} // namespace tessera
