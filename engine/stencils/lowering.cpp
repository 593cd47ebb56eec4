#include "core/choice.h"
#include "stencils/expressions.h"
#include "stencils/kernels/call.h"

#include <numbers>
#include <set>

namespace tessera::stencil {
namespace {

constexpr double kCellLimit = 0x1p48;
constexpr std::size_t kBlockLimit = 64;

/// Goes through a file's declarations in order. A name must be defined before it is used.
class Lowering {
public:
    Lowering(const SourceText& source, const Overrides& overrides)
        : source_(source), overrides_(overrides), expressions_(source, program_) {}

    Program run() {
        const std::vector<Declaration> declarations = parse(source_);
        expressions_.defineBuiltIn("pi", math().real(std::numbers::pi));
        expressions_.defineBuiltIn("step", {graph().leaf(Op::StepNumber, Type::Integer)});
        for (const Declaration& declaration : declarations) {
            expressions_.at(declaration.keyword.place, [&] { take(declaration); });
        }
        if (steps_.empty()) {
            source_.fail(0, "a model needs a grid, a field, and a step that writes to it");
        }
        if (overrides_.edges) {
            program_.edges.fill(*overrides_.edges);
        }
        nameEdges();
        program_.brush.layer = seen_.contains("paint") ? program_.brush.layer : program_.view.layer;
        program_.view.position = program_.grid.size[2] / 2;
        program_.startStages = std::ssize(program_.stages);
        program_.stages.insert(program_.stages.end(), steps_.begin(), steps_.end());
        program_.findUniforms();
        return std::move(program_);
    }

private:
    Graph& graph() { return program_.graph; }
    Arithmetic& math() { return expressions_.arithmetic(); }

