#include "kinds/stencils/ready/formula_inputs.h"

#include "kinds/stencils/ready/formula_values.h"
#include "language/token_stream.h"

#include <fmt/format.h>

#include <numbers>

namespace tessera::ready {
namespace {

constexpr std::size_t kLongestFormula = std::size_t{64} << 10U;
constexpr Index kMostFormulaEffort = 1 << 19;
constexpr std::size_t kMostFormulaVariables = 1000;
constexpr Index kLongestFormulaArray = 1024;

constexpr Lexicon kOpenCl{.lineComment = "//",
                          .blockComments = true,
                          .symbols = "<= >= == != && || += -= *= /= %= ++ -- << >> + - * / % < > = "
                                     "! ( ) [ ] { } , ; ? : # . & | ^ ~"};

std::optional<FormulaValue::Kind> kindOfCType(std::string_view word) {
    if (word == "float" || word == "float4" || word == "double" || word == "double4") {
        return FormulaValue::Kind::Real;
    }
    if (word == "int") {
        return FormulaValue::Kind::Whole;
    }
    return word == "bool" ? std::optional(FormulaValue::Kind::Truth) : std::nullopt;
}

/// Carries out the statements as it reads them, on names instead of numbers. Each assignment
/// becomes a `let` of a new name, loops are written out, and the two sides of an `if` are merged.
class FormulaTranslator {
public:
    FormulaTranslator(std::string_view formula, const FormulaSettings& settings, ModelDraft& draft)
        : source_("the formula", formula), tokens_(source_, kOpenCl), settings_(settings),
          draft_(draft) {}

    std::string run() {
        const std::vector<std::string>& fields = draft_.fields();
        for (Index chemical = 0; chemical < std::ssize(fields); ++chemical) {
            const std::string name = ModelDraft::chemicalName(chemical);
            variables_.push_back({name, {{fields[chemical]}}});
            variables_.push_back({"delta_" + name, {constantValue(0, Kind::Real)}});
        }
        try {
            while (tokens_.peek().kind != Token::Kind::End) {
                statement();
            }
        } catch (const SourceError&) {
            refuseOtherC();
            throw;
        } catch (const InputError& error) {
            source_.fail(std::max<Place>(tokens_.takenUpTo(), 1) - 1, error.what());
        }
        return "step {\n" + text_ + eulerStep() + "}\n";
    }

private:
    using Kind = FormulaValue::Kind;

    struct Variable {
        std::string name;
        /// Each is a name or a constant.
        std::vector<FormulaValue> elements;
        bool isArray = false;
    };

    std::string eulerStep() {
        const std::optional<std::string> timestep = draft_.parameterNamed("timestep");
        if (!timestep) {
            throw InputError("the rule lacks the parameter timestep");
        }
        std::string writes;
        for (std::size_t chemical = 0; chemical < draft_.fields().size(); ++chemical) {
            const std::string& field = draft_.fields()[chemical];
            std::string value = variables_[2 * chemical].elements[0].text;
            if (const FormulaValue& rate = variables_[2 * chemical + 1].elements[0];
                rate.constant != 0.0) {
                value += fmt::format(" + {} * {}", *timestep, rate.text);
            }
            // A step must write something.
            if (value != field || chemical == 0) {
                writes += fmt::format("    {} = {}\n", field, value);
            }
        }
        return writes;
    }

    /// Fails if the next token starts something that the stencil language lacks.
    void refuseOtherC() const {
        if (tokens_.seesOneOf(" # . & | ^ ~ << >> ")) {
            const std::string construct = tokens_.sees("#") ? "a preprocessor directive (#)"
                                          : tokens_.sees(".")
                                              ? "a vector's component (.x)"
                                              : "the operator " + tokens_.peek().text;
            source_.fail(tokens_.peek().place, construct + " cannot be imported");
        }
    }

    /// Counts work against the limit that ends an endless loop.
    void spend(Index effort) {
        effort_ += effort;
        if (effort_ > kMostFormulaEffort) {
            throw InputError(
                "with its loops and branches written out, it passes the limit of 512 KiB");
        }
    }

    void goBackTo(Place place) {
        spend(static_cast<Index>(tokens_.peek().place - place));
        tokens_.moveTo(place);
    }

    /// Up to and including `close`, passing over what brackets enclose.
    void skipPast(std::string_view close) {
        for (Index depth = 0; depth > 0 || !tokens_.accept(close); tokens_.take()) {
            if (tokens_.peek().kind == Token::Kind::End) {
                tokens_.expected(inQuotes(close));
            }
            depth += tokens_.seesOneOf(" ( { ") ? 1 : (tokens_.seesOneOf(" ) } ") ? -1 : 0);
        }
    }

    std::string takeName() { return tokens_.expect(Token::Kind::Name, "a name or a value").text; }

