#include "kinds/membranes/plingua/reader.h"
#include "language/token_stream.h"

#include <fmt/format.h>

#include <filesystem>
#include <functional>
#include <set>

namespace tessera::membrane {
namespace syntax {
namespace {

constexpr Lexicon kPLingua{.lineComment = "//",
                           .blockComments = true,
                           .symbols = "<--> --> <= <> += :: + - * / % ^ < > = ( ) [ ] { } , : ; "
                                      "@ ' # ! ?"};
constexpr std::size_t kIncludeLimit = 64;

/// What the files of one program share.
struct Reading {
    Program& program;
    const IncludeLoader& load;
    std::optional<bool> isTissue;
    /// These two hold only patterns of rules, which are built in.
    std::set<std::string> included{"membrane_division_model.pli", "tissue_division_model.pli"};
};

class FileParser {
public:
    FileParser(Reading& reading, SourceText text)
        : reading_(reading), source_(reading.program.sources.emplace_back(std::move(text))),
          tokens_(source_, kPLingua) {}

    void parseFile() {
        while (tokens_.peek().kind != Token::Kind::End) {
            if (tokens_.accept("def")) {
                parseModule();
            } else if (tokens_.accept("@")) {
                parseDirective();
            } else if (tokens_.sees("!")) {
                here().fail("patterns of rules are not supported");
            } else if (!tokens_.accept(";")) {
                tokens_.expected("def, @model or @include");
            }
        }
    }

private:
    Spot here() const { return {&source_, tokens_.peek().place}; }
    bool seesName() const { return tokens_.peek().kind == Token::Kind::Name; }
    bool seesBracket() const { return tokens_.sees("[") || tokens_.sees("+") || tokens_.sees("-"); }
    std::string takeName(std::string_view what) {
        return tokens_.expect(Token::Kind::Name, what).text;
    }

    template <class Parse> auto separated(const Parse& parse) {
        std::vector<decltype(parse())> list;
        do {
            list.push_back(parse());
        } while (tokens_.accept(","));
        return list;
    }

    template <class Parse> auto parenthesised(const Parse& parse) {
        tokens_.expect("(");
        auto list = tokens_.sees(")") ? std::vector<decltype(parse())>() : separated(parse);
        tokens_.expect(")");
        return list;
    }

    void parseDirective() {
        const Spot spot = here();
        const std::string directive = takeName("model or include");
        if (directive == "include") {
            parseInclude();
        } else if (directive != "model" && directive != "variant") {
            spot.fail(fmt::format("@{} is not supported", directive));
        } else if (tokens_.sees("(")) {
            spot.fail("defining a model is not supported");
        } else {
            tokens_.expect("<");
            parseModelName();
            tokens_.expect(">");
        }
    }

    void parseModelName() {
        const Spot spot = here();
        const std::string name = takeName("a model's name");
        const std::string lower = lowerCase(name);
        const bool isTissue = lower == "tissue_psystems" || lower == "tissue_division";
        if (!isTissue && lower != "membrane_division") {
            spot.fail(fmt::format("the model {} is not supported: choose from membrane_division, "
                                  "tissue_division and tissue_psystems",
                                  name));
        }
        if (reading_.isTissue.value_or(isTissue) != isTissue) {
            spot.fail("another model has been named already");
        }
        reading_.isTissue = isTissue;
    }

    void parseInclude() {
        const Spot spot = here();
        const std::string name = tokens_.expect(Token::Kind::Text, "a file's name in quotes").text;
        if (reading_.included.contains(std::filesystem::path(name).filename()) ||
            !reading_.included.insert(name).second) {
            return;
        }
        if (reading_.program.sources.size() > kIncludeLimit) {
            spot.fail(fmt::format("the included files pass their limit of {}", kIncludeLimit));
        }
        const auto loaded = [&] {
            try {
                return reading_.load(name);
            } catch (const InputError& error) {
                spot.fail(error.what());
            }
        };
        FileParser(reading_, loaded()).parseFile();
    }

    void parseModule() {
        const Spot spot = here();
        const std::string name = takeName("a module's name");
        Module module{parenthesised([&] { return takeName("a parameter"); }), parseBlock()};
        if (!reading_.program.modules.emplace(name, std::move(module)).second) {
            spot.fail(name + " is defined twice");
        }
    }

