#include "cli/run_output.h"

#include "core/choice.h"
#include "core/files.h"
#include "fields/field_model.h"
#include "formats/field_writers.h"
#include "formats/pattern_writer.h"
#include "runner/array_scenario.h"
#include "runner/membrane_export.h"
#include "runner/snapshot.h"

namespace tessera {
namespace {

/// "X,Y,WxH"
Region parseRegion(const std::string& text) {
    const std::size_t first = text.find(',');
    const std::size_t last = text.rfind(',');
    if (first == last) {
        throw InputError(
            fmt::format("expected X,Y,WxH, as in -50,-50,100x100, not {}", inQuotes(text)));
    }
    const auto coordinate = [](const std::string& digits) {
        return parseCount(digits, -kCoordinateLimit, kCoordinateLimit);
    };
    return Region::at(
        {coordinate(text.substr(0, first)), coordinate(text.substr(first + 1, last - first - 1))},
        parseSize(text.substr(last + 1)));
}

std::pair<int, Index> parseSlice(const std::string& text) {
    const std::size_t axis = std::string_view("xyz").find(lowerCase(text.substr(0, 1)));
    if (axis == std::string::npos || text.find('=') != 1) {
        throw InputError("expected an axis and a position, as in z=40, not " + inQuotes(text));
    }
    return {static_cast<int>(axis), parseCount(text.substr(2), 0)};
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

void OutputOptions::declare(Command& command) {
    command.option("--out", "FILE",
                   "Save as .rle, .tessera, .mc, .cells, .lif, .npy, .vti, .pli or a .png picture; "
                   "gen-%06d.rle saves a series",
                   [this](const std::string& text) { out = text; });
    command.option("--record", "PATH",
                   "Record to .mp4, .webm, .gif, .mkv or a folder of PNG frames",
                   [this](const std::string& text) { record = text; });
    command.option("--checkpoint", "FILE",
                   "Keep the state in a .tessera file: at the end, on a signal, and with --every",
                   [this](const std::string& text) {
                       const PatternFormat* format = findFormat(text);
                       if (format == nullptr || format->extension != ".tessera") {
                           throw InputError(inQuotes(text) + " must end in .tessera");
                       }
                       checkpoint = text;
                   });
    command.option("--carpet", "FILE", "Save a membrane system's carpet as .csv or .png",
                   [this](const std::string& text) {
                       requireCarpetFormat(text);
                       carpet = text;
                   });
    command.option("--every", "M",
                   "Generations between frames or numbered files (default 1), and checkpoints",
                   [this](const std::string& text) { every = parseCount(text, 1); });
    command.option("--record-size", "WxH", "The picture's size in pixels",
                   [this](const std::string& text) { recording.shot.size = parseSize(text); });
    command.option("--record-region", "X,Y,WxH",
                   "The cells to show (default: all that can come alive)",
                   [this](const std::string& text) { recording.shot.region = parseRegion(text); });
    command.option("--fps", "N", "A video's frames a second (default 30)",
                   [this](const std::string& text) {
                       recording.framesPerSecond = static_cast<int>(parseCount(text, 1, 240));
                   });
    command.option("--theme", "NAME", "midnight (the default), paper, ember, mono or colourblind",
                   [this](const std::string& text) {
                       recording.shot.palette = parseChoice("theme", text, palettes());
                   });
    command.option(
        "--field", "NAME",
        "The field or array to save or record; of a membrane system, objects, carpet or solutions",
        [this](const std::string& text) { field = text; });
    command.option("--colours", "MAP", "For a field: viridis, inferno, coolwarm or grey",
                   [this](const std::string& text) {
                       colours = parseChoice("colour map", text, kColourMaps);
                   });
    command.option("--slice", "AXIS=N",
                   "The slice of a 3-D field to show (default: the middle along z)",
                   [this](const std::string& text) { slice = parseSlice(text); });
    command.flag("--volume", volume, "Show the whole of a 3-D field");
    command.flag("--caption", recording.shot.caption, "Write the generation on each picture");
}

NumberedPath::NumberedPath(const std::string& pattern) : before_(pattern) {
    for (std::size_t percent = pattern.find('%'); percent != std::string::npos;
         percent = pattern.find('%', percent + 1)) {
        const std::size_t end = pattern.find_first_not_of("0123456789", percent + 1);
        if (end == std::string::npos || pattern[end] != 'd' || end - percent > 4) {
            continue;
        }
        if (digits_) {
            throw InputError(fmt::format("--out: {} has more than one %d", inQuotes(pattern)));
        }
        digits_ = parseNumber<int>(pattern.substr(percent + 1, end - percent - 1)).value_or(1);
        before_ = pattern.substr(0, percent);
        after_ = pattern.substr(end + 1);
    }
}

std::filesystem::path NumberedPath::at(Index generation) const {
    return digits_ ? fmt::format("{}{:0{}}{}", before_, generation, *digits_, after_) : before_;
}

RunOutput::RunOutput(RunHost& host, const OutputOptions& options, const Scenario& scenario)
    : host_(host), model_(scenario.model), comments_(scenario.comments),
      recording_(options.recording), checkpoint_(options.checkpoint), carpet_(options.carpet),
      pacedCheckpoint_(options.checkpoint && options.every) {
    chooseView(options);
    bounds_ = model_->frameOf(recording_.shot.field.value_or(FieldView{}));
    recording_.shot.region = recording_.shot.region.empty() ? bounds_ : recording_.shot.region;
    recording_.shot.size = pictureSize(recording_.shot);
    recording_.shot.states = model_->states();
    recording_.path = options.record.value_or("");
    if (options.out) {
        const std::filesystem::path first = out_.emplace(*options.out).at(scenario.generation);
        requireFormat(first);
        // Better to find out now than after a long run.
        const AtomicFile rehearsal(first);
    }
    if (carpet_ && model_->membranes() == nullptr) {
        throw InputError("--carpet applies only to membrane systems");
    }
    for (const auto& path : {checkpoint_, carpet_}) {
        if (path) {
            const AtomicFile rehearsal(*path);
        }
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

Index RunOutput::stepsToNext(Index done) const {
    return every_ ? *every_ - done % *every_ : std::numeric_limits<Index>::max();
}

void RunOutput::reached(const Simulation& simulation, Index done) {
    if (!every_ || done % *every_ != 0) {
        return;
    }
    if (pacedCheckpoint_ && done > 0) {
        keep(simulation);
    }
    if (recorder_) {
        recorder_->capture(simulation, bounds_);
    }
    if (out_ && out_->numbered()) {
        save(simulation);
    }
}

void RunOutput::finish(const Simulation& simulation, Index done) {
    keep(simulation);
    if (out_ && (!out_->numbered() || done % every_.value_or(1) != 0)) {
        save(simulation);
    }
    if (carpet_) {
        exportCarpet(*carpet_, *simulation.membranes());
    }
    if (recorder_) {
        recorder_->finish();
    }
}

std::optional<std::filesystem::path> RunOutput::keep(const Simulation& simulation) {
    if (checkpoint_ && keptGeneration_ != simulation.generation()) {
        saveState(simulation, *checkpoint_);
        keptGeneration_ = simulation.generation();
    }
    return checkpoint_;
}

void RunOutput::save(const Simulation& simulation) const {
    const std::filesystem::path path = out_.value().at(simulation.generation());
    if (hasExtension(path, ".png")) {
        saveImage(simulation, bounds_, recording_.shot, path);
    } else if (model_->membranes() != nullptr && hasExtension(path, ".pli")) {
        writeFile(path, model_->definition());
    } else if (model_->arrays() != nullptr && hasExtension(path, ".npy")) {
        exportArray(path, *simulation.arrays(), recording_.shot.field->layer);
    } else if (isFieldExport(path)) {
        exportFields(path, *simulation.fields(), model_->fields()->schema().view.layer, named_);
    } else {
        saveState(simulation, path);
    }
}

void RunOutput::saveState(const Simulation& simulation, const std::filesystem::path& path) const {
    if (!model_->hasStates()) {
        tessera::saveState(path, *model_, simulation, {});
    } else {
        host_.save(path, sourceOf(*model_, *simulation.grid(), comments_));
    }
}

} // namespace tessera
