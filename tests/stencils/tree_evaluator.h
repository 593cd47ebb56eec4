#pragma once

#include "kinds/stencils/compiler/syntax.h"

#include <array>
#include <map>

namespace tessera::test {

/// Runs a model straight from its syntax tree, a cell at a time, as docs/stencils.md describes. It
/// shares only the parser with the product. It knows fields of the grid's shape, and the functions
/// whose results the manual fixes to the bit.
class TreeEvaluator {
public:
    /// The model has divided a whole number by zero, or made a whole one of what does not fit.
    struct Fault {};

    explicit TreeEvaluator(const SourceText& source);

    /// Throws Fault.
    void step();
    /// x fastest.
    std::vector<double> cellsOf(const std::string& field) const;

private:
    using Cell = std::array<long, 3>;

    struct Number {
        enum class Type { Truth, Whole, Loose, F32, F64 };

        Type type = Type::Whole;
        long whole = 0;
        double real = 0;
        bool faulty = false;

        double asReal() const { return type <= Type::Whole ? static_cast<double>(whole) : real; }
    };

    /// A name stands for a whole grid of values, since it may be read in another cell.
    using Grid = std::vector<Number>;
    using Scope = std::map<std::string, Grid>;

    static Number as(Number::Type type, Number number);
    static Number arithmetic(const std::string& name, Number a, Number b);
    static Number function(const std::string& name, const std::vector<Number>& arguments);

    template <class Make> Grid each(const Make& make) const;
    Grid evaluate(const stencil::Expression& expression, const Scope& scope) const;
    Grid called(const stencil::Expression& call, const Scope& scope) const;
    Grid shifted(const Grid& values, const Cell& offset) const;
    Grid combined(const std::string& name, const std::vector<Grid>& arguments) const;
    long constant(const stencil::Expression& expression, const Scope& scope) const;
    Number stored(const std::string& field, Number value) const;
    void carryOut(const std::vector<stencil::Statement>& body, Scope scope, const Grid& guard,
                  Scope& next) const;

    std::vector<stencil::Declaration> declarations_;
    Cell size_{1, 1, 1};
    int axes_ = 0;
    std::array<std::string, 3> edges_{"torus", "torus", "torus"};
    std::map<std::string, std::string> types_;
    std::map<std::string, const stencil::Declaration*> functions_;
    Scope globals_;
    long steps_ = 0;
};

} // namespace tessera::test