    template <class Read> void inScope(const Read& read) {
        const std::size_t count = variables_.size();
        tokens_.nested(read);
        variables_.resize(count);
    }

    FormulaValue named(const std::string& wanted, const FormulaValue& value) {
        if (value.constant) {
            return value;
        }
        const std::string name = draft_.freshName(wanted);
        text_ += fmt::format("    let {} = {}\n", name, value.text);
        return {name, value.kind};
    }

    void statement() {
        if (tokens_.accept("{")) {
            inScope([&] {
                while (!tokens_.accept("}")) {
                    statement();
                }
            });
        } else if (tokens_.accept("if")) {
            branch();
        } else if (tokens_.accept("for")) {
            inScope([&] { loop(); });
        } else {
            simpleStatements(";");
        }
    }

    void skipStatement() {
        const std::string word = tokens_.peek().text;
        if (word == "if" || word == "for") {
            tokens_.take();
            tokens_.expect("(");
            skipPast(")");
            body(false);
            if (word == "if" && tokens_.accept("else")) {
                body(false);
            }
        } else {
            skipPast(tokens_.accept("{") ? "}" : ";");
        }
    }

    void body(bool runs) {
        inScope([&] { runs ? statement() : skipStatement(); });
    }

    void branch() {
        tokens_.expect("(");
        const FormulaValue holds = named("holds", convertedValue(expression(), Kind::Truth));
        tokens_.expect(")");
        std::vector<Variable> other = holds.constant ? std::vector<Variable>{} : variables_;
        body(holds.constant != 0.0);
        if (!holds.constant) {
            std::swap(other, variables_);
        }
        if (tokens_.accept("else")) {
            body(holds.constant != 1.0);
        }
        for (std::size_t index = 0; index < other.size(); ++index) {
            auto& [name, elements, isArray] = variables_[index];
            spend(std::ssize(elements));
            for (std::size_t element = 0; element < elements.size(); ++element) {
                const FormulaValue& yes = other[index].elements[element];
                if (yes.text != elements[element].text) {
                    elements[element] = named(name, chosenValue(holds, yes, elements[element]));
                }
            }
        }
    }

    void loop() {
        tokens_.expect("(");
        simpleStatements(";");
        for (const Place test = tokens_.peek().place;; goBackTo(test)) {
            const std::optional<double> goesOn = convertedValue(expression(), Kind::Truth).constant;
            if (!goesOn) {
                throw InputError("a for loop needs an int counter and constant bounds");
            }
            tokens_.expect(";");
            const Place advance = tokens_.peek().place;
            skipPast(")");
            body(*goesOn != 0);
            if (*goesOn == 0) {
                return;
            }
            goBackTo(advance);
            simpleStatements(")");
        }
    }

    /// Declarations or assignments, with commas between them.
    void simpleStatements(std::string_view close) {
        if (tokens_.accept(close)) {
            return;
        }
        tokens_.accept("const");
        const std::optional<Kind> kind = kindOfCType(tokens_.peek().text);
        if (kind) {
            tokens_.take();
            tokens_.accept("const");
        }
        do {
            kind ? declaration(*kind) : assignment();
        } while (tokens_.accept(","));
        tokens_.expect(close);
    }

    /// After the opening bracket.
    Index subscript(Index least, Index most) {
        const FormulaValue index = expression();
        tokens_.expect("]");
        if (!index.constant || index.kind == Kind::Real ||
            *index.constant < static_cast<double>(least) ||
            *index.constant > static_cast<double>(most)) {
            throw InputError(fmt::format("an array needs a constant from {} to {} in its brackets",
                                         least, most));
        }
        return static_cast<Index>(*index.constant);
    }

    void declaration(Kind kind) {
        Variable variable{.name = takeName(), .isArray = tokens_.accept("[")};
        const Index count = variable.isArray ? subscript(1, kLongestFormulaArray) : 1;
        spend(count);
        if (variables_.size() == kMostFormulaVariables) {
            throw InputError("it passes the limit of 1,000 variables");
        }
        if (tokens_.accept("=")) {
            if (variable.isArray) {
                tokens_.expect("{");
            }
            for (const FormulaValue& value :
                 variable.isArray ? listUntil("}") : std::vector{expression()}) {
                variable.elements.push_back(named(variable.name, convertedValue(value, kind)));
            }
        }
        variable.elements.resize(count, constantValue(0, kind));
        variables_.push_back(std::move(variable));
    }

    /// With any subscript that follows. Null if there is no such variable.
    FormulaValue* element(const std::string& name) {
        const auto found =
            std::ranges::find(variables_.rbegin(), variables_.rend(), name, &Variable::name);
        if (found == variables_.rend()) {
            return nullptr;
        }
        if (found->isArray) {
            tokens_.expect("[");
        }
        return &found->elements[found->isArray ? subscript(0, std::ssize(found->elements) - 1) : 0];
    }

