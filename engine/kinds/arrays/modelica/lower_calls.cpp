// The part of FunctionLowering that calls the file's functions, and the built-in ones.

#include "kinds/arrays/modelica/function_lowering.h"

#include <fmt/format.h>

namespace tessera::array {
namespace {

struct Builtin {
    enum class Kind { Scalar, Array, Transform, Size, Item, Command };

    Kind kind;
    std::size_t fewest;
    std::size_t most;
    /// Of a work item's function.
    Op op = Op::Constant;
};

const std::map<std::string, Builtin>& builtins() {
    using enum Builtin::Kind;
    static const std::map<std::string, Builtin> kBuiltins = [] {
        std::map<std::string, Builtin> all{{"div", {Scalar, 2, 2}},
                                           {"mod", {Scalar, 2, 2}},
                                           {"rem", {Scalar, 2, 2}},
                                           {"min", {Scalar, 1, 2}},
                                           {"max", {Scalar, 1, 2}},
                                           {"sum", {Array, 1, 1}},
                                           {"transpose", {Array, 1, 1}},
                                           {"identity", {Array, 1, 1}},
                                           {"zeros", {Array, 1, 3}},
                                           {"ones", {Array, 1, 3}},
                                           {"fill", {Array, 2, 4}},
                                           {"fft", {Transform, 1, 2}},
                                           {"ifft", {Transform, 1, 2}},
                                           {"size", {Size, 2, 2}},
                                           {"ndims", {Size, 1, 1}},
                                           {"oclGetGlobalId", {Item, 1, 1, Op::GlobalId}},
                                           {"oclGetLocalId", {Item, 1, 1, Op::LocalId}},
                                           {"oclGetGroupId", {Item, 1, 1, Op::GroupId}},
                                           {"oclGetGlobalSize", {Item, 1, 1, Op::GlobalSize}},
                                           {"oclGetLocalSize", {Item, 1, 1, Op::LocalSize}},
                                           {"oclGetNumGroups", {Item, 1, 1, Op::GroupCount}},
                                           {"oclGetWorkDim", {Item, 0, 0, Op::Dimensions}},
                                           {"oclLocalBarrier", {Command, 0, 0}},
                                           {"oclGlobalBarrier", {Command, 0, 0}},
                                           {"oclSetNumThreads", {Command, 1, 2}},
                                           {"oclSetNumThreadsOnlyGlobal", {Command, 1, 1}},
                                           {"assert", {Command, 2, 2}}};
        for (const std::string ending : {"", "1D", "2D", "3D"}) {
            all.insert({"oclSetNumThreadsGlobalLocal" + ending, {Command, 2, 2}});
        }
        for (const char* name : {"abs", "sign", "floor", "ceil", "integer"}) {
            all.insert({name, {Scalar, 1, 1}});
        }
        for (const auto& [name, op] : kMathsFunctions) {
            all.insert({name, {Scalar, 1, 1}});
        }
        return all;
    }();
    return kBuiltins;
}

} // namespace

Exprs FunctionLowering::call(const Expression& written) {
    if (const std::optional<Index> number = file_.findFunction(written.text, written_.name)) {
        return userCall(*number, written);
    }
    constexpr std::string_view kLibrary = "Modelica.Math.";
    const std::string name =
        written.text.substr(written.text.starts_with(kLibrary) ? kLibrary.size() : 0);
    if (!builtins().contains(name)) {
        std::vector<std::string> names;
        for (const auto& [known, builtin] : builtins()) {
            names.push_back(known);
        }
        unknown(written, std::move(names));
    }
    const auto [kind, fewest, most, op] = builtins().at(name);
    const std::size_t given = written.operands.size();
    if (given < fewest || given > most) {
        fail(written.place,
             fmt::format("{} takes {}{}", name, fewest < most ? fmt::format("{} to ", fewest) : "",
                         formatCount(static_cast<Index>(most), "argument")));
    }
    if (kind == Builtin::Kind::Command) {
        command(name, written);
        return {};
    }
    if (kind == Builtin::Kind::Transform) {
        return transform(name == "ifft", written);
    }
    if (kind == Builtin::Kind::Item || kind == Builtin::Kind::Size) {
        return {kind == Builtin::Kind::Item ? itemFunction(op, written) : sizeCall(written)};
    }
    if (kind == Builtin::Kind::Array || given < most) {
        return {arrayFunction(name, written)};
    }
    Exprs arguments;
    for (const Expression& argument : written.operands) {
        arguments.push_back(number(value(argument), argument.place));
    }
    return {elementwise(std::move(arguments), written.place, [&](Exprs elements) {
        return scalarFunction(name, std::move(elements), written.operands.back().start());
    })};
}

Exprs FunctionLowering::userCall(Index number, const Expression& written) {
    const syntax::Function& callee = file_.file().functions[number];
    if (code_.inParallel() && callee.kind != syntax::Function::Kind::Parallel) {
        fail(written.place, fmt::format("parallel code calls only parallel and built-in functions, "
                                        "and {} is neither",
                                        inQuotes(written.text)));
    }
    const std::vector<const Declaration*> inputs = callee.withRole(Role::Input);
    std::vector<const Expression*> arguments(inputs.size());
    for (std::size_t at = 0; at < written.operands.size(); ++at) {
        const Expression& argument = written.operands[at];
        const bool byName = argument.kind == Form::Named;
        const std::size_t slot =
            byName ? std::ranges::find(inputs, argument.text, &Declaration::name) - inputs.begin()
                   : at;
        if (slot >= inputs.size() || arguments[slot] != nullptr) {
            fail(argument.place, inQuotes(written.text) + " has no input left for this argument");
        }
        arguments[slot] = byName ? &argument.operands.front() : &argument;
    }

    Instruction instruction{Instruction::Kind::Call, written.place, {}, {}, number};
    const auto blankFor = [&](const Declaration& declared, Space space) {
        return declared.sizes.empty()
                   ? code_.newScalar(declared.type)
                   : code_.newArray(declared.type, std::ssize(declared.sizes), space);
    };
    for (std::size_t at = 0; at < inputs.size(); ++at) {
        const Declaration& input = *inputs[at];
        if (arguments[at] == nullptr && !input.binding) {
            fail(written.place, "this call gives no value for " + inQuotes(input.name));
        }
        instruction.values.push_back(arguments[at] != nullptr
                                         ? argumentFor(input, callee, *arguments[at])
                                         : code_.read(blankFor(input, Space::Host)));
        if (input.binding) {
            instruction.values.push_back(truth(arguments[at] != nullptr));
        }
    }
    Exprs results;
    for (const Declaration* output : callee.withRole(Role::Output)) {
        const bool ofKernel = callee.kind == syntax::Function::Kind::Kernel;
        instruction.targets.push_back(blankFor(*output, ofKernel ? Space::Global : output->space));
        results.push_back(code_.read(instruction.targets.back()));
    }
    code_.emit(std::move(instruction));
    return results;
}

Expr FunctionLowering::argumentFor(const Declaration& input, const syntax::Function& callee,
                                   const Expression& argument) {
    if (input.sizes.empty()) {
        return scalar(argument, input.type);
    }
    const bool toKernel = callee.kind == syntax::Function::Kind::Kernel;
    Expr array = toKernel ? passed(argument) : value(argument);
    requireRank(std::ssize(input.sizes), array, argument.place);
    requireType(input.type, array.type, argument.place);
    const Space has = code_.variableOf(array).space;
    const Space needed = input.space == Space::Local ? Space::Local : Space::Global;
    if (toKernel && has != needed) {
        fail(argument.place, fmt::format("a kernel takes only parallel variables: this one must be "
                                         "declared {}",
                                         needed == Space::Local ? "parlocal" : "parglobal"));
    }
    if (array.type != input.type && (code_.inParallel() || has == Space::Local)) {
        fail(argument.place, "expected an array of Real, not of Integer");
    }
    return code_.converted(array, input.type,
                           callee.kind == syntax::Function::Kind::Serial ? input.space : has,
                           argument.place);
}

Expr FunctionLowering::itemFunction(Op op, const Expression& call) {
    if (op <= Op::GroupId && !code_.inParallel()) {
        fail(call.place, call.text + " has a value only in a work item");
    }
    const Expr dimension =
        call.operands.empty() ? whole(1) : scalar(call.operands.front(), Type::Integer);
    if (!dimension.isConstant() || dimension.number < 1 || dimension.number > kMostDimensions) {
        fail(call.operands.front().place, "the dimension must be a constant: 1, 2 or 3");
    }
    return {op, Type::Integer, dimension.number - 1};
}

void FunctionLowering::command(const std::string& name, const Expression& call) {
    if (name == "assert") {
        if (call.operands[1].kind != Form::Text) {
            fail(call.operands[1].place, "expected a message in quotes");
        }
        file_.program().assertions[call.place] = call.operands[1].text;
        return code_.branch(make(Op::Not, scalar(call.operands[0], Type::Boolean)),
                            {{Instruction::Kind::Fail, call.place}});
    }
    if (name.ends_with("Barrier")) {
        if (!isKernel()) {
            fail(call.place, "a barrier belongs in a parkernel function's own algorithm");
        }
        return code_.emit({Instruction::Kind::Barrier, call.place});
    }
    if (code_.inParallel()) {
        fail(call.place, "parallel code cannot set the number of threads");
    }
    Instruction setting{Instruction::Kind::SetThreads, call.place};
    for (const Expression& argument : call.operands) {
        Expr sizes = value(argument);
        requireType(Type::Integer, sizes.type, argument.place);
        if (!sizes.isArray()) {
            sizes = code_.tabulate({whole(1)}, Space::Host, argument.place,
                                   [&](const Exprs&) { return sizes; });
        }
        requireRank(1, sizes, argument.place);
        if (name.ends_with('D')) {
            code_.requireSame(code_.sizeOf(sizes, 0), whole(name.end()[-2] - '0'), argument.place);
        }
        setting.values.push_back(code_.converted(sizes, sizes.type, Space::Host, argument.place));
    }
    code_.emit(std::move(setting));
}

} // namespace tessera::array
