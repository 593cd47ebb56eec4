#pragma once

#include "kinds/arrays/modelica/syntax.h"
#include "language/token_stream.h"

namespace tessera::array::syntax {

/// Reads Modelica's words and expressions.
class ExpressionParser {
public:
    explicit ExpressionParser(const SourceText& source);

protected:
    TokenStream& tokens() { return tokens_; }
    const SourceText& source() const { return source_; }
    /// Fails if the next word starts something that the subset lacks.
    void refuseOtherModelica() const;

    Token name(std::string_view what);
    std::string dottedName();
    Expression expression();
    /// A name, an element or a call.
    Expression reference();
    std::vector<Expression> iterators();
    /// After their opening bracket.
    std::vector<Expression> subscripts();

private:
    Expression node(Expression::Kind kind, std::string text, Place place,
                    std::vector<Expression> operands) const;
    Expression conditional(Place place);
    Expression operators();
    Expression primary();
    Expression list(Place place);
    Expression matrix(Place place);
    Expression call(std::string function, Place place);

    const SourceText& source_;
    TokenStream tokens_;
};

/// From the start of a file that may be in any language.
bool looksLikeModelica(std::string_view start);

} // namespace tessera::array::syntax
