#include "api/tessera/experiment.h"

#include "base/choice.h"
#include "device/early_start.h"
#include "distribute/auto_choice.h"
#include "distribute/backends.h"
#include "model/capabilities.h"
#include "model/kind.h"
#include "model/saving.h"

namespace tessera {
namespace {

std::unique_ptr<Simulation> instantiateNamed(const std::string& backend, const Model& model) {
    const EarlyStart start;
    if (lowerCase(backend) != "auto") {
        return model.instantiate({.backend = parseChoice("backend", backend, kBackends)});
    }
    std::vector<std::string> notices;
    return instantiateOrFallBack(model, automaticStart(model, {}, std::nullopt), notices);
}

} // namespace

struct Experiment::State {
    std::shared_ptr<const Model> model;
    std::vector<std::string> comments;
    std::unique_ptr<Simulation> simulation;
    Promoter promoter{model};
};

Experiment::Experiment(const Options& options) {
    const Scenario scenario = loadScenario({options.pattern, options.rule, options.size,
                                            options.edges, options.density, options.seed});
    if (!scenario.model->hasStates()) {
        throw InputError(inQuotes(options.pattern.value_or("")) + " is a model, and no pattern");
    }
    state_ = std::make_unique<State>(State{scenario.model, scenario.comments,
                                           instantiateNamed(options.backend, *scenario.model)});
    const EarlyStart start;
    scenario.applyTo(*state_->simulation);
}

Experiment::Experiment(Experiment&& other) noexcept = default;
Experiment& Experiment::operator=(Experiment&& other) noexcept = default;
Experiment::~Experiment() = default;

void Experiment::advance(std::int64_t steps) {
    if (steps < 0) {
        throw InputError("cannot advance by a negative number of steps");
    }
    const EarlyStart start;
    std::unique_ptr<Simulation>& simulation = state_->simulation;
    while (steps > 0) {
        state_->promoter.consider(simulation, steps);
        steps -= state_->promoter.advance(simulation, steps, {}).steps.clamped();
    }
}

void Experiment::switchBackend(const std::string& backend) {
    std::unique_ptr<Simulation> next = instantiateNamed(backend, *state_->model);
    copyState(*state_->simulation, *next);
    state_->simulation = std::move(next);
    state_->promoter = Promoter(state_->model);
}

std::string Experiment::backend() const {
    return std::string(nameOf(state_->simulation->execution().backend));
}

std::int64_t Experiment::generation() const {
    const BigCount& generation = state_->simulation->generation();
    return generation.fitsIndex() ? generation.clamped()
                                  : throw Error("the generation has passed 2^63 - 1");
}

std::int64_t Experiment::population() const {
    return std::get<Index>(state_->simulation->values().at("population"));
}

std::uint64_t Experiment::checksum() const {
    return state_->simulation->checksum();
}

bool Experiment::cell(std::int64_t x, std::int64_t y) const {
    return state(x, y) != 0;
}

void Experiment::setCell(std::int64_t x, std::int64_t y, bool alive) {
    setState(x, y, alive ? 1 : 0);
}

int Experiment::state(std::int64_t x, std::int64_t y) const {
    const bool isOnGrid = state_->model->frameOf({}).contains(Point{x, y});
    return isOnGrid
               ? static_cast<int>(state_->simulation->sightAt({}, Point{x, y}).value.value_or(0))
               : 0;
}

void Experiment::setState(std::int64_t x, std::int64_t y, int state) {
    if (state < 0 || state >= std::ssize(state_->model->states())) {
        throw InputError(fmt::format("{} has no state {}", state_->model->name(), state));
    }
    if (state_->model->frameOf({}).contains(Point{x, y})) {
        const Brush brush{.value = static_cast<double>(state)};
        state_->model->expect<Paintable>()
            .paint({Region::at({x, y}, {1, 1})}, brush, {})
            .apply(*state_->simulation);
    }
}

void Experiment::save(const std::string& path) const {
    saveState(*state_->model, path, {*state_->simulation, state_->comments});
}

} // namespace tessera
