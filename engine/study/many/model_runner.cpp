#include "study/many/model_runner.h"

#include "picture/painter.h"

namespace tessera {
namespace {

/// Puts or takes each part of the options, in one order.
template <class Options, class Pass> void passOptions(Options& options, const Pass& pass) {
    for (auto* text : {&options.source, &options.rule, &options.size, &options.edges}) {
        pass(*text);
    }
    pass(options.density);
    pass(options.seed);
}

template <class Pairs> void putPairs(Message& message, const Pairs& pairs) {
    message.put(pairs.size());
    for (const auto& [name, value] : pairs) {
        message.put(name);
        message.put(value);
    }
}

template <class Pairs> void takePairs(Message& message, Pairs& pairs) {
    for (auto left = message.take<std::size_t>(); left > 0; --left) {
        pairs.insert(pairs.end(), {message.take<std::string>(),
                                   message.take<typename Pairs::value_type::second_type>()});
    }
}

} // namespace

ModelOptions Variation::appliedTo(ModelOptions options) const {
    std::erase_if(options.parameters, [&](const auto& given) {
        return std::ranges::count(parameters, given.first, &ParameterValues::value_type::first) > 0;
    });
    options.parameters.insert(options.parameters.end(), parameters.begin(), parameters.end());
    options.rule = rule ? rule : options.rule;
    options.density = density ? density : options.density;
    options.seed = seed ? seed : options.seed;
    return options;
}

Scenario ModelRunner::scenarioOf(const Variation& variation) const {
    const auto* tunable = base_.model->as<Tunable>();
    if (tunable == nullptr || variation.rule || variation.density) {
        return loadScenario(variation.appliedTo(options_));
    }
    Scenario scenario = base_;
    scenario.model = tunable->varied(variation.parameters, variation.seed);
    return scenario;
}

Simulation& ModelRunner::start(const Variation& variation) {
    const Scenario scenario = scenarioOf(variation);
    bool isAtStart = false;
    if (simulation_ && scenario.model->runsLike(*model_)) {
        scenario.model->configure(*simulation_);
        isAtStart = simulation_->generation() == scenario.generation && seed_ == variation.seed &&
                    !scenario.model->expect<Tunable>().startDependsOn(variation.parameters);
    } else {
        simulation_.reset();
        simulation_ = instantiate_(*scenario.model);
    }
    model_ = scenario.model;
    seed_ = variation.seed;
    if (!isAtStart) {
        simulation_->setGeneration(0);
        simulation_->clear();
        scenario.applyTo(*simulation_);
    }
    return *simulation_;
}

std::optional<std::string> ModelRunner::failureOf(const std::function<void()>& run) {
    std::string cause;
    try {
        run();
        return std::nullopt;
    } catch (const BlowUpError& error) {
        cause = error.what();
    } catch (const InputError& error) {
        cause = error.what();
    }
    simulation_.reset();
    // The rest quotes the model's text.
    return cause.substr(0, cause.find('\n'));
}

void advanceRun(Simulation& simulation, std::optional<Index> steps, const Interrupt& interrupt) {

    if (simulation.advance(steps.value_or(std::numeric_limits<Index>::max()), interrupt).stop ==
        Stop::Interrupted) {
        throw Cancelled();
    }
}

Image smallPictureOf(const Model& model, const Simulation& simulation, Index side) {
    const FieldView view = model.firstView();
    Shot shot{.region = model.extentOf(view, simulation.summary().content),
              .size = Size{side, side},
              .states = model.states()};
    if (!model.hasStates()) {
        shot.field = view;
    }
    if (model.isEndless()) {
        shot.region = shot.region.grown(1);
    }
    return imageOf(Photographer(shot).expose(simulation, model.frameOf(view)));
}

void putOptions(Message& message, const ModelOptions& options) {
    passOptions(options, [&]<class Part>(const std::optional<Part>& part) {
        message.put(part.has_value());
        message.put(part.value_or(Part()));
    });
    putPairs(message, options.parameters);
    putPairs(message, options.starts);
    putPairs(message, options.declared);
}

ModelOptions takeOptions(Message& message) {
    ModelOptions options;
    passOptions(options, [&]<class Part>(std::optional<Part>& part) {
        const auto isGiven = message.take<bool>();
        part = message.take<Part>();
        if (!isGiven) {
            part.reset();
        }
    });
    takePairs(message, options.parameters);
    takePairs(message, options.starts);
    takePairs(message, options.declared);
    return options;
}

} // namespace tessera
