#include "cli/run_output.h"

#include "model/saving.h"

namespace tessera {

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
    if (options.out) {
        const std::filesystem::path first = out_.emplace(*options.out).at(scenario.generation);
        requireOut(first, !steps);
        // Better to find out now than after a long run.
        const AtomicFile rehearsal(first);
    }
    for (const auto& [option, path] : options.extras) {
        extras_.emplace_back(requireFormat(*model_, path, option), path);
        const AtomicFile rehearsal(path);
    }
    if (options.record || options.series || pacedCheckpoint_ || (out_ && out_->numbered())) {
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
        if (options.colourBar) {
            const std::vector<std::string> names =
                layered != nullptr ? layered->layerNames() : std::vector<std::string>();
            recording_.shot.legend = view.layer < std::ssize(names) ? names[view.layer] : "";
        }
    } else if (options.colourBar) {
        throw InputError("--colour-bar applies only to fields and arrays");
    }
}

void RunOutput::requireOut(const std::filesystem::path& path, bool runsToEnd) const {
    const bool isPicture = hasExtension(path, ".png");
    const bool holdsState =
        !isPicture && requireFormat(*model_, path, "--out", {".png"}).holdsState;
    if (const auto* layered = model_->as<Layered>(); layered != nullptr && !holdsState) {
        layered->requireLayer(recording_.shot.field.value_or(FieldView{}).layer,
                              runsToEnd && !(isPicture && out_->numbered()));
    }
}

BigCount RunOutput::stepsToNext(const BigCount& done, const BigCount& left) const {
    return every_ ? std::min(left, *every_ - done % *every_) : left;
}

void RunOutput::reached(const Simulation& simulation, const BigCount& done) {
    if (!every_ || done % *every_ != 0) {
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
    if (out_ && out_->numbered()) {
        save(simulation);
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
    attempt(out_ && (!out_->numbered() || done % every_.value_or(1) != 0),
            [&] { save(simulation); });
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
Shot RunOutput::shotOf(const Simulation& simulation) const {
    Shot shot = recording_.shot;
    const bool showsEveryCell =
        bounds_.width() <= shot.size->width && bounds_.height() <= shot.size->height;
    if (!model_->hasStates() || !asked_.region.empty() || shot.hasCamera() || out_->numbered() ||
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

void RunOutput::save(const Simulation& simulation) const {
    const std::filesystem::path path = out_.value().at(simulation.generation());
    if (hasExtension(path, ".png")) {
        saveImage(simulation, bounds_, shotOf(simulation), path);
    } else {
        requireFormat(*model_, path).write(path, savingOf(simulation));
    }
}

} // namespace tessera
