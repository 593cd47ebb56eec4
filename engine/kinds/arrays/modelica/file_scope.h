#pragma once

#include "kinds/arrays/modelica/lowering.h"
#include "kinds/arrays/modelica/syntax.h"

namespace tessera::array {

/// A file's functions and constants, by name. Function number N of the file is that of the program.
class FileScope {
public:
    /// A value, or else a function that gives it.
    struct Constant {
        std::optional<Expr> value;
        Index function = -1;
    };

    FileScope(Program& program, const Settings& settings);

    Program& program() { return program_; }
    const syntax::File& file() const { return file_; }
    std::vector<std::string> names() const;

    /// These look from inside the function or constant `user`.
    std::optional<Index> findFunction(const std::string& name, std::string user) const;
    const Constant* findConstant(const std::string& name, std::string user);
    /// See Program::avoidableChecks.
    void noteAvoidable(Op check, Place place) { program_.avoidableChecks.emplace(check, place); }

private:
    Constant evaluate(const syntax::Declaration& declared);

    Program& program_;
    const Settings& settings_;
    syntax::File file_;
    std::map<std::string, Index> functionNumbers_;
    std::map<std::string, Index> constantNumbers_;
    std::map<Index, Constant> constants_;
    /// The constants that wait for another's value.
    std::vector<Index> evaluating_;
};

} // namespace tessera::array