    Statement parseBlock() {
        Statement block{.spot = here()};
        tokens_.expect("{");
        while (!tokens_.accept("}")) {
            if (!tokens_.accept(";")) {
                block.body.push_back(tokens_.nested([&] { return parseStatement(); }));
            }
        }
        return block;
    }

    Statement parseStatement() {
        Statement statement = tokens_.sees("{") ? parseBlock() : parseBasic();
        if (tokens_.sees("::")) {
            here().fail("probabilities are not supported");
        }
        if (tokens_.accept(":")) {
            statement.ranges = separated([&] { return parseRange(); });
        }
        if (std::ssize(statement.ranges) > kNestingLimit) {
            statement.spot.fail(fmt::format("the ranges pass their limit of {}", kNestingLimit));
        }
        tokens_.expect(";");
        return statement;
    }

    Statement parseBasic() {
        Statement statement{.spot = here()};
        if (tokens_.sees("(")) {
            here().fail("priorities are not supported");
        }
        if (tokens_.accept("@")) {
            parseAssignment(statement);
        } else if (!seesName()) {
            parseRule(statement);
        } else if (statement.name = tokens_.take().text; statement.name == "let" && seesName()) {
            statement.kind = Statement::Kind::Let;
            statement.name = tokens_.take().text;
            tokens_.expect("=");
            statement.arguments = {parseExpression()};
        } else if ((statement.name == "call" && seesName()) || tokens_.sees("(")) {
            statement.kind = Statement::Kind::Call;
            if (seesName()) {
                statement.spot = here();
                statement.name = tokens_.take().text;
            }
            statement.arguments = parenthesised([&] { return parseExpression(); });
        } else if (tokens_.sees("=")) {
            statement.spot.fail("a variable is set with let");
        } else {
            statement.left.outside = {parseItemAfter(statement.spot, statement.name)};
            tokens_.accept(",");
            parseRule(statement);
        }
        return statement;
    }

    void parseAssignment(Statement& statement) {
        const std::string name = takeName("mu or ms");
        if (name != "mu" && name != "ms") {
            statement.spot.fail(fmt::format("@{} is not supported", name));
        }
        if (name == "ms" || tokens_.sees("(")) {
            tokens_.expect("(");
            statement.label = parseLabel();
            tokens_.expect(")");
        }
        statement.adds = statement.label && tokens_.accept("+=");
        if (!statement.adds) {
            tokens_.expect(name == "mu" && statement.label ? "+=" : "=");
        }
        if (name == "mu") {
            statement.kind = Statement::Kind::Structure;
            statement.right.brackets = {parseBracket()};
        } else if (seesName() || tokens_.sees("#")) {
            statement.kind = Statement::Kind::Contents;
            parseItems(statement.right.outside);
        } else {
            tokens_.expected("objects or #");
        }
    }

    void parseRule(Statement& statement) {
        parseSide(statement.left);
        if (statement.left.brackets.empty()) {
            tokens_.expected(statement.left.outside.empty() ? "a statement" : "a membrane");
        }
        statement.kind = tokens_.accept("<-->") ? Statement::Kind::Exchange : Statement::Kind::Rule;
        if (statement.kind == Statement::Kind::Rule) {
            if (statement.left.brackets.front().products) {
                return;
            }
            tokens_.expect("-->");
        }
        if (!seesName() && !seesBracket() && !tokens_.sees("#") && !tokens_.sees("@")) {
            tokens_.expected("the rule's right-hand side");
        }
        parseSide(statement.right);
    }

    void parseSide(Side& side) {
        parseItems(side.outside);
        while (seesBracket()) {
            side.brackets.push_back(parseBracket());
        }
        if (!side.brackets.empty() && !side.brackets.front().products) {
            parseItems(side.outside);
        }
    }

    Bracket parseBracket() {
        Bracket bracket{.spot = here()};
        if (tokens_.sees("+") || tokens_.sees("-")) {
            bracket.charge = tokens_.take().text == "+" ? Charge::Plus : Charge::Minus;
        }
        tokens_.expect("[");
        parseItems(bracket.items);
        if (tokens_.accept("-->")) {
            parseItems(bracket.products.emplace());
        }
        while (seesBracket()) {
            bracket.children.push_back(tokens_.nested([&] { return parseBracket(); }));
        }
        tokens_.expect("]");
        if (tokens_.accept("'")) {
            bracket.label = parseLabel();
        }
        return bracket;
    }

