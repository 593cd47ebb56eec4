#pragma once

// An array program once it has been checked: what the interpreter runs and the printer prints.

#include "kinds/arrays/compiler/expression.h"

#include <map>
#include <set>

namespace tessera::array {

/// Where a variable lives: on the host, on the device, in a group, or in one work item.
enum class Space { Host, Global, Local, Private };

struct Variable {
    /// Empty for a temporary.
    std::string name;
    Type type = Type::Integer;
    Space space = Space::Host;
    Place place = 0;
    /// The size of each dimension, where that is a constant.
    std::vector<std::optional<Index>> sizes;
    /// Also true of a scalar that work items share, which is an array of no dimensions.
    bool isArray = false;

    Index rank() const { return std::ssize(sizes); }
    /// Of an array whose sizes are all constant.
    Index fixedCells() const;
};

/// Code is flat, so that a position is a number, but nests like its source.
struct Instruction {
    enum class Kind {
        /// target := value
        Assign,
        /// target[offset] := value, with the values in that order
        Store,
        /// Evaluates its values for the checks in them.
        Check,
        Fail,
        // For these, `number` is where they go on to, or back to.
        If,
        Else,
        EndIf,
        Loop,
        /// Over first, step and last, which do not change. The second target counts down.
        For,
        EndLoop,
        Break,
        Return,
        /// Of function `number`.
        Call,
        // The interpreter leaves the rest to its owner.
        Barrier,
        /// With these sizes, and full of zeros.
        Allocate,
        /// An array takes another's sizes and cells. `Move` may leave the other empty.
        Copy,
        Move,
        /// Kernel `number` on the targets. The values are the sizes, unless `SetThreads` gave them.
        Launch,
        Product,
        /// Of an array, by Reduction `number`. The second value is the result if it is empty.
        Fold,
        /// The global sizes, and perhaps the local ones, as arrays.
        SetThreads,
        /// From a real part and perhaps an imaginary one, to both. It is the inverse if `number`
        /// is 1.
        Transform
    };

    Kind kind = Kind::Check;
    Place place = 0;
    std::vector<Index> targets;
    std::vector<Expr> values;
    Index number = 0;

    bool opensLoop() const { return kind == Kind::Loop || kind == Kind::For; }
};

using Code = std::vector<Instruction>;

/// Fills in where each branch and loop goes: `If` to its `Else` or `EndIf`, `Else` to its `EndIf`,
/// a loop and its `Break`s to its `EndLoop`, and that back to the loop.
void link(Code& code);

struct Function {
    enum class Kind { Serial, Parallel, Kernel };

    /// With its packages.
    std::string name;
    Kind kind = Kind::Serial;
    Place place = 0;
    std::vector<Variable> variables;
    /// An input with a default is followed by a Boolean that tells whether it was given.
    std::vector<Index> inputs;
    std::vector<Index> outputs;
    Code code;
    /// Of a kernel with barriers or parlocal variables: for each instruction, whether a group
    /// carries it out as one. Otherwise empty.
    std::vector<bool> collective;

    bool hasGroups() const { return !collective.empty(); }
};

/// What a user needs to know to call a function.
struct Signature {
    struct Input {
        std::string name;
        std::string about;
        Type type = Type::Integer;
        /// For each dimension, the name that its size is declared as, if it is just a name.
        std::vector<std::string> sizes;
        bool hasDefault = false;
        /// A scalar's default, if that is a constant.
        std::optional<Cell> usual;
    };

    std::string name;
    std::string about;
    Index function = 0;
    std::vector<Input> inputs;
};

struct Program {
    SourceText source;
    std::string about;
    std::vector<Function> functions;
    /// Of the serial functions, in the text's order.
    std::vector<Signature> signatures;
    /// The names of the scalar ones.
    std::vector<std::string> constants;
    std::map<Place, std::string> assertions;
    /// The checks of Real arithmetic and of implied ranges, which a run can do without.
    std::set<std::pair<Op, Place>> avoidableChecks;

    /// The function and all that it calls or launches, each after those that it calls, unless they
    /// recurse.
    std::vector<Index> reachedFrom(Index function) const;
    /// A hash of the program's layout. Programs with equal digests can resume each other's states.
    std::uint64_t layoutDigest() const;
    void dropAvoidableChecks();
    /// Throws SourceError.
    [[noreturn]] void fail(const Failure& failure) const;
};

} // namespace tessera::array
