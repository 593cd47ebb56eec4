#include "cli/output_options.h"

#include "base/choice.h"
#include "cli/run_host.h"
#include "picture/charts/figure.h"

#include <cmath>
#include <fmt/format.h>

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

double parseReal(std::string_view text) {
    const std::optional<double> number = parseNumber<double>(trimmed(text));
    return number && std::isfinite(*number)
               ? *number
               : throw InputError("expected a number, not " + inQuotes(text));
}

ValueRange parseRange(std::string_view text) {
    const std::size_t comma = text.find(',');
    if (comma == std::string::npos) {
        throw InputError("expected two numbers, as in -1,1, not " + inQuotes(text));
    }
    const ValueRange range{parseReal(text.substr(0, comma)), parseReal(text.substr(comma + 1))};
    return range.least < range.most ? range : throw InputError("the range to show must rise");
}

std::vector<std::string> parseNames(std::string_view text) {
    std::vector<std::string> names;
    while (!text.empty() && lowerCase(text) != "none") {
        names.emplace_back(trimmed(takeWord(text, ",")));
    }
    return names;
}

} // namespace

void OutputOptions::declare(Command& command) {
    command.repeatable(
        "--out", "FILE",
        "Save as .rle, .tessera, .mc, .cells, .lif, .npy, .vti, .pli or a .png picture; "
        "gen-%06d.rle saves a series, as does ParaView's .pvd",
        [this](const std::string& text) { outs.push_back(text); });
    command.repeatable(
        "--figure", "FILE",
        "Save a .png, .svg or .pdf with axes, a colour bar and the time; %d saves a series",
        [this](const std::string& text) {
            requireFigureFormat(text);
            figures.push_back(text);
        });
    command.option("--record", "PATH",
                   "Record to .mp4, .webm, .gif, .mkv or a folder of PNG frames",
                   [this](const std::string& text) { record = text; });
    command.option("--checkpoint", "FILE",
                   "Keep the state in a .tessera file: as it runs, and however it ends",
                   [this](const std::string& text) {
                       if (!hasExtension(text, ".tessera")) {
                           throw InputError(inQuotes(text) + " must end in .tessera");
                       }
                       checkpoint = text;
                   });
    for (const Kind* kind : kinds()) {
        for (const Kind::Option& own : kind->facts().options) {
            if (own.isOutput) {
                command.option(own.name, own.placeholder, own.help,
                               [&](const std::string& text) { extras[own.name] = text; });
            }
        }
    }
    command.option("--series", "FILE.csv", "Write the population, or a model's reports, over time",
                   [this](const std::string& text) {
                       series = hasExtension(text, ".csv")
                                    ? text
                                    : throw InputError(inQuotes(text) + " must end in .csv");
                   });
    command.option(
        "--every", "M",
        "Generations between frames, rows or numbered files (default 1), and checkpoints "
        "(default: by the clock)",
        [this](const std::string& text) {
            every = parseGeneration(text);
            every = every > 0 ? every : parseCount(text, 1);
        });
    command.option("--record-size", "WxH", "The picture's size in pixels",
                   [this](const std::string& text) { recording.shot.size = parseSize(text); });
    command.option("--record-region", "X,Y,WxH",
                   "The cells to show (default: the grid, or where the pattern is or may go)",
                   [this](const std::string& text) { recording.shot.region = parseRegion(text); });
    command.option("--fps", "N", "A video's frames a second (default 30)",
                   [this](const std::string& text) {
                       recording.framesPerSecond = static_cast<int>(parseCount(text, 1, 240));
                   });
    command.option("--theme", "NAME",
                   "midnight (the default), paper, ember, mono, colourblind; by age: aurora, "
                   "blues, fire, poison",
                   [this](const std::string& text) {
                       recording.shot.palette = parseChoice("theme", text, palettes());
                   });
    command.flag("--caption", recording.shot.caption,
                 "Write the generation, or the time, on each picture");
    declareView(command);
    declareCamera(command);
}