    void assignment() {
        const auto counts = [](std::string_view word) { return word == "++" || word == "--"; };
        std::string symbol = counts(tokens_.peek().text) ? tokens_.take().text : "";
        const std::string name = takeName();
        FormulaValue* target = element(name);
        if (target == nullptr) {
            throw InputError(
                fmt::format("{} is not a variable, nor a type or statement that can be imported",
                            inQuotes(name)));
        }
        if (symbol.empty()) {
            symbol = tokens_.seesOneOf(" += -= *= /= %= ++ -- ") ? tokens_.peek().text : "=";
            tokens_.expect(symbol);
        }
        FormulaValue value = counts(symbol) ? constantValue(1, Kind::Whole) : expression();
        if (symbol != "=") {
            value = binaryValue(symbol.substr(0, 1), *target, value, draft_);
        }
        *target = named(name, convertedValue(value, target->kind));
    }

    std::vector<FormulaValue> listUntil(std::string_view close) {
        std::vector<FormulaValue> values;
        while (!tokens_.accept(close)) {
            values.push_back(expression());
            if (!tokens_.sees(close) && !tokens_.accept(",")) {
                tokens_.expected(inQuotes(close));
            }
        }
        return values;
    }

    FormulaValue expression() {
        return tokens_.nested([this] {
            FormulaValue value = operations();
            if (!tokens_.accept("?")) {
                return value;
            }
            const FormulaValue yes = expression();
            tokens_.expect(":");
            return chosenValue(value, yes, expression());
        });
    }

    FormulaValue operations() {
        constexpr std::array<OperatorLevel, 6> kLevels{
            {{" || "}, {" && "}, {" == != "}, {" < > <= >= "}, {" + - "}, {" * / % "}}};
        return parseOperators(
            kLevels, [this](std::string_view list) { return tokens_.seesOneOf(list); },
            [this] { return operand(); },
            [this](const FormulaValue& left, const auto& right) {
                const std::string symbol = tokens_.take().text;
                return binaryValue(symbol, left, right(), draft_);
            });
    }

    FormulaValue operand() {
        if (tokens_.seesOneOf(" - + ! ")) {
            const std::string symbol = tokens_.take().text;
            return unaryValue(symbol, tokens_.nested([this] { return operand(); }));
        }
        if (tokens_.peek().kind == Token::Kind::Number) {
            const std::string digits = tokens_.take().text;
            const bool hasSuffix = tokens_.peek().kind == Token::Kind::Name &&
                                   tokens_.peek().place == tokens_.takenUpTo();
            return literalValue(digits + (hasSuffix ? tokens_.take().text : ""));
        }
        if (!tokens_.accept("(")) {
            const std::string name = takeName();
            return tokens_.accept("(") ? calledValue(name, listUntil(")"), draft_) : valueOf(name);
        }
        if (const std::optional<Kind> kind = kindOfCType(tokens_.peek().text)) {
            tokens_.take();
            tokens_.expect(")");
            return convertedValue(tokens_.nested([this] { return operand(); }), *kind);
        }
        FormulaValue inner = expression();
        while (tokens_.accept(",")) {
            if (expression().text != inner.text) {
                throw InputError("a vector of different components cannot be imported");
            }
        }
        tokens_.expect(")");
        return inner;
    }

    FormulaValue valueOf(const std::string& name) {
        if (const FormulaValue* value = element(name)) {
            return *value;
        }
        if (const std::optional<std::string> parameter = draft_.parameterNamed(name)) {
            return {*parameter};
        }
        if (const auto known = inputs_.find(name); known != inputs_.end()) {
            return known->second;
        }
        if (const std::optional<std::string> input = formulaInput(name, settings_, draft_)) {
            return inputs_[name] = named(name, {*input});
        }
        throw InputError(
            fmt::format("the name {} is unknown, or cannot be imported", inQuotes(name)));
    }

    SourceText source_;
    TokenStream tokens_;
    const FormulaSettings& settings_;
    ModelDraft& draft_;
    /// Each chemical and its rate of change, and then the locals that are in scope.
    std::vector<Variable> variables_;
    std::map<std::string, FormulaValue> inputs_{
        {"M_PI", {"pi"}},
        {"M_PI_F", {"pi"}},
        {"M_E", constantValue(std::numbers::e, Kind::Real)},
        {"M_E_F", constantValue(std::numbers::e, Kind::Real)},
        {"true", constantValue(1, Kind::Truth)},
        {"false", constantValue(0, Kind::Truth)}};
    std::string text_;
    Index effort_ = 0;
};

} // namespace

std::string translateFormula(std::string_view formula, const FormulaSettings& settings,
                             ModelDraft& draft) {
    if (formula.size() > kLongestFormula) {
        throw InputError("the formula passes the limit of 64 KiB");
    }
    return FormulaTranslator(trimmed(formula), settings, draft).run();
}

} // namespace tessera::ready
