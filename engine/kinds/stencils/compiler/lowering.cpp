#include "base/choice.h"
#include "kinds/stencils/compiler/block_lowering.h"
#include "kinds/stencils/equations/equations.h"
#include "kinds/stencils/kernels/call.h"
#include "kinds/stencils/views/projection.h"

#include <numbers>
#include <set>

namespace tessera::stencil {
namespace {

constexpr double kCellLimit = 0x1p48;
constexpr std::size_t kBlockLimit = 64;

/// Goes through a file's declarations in order. A name must be defined before it is used.
class Lowering {
public:
    /// Scratch layers come after every field, so places are kept for that many `namedLayers`.
    Lowering(const SourceText& source, const Overrides& overrides, Index namedLayers)
        : source_(source), overrides_(overrides), expressions_(source, program_),
          keptLayers_(namedLayers) {
        resizeLayers(namedLayers);
    }

    Program run() {
        declarations_ = parse(source_);
        program_.source = std::make_shared<const SourceText>(source_);
        expressions_.defineBuiltIn("pi", math().real(std::numbers::pi));
        expressions_.defineBuiltIn("step", {graph().leaf(Op::StepNumber, Type::Integer)});
        program_.hasTime = std::ranges::any_of(
            declarations_, [](const Declaration& each) { return each.keyword.text == "evolve"; });
        if (program_.hasTime) {
            expressions_.defineBuiltIn("time", {graph().leaf(Op::Time, Type::F64)});
        }
        for (const Declaration& declaration : declarations_) {
            expressions_.at(declaration.keyword.place, [&] { take(declaration); });
        }
        if (namedLayers_ < keptLayers_) {
            // Fourier operations have taken numbers that would leave a gap.
            if (std::ssize(program_.layers) > keptLayers_) {
                return Lowering(source_, overrides_, namedLayers_).run();
            }
            resizeLayers(namedLayers_);
        }
        if (evolve_) {
            expressions_.at(evolve_->declaration->keyword.place, [&] { takeEvolve(*evolve_); });
        }
        if (steps_.empty()) {
            source_.fail(0, "a model needs a grid, a field, and a step that writes to it");
        }
        program_.brush.layer =
            seen_.contains("paint") || !program_.layers[program_.view.layer].isStored()
                ? program_.brush.layer
                : program_.view.layer;
        program_.view.position = program_.grid.size[2] / 2;
        joinStages();
        graph().endLimit();
        return std::move(program_);
    }

private:
    /// An `evolve` is written out last, so that its scratch layers come after every field.
    struct Postponed {
        const Declaration* declaration;
        Index firstStage;
        std::map<std::string, Expressions::Meaning> names;
    };

    Graph& graph() { return program_.graph; }
    Arithmetic& math() { return expressions_.arithmetic(); }

    void resizeLayers(Index count) {
        program_.layers.resize(count, {.role = Layer::Role::Scratch});
        program_.components.resize(count);
    }

    void joinStages() {
        std::ranges::copy(expressions_.hostValues().transforms().fills(),
                          std::back_inserter(program_.stages));
        program_.startStages = std::ssize(program_.stages);
        program_.stages.insert(program_.stages.end(), steps_.begin(), steps_.end());
        if (program_.layers.size() > kComponentLimit ||
            program_.stages.size() > kCodesInStep / kCodesInStage) {
            source_.fail(program_.factors.at(0).place,
                         fmt::format("with its Fourier operations, the model passes the limit of "
                                     "{} fields, or of {} fields and blocks",
                                     kComponentLimit, kCodesInStep / kCodesInStage));
        }
    }

