#include "study/many/sweep.h"

#include "base/files.h"
#include "base/text.h"
#include "picture/charts/chart_files.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <xxhash.h>

#include <set>

namespace tessera {

// NOLINTBEGIN(readability-identifier-naming)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Colour, red, green, blue)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Size, width, height)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Image, size, colours, pixels)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ParameterSweep::Row, generation, reports, failure, picture)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SweepAxis, name, values)
// NOLINTEND(readability-identifier-naming)

namespace {

std::optional<std::string> digitsOf(const Value& value) {
    if (const auto* large = std::get_if<BigCount>(&value)) {
        return large->digits();
    }
    if (const auto* whole = std::get_if<Index>(&value)) {
        return std::to_string(*whole);
    }
    const std::optional<double> number = numberIn(value);
    return number ? std::optional(fmt::format("{}", *number)) : std::nullopt;
}

ParameterSweep::Row rowOfRun(const SweepPlan& plan, Index run, ModelRunner& runner,
                             const Interrupt& interrupt) {
    ParameterSweep::Row row;
    const std::optional<std::string> failure = runner.failureOf([&] {
        Simulation& simulation = runner.start(plan.variationOf(run));
        advanceRun(simulation, plan.steps, interrupt);
        row.generation = simulation.generation().digits();
        for (const auto& [name, value] : simulation.values()) {
            if (const std::optional<std::string> digits = digitsOf(value)) {
                row.reports[name] = *digits;
            }
        }
        if (plan.hasPictures && run % plan.seeds.value_or(1) == 0) {
            row.picture = smallPictureOf(runner.model(), simulation, pictureSideFor(plan));
        }
    });
    return failure ? ParameterSweep::Row{.failure = *failure} : row;
}

/// Of a file's contents, or of the name if it is none.
std::uint64_t fingerprintOf(const std::string& name) {
    const std::string bytes = readFile(name).value_or(name);
    return XXH3_64bits(bytes.data(), bytes.size());
}

} // namespace

ParameterSweep::ParameterSweep(SweepPlan plan)
    : MappedStudy(0, plan.runs(), 1), plan_(std::move(plan)) {
    const ModelRunner runner(plan_.variationOf(0).appliedTo(plan_.model), {});
    model_ = runner.scenarioOf({}).model;
    if (!plan_.steps && model_->traits().hasEvenSteps()) {
        throw InputError("a sweep of this model needs --steps");
    }
    for (const SweepAxis& axis : plan_.axes) {
        if (std::ranges::count(plan_.axes, axis.name, &SweepAxis::name) > 1) {
            throw InputError(inQuotes(axis.name) + " is varied twice");
        }
        const Index last = std::ssize(axis.values) - 1;
        for (Index place = axis.name == "rule" ? 0 : last; place <= last; ++place) {
            Variation variation;
            axis.apply(place, variation);
            runner.scenarioOf(variation);
        }
    }
    if (plan_.hasPictures) {
        pictureSideFor(plan_);
    }
}

Message ParameterSweep::recipe() const {
    Message recipe = Message::of(StudyKind::Sweep, nlohmann::json(plan_.axes).dump(), plan_.seeds,
                                 plan_.steps, plan_.hasPictures);
    putOptions(recipe, plan_.model);
    return recipe;
}

Mapper ParameterSweep::mapper(Message& recipe, const Execution& execution) {
    SweepPlan plan{
        .axes = nlohmann::json::parse(recipe.take<std::string>()).get<std::vector<SweepAxis>>(),
        .seeds = recipe.take<std::optional<Index>>(),
        .steps = recipe.take<std::optional<Index>>(),
        .hasPictures = recipe.take<bool>()};
    plan.model = takeOptions(recipe);
    const auto runner = std::make_shared<ModelRunner>(plan.variationOf(0).appliedTo(plan.model),
                                                      ModelRunner::on(execution));
    return [plan, runner](const RunBatch& batch, const std::atomic<bool>& cancelled) {
        const Row row = rowOfRun(plan, batch.first, *runner, [&] { return cancelled.load(); });
        return Message::of(nlohmann::json::to_msgpack(row));
    };
}

void ParameterSweep::reduce(RunBatch& batch) {
    rows_[batch.first] =
        nlohmann::json::from_msgpack(batch.contents.take<std::vector<std::uint8_t>>());
}

nlohmann::json ParameterSweep::identity() const {
    const ModelOptions& options = plan_.model;
    std::vector files{fingerprintOf(options.source.value_or(""))};
    for (const auto& [field, path] : options.starts) {
        files.push_back(fingerprintOf(path));
    }
    return {{"command", "sweep"},
            {"model file or start file", files},
            {"--vary", plan_.axes},
            {"--seeds", plan_.seeds.value_or(1)},
            {"--steps", plan_.steps.value_or(-1)},
            {"--sheet", plan_.hasPictures},
            {"option for its model",
             {options.rule.value_or(""), options.size.value_or(""), options.edges.value_or(""),
              options.density.value_or(-1), options.seed.value_or(1), options.parameters,
              options.starts, options.declared}}};
}

nlohmann::json ParameterSweep::results() const {
    return rows_;
}

void ParameterSweep::restore(const nlohmann::json& results) {
    rows_ = results.get<std::map<Index, Row>>();
    requireUndamaged(std::ssize(rows_) == runsDone());
    for (const auto& [run, row] : rows_) {
        const Image& picture = row.picture;
        const Index side = picture.pixels.empty() ? 0 : pictureSideFor(plan_);
        requireUndamaged(run >= 0 && run < runs() && picture.size == Size{side, side} &&
                         std::ssize(picture.pixels) == side * side &&
                         (side == 0 || std::ranges::max(picture.pixels) < picture.colours.size()));
    }
}

std::string ParameterSweep::csv() const {
    std::set<std::string> reports;
    for (const auto& [run, row] : rows_) {
        for (const auto& [name, digits] : row.reports) {
            reports.insert(name);
        }
    }
    // Parameters and reports that came this far have identifiers for names.
    std::string text;
    for (const SweepAxis& axis : plan_.axes) {
        text += axis.name + ',';
    }
    text += fmt::format("seed,generation,{}{}failure\n", fmt::join(reports, ","),
                        reports.empty() ? "" : ",");
    for (const auto& [run, row] : rows_) {
        const std::vector<Index> place = plan_.placeOf(run);
        for (std::size_t axis = 0; axis < place.size(); ++axis) {
            const std::string& value = plan_.axes[axis].values[place[axis]];
            text += (plan_.axes[axis].name == "rule" ? csvText(value) : value) + ',';
        }
        text += fmt::format("{},{},", plan_.seedOf(run), row.generation);
        for (const std::string& name : reports) {
            text += (row.reports.contains(name) ? row.reports.at(name) : "") + ',';
        }
        text += (row.failure.empty() ? "" : csvText(row.failure)) + '\n';
    }
    return text;
}

} // namespace tessera
