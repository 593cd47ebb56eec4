#pragma once

#include "kinds/stencils/compiler/arithmetic.h"
#include "kinds/stencils/compiler/syntax.h"
#include "kinds/stencils/equations/host_values.h"

#include <functional>

namespace tessera::stencil {

/// Knows a model's names, and turns its expressions into nodes.
class Expressions {
public:
    struct Meaning {
        /// One, or a table's or an array's.
        std::vector<Term> terms;
        std::optional<Index> firstElement;
        const Declaration* function = nullptr;
    };

    Expressions(const SourceText& source, Program& program)
        : source_(source), program_(program), arithmetic_(program), hostValues_(program) {}

    Arithmetic& arithmetic() { return arithmetic_; }
    HostValues& hostValues() { return hostValues_; }
    /// The model's own names so far. A declaration that is written out late puts back those that it
    /// saw.
    std::map<std::string, Meaning>& names() { return globals_; }
    /// A model's own names may hide the built-in ones.
    void defineBuiltIn(const std::string& name, const Term& term) { builtIn_[name] = {{term}}; }
    void define(const Token& name, Meaning meaning);
    /// Runs `body`, and then forgets what it has bound.
    void inScope(const std::function<void()>& body);
    void bind(const Token& name, const Term& term) { locals_.emplace_back(name.text, term); }
    void forEach(const Token& counter, const Expression& first, const Expression& last,
                 const std::function<void()>& body);

    const Field& fieldNamed(const Token& name) const;
    /// Of an array's element, or else the field's first.
    Index componentOf(const Field& field, const std::optional<Expression>& element);
    /// The value that a component has in the cell.
    Term present(const Field& field, Index component);

    Term value(const Expression& expression);
    /// Of the whole grid: here fields must be reduced.
    Term reportValue(const Expression& expression);
    Term constant(const Expression& expression);
    Index wholeConstant(const Expression& expression, Index least, Index most);
    double realConstant(const Expression& expression);
    /// Of parameters and constants, as a double. It must be above zero, now and under any settings.
    NodeId positive(const Expression& expression, std::string_view name);
    bool hasOnlyParameters(NodeId id) const;
    /// The name is that of sum, mean, product, min or max.
    Term reduced(const Token& name, const Term& given, Place place);
    /// Of an expression in wave numbers, which may be imaginary.
    WrittenFactor factorOfModes(const Expression& expression);

    /// Points any InputError that does not yet say where at this place.
    template <class Action> auto at(Place place, const Action& action) const {
        try {
            return action();
        } catch (const SourceError&) {
            throw;
        } catch (const InputError& error) {
            source_.fail(place, error.what());
        }
    }

private:
    const Meaning* find(const std::string& name) const;
    [[noreturn]] void unknown(const Token& name) const;
    /// Fails if the constant has a fault.
    Node soundConstant(const Term& term) const;
    Index wholeIn(const Term& term, Place place, const Bounds& bounds);
    Term evaluate(const Expression& expression);
    Term number(const Token& token);
    Term named(const Token& name);
    Term shifted(const Expression& expression);
    Term called(const Expression& call);
    Term inlined(const Declaration& function, const Arithmetic::Terms& arguments);
    Term conditional(const Expression& call);
    Term indexed(const Meaning& table, const Expression& call);
    /// sum, mean, product, min or max, over loops or over the grid.
    Term gathered(const Token& name, const Expression& loops);
    void collect(const Expression& expression, Arithmetic::Terms& terms);

    // In fourier/fourier_calls.cpp.
    Term transformed(const Expression& call);
    Term valueOverGrid(const Expression& expression);

    const SourceText& source_;
    Program& program_;
    Arithmetic arithmetic_;
    HostValues hostValues_;
    std::map<std::string, Meaning> builtIn_;
    std::map<std::string, Meaning> globals_;
    std::vector<std::pair<std::string, Term>> locals_;
    /// The weights of a large sum call the same functions over and over. By function and arguments.
    std::map<std::pair<const Declaration*, std::vector<NodeId>>, Term> constantCalls_;

    int depth_ = 0;
    Index turns_ = 0;
};

} // namespace tessera::stencil
