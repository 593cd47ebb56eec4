#pragma once

#include "kinds/arrays/kernels/call.h"
#include "language/source_text.h"

namespace tessera::array {

static_assert(std::is_same_v<Whole, Index>);

enum class Type { Boolean, Integer, Real };

constexpr std::string_view nameOf(Type type) {
    return std::array{"Boolean", "Integer", "Real"}.at(static_cast<std::size_t>(type));
}

enum class Op {
    /// `number` has its bits.
    Constant,
    // For these four, `number` is a variable.
    Variable,
    /// A whole array, which can only be passed on.
    Array,
    /// At an offset from the first cell.
    Element,
    /// Along a constant dimension, counted from 0.
    Size,
    // For these, `number` is a dimension, counted from 0.
    GlobalId,
    LocalId,
    GroupId,
    GlobalSize,
    LocalSize,
    GroupCount,
    Dimensions,
    // Checks, which give their first operand or fail at `place`.
    InRange,
    NonZero,
    /// Of a Boolean that must hold. The second operand is an Undefined.
    Defined,
    SameSize,
    // These evaluate only the operands that they need.
    Select,
    And,
    Or,
    // The rest are in kernels/operations.h.
    Not,
    Negate,
    Magnitude,
    Sqrt,
    Floor,
    ToWhole,
    ToReal,
    Exp,
    Log,
    Log10,
    Sin,
    Cos,
    Tan,
    Sinh,
    Cosh,
    Tanh,
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    /// Of Reals, towards zero.
    WholeQuotient,
    Remainder,
    /// To an Integer power, and to a Real one.
    Power,
    RealPower,
    Least,
    Most,
    Length,
    Less,
    AtMost,
    Equal
};

/// Why an operation has no result.
enum class Undefined { Quotient, Root, Logarithm, Power, Conversion, Overflow };

struct Expr {
    Op op = Op::Constant;
    Type type = Type::Integer;
    Index number = 0;
    std::vector<Expr> operands;
    Place place = 0;

    bool isConstant() const { return op == Op::Constant; }
    bool isArray() const { return op == Op::Array; }
    bool isCheck() const { return op >= Op::InRange && op <= Op::SameSize; }
    bool namesVariable() const { return op >= Op::Variable && op <= Op::Size; }
};

Expr whole(Index value);
Expr real(double value);
Expr truth(bool value);
/// Builds an Op from InRange onwards, folding constants. The operands' types must suit it.
Expr operation(Op op, std::vector<Expr> operands, Place place = 0);

template <class... Operands> Expr make(Op op, Operands... operands) {
    std::vector<Expr> moved;
    (moved.push_back(std::move(operands)), ...);
    return operation(op, std::move(moved));
}

Expr operator+(Expr a, Expr b);
Expr operator-(Expr a, Expr b);
Expr operator*(Expr a, Expr b);

/// What a check finds wrong, if anything.
Fault faultOf(Op check, Whole value, Whole limit);
/// Computes an Op from Not onwards. `type` is that of the first operand.
Cell calculate(Op op, Type type, Cell a, Cell b, Cell c);

/// Calls `visit` with each node, operands first.
template <class Node, class Visit> void forEachNode(Node& expr, const Visit& visit) {
    for (Node& operand : expr.operands) {
        forEachNode(operand, visit);
    }
    visit(expr);
}

} // namespace tessera::array
