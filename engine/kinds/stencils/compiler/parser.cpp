#include "kinds/stencils/compiler/syntax.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>

namespace tessera::stencil {
namespace {

constexpr Lexicon kStencilLexicon{.lineComment = "#",
                                  .symbols = ".. <= >= == != + - * / ^ < > = ( ) [ ] { } , : '",
                                  .deepestNesting = 100};

constexpr int kTallestExpression = 1000;

constexpr std::array kStencilOperators{OperatorLevel{" or "}, OperatorLevel{" and "},
                                       OperatorLevel{" < <= > >= == != ", " not "},
                                       OperatorLevel{" + - "}, OperatorLevel{" * / "}};

class Parser {
public:
    explicit Parser(const SourceText& source) : source_(source), tokens_(source, kStencilLexicon) {}

    std::vector<Declaration> file() {
        std::vector<Declaration> declarations;
        while (tokens_.peek().kind != Token::Kind::End) {
            declarations.push_back(declaration());
        }
        return declarations;
    }

private:
    template <class Item> std::vector<Item> listOf(Item (Parser::*item)()) {
        std::vector<Item> items;
        do {
            items.push_back((this->*item)());
        } while (tokens_.accept(","));
        return items;
    }

    /// Up to and including `close`.
    template <class Item>
    std::vector<Item> listUntil(std::string_view close, Item (Parser::*item)()) {
        std::vector<Item> items = tokens_.sees(close) ? std::vector<Item>{} : listOf(item);
        tokens_.expect(close);
        return items;
    }

    Token name() { return tokens_.expect(Token::Kind::Name, "a name"); }
    Token text() { return tokens_.expect(Token::Kind::Text, "a text in quotes"); }

    Range range() {
        Expression first = expression();
        tokens_.expect("..");
        return {std::move(first), expression()};
    }

    Expression valueAfterEquals() {
        tokens_.expect("=");
        return expression();
    }

    Declaration declaration() {
        Declaration result{
            .keyword = tokens_.expect(Token::Kind::Name, "a keyword such as field or step")};
        const std::string keyword = result.keyword.text;
        if (keyword == "model" || keyword == "about") {
            result.name = text();
        } else if (keyword == "grid" || keyword == "spacing") {
            result.values = listOf(&Parser::expression);
        } else if (keyword == "edges") {
            result.words = listOf(&Parser::name);
        } else if (keyword == "param" || keyword == "const" || keyword == "report" ||
                   keyword == "function" || keyword == "view") {
            definition(result);
        } else if (keyword == "field") {
            field(result);
        } else if (keyword == "preset") {
            preset(result);
        } else if (keyword == "step") {
            step(result);
        } else if (keyword == "evolve") {
            evolve(result);
        } else if (keyword == "boundary") {
            boundary(result);
        } else if (keyword == "stop") {
            tokens_.expect("when");
            result.values.push_back(expression());
            if (tokens_.accept("every")) {
                result.values.push_back(expression());
            }
        } else if (keyword == "show") {
            show(result);
        } else if (keyword == "paint" || keyword == "linear") {
            layer(result);
            result.values.push_back(valueAfterEquals());
        } else if (keyword == "pace") {
            result.values.push_back(expression());
        } else {
            std::vector<std::string> known;
            for (std::string_view rest = trimmed(kDeclarations); !rest.empty();) {
                known.emplace_back(takeWord(rest));
            }
            source_.fail(result.keyword.place,
                         "unknown keyword " + keyword + suggestionFor(keyword, known));
        }
        return result;
    }

    void layer(Declaration& result) {
        result.name = name();
        if (tokens_.accept("(")) {
            result.element = expression();
            tokens_.expect(")");
        }
    }

    void evolve(Declaration& result) {
        tokens_.expect("by");
        result.values.push_back(expression());
        tokens_.expect("with");
        result.words = {name()};
        if (tokens_.accept("within")) {
            result.values.push_back(expression());
        }
        result.body = block();
    }

    void boundary(Declaration& result) {
        layer(result);
        result.words = listOf(&Parser::name);
        result.isSlope = tokens_.accept("slope");
        if (!result.isSlope && !tokens_.accept("=")) {
            tokens_.expected("= or slope");
        }
        result.values.push_back(expression());
    }

