#include "cli/run_output.h"

#include "model/saving.h"
#include "picture/charts/figure.h"

namespace tessera {

namespace {

void requireHonoured(const OutputOptions& options, const FieldView& view) {
    if (options.view.look.value_or(view.look) != view.look ||
        (options.view.flow && !options.view.flow->second.empty() && !view.flow)) {
        throw InputError("--look, --arrows and --streamlines apply only to stencil models");
    }
    if (options.level && view.look != Look::Isosurface) {
        throw InputError("--level needs --look isosurface");
    }
    if (options.opacity && (!view.orbit || view.look != Look::Plain)) {
        throw InputError("--opacity needs --volume");
    }
}

} // namespace

RunOutput::RunOutput(SafetyNet& net, const OutputOptions& options, const Scenario& scenario,
                     std::optional<Index> steps)
    : net_(net), model_(scenario.model), recording_(options.recording),
      asked_(options.recording.shot), comments_(scenario.comments), field_(options.view.layer),
      pacedCheckpoint_(options.checkpoint && options.every) {
    chooseView(options);
    const FieldView view = recording_.shot.field.value_or(FieldView{});
    bounds_ = model_->frameOf(view);
    if (asked_.region.empty()) {
        // Along an endless side, as far as Life's fastest spaceships would get.
        const Index flight = std::min(steps.value_or(0) / 2 + 8, kCoordinateLimit);
        recording_.shot.region = model_->extentOf(view, {}).grown(flight).intersected(bounds_);
    }
    recording_.shot.size = pictureSize(recording_.shot);
    recording_.shot.states = model_->states();
    recording_.path = options.record.value_or("");
    recording_.every = options.every.value_or(1).clamped();
    for (const std::string& pattern : options.outs) {
        addOut(pattern, scenario.generation, !steps);
    }
    for (const std::string& pattern : options.figures) {
        targets_.push_back({NumberedPath(pattern), true});
        const AtomicFile rehearsal(targets_.back().path.at(scenario.generation));
    }
    for (const auto& [option, path] : options.extras) {
        extras_.emplace_back(requireFormat(*model_, path, option), path);
        const AtomicFile rehearsal(path);
    }
    if (options.record || options.series || pacedCheckpoint_ ||
        std::ranges::any_of(targets_, &Target::isPaced)) {
        every_ = options.every.value_or(1);
    } else if (options.every) {
        throw InputError("--every needs --record, --series, --checkpoint, or a numbered --out such "
                         "as gen-%06d.rle");
    }
    if (options.series) {
        series_.emplace(*options.series, scenario.generation);
    }
    if (options.record) {
        recorder_ = std::make_unique<Recorder>(recording_);
    }
}

void RunOutput::chooseView(const OutputOptions& options) {
    const auto* layered = model_->as<Layered>();
    if (layered == nullptr && (options.view.slice || options.view.volume)) {
        throw InputError("--slice and --volume apply only to 3-D models");
    }
    if ((layered == nullptr && options.view.layer) || (model_->hasStates() && options.colours)) {
        throw InputError(
            fmt::format("--field and --colours do not apply to {}", model_->kind().facts().noun));
    }

    if (!model_->hasStates()) {
        FieldView& view = recording_.shot.field.emplace(
            layered != nullptr ? layered->viewFor(options.view) : model_->firstView());
        view.colours = options.colours.value_or(view.colours);
        view.range = options.range ? options.range : view.range;
        view.level = options.level ? options.level : view.level;
        view.opacity = options.opacity.value_or(view.opacity);
        const std::vector<std::string> names =
            layered != nullptr ? layered->layerNames() : std::vector<std::string>();
        layerName_ = view.layer < std::ssize(names) ? names[view.layer] : "";
        recording_.shot.legend = options.colourBar ? std::optional(layerName_) : std::nullopt;
    } else if (options.colourBar || options.range) {
        throw InputError("--colour-bar and --range apply only to fields and arrays");
    }
    requireHonoured(options, recording_.shot.field.value_or(FieldView{}));
}

void RunOutput::addOut(const std::string& pattern, const BigCount& start, bool runsToEnd) {
    Target& target = targets_.emplace_back(Target{NumberedPath(pattern)});
    if (hasExtension(pattern, ".pvd") && findFormat(*model_, "a.vti")) {
        target.collection = std::make_unique<VtkSeries>(pattern, start);
        return;
    }
    const std::filesystem::path path = target.path.at(start);
    const bool isPicture = hasExtension(path, ".png");
    const bool holdsState =
        !isPicture && requireFormat(*model_, path, "--out", {".png"}).holdsState;
    if (const auto* layered = model_->as<Layered>(); layered != nullptr && !holdsState) {
        layered->requireLayer(recording_.shot.field.value_or(FieldView{}).layer,
                              runsToEnd && !(isPicture && target.path.numbered()));
    }
    // Better to find out now than after a long run.
    const AtomicFile rehearsal(path);
}

void RunOutput::begin(const Simulation& simulation) {
    std::optional<BigCount> first = series_ ? series_->begin(simulation) : std::nullopt;
    for (const Target& target : targets_) {
        first = first || !target.collection ? first : target.collection->firstKept();
    }
    lead_ = simulation.generation() - first.value_or(simulation.generation());
    // A history is kept from when it is first looked at.
    if (const std::optional<FieldView>& view = recording_.shot.field;
        view && view->look == Look::SpaceTime && !targets_.empty()) {
        Samples samples;
        simulation.sample({.size = {1, 1}, .field = *view}, Residence::Host, samples);
    }
}

BigCount RunOutput::stepsToNext(const BigCount& done, const BigCount& left) const {
    return every_ ? std::min(left, *every_ - (done + lead_) % *every_) : left;
}

void RunOutput::reached(const Simulation& simulation, const BigCount& done) {
    if (done == 0) {
        begin(simulation);
    }
    if (!isDue(done)) {
        return;
    }
    if (series_) {
        series_->add(simulation);
    }
    if (pacedCheckpoint_ && done > 0) {
        net_.keep(simulation);
    }
    if (recorder_) {
        recorder_->capture(simulation, bounds_);
    }
    for (const Target& target : targets_) {
        if (target.isPaced()) {
            save(target, simulation);
        }
    }
}

void RunOutput::finish(const Simulation& simulation, const BigCount& done) {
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
    attempt(series_.has_value(), [&] { series_.value().add(simulation); });
    attempt(true, [&] { net_.keep(simulation); });
    for (const Target& target : targets_) {
        attempt(!target.isPaced() || !isDue(done), [&] { save(target, simulation); });
    }
    for (const auto& extra : extras_) {
        attempt(true, [&] { extra.first.write(extra.second, savingOf(simulation)); });
    }
    attempt(recorder_ != nullptr, [&] { recorder_->finish(); });
    if (problems.size() > 1) {
        throw Error(fmt::to_string(fmt::join(problems, "; ")));
    }
    if (first) {
        std::rethrow_exception(first);
    }
}

/// A lone picture shows the live cells, unless the whole grid can be shown cell for cell.
Shot RunOutput::shotOf(const Target& target, const Simulation& simulation) const {
    Shot shot = recording_.shot;
    const bool showsEveryCell =
        bounds_.width() <= shot.size->width && bounds_.height() <= shot.size->height;
    if (!model_->hasStates() || !asked_.region.empty() || shot.hasCamera() || target.isPaced() ||
        showsEveryCell) {
        return shot;
    }
    if (const Region live = simulation.summary().content; !live.empty()) {
        shot.region =
            live.grown(4 + std::max(live.width(), live.height()) / 32).intersected(bounds_);
        shot.size = asked_.size;
    }
    return shot;
}

Saving RunOutput::savingOf(const Simulation& simulation) const {
    return {simulation, comments_, recording_.shot.field.value_or(FieldView{}), field_};
}

void RunOutput::save(const Target& target, const Simulation& simulation) const {
    const std::filesystem::path path = target.collection
                                           ? target.collection->fileAt(simulation.generation())
                                           : target.path.at(simulation.generation());
    if (target.isFigure) {
        Shot shot = shotOf(target, simulation);
        shot.size = asked_.size;
        shot.legend = layerName_;
        saveFigure(simulation, bounds_, shot, path);
    } else if (hasExtension(path, ".png")) {
        saveImage(simulation, bounds_, shotOf(target, simulation), path);
    } else {
        requireFormat(*model_, path).write(path, savingOf(simulation));
    }
    if (target.collection) {
        target.collection->add(simulation);
    }
}

} // namespace tessera