    Label parseLabel() {
        Label label{here()};
        if (seesName()) {
            label.name = tokens_.take().text;
        } else if (tokens_.accept("{")) {
            label.number = parseExpression();
            tokens_.expect("}");
        } else if (tokens_.peek().kind == Token::Kind::Number) {
            parseFactor(label.number);
        } else {
            tokens_.expected("a label");
        }
        return label;
    }

    /// Adds any that come next.
    void parseItems(Items& items) {
        for (bool more = !tokens_.accept("#") && (seesName() || tokens_.sees("@")); more;
             more = tokens_.accept(",")) {
            const Spot spot = here();
            if (tokens_.accept("@")) {
                spot.fail(fmt::format("@{} is not supported", tokens_.peek().text));
            }
            items.push_back(parseItemAfter(spot, takeName("an object")));
        }
    }

    Item parseItemAfter(Spot spot, std::string name) {
        Item item{spot, std::move(name)};
        if (tokens_.accept("{")) {
            item.indices = separated([&] { return parseExpression(); });
            tokens_.expect("}");
        }
        if (tokens_.accept("*")) {
            parseFactor(item.count);
        }
        return item;
    }

    Range parseRange() {
        Range range{.low = parseExpression()};
        if (tokens_.accept("<>")) {
            range.high = parseExpression();
            return range;
        }
        const auto comparison = [&](Operation::Kind inwards) {
            const Spot spot = here();
            if (tokens_.accept("<")) {
                return Expression{{Operation::Kind::Number, spot, 1}, {inwards, spot}};
            }
            tokens_.expect("<=");
            return Expression();
        };
        std::ranges::copy(comparison(Operation::Kind::Add), std::back_inserter(range.low));
        range.variable = takeName("the range's variable");
        const Expression shift = comparison(Operation::Kind::Subtract);
        range.high = parseExpression();
        std::ranges::copy(shift, std::back_inserter(range.high));
        return range;
    }

    Expression parseExpression() {
        constexpr std::array kLevels{OperatorLevel{" + - "}, OperatorLevel{" * / % "}};
        // The operations are appended in postfix order, so the parts themselves have no value.
        Expression expression;
        const auto operand = [&] {
            parseFactor(expression);
            return true;
        };
        const auto infix = [&](bool /*left*/, const auto& right) {
            const Spot spot = here();
            const auto kind = static_cast<Operation::Kind>(tokens_.take().text.front());
            right();
            expression.push_back({kind, spot});
            return true;
        };
        parseOperators(kLevels, std::bind_front(&TokenStream::seesOneOf, &tokens_), operand, infix);
        return expression;
    }

    void parseFactor(Expression& expression) {
        const Spot spot = here();
        if (tokens_.accept("(")) {
            std::ranges::move(tokens_.nested([&] { return parseExpression(); }),
                              std::back_inserter(expression));
            tokens_.expect(")");
        } else if (tokens_.accept("-")) {
            expression.push_back({Operation::Kind::Number, spot, 0});
            tokens_.nested([&] {
                parseFactor(expression);
                return true;
            });
            expression.push_back({Operation::Kind::Subtract, spot});
        } else if (seesName()) {
            expression.push_back({Operation::Kind::Variable, spot, 0, tokens_.take().text});
        } else if (const auto number =
                       parseNumber<Index>(tokens_.expect(Token::Kind::Number, "a number").text)) {
            expression.push_back({Operation::Kind::Number, spot, *number});
        } else {
            spot.fail("expected a whole number up to 2^63 - 1");
        }
        if (tokens_.sees("^")) {
            here().fail("^ is not supported: it is a power in one dialect, and XOR in another");
        }
    }

    Reading& reading_;
    const SourceText& source_;
    TokenStream tokens_;
};

} // namespace
} // namespace syntax

syntax::Program parsePLingua(SourceText text, const IncludeLoader& load) {
    syntax::Program program;
    syntax::Reading reading{program, load};
    syntax::FileParser(reading, std::move(text)).parseFile();
    if (!reading.isTissue) {
        program.sources.front().fail(0, "no model is named, as in @model<membrane_division>");
    }
    program.isTissue = *reading.isTissue;
    return program;
}

bool looksLikePLingua(std::string_view start) {
    const auto [first, second, third] = openingTokens(start, syntax::kPLingua);
    return (first.text == "@" && isListed(second.text, " model include ")) ||
           (first.text == "def" && third.text == "(" && start.find("@mu") != std::string::npos);
}

} // namespace tessera::membrane