    void take(const Declaration& declaration) {
        const std::string& keyword = declaration.keyword.text;
        const bool once = keyword == "model" || keyword == "grid" || keyword == "edges" ||
                          keyword == "stop" || keyword == "show" || keyword == "paint" ||
                          keyword == "pace" || keyword == "spacing" || keyword == "evolve";
        if (once && !seen_.insert(keyword).second) {
            throw InputError("a model has only one " + keyword);
        }
        if (keyword == "model") {
            program_.title = declaration.name.text;
        } else if (keyword == "about") {
            program_.about += (program_.about.empty() ? "" : " ") + declaration.name.text;
        } else if (keyword == "grid") {
            takeGrid(declaration);
        } else if (keyword == "const") {
            takeConstant(declaration);
        } else if (keyword == "param") {
            takeParameter(declaration);
        } else if (keyword == "preset") {
            takePreset(declaration);
        } else if (keyword == "pace") {
            program_.pace = expressions_.wholeConstant(declaration.values[0], 1, kSideLimit);
        } else if (keyword == "function") {
            expressions_.define(declaration.name, {.function = &declaration});
        } else {
            takeOnGrid(declaration);
        }
    }

    void takeOnGrid(const Declaration& declaration) {
        const std::string& keyword = declaration.keyword.text;
        if (program_.dimensions == 0) {
            throw InputError("the grid must come first, as in: grid 512, 512");
        }
        if (keyword == "field") {
            takeField(declaration);
        } else if (keyword == "step") {
            takeStep(declaration);
        } else if (keyword == "evolve") {
            evolve_ = {&declaration, std::ssize(steps_), expressions_.names()};
        } else if (keyword == "spacing") {
            takeSpacing(declaration, program_, expressions_);
        } else if (keyword == "boundary") {
            takeBoundary(declaration, program_, expressions_);
        } else if (keyword == "linear") {
            takeLinear(declaration);
        } else if (keyword == "view") {
            takeView(declaration);
        } else if (keyword == "show") {
            takeShow(declaration);
        } else if (keyword == "paint") {
            program_.brush = {layerOf(declaration),
                              expressions_.realConstant(declaration.values[0])};
            program_.requireStored(program_.brush.layer);
        } else if (keyword == "report") {
            takeReport(declaration);
        } else if (keyword == "stop") {
            const Term condition = expressions_.reportValue(declaration.values[0]);
            math().requireTruth(condition);
            program_.stopCondition = expressions_.hostValues().forHost(condition, {});
            program_.stopEvery =
                declaration.values.size() > 1
                    ? expressions_.wholeConstant(declaration.values[1], 1, kSideLimit)
                    : 1;
        }
    }

    void takeLinear(const Declaration& linear) {
        const auto evolve = std::ranges::find(
            declarations_, "evolve", [](const Declaration& each) { return each.keyword.text; });
        if (evolve == declarations_.end() || lowerCase(evolve->words[0].text) != "etd") {
            throw InputError(
                "a linear part belongs to an evolve with etd: elsewhere, use spectral in the rate");
        }
        takeLinearPart(linear, program_, expressions_);
    }

    void takeReport(const Declaration& declaration) {
        const Term term = declaration.values.size() > 1
                              ? probeOf(declaration)
                              : expressions_.reportValue(declaration.values[0]);
        program_.reports.push_back(expressions_.hostValues().forHost(term, {}));
        program_.reports.back().name = declaration.name.text;
        expressions_.define(declaration.name, {.terms = {term}});
    }

    Term probeOf(const Declaration& report) {
        if (std::ssize(report.values) != program_.dimensions + 1) {
            throw InputError(fmt::format("expected {} after at, one for each axis",
                                         formatCount(program_.dimensions, "coordinate")));
        }
        Triple cell{};
        for (int axis = 0; axis < program_.dimensions; ++axis) {
            cell.at(axis) = expressions_.wholeConstant(report.values[axis + 1], 0,
                                                       program_.grid.size.at(axis) - 1);
        }
        const Term given = expressions_.value(report.values[0]);
        const Term term = given.overflow ? math().converted(given, Type::F64) : given;
        HostValues& values = expressions_.hostValues();
        if (!values.transforms().layersIn({&term.id, 1}).empty()) {
            return sumOverCell(term, cell, report.name);
        }
        return {values.probeOf(term.id, cell), term.firm,
                term.fault ? FaultNode(values.probeOf(*term.fault, cell)) : std::nullopt};
    }

