#pragma once

#include "base/box.h"
#include "device/host/denormals.h"

#include <array>
#include <functional>
#include <limits>
#include <map>
#include <span>
#include <string_view>
#include <vector>

namespace tessera::stencil {

enum class Type { Truth, Integer, F32, F64 };

/// From `Add` on, these are the functions of kernels/operations.h.
enum class Op {
    Constant,
    Parameter,
    Coordinate,
    StepNumber,
    Seed,
    Read,
    Reduced,
    /// The first fault among a reduction's terms.
    ReducedFault,
    /// A component in the one cell that its offset names.
    Probe,
    /// These two stand in for what depends on where an expression is used. See HostValues.
    Time,
    NoiseScale,
    /// Within the factor of `spectral`: a wave number, by its axis, or else the imaginary unit.
    Wave,
    /// A LoopSum. Its operands are reads that span all of its own.
    Sum,
    /// In the body of one: a read at the term's offset, and one of its constants, whose least and
    /// most are its offset if it is whole.
    Tap,
    Weight,
    /// These two are in optimised programs only. See Table.
    Uniform,
    Lookup,
    Add,
    Subtract,
    Multiply,
    Divide,
    Negate,
    Abs,
    Sqrt,
    Floor,
    Less,
    AtMost,
    Equal,
    Select,
    /// Rounds a float to a half, and leaves it a float.
    ToF16,
    ToF32,
    ToF64,
    ToWhole,
    Hash,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    FitsWhole,
    Exp,
    Log,
    Sin,
    Cos,
    Tanh,
    Tan,
    Sinh,
    Cosh,
    Erf,
    Atan2,
    Power,
    WholePower,
    Modulo,
    FlooredDivide
};

/// A number whose node's type says which member counts. A truth is 0 or 1; a float is held exactly.
struct Value {
    Index whole = 0;
    double real = 0;
};

/// Nodes come after their operands.
using NodeId = std::size_t;

struct Node {
    Op op = Op::Constant;
    Type type = Type::Integer;
    std::vector<NodeId> operands;
    /// Which parameter, axis, component, reduction, sum, column of weights or table. Of a constant,
    /// its bits.
    Index number = 0;
    /// Of a read.
    Triple offset{};

    bool operator==(const Node&) const = default;
    Value constant() const;
};

/// A long sum of terms that differ only in their constants and in where they read.
struct LoopSum {
    struct Term {
        Triple offset;
        /// The terms of a group are added up first, and then the groups.
        bool endsGroup;
    };

    NodeId body;
    std::vector<Term> terms;
    /// For each Op::Weight, a constant node for each term.
    std::vector<std::vector<NodeId>> weights;
};

/// All of a model's arithmetic, in a fixed order. Equal nodes are one, and constants are folded.
class Graph {
public:
    const Node& operator[](NodeId id) const { return nodes_[id]; }
    std::size_t size() const { return nodes_.size(); }

    NodeId whole(Index value) { return leaf(Op::Constant, Type::Integer, value); }
    NodeId truth(bool value) { return leaf(Op::Constant, Type::Truth, value ? 1 : 0); }
    NodeId real(double value, Type type = Type::F64);
    NodeId leaf(Op op, Type type, Index number = 0, const Triple& offset = {});
    /// The operands' types must suit. Throws InputError once the graph has cost too much to build.
    NodeId apply(Op op, std::vector<NodeId> operands);
    NodeId converted(NodeId id, Type type);
    /// The same expression, with what `replace` gives for each of its leaves.
    NodeId rebuilt(NodeId id, const std::function<NodeId(NodeId leaf)>& replace);

    /// The roots and all that they need, in order.
    std::vector<NodeId> neededBy(std::span<const NodeId> roots) const;
    /// In plain operations, of which a function takes many. A loop counts once.
    Index costOf(std::span<const NodeId> nodes) const;

    /// Of an operation, given the values of the nodes before it. Denormals must be flushed.
    Value evaluate(const Node& node, const std::array<Value, 3>& operands) const;
    /// Counts towards the limit on building.
    void spendEffort();

    /// Lifts that limit, once the user's text has passed it.
    void endLimit() { effort_ = std::numeric_limits<Index>::min(); }
    /// The same node over other operands.
    NodeId withOperands(NodeId id, std::vector<NodeId> operands);
    /// Of every read and coordinate. Nodes keep their numbers.
    void exchangeAxes(int one, int other);
    /// As it is, with nothing folded.
    NodeId intern(Node node);

    std::vector<LoopSum> sums;

private:
    NodeId& slotOf(const Node& node);

    std::vector<Node> nodes_;
    /// Open addressing, with one more than each node's number. Large sums make millions of
    /// look-ups.
    std::vector<NodeId> known_;
    Index effort_ = 0;
};

} // namespace tessera::stencil
