#include "cli/run_output.h"

#include "base/choice.h"
#include "base/files.h"
#include "kinds/arrays/array_scenario.h"
#include "kinds/automata/formats/pattern_writer.h"
#include "kinds/membranes/membrane_export.h"
#include "kinds/stencils/field_model.h"
#include "kinds/stencils/field_writers.h"

namespace tessera {
namespace {

/// Along an endless side, as far as Life's fastest spaceships would get.
Region flightRange(const Grid& grid, Index steps) {
    return grid.extent.grown(std::min(steps / 2 + 8, kCoordinateLimit)).intersected(grid.bounds());
}

FieldView viewOfArray(const ArrayModel& program, const OutputOptions& options) {
    FieldView view;
    view.layer = options.field ? program.layerNamed(*options.field) : 0;
    view.colours = options.colours.value_or(view.colours);
    if (options.slice && options.slice->first != 2) {
        throw InputError("--slice: an array is cut only along z, its first dimension");
    }
    view.position = options.slice ? options.slice->second : 0;
    return view;
}

} // namespace

RunOutput::RunOutput(SafetyNet& net, const OutputOptions& options, const Scenario& scenario,
                     std::optional<Index> steps)
    : net_(net), model_(scenario.model), recording_(options.recording),
      asked_(options.recording.shot), carpet_(options.carpet),
      pacedCheckpoint_(options.checkpoint && options.every) {
    chooseView(options);
    bounds_ = model_->frameOf(recording_.shot.field.value_or(FieldView{}));
    if (asked_.region.empty()) {
        recording_.shot.region =
            model_->hasStates() ? flightRange(model_->grid(), steps.value_or(0)) : bounds_;
    }
    recording_.shot.size = pictureSize(recording_.shot);
    recording_.shot.states = model_->states();
    recording_.path = options.record.value_or("");
    if (options.out) {
        const std::filesystem::path first = out_.emplace(*options.out).at(scenario.generation);
        requireFormat(first);
        requireArrayAtEnd(first, !steps);
        // Better to find out now than after a long run.
        const AtomicFile rehearsal(first);
    }
    if (carpet_ && model_->membranes() == nullptr) {
        throw InputError("--carpet applies only to membrane systems");
    }
    if (carpet_) {
        const AtomicFile rehearsal(*carpet_);
    }
    if (options.record || pacedCheckpoint_ || (out_ && out_->numbered())) {
        every_ = options.every.value_or(1);
    } else if (options.every) {
        throw InputError(
            "--every needs --record, --checkpoint, or a numbered --out such as gen-%06d.rle");
    }
    if (options.record) {
        recorder_ = std::make_unique<Recorder>(recording_);
    }
}

void RunOutput::chooseView(const OutputOptions& options) {
    const FieldModel* model = model_->fields();
    if (const ArrayModel* program = model_->arrays(); program != nullptr && !options.volume) {
        recording_.shot.field = viewOfArray(*program, options);
        return;
    }
    if ((options.slice || options.volume) &&
        (model == nullptr || model->schema().dimensions < kAxes)) {
        throw InputError("--slice and --volume apply only to 3-D models");
    }
    if (const MembraneModel* system = model_->membranes()) {
        FieldView& view = recording_.shot.field.emplace(
            options.field
                ? system->viewOf(parseChoice("picture", *options.field, system->pictures()))
                : system->firstView());
        view.colours = options.colours.value_or(view.colours);
        return;
    }
    if (model == nullptr) {
        if (options.field || options.colours) {
            throw InputError("--field and --colours apply only to stencil models, membrane systems "
                             "and array programs");
        }
        return;
    }
    const FieldSchema& schema = model->schema();
    named_ = options.field ? schema.layersNamed(*options.field) : std::vector<Index>();
    FieldView& view =
        recording_.shot.field.emplace(options.field ? schema.viewOf(named_.front()) : schema.view);
    view.colours = options.colours.value_or(view.colours);
    view.orbit = options.volume ? std::optional(Orbit{}) : std::nullopt;
    if (options.slice) {
        std::tie(view.axis, view.position) = *options.slice;
        if (suitedTo(schema, view) != view) {
            throw InputError("--slice: that position is off the grid");
        }
    }
}

void RunOutput::requireFormat(const std::filesystem::path& path) const {
    if (model_->hasStates()) {
        formatOf(path).requireStates(static_cast<int>(model_->states().size()));
        return;
    }
    const bool hasFields = model_->fields() != nullptr;
    const char* own = model_->arrays() != nullptr ? ".npy" : ".pli";
    if (!hasExtension(path, ".png") && !hasExtension(path, ".tessera") &&
        !(hasFields ? isFieldExport(path) : hasExtension(path, own))) {
        throw InputError(fmt::format("{} must end in {}, .tessera or .png",
                                     inQuotes(path.filename().string()),
                                     hasFields ? ".npy, .vti" : own));
    }
}

void RunOutput::requireArrayAtEnd(const std::filesystem::path& path, bool runsToEnd) const {
    const ArrayModel* program = model_->arrays();
    if (program == nullptr || hasExtension(path, ".tessera")) {
        return;
    }
    if (program->shown().empty()) {
        throw InputError("this program has no array to save");
    }
    const array::Shown& shown = program->shown()[recording_.shot.field->layer];
    const bool isSeriesOfPictures = out_->numbered() && hasExtension(path, ".png");
    if (shown.function != program->signature().function && runsToEnd && !isSeriesOfPictures) {
        throw InputError(shown.name +
                         " exists only while its function runs: give --steps to stop within that");
    }
}

Index RunOutput::stepsToNext(Index done) const {
    return every_ ? *every_ - done % *every_ : std::numeric_limits<Index>::max();
}

void RunOutput::reached(const Simulation& simulation, Index done) {
    if (!every_ || done % *every_ != 0) {
        return;
    }
    if (pacedCheckpoint_ && done > 0) {
        net_.keep(simulation);
    }
    if (recorder_) {
        recorder_->capture(simulation, bounds_);
    }
    if (out_ && out_->numbered()) {
        save(simulation);
    }
}

void RunOutput::finish(const Simulation& simulation, Index done) {
    std::vector<std::string> problems;
    std::exception_ptr first;
    const auto attempt = [&](bool wanted, const std::function<void()>& write) {
        try {
            if (wanted) {
                write();
            }
        } catch (const std::exception& error) {
            problems.push_back(causeOf(error));
            first = first ? first : std::current_exception();
        }
    };
    attempt(true, [&] { net_.keep(simulation); });
    attempt(out_ && (!out_->numbered() || done % every_.value_or(1) != 0),
            [&] { save(simulation); });
    attempt(carpet_.has_value(), [&] { exportCarpet(*carpet_, *simulation.membranes()); });
    attempt(recorder_ != nullptr, [&] { recorder_->finish(); });
    if (problems.size() > 1) {
        throw Error(fmt::to_string(fmt::join(problems, "; ")));
    }
    if (first) {
        std::rethrow_exception(first);
    }
}

/// A lone picture shows the live cells, unless the whole grid can be shown cell for cell.
Shot RunOutput::shotOf(const Simulation& simulation) const {
    Shot shot = recording_.shot;
    const bool showsEveryCell =
        bounds_.width() <= shot.size->width && bounds_.height() <= shot.size->height;
    if (simulation.grid() == nullptr || !asked_.region.empty() || out_->numbered() ||
        showsEveryCell) {
        return shot;
    }
    if (const Region live = simulation.grid()->census().bounds; !live.empty()) {
        shot.region =
            live.grown(4 + std::max(live.width(), live.height()) / 32).intersected(bounds_);
        shot.size = asked_.size;
    }
    return shot;
}

void RunOutput::save(const Simulation& simulation) const {
    const std::filesystem::path path = out_.value().at(simulation.generation());
    if (hasExtension(path, ".png")) {
        saveImage(simulation, bounds_, shotOf(simulation), path);
    } else if (model_->membranes() != nullptr && hasExtension(path, ".pli")) {
        writeFile(path, model_->definition());
    } else if (model_->arrays() != nullptr && hasExtension(path, ".npy")) {
        exportArray(path, *simulation.arrays(), recording_.shot.field->layer);
    } else if (isFieldExport(path)) {
        exportFields(path, *simulation.fields(), model_->fields()->schema().view.layer, named_);
    } else {
        net_.saveAs(path, simulation);
    }
}

} // namespace tessera
