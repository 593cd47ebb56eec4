#pragma once

// A .stencil file as it is written. See docs/stencils.md.

#include "language/token_stream.h"

#include <array>
#include <optional>

namespace tessera::stencil {

struct Expression {
    enum class Kind {
        Number,
        Name,
        /// Also every operator, and `if`.
        Call,
        /// The first operand, at the offset that the rest give.
        Shift,
        /// Of the last operand, for the name going from the first to the second.
        Loop,
        /// In a loop: the second operand, if the first holds.
        Filter
    };

    Kind kind = Kind::Number;
    Token token;
    std::vector<Expression> operands;
    int height = 1;
};

/// Both ends are included.
struct Range {
    Expression first;
    Expression last;
};

struct Statement {
    enum class Kind { Let, Assign, Rate, If, For };

    Kind kind = Kind::Let;
    Token name;
    /// What is assigned, or the condition.
    Expression value;
    /// Of an array field that is assigned to.
    std::optional<Expression> element;
    std::optional<Range> range;
    std::vector<Statement> body;
    std::vector<Statement> otherwise;
    /// Of an assignment: where whatever follows it begins.
    Place end = 0;
};

/// Which parts are used depends on the keyword.
struct Declaration {
    Token keyword;
    Token name;
    /// Edges, sides, a scheme, a field's type, a function's arguments, a preset's parameters or
    /// colours.
    std::vector<Token> words;
    std::vector<Expression> values;
    /// Of a parameter: where its value begins and ends in the text, and where any range ends.
    std::array<Place, 3> valuePlaces{};
    /// Of a picture: the word after `as`, and then `arrows` or `streamlines` with its fields.
    std::optional<Token> look;
    std::vector<Token> flow;
    /// Whether a boundary gives the slope.
    bool isSlope = false;
    /// Whether a constant's values are in brackets.
    bool isTable = false;
    /// Of a parameter, an array, a step's box or a picture.
    std::vector<Range> ranges;
    /// Of the array to show or paint.
    std::optional<Expression> element;
    /// Of a field.
    Token index;
    std::vector<Token> along;
    std::vector<Token> staggered;
    std::vector<Statement> body;
};

/// The words that begin a declaration, each between blanks.
inline constexpr std::string_view kDeclarations =
    " model about grid edges spacing param const report function field boundary view preset step "
    "linear evolve stop show paint pace ";

/// Throws InputError.
std::vector<Declaration> parse(const SourceText& source);

/// From the start of a file that may be in any language.
bool looksLikeModel(std::string_view start);

} // namespace tessera::stencil
