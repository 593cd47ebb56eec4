#pragma once

#include "distribute/teams/message.h"
#include "model/kind.h"
#include "model/studying/tunable.h"
#include "picture/image.h"

namespace tessera {

/// How one run differs from the model that a study is of.
struct Variation {
    ParameterValues parameters;
    std::optional<std::string> rule;
    std::optional<double> density;
    std::optional<std::uint64_t> seed;

    ModelOptions appliedTo(ModelOptions options) const;
};

/// Starts one run after another, in the same simulation if the model allows that.
class ModelRunner {
public:
    using Instantiator = std::function<std::unique_ptr<Simulation>(const Model&)>;

    /// Throws InputError.
    ModelRunner(const ModelOptions& options, Instantiator instantiate)
        : ModelRunner(loadScenario(options), options, std::move(instantiate)) {}
    /// `options` must give `base`, unless its model is Tunable.
    ModelRunner(Scenario base, ModelOptions options, Instantiator instantiate)
        : base_(std::move(base)), options_(std::move(options)),
          instantiate_(std::move(instantiate)) {}
    static Instantiator on(const Execution& execution) {
        return [execution](const Model& model) { return model.instantiate(execution); };
    }

    const Model& baseModel() const { return *base_.model; }
    /// Throws InputError.
    Scenario scenarioOf(const Variation& variation) const;
    /// It lasts until the next start.
    Simulation& start(const Variation& variation);
    /// That of the last start.
    const Model& model() const { return *model_; }

    /// Calls `run`, and returns why it failed, if that is the fault of this run's own values.
    std::optional<std::string> failureOf(const std::function<void()>& run);

private:
    Scenario base_;
    ModelOptions options_;
    Instantiator instantiate_;
    std::shared_ptr<const Model> model_;
    std::unique_ptr<Simulation> simulation_;
    std::optional<std::uint64_t> seed_;
};

/// Without a number, it goes on until the model stops. Throws Cancelled.
void advanceRun(Simulation& simulation, std::optional<Index> steps, const Interrupt& interrupt);

/// The whole state, as the model first shows it, in a square of so many pixels.
Image smallPictureOf(const Model& model, const Simulation& simulation, Index side);

void putOptions(Message& message, const ModelOptions& options);
ModelOptions takeOptions(Message& message);

} // namespace tessera
