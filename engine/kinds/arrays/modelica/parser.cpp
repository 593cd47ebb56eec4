#include "kinds/arrays/modelica/expression_parser.h"

#include <utility>

namespace tessera::array::syntax {
namespace {

using Role = Declaration::Role;

class FileParser : ExpressionParser {
public:
    using ExpressionParser::ExpressionParser;

    File file() {
        if (tokens().accept("within") && !tokens().accept(";")) {
            dottedName();
            tokens().expect(";");
        }
        while (tokens().peek().kind != Token::Kind::End) {
            member("");
        }
        return std::move(file_);
    }

private:
    /// Tools keep their own notes in these.
    void skipBrackets() {
        const Place start = tokens().peek().place;
        tokens().expect("(");
        for (Index open = 1; open > 0; tokens().take()) {
            if (tokens().peek().kind == Token::Kind::End) {
                source().fail(start, "this bracket is never closed");
            }
            open += (tokens().sees("(") ? 1 : 0) - (tokens().sees(")") ? 1 : 0);
        }
    }

    bool skipsAnnotation() {
        const bool found = tokens().accept("annotation");
        if (found) {
            skipBrackets();
        }
        return found;
    }

    std::string description() {
        std::string text;
        for (bool more = tokens().peek().kind == Token::Kind::Text; more;
             more = tokens().accept("+")) {
            text += tokens().expect(Token::Kind::Text, "a text").text;
        }
        std::ranges::replace(text, '\n', ' ');
        return text;
    }

    void endOf(std::string_view word) {
        refuseOtherModelica();
        tokens().expect("end");
        tokens().expect(word);
    }

    void member(const std::string& prefix) {
        const auto level = tokens().deeper();
        if (tokens().accept("public") || tokens().accept("protected") ||
            tokens().accept("encapsulated") || tokens().accept("final") ||
            tokens().accept("pure")) {
            return;
        }
        refuseOtherModelica();
        if (tokens().accept("package")) {
            package(prefix);
        } else if (tokens().sees("constant")) {
            for (Declaration& constant : declarations()) {
                constant.name.insert(0, prefix);
                file_.constants.push_back(std::move(constant));
            }
        } else if (!skipsAnnotation()) {
            function(prefix);
        }
        tokens().expect(";");
    }

    std::string heading() {
        std::string about = description();
        if (std::exchange(first_, false)) {
            file_.about = about;
        }
        return about;
    }

    void package(const std::string& prefix) {
        const std::string own = name("the package's name").text;
        heading();
        while (!tokens().sees("end")) {
            member(prefix + own + '.');
        }
        endOf(own);
    }

    void function(const std::string& prefix) {
        Function function;
        if (tokens().accept("parallel")) {
            function.kind = Function::Kind::Parallel;
        } else if (tokens().accept("parkernel")) {
            function.kind = Function::Kind::Kernel;
        } else if (!tokens().sees("function")) {
            tokens().expected("a package, a function or a constant");
        }
        tokens().expect("function");
        const Token own = name("the function's name");
        function.name = prefix + own.text;
        function.place = own.place;
        function.about = heading();
        while (!tokens().sees("end")) {
            if (tokens().accept("algorithm")) {
                std::ranges::move(block(), std::back_inserter(function.body));
            } else if (!tokens().accept("protected") && !tokens().accept("public")) {
                if (!skipsAnnotation()) {
                    std::ranges::move(declarations(), std::back_inserter(function.declarations));
                }
                tokens().expect(";");
            }
        }
        endOf(own.text);
        file_.functions.push_back(std::move(function));
    }

    Declaration prefixes() {
        Declaration shared;
        for (;;) {
            const bool placed = shared.space != Space::Host;
            const bool cast = shared.role != Role::Protected;
            if (!placed && (tokens().sees("parglobal") || tokens().sees("parlocal"))) {
                shared.space = tokens().take().text == "parglobal" ? Space::Global : Space::Local;
            } else if (!cast && (tokens().sees("input") || tokens().sees("output"))) {
                shared.role = tokens().take().text == "input" ? Role::Input : Role::Output;
            } else if (!cast && tokens().accept("constant")) {
                shared.role = Role::Constant;
            } else if (!tokens().accept("final") && !tokens().accept("parameter")) {
                return shared;
            }
        }
    }

