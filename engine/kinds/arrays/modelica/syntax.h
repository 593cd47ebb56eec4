#pragma once

// A Modelica file as it was written.

#include "kinds/arrays/compiler/program.h"

namespace tessera::array::syntax {

struct Expression {
    enum class Kind {
        Number,
        Text,
        /// With its dots. `true`, `false` and `end` are names too.
        Name,
        /// A name and its subscripts.
        Element,
        Call,
        /// An argument that is passed by name.
        Named,
        /// With one or two operands.
        Operator,
        /// The condition, and two values.
        If,
        /// First and last, or first, step and last.
        Range,
        List,
        /// A value and its iterators. The text is the reduction's name, or empty for an array.
        Comprehension,
        /// A name, and its range unless that is implied.
        Iterator,
        /// A `:` among sizes, or a gap among results.
        Blank
    };

    Kind kind = Kind::Blank;
    std::string text;
    Place place = 0;
    std::vector<Expression> operands;
    int depth = 0;

    /// Where its first operand is, which for an operator comes before `place`.
    Place start() const { return operands.empty() ? place : std::min(place, operands[0].start()); }
};

struct Statement {
    enum class Kind {
        /// The targets, and then the value.
        Assign,
        /// A call whose results are dropped.
        Call,
        /// The condition, and two blocks.
        If,
        /// The iterators, and one block.
        For,
        Parfor,
        While,
        Break,
        Return
    };

    Kind kind = Kind::Return;
    Place place = 0;
    std::vector<Expression> expressions;
    std::vector<std::vector<Statement>> blocks;
};

using Block = std::vector<Statement>;

struct Declaration {
    enum class Role { Protected, Input, Output, Constant };

    std::string name;
    std::string about;
    Place place = 0;
    Role role = Role::Protected;
    Space space = Space::Host;
    Type type = Type::Real;
    std::vector<Expression> sizes;
    std::optional<Expression> binding;
};

struct Function {
    enum class Kind { Serial, Parallel, Kernel };

    /// With its packages.
    std::string name;
    std::string about;
    Place place = 0;
    Kind kind = Kind::Serial;
    std::vector<Declaration> declarations;
    Block body;

    std::vector<const Declaration*> withRole(Declaration::Role role) const;
};

struct File {
    /// Of the first package or function.
    std::string about;
    /// Their names have their packages.
    std::vector<Declaration> constants;
    std::vector<Function> functions;
};

/// Throws SourceError.
File parse(const SourceText& source);

/// Calls `visit` with each part, outermost first. It returns whether to look inside the part.
template <class Visit> void forEachPart(const Expression& expression, const Visit& visit) {
    if (visit(expression)) {
        for (const Expression& operand : expression.operands) {
            forEachPart(operand, visit);
        }
    }
}

template <class Visit> void forEachPart(const Block& block, const Visit& visit) {
    for (const Statement& statement : block) {
        for (const Expression& expression : statement.expressions) {
            forEachPart(expression, visit);
        }
        for (const Block& inner : statement.blocks) {
            forEachPart(inner, visit);
        }
    }
}

} // namespace tessera::array::syntax
