#pragma once

#include "kinds/arrays/compiler/code_builder.h"
#include "kinds/arrays/modelica/file_scope.h"

#include <set>

namespace tessera::array {

inline constexpr std::array<std::pair<const char*, Op>, 10> kMathsFunctions{{{"sqrt", Op::Sqrt},
                                                                             {"exp", Op::Exp},
                                                                             {"log", Op::Log},
                                                                             {"log10", Op::Log10},
                                                                             {"sin", Op::Sin},
                                                                             {"cos", Op::Cos},
                                                                             {"tan", Op::Tan},
                                                                             {"sinh", Op::Sinh},
                                                                             {"cosh", Op::Cosh},
                                                                             {"tanh", Op::Tanh}}};

/// Checks one function's names, types and rules, and writes its code. A `parkernel function`
/// becomes a serial one that makes its outputs and launches its body. Throws SourceError.
class FunctionLowering {
public:
    FunctionLowering(FileScope& file, const syntax::Function& written);

    Function lower();

private:
    using Declaration = syntax::Declaration;
    using Expression = syntax::Expression;
    using Statement = syntax::Statement;
    using Form = Expression::Kind;
    using Role = Declaration::Role;

    struct Binding {
        std::string name;
        Expr value;
        /// Null for an iterator.
        const Declaration* declared = nullptr;
    };

    /// What an iterator runs over: a range, or an array's elements at the positions in one.
    struct Domain {
        std::string name;
        Place place;
        Range range;
        std::optional<Expr> array;
    };

    [[noreturn]] void fail(Place place, std::string_view cause) const;
    bool isKernel() const { return written_.kind == syntax::Function::Kind::Kernel; }
    bool inParfor() const {
        return code_.inParallel() && written_.kind == syntax::Function::Kind::Serial;
    }

    // In lower_declarations.cpp.
    void declare(const Declaration& declared);
    Space spaceOf(const Declaration& declared) const;
    void initialise(const Declaration& declared);
    void initialiseInput(const Declaration& declared, const Expr& variable);
    void initialiseArray(const Declaration& declared, const Expr& array);
    void checkSizes(const Declaration& declared, const Expr& array);
    void kernelBody();

    // In lower_names.cpp.
    Binding* find(const std::string& name);
    Expr named(const Expression& name);
    /// Like `named`, but also allows an array whose elements only work items can read.
    Expr passed(const Expression& argument);
    Expr fileConstant(const Expression& name);
    Expr elementOf(const Expr& array, const Expression& element);
    Expr target(const Expression& written);
    [[noreturn]] void unknown(const Expression& name, std::vector<std::string> others) const;
    /// The spaces of the arrays that it looks into. Serial functions count as the host's.
    std::set<Space> spacesUsedBy(const Expression& expression);

    // In lower_statements.cpp.
    void block(const syntax::Block& statements);
    void statement(const Statement& written);
    void assignment(const Statement& written);
    void assign(const Expression& written, const Expr& value);
    void whileLoop(const Statement& written);
    void forLoop(const Statement& written, std::size_t iterator);
    void parforLoop(const Statement& written);
    /// `subscripted` is where to look for the range if it is implied.
    Domain domainOf(const Expression& iterator, const syntax::Block& subscripted);
    /// Each iterator is given the value at its position while `body` runs.
    void within(const std::vector<Domain>& domains, const Exprs& positions,
                const std::function<void()>& body);
    void bind(const Domain& domain, Expr value);
    Exprs lengthsOf(std::vector<Domain>& domains, bool forLaunch);

    // In lower_expressions.cpp.
    Expr value(const Expression& written);
    Expr scalar(const Expression& written, Type type);
    Expr scalar(const Expression& written);
    Expr as(Type type, Expr value, Place place) const;
    void requireType(Type needed, Type given, Place place) const;
    Type sharedType(const Exprs& values, Place place) const;
    Expr number(Expr value, Place place) const;
    Expr literal(const Expression& written) const;
    Expr choice(const Expr& condition, const std::function<Expr()>& yes,
                const std::function<Expr()>& no, Place place);
    /// A matrix product may go straight into the variable that it is `wantedIn`.
    Expr operatorCall(const Expression& written, const Expression* wantedIn = nullptr);
    Expr applyOperator(std::string_view sign, Exprs operands, Place place);

    // In lower_maths.cpp.
    /// Emits the check that an operation has a result.
    void requireDefined(Expr holds, Undefined cause, Place place);
    /// The operation, which fails rather than wrap round if it is of constants.
    Expr unwrapped(Op op, Exprs operands, Place place);
    Expr divisor(Expr value, Place place);
    Expr powerOf(const Expr& base, const Expr& exponent, Place place);
    Expr scalarFunction(const std::string& name, Exprs arguments, Place place);
    Expr division(const std::string& name, Exprs arguments, Place place);

    // In lower_arrays.cpp.
    void requireSerial(Place place) const;
    Expr requireArray(Expr value, Place place) const;
    /// The value, if the array can take it whatever their sizes.
    Expr fitting(const Expr& array, Expr value, Place place) const;
    /// Emits the checks that a variable can take these sizes.
    void requireRoom(const Binding& array, const Exprs& sizes, Place place);
    void requireRank(Index rank, const Expr& value, Place place) const;
    /// Where to work on them: on the device, if any is there.
    Space spaceFor(const Exprs& operands) const;
    Range rangeOf(const Expression& written);
    Expr list(const Expression& written);
    Expr comprehension(const Expression& written);
    /// Scalars among the operands go with every element.
    Expr elementwise(Exprs operands, Place place, const std::function<Expr(Exprs)>& apply);
    Expr product(Expr a, Expr b, Place place, const Expression* wantedIn);
    Expr arrayFunction(const std::string& name, const Expression& call);
    Exprs transform(bool isInverse, const Expression& call);
    Expr sizeCall(const Expression& call);

    // In lower_calls.cpp.
    Exprs call(const Expression& written);
    Exprs userCall(Index number, const Expression& written);
    Expr argumentFor(const Declaration& input, const syntax::Function& callee,
                     const Expression& argument);
    Expr itemFunction(Op op, const Expression& call);
    void command(const std::string& name, const Expression& call);

    FileScope& file_;
    const syntax::Function& written_;
    CodeBuilder code_;
    std::vector<Binding> scope_;
    std::set<const Declaration*> started_;
    std::set<const Declaration*> initialised_;
    /// This function's copies of constants that are not just a number.
    std::map<std::pair<Index, Space>, Expr> constants_;
    /// What `end` means in each open subscript.
    Exprs ends_;
    Index openLoops_ = 0;
    double privateCells_ = 0;
    /// A reduction may read the host's scalars.
    bool inReduction_ = false;

    /// A parfor's iterations have their own copies of scalars. These catch programs that expect a
    /// value to pass from one iteration to the next, or out of the loop.
    std::set<Index> readFirst_;
    std::set<Index> assignedFirst_;
    std::set<Index> lost_;
};

} // namespace tessera::array
