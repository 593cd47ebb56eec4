#include "cli/run_output.h"

#include "core/choice.h"
#include "core/files.h"
#include "formats/pattern_writer.h"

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

} // namespace

void OutputOptions::declare(Command& command) {
    command.option(
        "--out", "FILE",
        "Save as .rle, .tessera, .mc, .cells, .lif or a .png picture; gen-%06d.rle saves a series",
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
      recording_(options.recording), checkpoint_(options.checkpoint),
      pacedCheckpoint_(options.checkpoint && options.every) {
    recording_.shot.size = pictureSize(recording_.shot);
    recording_.shot.states = model_->states();
    recording_.path = options.record.value_or("");
    if (options.out) {
        const std::filesystem::path first = out_.emplace(*options.out).at(scenario.generation);
        formatOf(first).requireStates(static_cast<int>(model_->states().size()));
        // Better to find out now than after a long run.
        const AtomicFile rehearsal(first);
    }
    if (checkpoint_) {
        const AtomicFile rehearsal(*checkpoint_);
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
        recorder_->capture(simulation, model_->grid().bounds());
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
    if (recorder_) {
        recorder_->finish();
    }
}

std::optional<std::filesystem::path> RunOutput::keep(const Simulation& simulation) {
    if (checkpoint_ && keptGeneration_ != simulation.generation()) {
        host_.save(*checkpoint_, sourceOf(*model_, *simulation.grid(), comments_));
        keptGeneration_ = simulation.generation();
    }
    return checkpoint_;
}

void RunOutput::save(const Simulation& simulation) const {
    const std::filesystem::path path = out_.value().at(simulation.generation());
    if (formatOf(path).extension == ".png") {
        saveImage(simulation, model_->grid().bounds(), recording_.shot, path);
    } else {
        host_.save(path, sourceOf(*model_, *simulation.grid(), comments_));
    }
}

} // namespace tessera
