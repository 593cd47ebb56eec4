#include "kinds/stencils/ready/initial_pattern.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

namespace tessera::ready {
namespace {

constexpr std::size_t kMostOverlayShapes = 256;

using Place3 = std::array<double, kAxes>;

/// An overlay within one of its shapes. Where shapes overlap, it applies once for each.
struct OverlayLayer {
    Index chemical;
    pugi::xml_node operation;
    pugi::xml_node fill;
    pugi::xml_node shape;
};

bool isElementAmong(pugi::xml_node node, std::initializer_list<std::string_view> names) {
    return std::ranges::count(names, std::string_view(node.name())) > 0;
}

std::vector<OverlayLayer> overlayLayersOf(pugi::xml_node generator, const ModelDraft& draft) {
    std::vector<OverlayLayer> layers;
    for (const pugi::xml_node overlay : generator.children("overlay")) {
        OverlayLayer layer{};
        std::vector<pugi::xml_node> shapes;
        for (const pugi::xml_node part : overlay.children()) {
            if (isElementAmong(part, {"overwrite", "add", "subtract", "multiply", "divide"})) {
                layer.operation = part;
            } else if (isElementAmong(part, {"everywhere", "rectangle", "circle", "pixel"})) {
                shapes.push_back(part);
            } else if (isElementAmong(part, {"constant", "white_noise", "perlin_noise",
                                             "other_chemical", "parameter", "linear_gradient",
                                             "radial_gradient", "gaussian", "sine"})) {
                layer.fill = part;
            } else if (part.type() == pugi::node_element) {
                throw InputError("an overlay has the unknown element " + inQuotes(part.name()));
            }
        }
        if (layer.operation.empty() || layer.fill.empty() || shapes.empty()) {
            throw InputError("an overlay needs an operation, a fill and a shape");
        }
        // Ready too passes over a chemical that the pattern lacks.
        if (const auto chemical = draft.chemicalNamed(overlay.attribute("chemical").value())) {
            for (const pugi::xml_node shape : shapes) {
                layers.push_back({*chemical, layer.operation, layer.fill, shape});
            }
        }
    }
    if (layers.size() > kMostOverlayShapes) {
        throw InputError(
            fmt::format("its overlays pass the limit of {} shapes", kMostOverlayShapes));
    }
    return layers;
}

template <std::size_t Count> std::array<Place3, Count> overlayPoints(pugi::xml_node parent) {
    std::vector<Place3> points;
    for (const pugi::xml_node point : parent.children()) {
        if (point.type() == pugi::node_element) {
            points.push_back(
                {realAttribute(point, "x"), realAttribute(point, "y"), realAttribute(point, "z")});
        }
    }
    if (points.size() != Count) {
        throw InputError(fmt::format("a {} needs {}", parent.name(), formatCount(Count, "point")));
    }
    std::array<Place3, Count> result{};
    std::ranges::copy(points, result.begin());
    return result;
}

std::string listedPoint(const Place3& point) {
    return fmt::format("{:.9g}", fmt::join(point, ", "));
}

class StartWriter {
public:
    StartWriter(ModelDraft& draft, std::vector<OverlayLayer> layers)
        : draft_(draft), layers_(std::move(layers)), states_(draft.fields().size()) {}

    /// Lays the overlays over these cells, not over zeros.
    void underlay(Index chemical, const Cells& cells, Storage storage) {
        const std::string_view all = cells;
        const Index bytes = bytesOf(storage);
        const double first = CellArray::packed(cells.data(), storage, {1, 1, 1}).value({});
        if (std::isfinite(first) && all.substr(bytes) == all.substr(0, all.size() - bytes)) {
            states_[chemical].value = fmt::format("{}", std::isnormal(first) ? first : 0);
        } else {
            states_[chemical].needsSavedCells = true;
        }
    }

    std::string run() {
        for (; next_ < layers_.size(); ++next_) {
            apply(layers_[next_]);
        }
        for (Index chemical = 0; chemical < std::ssize(states_); ++chemical) {
            declare(chemical, draft_.fields()[chemical]);
        }
        return text_;
    }

    bool needsSavedCells(Index chemical) const { return states_[chemical].needsSavedCells; }
    bool isOverlaid(Index chemical, std::size_t from = 0) const {
        return std::ranges::count(std::span(layers_).subspan(from), chemical,
                                  &OverlayLayer::chemical) > 0;
    }

private:
    struct State {
        std::string value = "0";
        /// A number, a name or a call.
        bool isPlain = true;
        bool needsSavedCells = false;
    };