void OutputOptions::declareView(Command& command) {
    command.option(
        "--field", "NAME",
        "The field or array to save or record; of a membrane system, objects, carpet or solutions",
        [this](const std::string& text) { view.layer = text; });
    command.option("--colours", "MAP", "For a field: viridis, inferno, coolwarm or grey",
                   [this](const std::string& text) {
                       colours = parseChoice("colour map", text, kColourMaps);
                   });
    command.option("--slice", "AXIS=N",
                   "The slice of a 3-D field to show (default: the middle along z)",
                   [this](const std::string& text) { view.slice = parseSlice(text); });
    command.flag("--volume", view.volume, "Show the whole of a 3-D field");
    command.option("--opacity", "FACTOR", "How opaque a volume is, against the usual 1",
                   [this](const std::string& text) {
                       opacity = parseReal(text);
                       if (opacity <= 0 || opacity > kOpacityLimit) {
                           throw InputError(
                               fmt::format("expected a number above 0, up to {}", kOpacityLimit));
                       }
                   });
    command.option("--range", "LEAST,MOST", "The values that a field's colours span",
                   [this](const std::string& text) { range = parseRange(text); });
    command.option(
        "--look", "NAME",
        "For a field: plain, contours, surface, isosurface (3-D) or history (1-D)",
        [this](const std::string& text) { view.look = parseChoice("look", text, kLooks); });
    command.option("--level", "VALUE", "That of an isosurface (default: the middle of the range)",
                   [this](const std::string& text) { level = parseReal(text); });
    command.option("--arrows", "U,V[,W]", "Draw these fields as arrows; none draws no flow",
                   [this](const std::string& text) {
                       view.flow = {Flow::Marks::Arrows, parseNames(text)};
                   });
    command.option("--streamlines", "U,V[,W]", "Draw these fields as streamlines",
                   [this](const std::string& text) {
                       view.flow = {Flow::Marks::Streamlines, parseNames(text)};
                   });
}

void OutputOptions::declareCamera(Command& command) {
    command.flag("--grid-lines", recording.shot.gridLines,
                 "Draw lines between cells of 6 pixels or more");
    command.flag("--trails", recording.shot.trails,
                 "Let cells that die fade out over the next frames");
    command.flag("--colour-bar", colourBar, "Show the values of a field's colours");
    command.repeatable(
        "--keyframe", "GENERATION:X,Y,WxH",
        "The cells to show at a generation; the camera glides between keyframes",
        [this](const std::string& text) {
            const std::size_t colon = text.find(':');
            if (colon == std::string::npos) {
                throw InputError(
                    "expected a generation and a region, as in 500:-50,-50,100x100, not " +
                    inQuotes(text));
            }
            setKeyframe(recording.shot.keyframes, {parseGeneration(text.substr(0, colon)),
                                                   Pose::of(parseRegion(text.substr(colon + 1)))});
        });
    command.option("--follow", "fit|ship",
                   "Keep the live cells in the picture, or ride along with a spaceship",
                   [this](const std::string& text) {
                       if (lowerCase(text) != "fit" && lowerCase(text) != "ship") {
                           throw InputError("choose fit or ship, not " + inQuotes(text));
                       }
                       follow = lowerCase(text) == "fit" ? Follow::Fit : Follow::Ship;
                   });
    command.option(
        "--hold", "N", "Frames for each recorded generation (default 1)",
        [this](const std::string& text) { recording.hold = parseCount(text, 1, kHoldLimit); });
    command.flag("--one-period", onePeriod,
                 "Record exactly one period, so that it loops, instead of --steps");
}

