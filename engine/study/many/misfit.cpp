#include "study/many/misfit.h"

#include "base/text.h"
#include "fields/field_files.h"
#include "study/many/mapped_study.h"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

namespace tessera {
namespace {

double reportIn(const Values& values, const std::string& name) {
    std::vector<std::string> names;
    for (const auto& [own, value] : values) {
        if (const std::optional<double> number = numberIn(value)) {
            if (own == name || (!values.contains(name) && lowerCase(own) == lowerCase(name))) {
                return *number;
            }
            names.push_back(own);
        }
    }
    throw InputError(fmt::format("there is no report {}{}", inQuotes(name),
                                 names.empty() ? "" : ": choose " + formatChoices(names)));
}

} // namespace

Misfit::Misfit(ModelRunner runner, FitGoal goal, std::vector<std::string> names)
    : runner_(std::move(runner)), goal_(std::move(goal)), names_(std::move(names)) {
    if (goal_.kind == FitGoal::Kind::Series) {
        if (goal_.steps) {
            throw InputError("a series sets the steps itself: leave out --steps");
        }
        series_ = readSeriesTable(goal_.file);
        return;
    }
    if (!goal_.steps && runner_.baseModel().traits().hasEvenSteps()) {
        goal_.steps = 0;
    }
    if (goal_.kind == FitGoal::Kind::Field) {
        readField();
    }
}

void Misfit::readField() {
    const auto* model = runner_.baseModel().as<Tunable>();
    if (model == nullptr) {
        throw InputError("only a stencil model has a field to match");
    }
    const std::vector<Index> shape = model->shapeOfField(goal_.name);
    const FieldArray data = readFieldFile(goal_.file);
    if (data.shape != shape) {
        throw InputError(fmt::format("{}: its shape is ({}), and that of {} is ({})", goal_.file,
                                     fmt::join(data.shape, ", "), goal_.name,
                                     fmt::join(shape, ", ")));
    }
    cells_.resize(data.cells.size() / bytesOf(data.storage));
    const auto line =
        CellArray::packed(data.cells.data(), data.storage, {std::ssize(cells_), 1, 1});
    for (Index cell = 0; cell < std::ssize(cells_); ++cell) {
        cells_[cell] = line.value({cell, 0, 0});
    }
    if (std::ranges::none_of(cells_, [](double cell) { return std::isfinite(cell); })) {
        throw InputError(goal_.file + ": it has no values to match");
    }
}

Misfit::Result Misfit::measure(Simulation& simulation, const Interrupt& interrupt) const {
    Result result;
    if (goal_.kind != FitGoal::Kind::Series) {
        advanceRun(simulation, goal_.steps, interrupt);
    }
    if (goal_.kind == FitGoal::Kind::Report) {
        return {reportIn(simulation.values(), goal_.name)};
    }
    if (goal_.kind == FitGoal::Kind::Field) {
        const std::vector<double> own =
            runner_.model().expect<Tunable>().numbersOfField(simulation, goal_.name);
        for (std::size_t cell = 0; cell < own.size(); ++cell) {
            result.residuals.insert(result.residuals.end(), std::isfinite(cells_[cell]) ? 1 : 0,
                                    own[cell] - cells_[cell]);
        }
    }
    for (const auto& [generation, row] : series_) {
        if (generation < simulation.generation()) {
            throw InputError(
                fmt::format("{}: generation {} comes before the start", goal_.file, generation));
        }
        advanceRun(simulation, generation - simulation.generation().clamped(), interrupt);
        const Values values = simulation.values();
        for (const auto& [name, number] : row) {
            result.residuals.push_back(reportIn(values, name) - number);
        }
    }
    const std::vector<double>& all = result.residuals;
    result.objective = std::inner_product(all.begin(), all.end(), all.begin(), 0.0) /
                       static_cast<double>(all.size());
    return result;
}

Misfit::Result Misfit::at(const std::vector<double>& values, const Interrupt& interrupt) {
    Variation variation;
    for (std::size_t at = 0; at < names_.size(); ++at) {
        variation.parameters.emplace_back(names_[at], values[at]);
    }
    Result result;
    const std::optional<std::string> failure =
        runner_.failureOf([&] { result = measure(runner_.start(variation), interrupt); });
    return failure || !std::isfinite(result.objective)
               ? Result{HUGE_VAL, {}, failure.value_or("the objective is NaN or infinite")}
               : result;
}

Message Misfit::recipe(const ModelOptions& options, const FitGoal& goal,
                       const std::vector<std::string>& names) {
    Message recipe =
        Message::of(StudyKind::Fit, goal.kind, goal.name, goal.file, goal.steps, names.size());
    for (const std::string& name : names) {
        recipe.put(name);
    }
    putOptions(recipe, options);
    return recipe;
}

Mapper Misfit::mapper(Message& recipe, const Execution& execution) {
    const FitGoal goal{recipe.take<FitGoal::Kind>(), recipe.take<std::string>(),
                       recipe.take<std::string>(), recipe.take<std::optional<Index>>()};
    std::vector<std::string> names(recipe.take<std::size_t>());
    std::ranges::generate(names, [&] { return recipe.take<std::string>(); });
    const auto misfit = std::make_shared<Misfit>(
        ModelRunner(takeOptions(recipe), ModelRunner::on(execution)), goal, names);
    return [misfit](RunBatch& batch, const std::atomic<bool>& cancelled) {
        const Result result = misfit->at(batch.contents.take<std::vector<double>>(),
                                         [&] { return cancelled.load(); });
        return Message::of(result.objective, result.residuals, result.failure);
    };
}

Misfit::Result Misfit::resultIn(RunBatch& batch) {
    return {batch.contents.take<double>(), batch.contents.take<std::vector<double>>(),
            batch.contents.take<std::string>()};
}

} // namespace tessera
