#include "api/tessera/experiment.h"

#include "base/choice.h"
#include "distribute/backends/auto_choice.h"
#include "distribute/backends/backends.h"
#include "kinds/automata/formats/pattern_writer.h"
#include "model/scenario.h"

namespace tessera {
namespace {

std::unique_ptr<Simulation> instantiateNamed(const std::string& backend, const Model& model) {
    if (lowerCase(backend) != "auto") {
        return instantiateOn(model, {.backend = parseChoice("backend", backend, kBackends)});
    }
    std::vector<std::string> notices;
    return instantiateOrFallBack(model, automaticStart(model, {}, std::nullopt), notices);
}

Region cellOn(const GridSimulation& grid, Point cell) {
    return grid.bounds().contains(cell) ? Region::at(cell, {1, 1}) : Region{};
}

} // namespace

struct Experiment::State {
    std::shared_ptr<const Model> model;
    std::vector<std::string> comments;
    std::unique_ptr<Simulation> simulation;
    Promoter promoter{model};

    GridSimulation& grid() const { return *simulation->grid(); }
};

Experiment::Experiment(const Options& options) {
    const Scenario scenario = loadScenario({options.pattern, options.rule, options.size,
                                            options.edges, options.density, options.seed});
    if (!scenario.model->hasStates()) {
        throw InputError(inQuotes(options.pattern.value_or("")) + " is a model, and no pattern");
    }
    state_ = std::make_unique<State>(State{scenario.model, scenario.comments,
                                           instantiateNamed(options.backend, *scenario.model)});
    scenario.applyTo(*state_->simulation);
}

Experiment::Experiment(Experiment&& other) noexcept = default;
Experiment& Experiment::operator=(Experiment&& other) noexcept = default;
Experiment::~Experiment() = default;

void Experiment::advance(std::int64_t steps) {
    if (steps < 0) {
        throw InputError("cannot advance by a negative number of steps");
    }
    std::unique_ptr<Simulation>& simulation = state_->simulation;
    while (steps > 0) {
        state_->promoter.consider(simulation, steps);
        steps -= state_->promoter.advance(simulation, steps, {}).steps;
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
    return state_->simulation->generation();
}

std::int64_t Experiment::population() const {
    return state_->grid().census().population;
}

std::uint64_t Experiment::checksum() const {
    return state_->simulation->checksum();
}

bool Experiment::cell(std::int64_t x, std::int64_t y) const {
    return state_->grid().read(cellOn(state_->grid(), {x, y})).population() > 0;
}

void Experiment::setCell(std::int64_t x, std::int64_t y, bool alive) {
    state_->grid().fill(cellOn(state_->grid(), {x, y}), {.density = alive ? 1.0 : 0.0});
}

int Experiment::state(std::int64_t x, std::int64_t y) const {
    return state_->grid().read(cellOn(state_->grid(), {x, y})).get({x, y});
}

void Experiment::setState(std::int64_t x, std::int64_t y, int state) {
    if (state < 0 || state >= state_->grid().stateCount()) {
        throw InputError(fmt::format("{} has no state {}", state_->model->name(), state));
    }
    Bitmap cell(cellOn(state_->grid(), {x, y}));
    cell.fill(cell.region(), static_cast<tessera::State>(state));
    state_->grid().write(cell);
}

void Experiment::save(const std::string& path) const {
    savePattern(path, sourceOf(*state_->model, state_->grid(), state_->comments));
}

} // namespace tessera
