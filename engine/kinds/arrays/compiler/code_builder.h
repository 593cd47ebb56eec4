#pragma once

#include "kinds/arrays/compiler/program.h"
#include "kinds/arrays/kernels/operations.h"

#include <functional>

namespace tessera::array {

using Exprs = std::vector<Expr>;

/// first:step:last. Its parts do not change.
struct Range {
    Expr first;
    Expr step;
    Expr last;

    static Range upTo(Expr last) { return {whole(1), whole(1), std::move(last)}; }
    Expr length() const { return make(Op::Length, first, step, last); }
    /// Counting from 1.
    Expr at(const Expr& position) const;
};

/// Writes one function's code, and the kernels that it launches. It knows nothing of names.
class CodeBuilder {
public:
    /// Gives an element, from its subscripts.
    using Formula = std::function<Expr(const Exprs&)>;

    /// Kernels are added to the program as they are written.
    CodeBuilder(Program& program, Function header);

    Function& function() { return function_; }
    Function finish();
    /// Whether a work item will run the code that is being written.
    bool inParallel() const { return parallel_; }

    Variable& operator[](Index variable) { return function_.variables[variable]; }
    const Variable& variableOf(const Expr& expr) const { return function_.variables[expr.number]; }
    Index rankOf(const Expr& expr) const { return expr.isArray() ? variableOf(expr).rank() : 0; }
    Index declare(Variable variable);
    Index newScalar(Type type);
    Index newArray(Type type, Index rank, Space space);
    Expr read(Index variable) const;
    /// Saves an expression's present value, so that it is cheap to use again.
    Expr kept(Expr value);

    Expr sizeOf(const Expr& array, Index dimension) const;
    Exprs sizesOf(const Expr& array) const;
    /// Subscripts are checked, and a failure points to a subscript's `place`.
    Expr element(const Expr& array, const Exprs& subscripts) const;

    void emit(Instruction instruction) { code_.push_back(std::move(instruction)); }
    void emit(Code code);
    /// To a variable or an element.
    void assign(const Expr& target, Expr value);
    void requireSame(Expr size, Expr needed, Place place);
    /// The code that `write` emits, to be put in later.
    Code apart(const std::function<void()>& write);
    void branch(Expr condition, Code yes, Code no = {});
    void loop(const Range& range, Place place, const std::function<void(const Expr&)>& body);

    /// Makes a kernel of what `body` emits. With no sizes, it runs on the threads that are set.
    /// Otherwise the body is given a position from 1 along each, of which the last runs fastest.
    void launch(const Exprs& sizes, Place place, const std::function<void(const Exprs&)>& body);
    /// What `write` emits goes before the launch that is being written, if there is one.
    void onHost(const std::function<void()>& write);

    void allocate(Index array, const Exprs& sizes, Place place);
    /// A new array, filled by a launch if its space is global, and otherwise by loops.
    Expr tabulate(const Exprs& sizes, Space space, Place place, const Formula& formula);
    Expr reduce(Reduction reduction, const Exprs& sizes, bool asLaunch, Place place,
                const Formula& formula);
    /// The array itself, or a copy.
    Expr converted(const Expr& array, Type type, Space space, Place place);
    /// Takes the cells of a temporary, and copies any others.
    void assignArray(Index target, const Expr& array, Place place);

private:
    void loops(const Exprs& sizes, Exprs positions, Place place,
               const std::function<void(const Exprs&)>& body);
    Instruction launchOf(Code body, Place place);

    Program& program_;
    Function function_;
    Code code_;
    /// Set aside while a kernel is written.
    Code hostCode_;
    bool parallel_;
};

} // namespace tessera::array
