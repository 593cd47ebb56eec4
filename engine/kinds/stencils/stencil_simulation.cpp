#include "kinds/stencils/stencil_simulation.h"

#include "base/stopwatch.h"
#include "device/host/host_memory.h"
#include "fields/host_cells.h"
#include "kinds/stencils/running/host_evaluator.h"

#include <fmt/format.h>

namespace tessera::stencil {
namespace {

constexpr double kBatchSeconds = 4e-3;

} // namespace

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

StencilSimulation::StencilSimulation(std::shared_ptr<const Program> program,
                                     const Execution& execution)
    : FieldSimulation(program, execution), program_(std::move(program)), isLed_(program_->isLed()),
      hostValues_(kFirstHostValue - kTimeBase + program_->hostValues.size()) {}

Call StencilSimulation::callFor(Index step) const {
    Call call{.step = step, .firstStep = step, .seed = static_cast<Index>(settings().seed)};
    std::ranges::copy(settings().parameters, std::begin(call.parameters));
    std::ranges::copy(hostValues_, std::begin(call.parameters) + kTimeBase);
    return call;
}

void StencilSimulation::tellTime() const {
    const ModelTime& time = modelTime();
    if (schema().hasTime) {
        std::ranges::copy(
            std::array{time.base, static_cast<double>(clock()) - time.steps, time.step},
            hostValues_.begin());
    }
}

tessera::Value StencilSimulation::valueOf(const Report& report, Index step) const {
    tellTime();
    return HostEvaluator(*this, callFor(step)).valueOf(report);
}

std::vector<double> StencilSimulation::spacing() const {
    std::vector<double> distances(program_->spacing.size());
    std::ranges::transform(program_->spacing, distances.begin(),
                           [&](NodeId id) { return valueUnder(settings(), program_->graph, id); });
    return distances;
}

void StencilSimulation::refresh(Index layer) const {
    if (program_->layers[layer].role == Layer::Role::View) {
        // A view is a cache, and no part of the state.
        // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast)
        const_cast<StencilSimulation*>(this)->runLedStage(program_->components[layer], clock());
    }
}

void StencilSimulation::throwIf(const std::optional<Failure>& failure) const {
    if (!failure) {
        return;
    }
    const std::string when =
        failure->step == 0 ? "in its start value" : "in step " + formatCount(failure->step);
    if (failure->cause >= kNotFinite) {
        throw BlowUpError(
            fmt::format("{} turned to NaN or infinity {}{}",
                        program_->layers[failure->cause - kNotFinite].name, when,
                        schema().hasTime && failure->step > 0
                            ? fmt::format(": try a smaller step than {:.3g}", modelTime().step)
                            : ""),
            failure->step);
    }
    const Fault& fault = program_->faults[failure->cause];
    throw BlowUpError(program_->source->pointingAt(
                          fault.place, fmt::format("{}, {}", fault.cause,
                                                   failure->step == 0 ? "in a start value" : when)),
                      failure->step);
}

void StencilSimulation::start(const std::function<void(Index layer)>& replace) {
    modelTime() = {};
    // What the transforms lack is told before any work is done.
    for (const Factor& factor : program_->factors) {
        transformerFor(factor.target);
    }
    for (Index stage = 0; stage < std::ssize(program_->fields); ++stage) {
        if (!program_->layers[program_->fields[stage].firstComponent].isStored()) {
            continue;
        }
        runLedStage(stage, 0);
        for (const auto& [layer, id] : program_->stages[stage].writes) {
            if (replace) {
                replace(layer);
            }
        }
    }
}

bool StencilSimulation::hasStopped() const {
    const std::optional<Report>& condition = program_->stopCondition;
    return condition && clock() > 0 && clock() % program_->stopEvery == 0 &&
           valueOf(*condition, clock()) != tessera::Value(Index{0});
}

Index StencilSimulation::advanceSome(Index steps, const Interrupt& /*interrupt*/) {
    const ScopedTimer timer(ownTimings().evolve);
    if (hasStopped()) {
        return 0;
    }
    const Index untilCheck =
        program_->stopCondition ? program_->stopEvery - clock() % program_->stopEvery : steps;
    const Index most = keepPast(std::min(steps, untilCheck));
    const Index made = isLed_ ? 1 : std::min(most, batch_ * preferredSteps());
    const Stopwatch spent;
    const double haloBefore = timings().halo;
    if (program_->evolution) {
        chooseTimeStep(*program_->evolution);
    }
    if (isLed_) {
        runLedStep();
    } else {
        for (const Index layer : program_->writtenInSteps()) {
            noteChanged(layer);
        }
        throwIf(runSteps(clock() + 1, made));
    }
    modelTime().steps += schema().hasTime ? static_cast<double>(made) : 0;
    ownTimings().evolve -= timings().halo - haloBefore;
    if (spent.seconds() > 4 * kBatchSeconds) {
        batch_ = ceilDiv(batch_, 2);
    } else if (!isLed_ && spent.seconds() < kBatchSeconds && made < most) {
        batch_ *= 2;
    }
    addWork({static_cast<double>(program_->grid.cells()) * static_cast<double>(made), 0});
    return made;
}

std::vector<std::vector<double>> StencilSimulation::roundedResults() const {
    constexpr Index kSamplesInLayer = 1 << 16;
    std::vector<std::vector<double>> results;
    for (Index layer = 0; layer < std::ssize(program_->layers) && !program_->factors.empty();
         ++layer) {
        const Box whole = program_->layers[layer].shape.box();
        Box samples = whole;
        while (samples.cells() > kSamplesInLayer) {
            samples = Box{{}, whole.count, 2 * samples.spacing + 1}.within(whole);
        }
        if (program_->layers[layer].isStored()) {
            results.push_back(numbersIn({layer, samples}));
        }
    }
    return results;
}

bool StencilSimulation::orderSpectra(const SpectrumOrder& order) {
    if (!spectra_) {
        spectra_.emplace(*program_, Holding{program_->grid.size}, execution(),
                         std::bind_front(&StencilSimulation::lend, this));
    }
    return spectra_->obey(order);
}

void StencilSimulation::lend(Index layer, Loan loan, const Borrower& use) {
    const Layer& own = program_->layers[layer];
    const HostBuffer memory(own.bytes());
    const auto whole = CellArray::packed(memory.as<std::byte>(), own.storage, own.shape.size);
    if (loan == Loan::ToReplace) {
        use(whole);
    }
    for (const Box& box : piecesOf(own.shape.box())) {
        if (loan == Loan::ToReplace) {
            write({layer, box}, packCells(whole.part(box)));
        } else {
            copyCells(CellArray::packed(read({layer, box}).data(), own.storage, box.count),
                      whole.part(box));
        }
    }
    if (loan == Loan::ToRead) {
        use(whole);
    }
}

Values StencilSimulation::values() const {
    tellTime();
    HostEvaluator evaluator(*this, callFor(clock()));
    Values values;
    for (const Report& report : program_->reports) {
        values[report.name] = evaluator.valueOf(report);
    }
    return values;
}

} // namespace tessera::stencil
