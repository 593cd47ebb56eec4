#include "kinds/arrays/modelica/expression_parser.h"

#include <fmt/format.h>

#include <functional>

namespace tessera::array::syntax {
namespace {

using Part = Expression::Kind;

constexpr int kDeepestExpression = 400;
constexpr Lexicon kModelica{.lineComment = "//",
                            .blockComments = true,
                            .symbols =
                                ":= <= >= == <> .* ./ .+ .- .^ < > = + - * / ^ ( ) [ ] { } , ; : .",
                            .longTexts = true};

constexpr std::string_view kReserved =
    " algorithm and annotation break constant else elseif end false final for function if in input "
    "loop not or output package parallel parameter parfor parglobal parkernel parlocal protected "
    "public return then true while within ";
constexpr std::string_view kOfEquations =
    " block class connect connector der discrete equation flow initial model reinit stream when ";
constexpr std::string_view kAbsent =
    " enumeration extends external import inner operator outer partial record redeclare "
    "replaceable type String ";

constexpr std::array<OperatorLevel, 8> kModelicaOperators{{{" or "},
                                                           {" and "},
                                                           {"", " not "},
                                                           {" < <= > >= == <> ", "", false},
                                                           {" + - .+ .- "},
                                                           {" * / .* ./ "},
                                                           {"", " + - .+ .- "},
                                                           {" ^ .^ ", "", false}}};

template <class... Parts> std::vector<Expression> partsOf(Parts... parts) {
    std::vector<Expression> all;
    (all.push_back(std::move(parts)), ...);
    return all;
}

} // namespace

ExpressionParser::ExpressionParser(const SourceText& source)
    : source_(source), tokens_(source, kModelica) {}

void ExpressionParser::refuseOtherModelica() const {
    const Token& next = tokens_.peek();
    if (tokens_.seesOneOf(kOfEquations)) {
        source_.fail(next.place, inQuotes(next.text) + " is not supported: Tessera runs the "
                                                       "algorithms of functions, and no equations");
    }
    if (tokens_.seesOneOf(kAbsent)) {
        source_.fail(next.place,
                     inQuotes(next.text) + " is not in the subset of Modelica that Tessera runs");
    }
}

Token ExpressionParser::name(std::string_view what) {
    refuseOtherModelica();
    if (tokens_.seesOneOf(kReserved)) {
        tokens_.expected(what);
    }
    return tokens_.expect(Token::Kind::Name, what);
}

std::string ExpressionParser::dottedName() {
    std::string text = name("a name").text;
    while (tokens_.accept(".")) {
        text += '.' + name("a name").text;
    }
    return text;
}

Expression ExpressionParser::node(Part kind, std::string text, Place place,
                                  std::vector<Expression> operands) const {
    int depth = 0;
    for (const Expression& operand : operands) {
        depth = std::max(depth, operand.depth + 1);
    }
    if (depth > kDeepestExpression) {
        source_.fail(place,
                     fmt::format("this expression passes the limit of {} operations in a row",
                                 kDeepestExpression));
    }
    return {kind, std::move(text), place, std::move(operands), depth};
}

Expression ExpressionParser::expression() {
    const auto level = tokens_.deeper();
    const Place place = tokens_.peek().place;
    if (tokens_.accept("if")) {
        return conditional(place);
    }
    std::vector<Expression> bounds = partsOf(operators());
    while (bounds.size() < 3 && tokens_.accept(":")) {
        bounds.push_back(operators());
    }
    return bounds.size() == 1 ? std::move(bounds.front())
                              : node(Part::Range, "", place, std::move(bounds));
}

Expression ExpressionParser::conditional(Place place) {
    const auto level = tokens_.deeper();
    std::vector<Expression> parts = partsOf(expression());
    tokens_.expect("then");
    parts.push_back(expression());
    if (tokens_.sees("elseif")) {
        parts.push_back(conditional(tokens_.take().place));
    } else {
        tokens_.expect("else");
        parts.push_back(expression());
    }
    return node(Part::If, "", place, std::move(parts));
}

Expression ExpressionParser::operators() {
    const auto infix = [this](Expression left, const auto& right) {
        const Token sign = tokens_.take();
        return node(Part::Operator, sign.text, sign.place, partsOf(std::move(left), right()));
    };
    const auto prefix = [this](const auto& /*again*/, const auto& tighter) {
        const Token sign = tokens_.take();
        return node(Part::Operator, sign.text, sign.place, partsOf(tighter()));
    };
    return parseOperators(
        kModelicaOperators, std::bind_front(&TokenStream::seesOneOf, &tokens_),
        [this] { return primary(); }, infix, prefix);
}

Expression ExpressionParser::primary() {
    const Token next = tokens_.peek();
    if (next.kind == Token::Kind::Number || next.kind == Token::Kind::Text) {
        return {next.kind == Token::Kind::Text ? Part::Text : Part::Number, tokens_.take().text,
                next.place};
    }
    if (tokens_.seesOneOf(" true false end ")) {
        return {Part::Name, tokens_.take().text, next.place};
    }
    if (tokens_.accept("{")) {
        return list(next.place);
    }
    if (tokens_.accept("[")) {
        return matrix(next.place);
    }
    if (tokens_.accept("(")) {
        Expression inner = expression();
        tokens_.expect(")");
        return inner;
    }
    if (next.kind != Token::Kind::Name || tokens_.seesOneOf(kReserved)) {
        tokens_.expected("a value");
    }
    return reference();
}

Expression ExpressionParser::reference() {
    const Place place = tokens_.peek().place;
    std::string text = dottedName();
    if (tokens_.accept("(")) {
        return call(std::move(text), place);
    }
    std::vector<Expression> all;
    while (tokens_.accept("[")) {
        std::ranges::move(subscripts(), std::back_inserter(all));
    }
    const Part kind = all.empty() ? Part::Name : Part::Element;
    return node(kind, std::move(text), place, std::move(all));
}

std::vector<Expression> ExpressionParser::subscripts() {
    std::vector<Expression> all;
    do {
        all.push_back(tokens_.sees(":") ? Expression{Part::Blank, "", tokens_.take().place}
                                        : expression());
    } while (tokens_.accept(","));
    tokens_.expect("]");
    return all;
}

std::vector<Expression> ExpressionParser::iterators() {
    std::vector<Expression> all;
    do {
        const Token iterator = name("an iterator's name");
        if (all.size() == kMostDimensions) {
            source_.fail(iterator.place, "the limit is three iterators: nest two loops instead");
        }
        all.push_back(node(Part::Iterator, iterator.text, iterator.place,
                           tokens_.accept("in") ? partsOf(expression()) : partsOf()));
    } while (tokens_.accept(","));
    return all;
}

Expression ExpressionParser::list(Place place) {
    std::vector<Expression> parts = partsOf(expression());
    const bool iterates = tokens_.accept("for");
    if (iterates) {
        std::ranges::move(iterators(), std::back_inserter(parts));
    }
    while (!iterates && tokens_.accept(",")) {
        parts.push_back(expression());
    }
    tokens_.expect("}");
    return node(iterates ? Part::Comprehension : Part::List, "", place, std::move(parts));
}

Expression ExpressionParser::matrix(Place place) {
    std::vector<Expression> rows;
    do {
        const Place start = tokens_.peek().place;
        std::vector<Expression> row;
        do {
            row.push_back(expression());
        } while (tokens_.accept(","));
        rows.push_back(node(Part::List, "", start, std::move(row)));
    } while (tokens_.accept(";"));
    tokens_.expect("]");
    return node(Part::List, "", place, std::move(rows));
}

Expression ExpressionParser::call(std::string function, Place place) {
    std::vector<Expression> arguments;
    Part kind = Part::Call;
    for (bool more = !tokens_.sees(")"); more; more = tokens_.accept(",")) {
        Expression argument = expression();
        if (argument.kind == Part::Name && tokens_.accept("=")) {
            argument = node(Part::Named, argument.text, argument.place, partsOf(expression()));
        }
        arguments.push_back(std::move(argument));
        if (arguments.size() == 1 && tokens_.accept("for")) {
            kind = Part::Comprehension;
            std::ranges::move(iterators(), std::back_inserter(arguments));
        }
    }
    tokens_.expect(")");
    return node(kind, std::move(function), place, std::move(arguments));
}

bool looksLikeModelica(std::string_view start) {
    const auto [first, second, third] = openingTokens(start, kModelica);
    // A stencil model may also start with `model "..."` or `function f(`.
    return first.kind == Token::Kind::Name &&
           isListed(first.text,
                    " within package function parallel parkernel model block impure ") &&
           second.kind != Token::Kind::Text && third.text != "(" &&
           start.find(';') != std::string::npos;
}

} // namespace tessera::array::syntax