    void take(const Declaration& declaration) {
        const std::string& keyword = declaration.keyword.text;
        const bool once = keyword == "model" || keyword == "grid" || keyword == "edges" ||
                          keyword == "stop" || keyword == "show" || keyword == "paint" ||
                          keyword == "pace";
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
        if (keyword == "edges") {
            takeEdges(declaration);
        } else if (keyword == "field") {
            takeField(declaration);
        } else if (keyword == "step") {
            takeStep(declaration);
        } else if (keyword == "show") {
            takeShow(declaration);
        } else if (keyword == "paint") {
            program_.brush = {layerOf(declaration),
                              expressions_.realConstant(declaration.values[0])};
        } else if (keyword == "report") {
            const Term term = expressions_.reportValue(declaration.values[0]);
            program_.reports.push_back(
                {declaration.name.text, math().converted(term, Type::F64).id});
            expressions_.define(declaration.name, {.terms = {term}, .isReport = true});
        } else {
            const Term condition = expressions_.reportValue(declaration.values[0]);
            math().requireTruth(condition);
            program_.stopCondition = condition.id;
            program_.stopEvery =
                declaration.values.size() > 1
                    ? expressions_.wholeConstant(declaration.values[1], 1, kSideLimit)
                    : 1;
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

    void nameEdges() {
        const std::span edges = std::span(program_.edges).first(program_.dimensions);
        const bool alike = std::ranges::count(edges, edges.front()) == program_.dimensions;
        for (const Edge edge : edges.first(alike ? 1 : edges.size())) {
            program_.edgeNames +=
                fmt::format("{}{}", program_.edgeNames.empty() ? "" : ",", nameOf(edge));
        }
    }

    Index layerOf(const Declaration& declaration) {
        const Field& field = fieldNamed(declaration.name);
        return declaration.element ? componentOf(field, *declaration.element)
                                   : field.firstComponent;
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
    }

    Index componentOf(const Field& field, const Expression& element) {
        const Index first = field.firstElement.value_or(0);
        return field.firstComponent +
               expressions_.wholeConstant(element, first, first + field.elements - 1) - first;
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
                    shapeOf(declaration), std::ssize(program_.components)};
        for (const auto& [first, last] : declaration.ranges) {
            const Index lowest = expressions_.wholeConstant(first, -kSideLimit, kSideLimit);
            field.firstElement = lowest;
            field.elements = expressions_.wholeConstant(last, lowest, kSideLimit) - lowest + 1;
        }
        if (field.firstComponent + field.elements > kComponentLimit) {
            throw InputError(
                fmt::format("a model has at most {} fields, counting each element of an array",
                            kComponentLimit));
        }
        Stage start{field.shape};
        Expressions::Meaning meaning{.firstElement = field.firstElement};
        for (Index element = 0; element < field.elements; ++element) {
            program_.layers.push_back(
                {field.firstElement
                     ? fmt::format("{}({})", field.name, *field.firstElement + element)
                     : field.name,
                 field.storage, field.shape});
            meaning.terms.push_back(present(field, field.firstComponent + element));
            expressions_.inScope([&] {
                expressions_.bind(declaration.index,
                                  math().whole(field.firstElement.value_or(0) + element));
                start.writes[field.firstComponent + element] =
                    declaration.values.empty()
                        ? math().converted(math().whole(0), typeOf(field.storage)).id
                        : stored(field, declaration.values[0]).id;
            });
        }
        expressions_.requireWithin(field.shape, start.roots(), declaration.name.place);
        expressions_.define(declaration.name, std::move(meaning));
        program_.components.resize(field.firstComponent + field.elements,
                                   std::ssize(program_.fields));
        program_.fields.push_back(field);
        program_.stages.push_back(std::move(start));
    }

    const Field& fieldNamed(const Token& name) const {
        return *expressions_.at(name.place, [&] { return &program_.fieldNamed(name.text); });
    }

    Term present(const Field& field, Index component) {
        return {graph().leaf(Op::Read, typeOf(field.storage), component),
                typeOf(field.storage) != Type::Integer};
    }

    Term stored(const Field& field, const Expression& expression) {
        const Term term = expressions_.value(expression);
        if (typeOf(field.storage) == Type::Integer && math().typeOfTerm(term) >= Type::F32) {
            source_.fail(expression.token.place, field.name + " holds whole numbers: use int(...)");
        }
        return math().converted(term, typeOf(field.storage));
    }

    /// Where a block applies.
    Term domainOf(const Declaration& step) {
        if (!step.ranges.empty() && std::ssize(step.ranges) != program_.dimensions) {
            throw InputError("a box needs one range for each axis");
        }
        Term inside{graph().truth(true)};
        Term parity = math().whole(0);
        for (int axis = 0; axis < program_.dimensions; ++axis) {
            const Term coordinate{graph().leaf(Op::Coordinate, Type::Integer, axis)};
            parity = math().binary(Op::Add, parity, coordinate);
            if (!step.ranges.empty()) {
                const auto bound = [&](const Expression& end) {
                    return math().whole(expressions_.wholeConstant(end, -kSideLimit, kSideLimit));
                };
                inside = math().both(
                    inside, math().binary(Op::AtMost, bound(step.ranges[axis].first), coordinate));
                inside = math().both(
                    inside, math().binary(Op::AtMost, coordinate, bound(step.ranges[axis].last)));
            }
        }
        for (const Token& colour : step.words) {
            const Term odd = math().call("mod", {parity, math().whole(2)}).value_or(parity);
            inside = math().both(
                inside, math().binary(Op::Equal, odd, math().whole(colour.text == "red" ? 0 : 1)));
        }
        return inside;
    }

    void takeStep(const Declaration& step) {
        Stage stage;
        carryOut(step.body, domainOf(step), stage);
        expressions_.requireWithin(stage.shape, stage.roots(), step.keyword.place);
        if (steps_.size() == kBlockLimit) {
            throw InputError(fmt::format("a model has at most {} step blocks", kBlockLimit));
        }
        if (!stage.writes.empty()) {
            steps_.push_back(std::move(stage));
        }
    }

    void carryOut(const std::vector<Statement>& statements, Term guard, Stage& stage) {
        expressions_.inScope([&] {
            for (const Statement& statement : statements) {
                expressions_.at(statement.name.place, [&] { carryOut(statement, guard, stage); });
            }
        });
    }

    void carryOut(const Statement& statement, Term guard, Stage& stage) {
        if (statement.range) {
            expressions_.forEach(statement.name, statement.range->first, statement.range->last,
                                 [&] { carryOut(statement.body, guard, stage); });
        } else if (statement.kind == Statement::Kind::Let) {
            expressions_.bind(statement.name, expressions_.value(statement.value));
        } else if (statement.kind == Statement::Kind::Assign) {
            assign(statement, guard, stage);
        } else {
            const Term condition = expressions_.value(statement.value);
            for (const auto& [holds, body] :
                 {std::pair(condition, &statement.body),
                  std::pair(math().opposite(condition), &statement.otherwise)}) {
                if (holds.id != graph().truth(false)) {
                    carryOut(*body, math().both(guard, holds), stage);
                }
            }
        }
    }

    void assign(const Statement& statement, Term guard, Stage& stage) {
        const Field& field = fieldNamed(statement.name);
        if (field.firstElement.has_value() != statement.element.has_value()) {
            throw InputError(field.name + (statement.element ? " is not an array"
                                                             : " is an array: say which element"));
        }
        if (!stage.writes.empty() && stage.shape != field.shape) {
            throw InputError(
                field.name +
                " has another shape than the fields before it, and needs a step block of its own");
        }
        stage.shape = field.shape;
        const Index component =
            statement.element ? componentOf(field, *statement.element) : field.firstComponent;
        NodeId& written =
            stage.writes.try_emplace(component, present(field, component).id).first->second;
        written = graph().apply(Op::Select, {guard.id, stored(field, statement.value).id, written});
    }

    const SourceText& source_;
    const Overrides& overrides_;
    Program program_;
    Expressions expressions_;
    std::vector<Stage> steps_;
    std::set<std::string> seen_;
};

} // namespace

Program lower(const SourceText& source, const Overrides& overrides) {
    return Lowering(source, overrides).run();
}

} // namespace tessera::stencil