    void show(Declaration& result) {
        layer(result);
        if (tokens_.accept("in")) {
            result.ranges.push_back(range());
        }
        if (tokens_.accept("with")) {
            result.words.push_back(name());
        }
        if (tokens_.accept("as")) {
            result.look = name();
            if (tokens_.accept("at")) {
                result.values.push_back(expression());
            }
        }
        if (tokens_.sees("arrows") || tokens_.sees("streamlines")) {
            result.flow = {name()};
            std::ranges::move(listOf(&Parser::name), std::back_inserter(result.flow));
        }
    }

    void definition(Declaration& result) {
        const std::string& keyword = result.keyword.text;
        result.name = name();
        if (keyword == "function") {
            tokens_.expect("(");
            result.words = listUntil(")", &Parser::name);
        }
        tokens_.expect("=");
        result.valuePlaces[0] = tokens_.peek().place;
        result.isTable = keyword == "const" && tokens_.accept("[");
        if (result.isTable) {
            result.values = listUntil("]", &Parser::expression);
        } else {
            result.values.push_back(expression());
        }
        result.valuePlaces[1] = tokens_.takenUpTo();
        if (keyword == "report" && tokens_.accept("at")) {
            std::ranges::move(listOf(&Parser::expression), std::back_inserter(result.values));
        }
        if (keyword == "param" && tokens_.accept("in")) {
            result.ranges.push_back(range());
        }
        result.valuePlaces[2] = tokens_.takenUpTo();
    }

    void field(Declaration& result) {
        result.name = name();
        if (tokens_.accept("(")) {
            result.index = name();
            tokens_.expect("in");
            result.ranges.push_back(range());
            tokens_.expect(")");
        }
        tokens_.expect(":");
        result.words = {name()};
        if (tokens_.accept("along")) {
            result.along = listOf(&Parser::name);
        }
        if (tokens_.accept("staggered")) {
            result.staggered = listOf(&Parser::name);
        }
        if (tokens_.sees("=")) {
            result.values.push_back(valueAfterEquals());
        }
    }

    void preset(Declaration& result) {
        result.name = text();
        tokens_.expect("{");
        while (!tokens_.accept("}")) {
            result.words.push_back(name());
            result.values.push_back(valueAfterEquals());
            tokens_.accept(",");
        }
    }

    void step(Declaration& result) {
        if (tokens_.sees("red") || tokens_.sees("black")) {
            result.words = {name()};
        }
        if (tokens_.accept("in")) {
            result.ranges = listOf(&Parser::range);
        }
        result.body = block();
    }

    std::vector<Statement> block() {
        tokens_.expect("{");
        std::vector<Statement> statements;
        while (!tokens_.accept("}")) {
            statements.push_back(tokens_.nested([this] { return statement(); }));
        }
        return statements;
    }

    Statement statement() {
        if (tokens_.accept("let")) {
            return {Statement::Kind::Let, name(), valueAfterEquals()};
        }
        if (tokens_.accept("for")) {
            Statement loop{Statement::Kind::For, name()};
            tokens_.expect("in");
            loop.range = range();
            loop.body = block();
            return loop;
        }
        if (tokens_.sees("if")) {
            Statement choice{Statement::Kind::If, name(), expression()};
            choice.body = block();
            if (tokens_.accept("else")) {
                choice.otherwise = tokens_.sees("if")
                                       ? std::vector{tokens_.nested([this] { return statement(); })}
                                       : block();
            }
            return choice;
        }
        Statement assignment{Statement::Kind::Assign,
                             tokens_.expect(Token::Kind::Name, "a statement or }")};
        if (tokens_.accept("(")) {
            assignment.element = expression();
            tokens_.expect(")");
        }
        assignment.kind = tokens_.accept("'") ? Statement::Kind::Rate : assignment.kind;
        if (tokens_.sees("[")) {
            source_.fail(tokens_.peek().place, "a step writes only to its own cell");
        }
        assignment.value = valueAfterEquals();
        assignment.end = tokens_.peek().place;
        return assignment;
    }