    /// A transform is made for a reduction that needs it, and not for a probe.
    Term sumOverCell(Term term, const Triple& cell, Token name) {
        for (int axis = 0; axis < program_.dimensions; ++axis) {
            const Term coordinate{graph().leaf(Op::Coordinate, Type::Integer, axis)};
            term = math().choose(
                math().binary(Op::Equal, coordinate, math().whole(cell.at(axis))),
                math().converted(term, std::max(Type::Integer, math().typeOfTerm(term))),
                math().whole(0));
        }
        name.text = "sum";
        return expressions_.reduced(name, term, name.place);
    }

    void takeEvolve(const Postponed& evolve) {
        expressions_.names() = evolve.names;
        const std::vector<Stage> stages =
            lowerEvolve(*evolve.declaration, evolve.firstStage, program_, expressions_);
        steps_.insert(steps_.begin() + evolve.firstStage, stages.begin(), stages.end());
        requireRoomForBlocks(0);
    }

    void requireRoomForBlocks(std::size_t more) const {
        if (steps_.size() + more > kBlockLimit) {
            throw InputError(fmt::format("a model has at most {} step blocks", kBlockLimit));
        }
    }

    void takeGrid(const Declaration& grid) {
        const std::vector<Index>& asked = overrides_.size;
        if (grid.values.size() > kAxes) {
            throw InputError("a grid has at most three sizes");
        }
        if (asked.size() > 1 && asked.size() != grid.values.size()) {
            throw InputError(fmt::format("{} sizes were given for this grid", asked.size()));
        }
        program_.dimensions = static_cast<int>(grid.values.size());
        double cells = 1;
        for (int axis = 0; axis < program_.dimensions; ++axis) {
            const Index size = asked.empty()
                                   ? expressions_.wholeConstant(grid.values[axis], 1, kSideLimit)
                                   : asked[axis % asked.size()];
            program_.grid.size.at(axis) = size;
            program_.grid.has.at(axis) = true;
            cells *= static_cast<double>(size);
            expressions_.defineBuiltIn({"xyz"[axis]},
                                       {graph().leaf(Op::Coordinate, Type::Integer, axis)});
            expressions_.defineBuiltIn(std::array{"width", "height", "depth"}.at(axis),
                                       math().whole(size));
        }
        if (cells > kCellLimit) {
            throw InputError("the grid passes the limit of 2^48 cells");
        }
        findEdges();
    }

    template <class Choices>
    auto choice(std::string_view what, const Token& word, const Choices& choices) {
        return expressions_.at(word.place, [&] { return parseChoice(what, word.text, choices); });
    }

    void takeEdges(const Declaration& edges) {
        if (edges.words.size() != 1 && std::ssize(edges.words) != program_.dimensions) {
            throw InputError("expected one kind of edges, or one for each axis");
        }
        for (int axis = 0; axis < program_.dimensions; ++axis) {
            program_.edges.at(axis) =
                choice("edges", edges.words[axis % edges.words.size()], kEdgeKinds);
        }
    }

    /// Expressions need the edges, which may be declared after them.
    void findEdges() {
        for (const Declaration& declaration : declarations_) {
            if (declaration.keyword.text == "edges") {
                expressions_.at(declaration.keyword.place, [&] { takeEdges(declaration); });
            }
        }
        if (overrides_.edges) {
            program_.edges.fill(*overrides_.edges);
        }
        const std::span edges = std::span(program_.edges).first(program_.dimensions);
        const bool alike = std::ranges::count(edges, edges.front()) == program_.dimensions;
        for (const Edge edge : edges.first(alike ? 1 : edges.size())) {
            program_.edgeNames +=
                fmt::format("{}{}", program_.edgeNames.empty() ? "" : ",", nameOf(edge));
        }
    }

