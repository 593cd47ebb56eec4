// The part of FunctionLowering that finds what names mean, and who may use them.

#include "kinds/arrays/modelica/function_lowering.h"

#include <fmt/format.h>

#include <limits>
#include <numbers>

namespace tessera::array {

FunctionLowering::Binding* FunctionLowering::find(const std::string& name) {
    const auto found = std::ranges::find(scope_.rbegin(), scope_.rend(), name, &Binding::name);
    return found == scope_.rend() ? nullptr : &*found;
}

void FunctionLowering::unknown(const Expression& name, std::vector<std::string> others) const {
    std::ranges::move(file_.names(), std::back_inserter(others));
    std::ranges::transform(scope_, std::back_inserter(others), &Binding::name);
    std::erase(others, name.text);
    fail(name.place,
         fmt::format("there is no {} {}{}", name.kind == Form::Call ? "function" : "variable",
                     inQuotes(name.text), suggestionFor(name.text, others)));
}

Expr FunctionLowering::named(const Expression& name) {
    if (name.text == "true" || name.text == "false") {
        return truth(name.text == "true");
    }
    if (name.text == "end" && !ends_.empty()) {
        return ends_.back();
    }
    const Binding* binding = find(name.text);
    if (binding == nullptr) {
        return fileConstant(name);
    }
    const Expr& found = binding->value;
    if (binding->declared == nullptr || found.isConstant()) {
        return found;
    }
    const Space space = code_.variableOf(found).space;
    if (space == Space::Host && code_.inParallel() && (found.isArray() || !inReduction_)) {
        fail(name.place, fmt::format("parallel code uses only parallel variables: copy {} to one "
                                     "that is declared parglobal",
                                     inQuotes(name.text)));
    }
    if (space == Space::Local && (!code_.inParallel() || inParfor())) {
        fail(name.place,
             inQuotes(name.text) + " is parlocal, and only a kernel's items can use it");
    }
    if (space == Space::Private && !code_.inParallel()) {
        fail(name.place, "what a kernel's items share can depend only on inputs and constants");
    }
    if (!assignedFirst_.contains(found.number)) {
        if (lost_.contains(found.number)) {
            fail(name.place, fmt::format("each iteration of a parfor had its own {}, so it has no "
                                         "value here: use an array, or sum, min or max",
                                         inQuotes(name.text)));
        }
        readFirst_.insert(found.number);
    }
    return found.isArray() && code_.rankOf(found) == 0 ? code_.element(found, {}) : found;
}

Expr FunctionLowering::passed(const Expression& argument) {
    const Binding* binding = argument.kind == Form::Name ? find(argument.text) : nullptr;
    const bool isShape = binding != nullptr && code_.rankOf(binding->value) > 0 &&
                         code_.variableOf(binding->value).space == Space::Local;
    return isShape && !code_.inParallel() ? binding->value : value(argument);
}

Expr FunctionLowering::fileConstant(const Expression& name) {
    static const std::map<std::string, double> kStandard{
        {"Modelica.Constants.pi", std::numbers::pi},
        {"Modelica.Constants.e", std::numbers::e},
        {"Modelica.Constants.eps", std::numeric_limits<double>::epsilon()},
        {"Modelica.Constants.small", std::numeric_limits<double>::min()},
        {"Modelica.Constants.inf", std::numeric_limits<double>::max()}};
    const FileScope::Constant* constant = file_.findConstant(name.text, written_.name);
    if (constant == nullptr) {
        if (!kStandard.contains(name.text)) {
            unknown(name, {});
        }
        return real(kStandard.at(name.text));
    }
    if (constant->value) {
        return *constant->value;
    }
    if (written_.kind == syntax::Function::Kind::Parallel) {
        fail(name.place, "the host works out this constant: pass it in as an input");
    }

    const Function& giver = file_.program().functions[constant->function];
    Variable result = giver.variables[giver.outputs.front()];
    const Space space = code_.inParallel() ? Space::Global : Space::Host;
    const auto [copy, isNew] = constants_.try_emplace({constant->function, space});
    code_.onHost([&, &own = copy->second, isNew = isNew] {
        if (isNew) {
            own = code_.read(
                code_.declare({name.text, result.type, space, 0, result.sizes, result.isArray}));
            code_.newScalar(Type::Boolean);
        }
        const Expr ready = code_.read(own.number + 1);
        code_.branch(make(Op::Not, ready), code_.apart([&] {
            result.name.clear();
            const Expr given = code_.read(code_.declare(result));
            code_.emit(
                {Instruction::Kind::Call, name.place, {given.number}, {}, constant->function});
            if (given.isArray()) {
                code_.assignArray(own.number, given, name.place);
            } else {
                code_.assign(own, given);
            }
            code_.assign(ready, truth(true));
        }));
    });
    return copy->second;
}

Expr FunctionLowering::elementOf(const Expr& array, const Expression& element) {
    const Index rank = code_.rankOf(array);
    if (rank == 0) {
        fail(element.place, inQuotes(element.text) + " is not an array");
    }
    if (std::ssize(element.operands) != rank) {
        fail(element.place,
             fmt::format("{} needs {}", inQuotes(element.text), formatCount(rank, "subscript")));
    }
    Exprs subscripts;
    for (const Expression& written : element.operands) {
        if (written.kind == Form::Blank || written.kind == Form::Range) {
            fail(written.place, "slices are not supported: use a loop, or {a[i] for i in ...}");
        }
        ends_.push_back(code_.sizeOf(array, std::ssize(subscripts)));
        Expr subscript = scalar(written, Type::Integer);
        ends_.pop_back();
        // A check's place is its own.
        subscripts.push_back(subscript.isCheck() ? code_.kept(subscript) : std::move(subscript));
        subscripts.back().place = written.start();
    }
    return code_.element(array, subscripts);
}

Expr FunctionLowering::target(const Expression& written) {
    const Binding* binding = written.kind == Form::Call ? nullptr : find(written.text);
    if (binding == nullptr && written.kind != Form::Call) {
        named(written);
    }
    const Declaration* declared = binding != nullptr ? binding->declared : nullptr;
    if (declared == nullptr || declared->role == Role::Constant ||
        (declared->role == Role::Input && (!isKernel() || declared->space != Space::Local))) {
        fail(written.place, "only outputs and protected variables can be assigned to");
    }
    const Index variable = binding->value.number;
    if (inParfor() && !binding->value.isArray() && code_[variable].space != Space::Host) {
        if (readFirst_.contains(variable) || declared->role == Role::Output) {
            fail(written.place, fmt::format("a parfor's iterations are independent, and each has "
                                            "its own {}: use an array, or sum, min or max",
                                            inQuotes(written.text)));
        }
        assignedFirst_.insert(variable);
    }
    lost_.erase(variable);
    return value(written);
}

std::set<Space> FunctionLowering::spacesUsedBy(const Expression& expression) {
    std::set<Space> spaces;
    syntax::forEachPart(expression, [&](const Expression& part) {
        if (part.kind == Form::Call) {
            const std::optional<Index> callee = file_.findFunction(part.text, written_.name);
            if (callee &&
                file_.file().functions[*callee].kind != syntax::Function::Kind::Parallel) {
                spaces.insert(Space::Host);
            }
        } else if (const Binding* binding = find(part.text);
                   binding != nullptr && binding->value.isArray()) {
            spaces.insert(code_.variableOf(binding->value).space);
        }
        return true;
    });
    return spaces;
}

} // namespace tessera::array