    template <class... Operands>
    Expression made(Expression::Kind kind, const Token& token, Operands... each) const {
        std::vector<Expression> operands;
        (operands.push_back(std::move(each)), ...);
        return madeOf(kind, token, std::move(operands));
    }

    Expression madeOf(Expression::Kind kind, const Token& token,
                      std::vector<Expression> operands) const {
        const int height =
            operands.empty()
                ? 1
                : 1 + std::ranges::max_element(operands, {}, &Expression::height)->height;
        if (height > kTallestExpression) {
            source_.fail(token.place, fmt::format("a chain passes the limit of {} operations",
                                                  kTallestExpression));
        }
        return {kind, token, std::move(operands), height};
    }

    Expression expression() {
        const auto infix = [this](Expression left, const auto& right) {
            const Token symbol = tokens_.take();
            return made(Expression::Kind::Call, symbol, std::move(left), right());
        };
        const auto prefix = [this](const auto& again, const auto& /*tighter*/) {
            const Token word = tokens_.take();
            return made(Expression::Kind::Call, word, tokens_.nested(again));
        };
        return tokens_.nested([&] {
            return parseOperators(
                kStencilOperators, std::bind_front(&TokenStream::seesOneOf, &tokens_),
                [this] { return unary(); }, infix, prefix);
        });
    }

    Expression unary() {
        const auto inner = [this] { return unary(); };
        if (tokens_.accept("+")) {
            return tokens_.nested(inner);
        }
        if (tokens_.sees("-")) {
            Token sign = tokens_.take();
            sign.text = "unary -";
            return made(Expression::Kind::Call, sign, tokens_.nested(inner));
        }
        Expression base = primary();
        while (tokens_.sees("[")) {
            const Token bracket = tokens_.take();
            std::vector<Expression> operands = listUntil("]", &Parser::expression);
            operands.insert(operands.begin(), std::move(base));
            base = madeOf(Expression::Kind::Shift, bracket, std::move(operands));
        }
        if (!tokens_.sees("^")) {
            return base;
        }
        const Token symbol = tokens_.take();
        return made(Expression::Kind::Call, symbol, std::move(base), tokens_.nested(inner));
    }

    Expression primary() {
        if (tokens_.peek().kind == Token::Kind::Number) {
            return made(Expression::Kind::Number, tokens_.take());
        }
        if (tokens_.accept("(")) {
            Expression inner = expression();
            tokens_.expect(")");
            return inner;
        }
        const Token word = tokens_.expect(Token::Kind::Name, "a value");
        if (word.text == "if") {
            Expression condition = expression();
            tokens_.expect("then");
            Expression chosen = expression();
            tokens_.expect("else");
            return made(Expression::Kind::Call, word, std::move(condition), std::move(chosen),
                        expression());
        }
        if (tokens_.accept("(")) {
            return madeOf(Expression::Kind::Call, word, listUntil(")", &Parser::argument));
        }
        return made(Expression::Kind::Name, word);
    }

    Expression argument() {
        Expression value = expression();
        return tokens_.sees("for") ? loopsAround(std::move(value)) : value;
    }

    Expression loopsAround(Expression value) {
        const auto rest = [&] { return loopsAround(std::move(value)); };
        if (tokens_.accept("for")) {
            const Token counter = name();
            tokens_.expect("in");
            auto [first, last] = range();
            return made(Expression::Kind::Loop, counter, std::move(first), std::move(last),
                        tokens_.nested(rest));
        }
        if (tokens_.sees("if")) {
            const Token word = tokens_.take();
            Expression condition = expression();
            return made(Expression::Kind::Filter, word, std::move(condition), tokens_.nested(rest));
        }
        return value;
    }

    const SourceText& source_;
    TokenStream tokens_;
};

} // namespace

std::vector<Declaration> parse(const SourceText& source) {
    return Parser(source).file();
}

bool looksLikeModel(std::string_view start) {
    const Token first = openingTokens(start, kStencilLexicon).front();
    return first.kind == Token::Kind::Name && isListed(first.text, kDeclarations) &&
           start.find("field ") != std::string::npos && start.find("grid ") != std::string::npos;
}

} // namespace tessera::stencil