    Index layerOf(const Declaration& declaration) {
        return expressions_.componentOf(expressions_.fieldNamed(declaration.name),
                                        declaration.element);
    }

    void takeShow(const Declaration& show) {
        program_.view.layer = layerOf(show);
        for (const auto& [first, last] : show.ranges) {
            const ValueRange range{expressions_.realConstant(first),
                                   expressions_.realConstant(last)};
            if (range.least >= range.most) {
                throw InputError("the range to show must rise");
            }
            program_.view.range = range;
        }
        for (const Token& word : show.words) {
            program_.view.colours = choice("colour map", word, kColourMaps);
        }
        FieldView& view = program_.view;
        if (show.look && show.look->text == "volume" && program_.dimensions == kAxes) {
            view.orbit.emplace();
        } else if (show.look) {
            view.look = choice("look", *show.look, kLooks);
        }
        for (const Expression& level : show.values) {
            view.level = view.look == Look::Isosurface
                             ? expressions_.realConstant(level)
                             : throw InputError("only an isosurface is at a level");
        }
        if (!show.flow.empty()) {
            std::vector<std::string> names(show.flow.size() - 1);
            std::ranges::transform(std::span(show.flow).subspan(1), names.begin(), &Token::text);
            view.flow = flowOf(program_,
                               show.flow.front().text == "arrows" ? Flow::Marks::Arrows
                                                                  : Flow::Marks::Streamlines,
                               names);
        }
        view = requireSuited(program_, view);
    }

    void takeConstant(const Declaration& constant) {
        Expressions::Meaning meaning{.firstElement =
                                         constant.isTable ? std::optional<Index>(0) : std::nullopt};
        for (const Expression& value : constant.values) {
            meaning.terms.push_back(expressions_.constant(value));
        }
        expressions_.define(constant.name, std::move(meaning));
    }

    void takeParameter(const Declaration& declaration) {
        if (program_.parameters.size() == kParameterLimit) {
            throw InputError(fmt::format("a model has at most {} parameters", kParameterLimit));
        }
        Parameter parameter{declaration.name.text,
                            expressions_.realConstant(declaration.values[0])};
        for (const auto& [first, last] : declaration.ranges) {
            parameter.range = {expressions_.realConstant(first), expressions_.realConstant(last)};
            if (parameter.value < parameter.range->least ||
                parameter.value > parameter.range->most) {
                throw InputError(parameter.name + " starts outside its range");
            }
        }
        expressions_.define(
            declaration.name,
            {{{graph().leaf(Op::Parameter, Type::F64, std::ssize(program_.parameters))}}});
        program_.parameters.push_back(parameter);
    }

    void takePreset(const Declaration& declaration) {
        Preset& preset = program_.presets.emplace_back(Preset{declaration.name.text});
        for (std::size_t index = 0; index < declaration.words.size(); ++index) {
            const Token& name = declaration.words[index];
            const Index parameter =
                expressions_.at(name.place, [&] { return program_.parameterNamed(name.text); });
            preset.values[parameter] = expressions_.realConstant(declaration.values[index]);
        }
    }

    int axisNamed(const Token& word) const {
        const std::size_t axis = std::string_view("xyz", program_.dimensions).find(word.text);
        if (axis == std::string::npos || word.text.size() > 1) {
            source_.fail(word.place, "this grid has no axis " + word.text);
        }
        return static_cast<int>(axis);
    }

    Shape shapeOf(const Declaration& field) const {
        Shape shape = field.along.empty() ? program_.grid : Shape{};
        for (const Token& word : field.along) {
            shape.has.at(axisNamed(word)) = true;
            shape.size.at(axisNamed(word)) = program_.grid.size.at(axisNamed(word));
        }
        for (const Token& word : field.staggered) {
            if (!shape.has.at(axisNamed(word))) {
                source_.fail(word.place, "this field has no axis " + word.text);
            }
            shape.size.at(axisNamed(word)) = program_.grid.size.at(axisNamed(word)) + 1;
        }
        return shape;
    }