    void declare(Index chemical, const std::string& name) {
        State& state = states_[chemical];
        if (state.value != name) {
            text_ += fmt::format("field {}: {} = {}\n", name, draft_.type(), state.value);
            state = {name, true, state.needsSavedCells};
        }
    }

    std::string plainValue(Index chemical) {
        const State& state = states_[chemical];
        if (state.isPlain) {
            return state.value;
        }
        const std::string name = draft_.freshName(draft_.fields()[chemical] + "_start");
        text_ += fmt::format("function {}() = {}\n", name, state.value);
        return name + "()";
    }

    /// It must be a field, since a function would draw its noise anew for each use.
    std::string sharedValue(Index chemical) {
        const std::string& field = draft_.fields()[chemical];
        if (!isOverlaid(chemical, next_)) {
            declare(chemical, field);
        } else if (!states_[chemical].isPlain) {
            declare(chemical, draft_.freshName(field + "_earlier"));
        }
        return states_[chemical].value;
    }

    void apply(const OverlayLayer& layer) {
        const std::string inside = conditionOf(layer.shape);
        const State fill = fillOf(layer.fill);
        const std::string_view operation = layer.operation.name();
        State& state = states_[layer.chemical];
        if (operation == "overwrite" && inside.empty()) {
            state = fill;
            return;
        }
        const std::string before = plainValue(layer.chemical);
        const auto within = [&](std::string_view outside) {
            return inside.empty()
                       ? fill.value
                       : fmt::format("if {} then {} else {}", inside, fill.value, outside);
        };
        if (operation == "overwrite") {
            state.value = within(before);
        } else if (operation == "add" || operation == "subtract") {
            state.value =
                fmt::format("{} {} ({})", before, operation == "add" ? '+' : '-', within("0"));
        } else {
            state.value =
                fmt::format("{} {} ({})", before, operation == "multiply" ? '*' : '/', within("1"));
        }
        state.isPlain = false;
        state.needsSavedCells |= fill.needsSavedCells;
    }

    /// Empty for everywhere.
    std::string conditionOf(pugi::xml_node shape) {
        const std::string_view kind = shape.name();
        if (kind == "circle") {
            auto [centre] = overlayPoints<1>(shape);
            std::fill(centre.begin() + draft_.dimensions(), centre.end(), 0);
            return fmt::format("{} < {}", draft_.call("distance_to", {listedPoint(centre)}),
                               lengthOf(shape, "radius"));
        }
        std::vector<std::string> terms;
        for (int axis = 0; axis < draft_.dimensions() && kind != "everywhere"; ++axis) {
            if (kind == "pixel") {
                terms.push_back(fmt::format(
                    "{} == {}", draft_.coordinate(axis),
                    std::trunc(realAttribute(shape, std::array{"x", "y", "z"}.at(axis)))));
            } else {
                const auto [low, high] = overlayPoints<2>(shape);
                terms.push_back(draft_.call(
                    "between", {fmt::format("{} / {}, {}, {}", draft_.coordinate(axis),
                                            draft_.side(axis), low.at(axis), high.at(axis))}));
            }
        }
        return fmt::format("{}", fmt::join(terms, " and "));
    }

    std::string lengthOf(pugi::xml_node node, const char* name) {
        return fmt::format("{} * {}", realAttribute(node, name), draft_.call("longest_side", {}));
    }

    State fillOf(pugi::xml_node fill) {
        const std::string_view kind = fill.name();
        if (kind == "constant") {
            return {fmt::format("{}", realAttribute(fill, "value"))};
        }
        if (kind == "parameter") {
            const char* name = fill.attribute("name").value();
            if (const auto parameter = draft_.parameterNamed(name)) {
                return {*parameter};
            }
            throw InputError("an overlay reads the unknown parameter " + inQuotes(name));
        }
        if (kind == "other_chemical") {
            const char* name = fill.attribute("chemical").value();
            if (const auto other = draft_.chemicalNamed(name)) {
                return {sharedValue(*other), true, states_[*other].needsSavedCells};
            }
            throw InputError("an overlay reads the unknown chemical " + inQuotes(name));
        }
        return {kind == "perlin_noise" ? perlinNoise(fill) : varyingFill(fill), false};
    }