    Type type() {
        refuseOtherModelica();
        for (const Type known : {Type::Boolean, Type::Integer, Type::Real}) {
            if (tokens().accept(nameOf(known))) {
                return known;
            }
        }
        tokens().expected("Integer, Real, Boolean or \"algorithm\"");
    }

    std::vector<Declaration> declarations() {
        Declaration shared = prefixes();
        shared.type = type();
        shared.sizes = tokens().accept("[") ? subscripts() : std::vector<Expression>();
        std::vector<Declaration> all;
        do {
            all.push_back(declaration(shared));
        } while (tokens().accept(","));
        return all;
    }

    Declaration declaration(Declaration declared) {
        const Token own = name("a variable's name");
        declared.name = own.text;
        declared.place = own.place;
        if (tokens().accept("[")) {
            const std::vector<Expression> sizes = subscripts();
            declared.sizes.insert(declared.sizes.begin(), sizes.begin(), sizes.end());
        }
        if (declared.sizes.size() > kMostDimensions) {
            source().fail(own.place, "an array has at most three dimensions");
        }
        if (tokens().sees("(")) {
            skipBrackets();
        }
        if (tokens().accept("=") || tokens().accept(":=")) {
            declared.binding = expression();
        } else if (declared.role == Role::Constant) {
            source().fail(own.place, "a constant needs a value");
        }
        declared.about = description();
        skipsAnnotation();
        return declared;
    }

    Block block() {
        const auto level = tokens().deeper();
        Block statements;
        constexpr std::array kEndings{"end", "else", "elseif", "algorithm", "protected", "public"};
        while (std::ranges::none_of(kEndings, [&](auto word) { return tokens().sees(word); })) {
            if (!skipsAnnotation()) {
                statements.push_back(statement());
                description();
                skipsAnnotation();
            }
            tokens().expect(";");
        }
        return statements;
    }

    Statement statement() {
        using Kind = Statement::Kind;
        const Token first = tokens().peek();
        Statement found{.place = first.place};
        if (tokens().accept("break") || tokens().accept("return")) {
            found.kind = first.text == "break" ? Kind::Break : Kind::Return;
        } else if (tokens().accept("if")) {
            branches(found);
        } else if (tokens().accept("while")) {
            found.kind = Kind::While;
            found.expressions.push_back(expression());
            loopBody(found, first.text);
        } else if (tokens().accept("for") || tokens().accept("parfor")) {
            found.kind = first.text == "for" ? Kind::For : Kind::Parfor;
            found.expressions = iterators();
            loopBody(found, first.text);
        } else {
            assignment(found);
        }
        return found;
    }

    void loopBody(Statement& loop, std::string_view word) {
        tokens().expect("loop");
        loop.blocks.push_back(block());
        endOf(word);
    }

    void branches(Statement& found) {
        const auto level = tokens().deeper();
        found.kind = Statement::Kind::If;
        found.expressions.push_back(expression());
        tokens().expect("then");
        found.blocks.push_back(block());
        if (tokens().sees("elseif")) {
            found.blocks.push_back({{.place = tokens().take().place}});
            branches(found.blocks.back().front());
            return;
        }
        found.blocks.push_back(tokens().accept("else") ? block() : Block());
        endOf("if");
    }

    void assignment(Statement& found) {
        found.kind = Statement::Kind::Assign;
        if (tokens().accept("(")) {
            do {
                const bool skipped = tokens().sees(",") || tokens().sees(")");
                found.expressions.push_back(skipped ? Expression{} : reference());
            } while (tokens().accept(","));
            tokens().expect(")");
        } else if (tokens().peek().kind != Token::Kind::Name) {
            tokens().expected("a statement");
        } else if (found.expressions.push_back(reference());
                   found.expressions[0].kind == Expression::Kind::Call && !tokens().sees(":=")) {
            found.kind = Statement::Kind::Call;
            return;
        }
        if (tokens().sees("=")) {
            source().fail(tokens().peek().place,
                          R"("=" makes an equation, which is not supported: assign with ":=")");
        }
        tokens().expect(":=");
        found.expressions.push_back(expression());
    }

    File file_;
    bool first_ = true;
};

} // namespace

std::vector<const Declaration*> Function::withRole(Role role) const {
    std::vector<const Declaration*> found;
    for (const Declaration& declaration : declarations) {
        if (declaration.role == role) {
            found.push_back(&declaration);
        }
    }
    return found;
}

File parse(const SourceText& source) {
    return FileParser(source).file();
}

} // namespace tessera::array::syntax