void OutputOptions::planCamera(const Scenario& scenario) {
    Shot& shot = recording.shot;
    if ((follow || onePeriod) && !scenario.model->hasStates()) {
        throw InputError("--follow and --one-period apply only to patterns");
    }
    if (!shot.keyframes.empty() && (!shot.region.empty() || follow == Follow::Fit)) {
        throw InputError(
            "--keyframe moves the camera itself: leave out --record-region and --follow fit");
    }
    if (onePeriod && !record) {
        throw InputError("--one-period needs --record");
    }
    shot.fits = follow == Follow::Fit;
    if (!shot.keyframes.empty()) {
        shot.region = shot.keyframes.front().pose.cells();
    }
    if (shot.fits && !shot.size) {
        shot.size = {1280, 720};
    }
    if (follow != Follow::Ship && !onePeriod) {
        return;
    }
    const Identity identity = identityOf(scenario);
    if (follow == Follow::Ship) {
        shot.track = trackOf(identity, *scenario.model, scenario.generation);
    }
    if (shot.region.empty() && !identity.envelope.empty()) {
        shot.region = identity.envelope.grown(
            3 + std::max(identity.envelope.width(), identity.envelope.height()) / 8);
    } else if (shot.region.empty()) {
        // A puffer needs room for its exhaust.
        shot.region = scenario.model->extentOf({}, {}).grown(100);
    }
    if (onePeriod) {
        recording.every = every.value_or(1).clamped();
        recording.loopOver(identity, *scenario.model, scenario.generation);
    }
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

std::filesystem::path NumberedPath::at(const BigCount& generation) const {
    return digits_ ? fmt::format("{}{:0>{}}{}", before_, generation.digits(), *digits_, after_)
                   : before_;
}

bool NumberedPath::mayName(const std::filesystem::path& file) const {
    const std::string text = file.string();
    for (std::size_t begin = 0; numbered() && begin < text.size(); ++begin) {
        for (std::size_t length = 1; begin + length <= text.size(); ++length) {
            const auto generation = BigCount::parse(std::string_view(text).substr(begin, length));
            if (!generation) {
                break;
            }
            if (isSameFile(at(*generation), file)) {
                return true;
            }
        }
    }
    return !numbered() && isSameFile(before_, file);
}

void OutputOptions::requireApartFrom(const ModelOptions& inputs) const {
    std::vector<std::string> files = outs;
    files.insert(files.end(), figures.begin(), figures.end());
    const auto writersOf = [&](const std::filesystem::path& file) {
        return std::ranges::count_if(
            files, [&](const std::string& pattern) { return NumberedPath(pattern).mayName(file); });
    };
    const auto isOut = [&](const std::filesystem::path& file) { return writersOf(file) > 0; };
    for (const std::string& file : files) {
        if (writersOf(NumberedPath(file).at(0)) > 1) {
            throw InputError(inQuotes(file) + " is named twice among --out and --figure");
        }
    }
    for (const auto& [option, path] : extras) {
        if (series && isSameFile(*series, path)) {
            throw InputError(
                fmt::format("--series and {} both name {}", option, inQuotes(path.string())));
        }
        if (isOut(path)) {
            throw InputError(
                fmt::format("--out and {} both name {}", option, inQuotes(path.string())));
        }
    }
    // A pattern, a snapshot or a field may be replaced by its own later state.
    const auto requireKept = [&](const std::string& input, bool isSameKind) {
        std::error_code unknown;
        if (!isSameKind && std::filesystem::exists(input, unknown) &&
            (isOut(input) || std::ranges::any_of(extras, [&](const auto& extra) {
                 return isSameFile(extra.second, input);
             }))) {
            throw InputError(fmt::format(
                "{} is an input, and would be replaced by something else: name another file",
                inQuotes(input)));
        }
    };
    if (inputs.source && series && isSameFile(*series, *inputs.source)) {
        throw InputError("--series names the input: name another file");
    }
    if (inputs.source) {
        requireKept(*inputs.source,
                    !hasExtension(*inputs.source, ".png") && !hasExtension(*inputs.source, ".vti"));
    }
    for (const auto& [name, file] : inputs.starts) {
        requireKept(file, (hasExtension(file, ".npy") || hasExtension(file, ".vti")) &&
                              view.layer.value_or(name) == name);
        // What is placed at a corner is only a part of its field.
        if (const std::size_t mark = file.rfind('@'); mark != std::string::npos) {
            requireKept(file.substr(0, mark), false);
        }
    }
}

} // namespace tessera