    std::string varyingFill(pugi::xml_node fill) {
        const std::string_view kind = fill.name();
        const auto ramp = [&](const char* from, const char* to, const std::string& share) {
            return draft_.call(
                "mix",
                {fmt::format("{}, {}", realAttribute(fill, from), realAttribute(fill, to)), share});
        };
        if (kind == "white_noise") {
            return ramp("low", "high", "random()");
        }
        if (kind == "gaussian") {
            return fmt::format("{} * exp(-({} / ({}))^2 / 2)", realAttribute(fill, "height"),
                               draft_.call("distance_to", {listedPoint(overlayPoints<1>(fill)[0])}),
                               lengthOf(fill, "sigma"));
        }
        auto [from, way] = overlayPoints<2>(fill);
        std::ranges::transform(way, from, way.begin(), std::minus{});
        if (way == Place3{}) {
            throw InputError(fmt::format("a {} needs two different points", kind));
        }
        if (kind == "radial_gradient") {
            const std::string distance = draft_.call("distance_to", {listedPoint(from)});
            return ramp("val1", "val2",
                        distance + " / " + draft_.call("span_of", {listedPoint(way)}));
        }
        const std::string share = draft_.call("way_along", {listedPoint(from), listedPoint(way)});
        return kind == "sine"
                   ? fmt::format("{} * sin(2 * pi * {} - {})", realAttribute(fill, "amplitude"),
                                 share, realAttribute(fill, "phase"))
                   : ramp("val1", "val2", share);
    }

    std::string perlinNoise(pugi::xml_node fill) {
        const auto number = [&](const char* name, double usual) {
            return fill.attribute(name).empty() ? usual : realAttribute(fill, name);
        };
        const double scale = number("scale", 64);
        const double octaves = std::floor(number("num_octaves", 8));
        if (draft_.dimensions() == 3 || scale <= 0 || octaves < 1 || octaves > 16) {
            throw InputError(
                "perlin_noise needs one or two dimensions, a positive scale, and 1 to 16 octaves");
        }
        if (!draft_.parameterNamed("noise_seed")) {
            draft_.addParameter("noise_seed", 50);
        }
        return draft_.call("perlin_noise",
                           {fmt::format("{}, {}, {} + {}", scale, octaves,
                                        *draft_.parameterNamed("noise_seed"), 1000 * (next_ + 1))});
    }

    ModelDraft& draft_;
    std::vector<OverlayLayer> layers_;
    std::size_t next_ = 0;
    std::vector<State> states_;
    std::string text_;
};

/// By chemical. Several arrays go by their names.
std::vector<Cells> savedChemicals(const VtkImage& image, const ModelDraft& draft) {
    std::vector<Cells> cells = image.cellsFromTop();
    const std::vector<pugi::xml_node> arrays = image.arrays();
    if (arrays.size() == 1) {
        return cells;
    }
    std::vector<Cells> ordered(cells.size());
    for (std::size_t index = 0; index < arrays.size(); ++index) {
        const char* name = arrays[index].attribute("Name").value();
        const std::optional<Index> chemical = draft.chemicalNamed(name);
        if (!chemical || !ordered[*chemical].empty()) {
            throw InputError(fmt::format("the array {} is not named after a chemical of its own",
                                         inQuotes(name)));
        }
        ordered[*chemical] = std::move(cells[index]);
    }
    return ordered;
}

} // namespace

ImportedModel translateStart(const VtkImage& image, ModelDraft& draft) {
    const pugi::xml_node generator = image.root().child("RD").child("initial_pattern_generator");
    const bool applies = generator.attribute("apply_when_loading").as_bool(false);
    const bool zeroesFirst = generator.attribute("zero_first").as_bool(true);
    // Otherwise they are only placeholders.
    std::vector<Cells> saved;
    if (!applies || !zeroesFirst) {
        saved = savedChemicals(image, draft);
    }
    StartWriter writer(draft, overlayLayersOf(generator, draft));
    for (Index chemical = 0; chemical < std::ssize(saved) && !zeroesFirst; ++chemical) {
        writer.underlay(chemical, saved[chemical], image.storage());
    }
    ImportedModel start{.text = writer.run()};
    for (Index chemical = 0; chemical < std::ssize(saved); ++chemical) {
        const std::string& field = draft.fields()[chemical];
        if (!applies || writer.needsSavedCells(chemical)) {
            start.fields[field] = std::move(saved[chemical]);
        }
        if (applies && writer.needsSavedCells(chemical) && writer.isOverlaid(chemical)) {
            draft.warn(field + " starts as it was saved: overlays cannot be laid over saved cells");
        }
    }
    return start;
}

} // namespace tessera::ready