    void takeField(const Declaration& declaration) {
        Field field{declaration.name.text, choice("type", declaration.words[0], kStorages),
                    shapeOf(declaration), namedLayers_};
        for (const auto& [first, last] : declaration.ranges) {
            const Index lowest = expressions_.wholeConstant(first, -kSideLimit, kSideLimit);
            field.firstElement = lowest;
            field.elements = expressions_.wholeConstant(last, lowest, kSideLimit) - lowest + 1;
        }
        requireRoomFor(field);
        Expressions::Meaning meaning{.firstElement = field.firstElement};
        for (Index element = 0; element < field.elements; ++element) {
            program_.layers[field.firstComponent + element] = {
                field.firstElement
                    ? fmt::format("{}({})", field.name, *field.firstElement + element)
                    : field.name,
                field.storage, field.shape};
            meaning.terms.push_back(expressions_.present(field, field.firstComponent + element));
        }
        Stage start = BlockLowering(source_, program_, expressions_).lowerStart(declaration, field);
        expressions_.define(declaration.name, std::move(meaning));
        add(field, std::move(start));
    }

    /// In other expressions it is written out, as a function would be.
    void takeView(const Declaration& declaration) {
        const Term term = expressions_.value(declaration.values[0]);
        const Type type =
            term.overflow ? Type::F64 : std::max(Type::Integer, math().typeOfTerm(term));
        const Field field{declaration.name.text,
                          type == Type::Integer ? Storage::I64
                                                : (type == Type::F32 ? Storage::F32 : Storage::F64),
                          program_.grid, namedLayers_};
        requireRoomFor(field);
        program_.layers[field.firstComponent] = {field.name, field.storage, field.shape,
                                                 Layer::Role::View};
        expressions_.define(declaration.name, {.terms = {term}});
        add(field,
            expressions_.hostValues().stageOf(
                field.shape, {{field.firstComponent, math().converted(term, type)}}, {}, {}));
    }

    static void requireRoomFor(const Field& field) {
        if (field.firstComponent + field.elements > kComponentLimit) {
            throw InputError(
                fmt::format("a model has at most {} fields, counting each element of an array",
                            kComponentLimit));
        }
    }

    void add(const Field& field, Stage stage) {
        std::fill_n(program_.components.begin() + field.firstComponent, field.elements,
                    std::ssize(program_.fields));
        namedLayers_ += field.elements;
        program_.fields.push_back(field);
        program_.stages.push_back(std::move(stage));
    }

    void takeStep(const Declaration& step) {
        Stage stage = BlockLowering(source_, program_, expressions_).lowerStep(step);
        requireRoomForBlocks(1);
        if (!stage.writes.empty()) {
            steps_.push_back(std::move(stage));
        }
    }

    const SourceText& source_;
    const Overrides& overrides_;
    std::vector<Declaration> declarations_;
    Program program_;
    Expressions expressions_;
    Index keptLayers_;
    Index namedLayers_ = 0;
    std::vector<Stage> steps_;
    std::optional<Postponed> evolve_;
    std::set<std::string> seen_;
};

} // namespace

Program lower(const SourceText& source, const Overrides& overrides) {
    return Lowering(source, overrides, kComponentLimit).run();
}

std::string withDiscardsMadePlain(const SourceText& source, const Overrides& overrides) {
    constexpr int kMostChanges = 100;
    std::string text = source.text();
    for (int changes = 0; changes < kMostChanges; ++changes) {
        try {
            lower({source.name(), text}, overrides);
            break;
        } catch (const DiscardError& error) {
            // What a constant condition guards is taken to be meant.
            text.insert(error.laterEnd, "} ");
            text.insert(error.laterBegin, "if 1 == 1 { ");
        }
    }
    return text;
}

} // namespace tessera::stencil
