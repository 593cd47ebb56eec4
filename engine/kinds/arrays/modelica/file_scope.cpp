#include "kinds/arrays/modelica/file_scope.h"

#include "kinds/arrays/compiler/parallel_rules.h"
#include "kinds/arrays/modelica/function_lowering.h"

#include <fmt/format.h>

#include <cmath>

namespace tessera::array {
namespace {

constexpr std::size_t kMostMembers = 1000;
constexpr std::size_t kLongestConstantChain = 32;

/// From the innermost package outwards.
std::optional<Index> lookUp(const std::map<std::string, Index>& numbers, const std::string& name,
                            std::string user) {
    while (!user.empty()) {
        user.pop_back();
        user.resize(user.rfind('.') + 1);
        if (const auto found = numbers.find(user + name); found != numbers.end()) {
            return found->second;
        }
    }
    return std::nullopt;
}

/// An input is assigned nothing but its default.
std::optional<Cell> constantDefault(const Function& function, const std::string& input) {
    for (const Instruction& instruction : function.code) {
        if (instruction.kind == Instruction::Kind::Assign && instruction.values[0].isConstant() &&
            function.variables[instruction.targets[0]].name == input) {
            return Cell{instruction.values[0].number};
        }
    }
    return std::nullopt;
}

Signature signatureOf(const syntax::Function& function, const Function& lowered, Index number) {
    Signature signature{function.name, function.about, number};
    for (const syntax::Declaration* input : function.withRole(syntax::Declaration::Role::Input)) {
        signature.inputs.push_back({input->name,
                                    input->about,
                                    input->type,
                                    {},
                                    input->binding.has_value(),
                                    constantDefault(lowered, input->name)});
        for (const syntax::Expression& size : input->sizes) {
            signature.inputs.back().sizes.push_back(
                size.kind == syntax::Expression::Kind::Name ? size.text : "");
        }
    }
    return signature;
}

} // namespace

FileScope::FileScope(Program& program, const Settings& settings)
    : program_(program), settings_(settings), file_(syntax::parse(program.source)) {
    const auto enter = [&](std::map<std::string, Index>& numbers, const auto& member) {
        if (functionNumbers_.contains(member.name) || constantNumbers_.contains(member.name)) {
            program.source.fail(member.place, inQuotes(member.name) + " is declared twice");
        }
        if (numbers.size() == kMostMembers) {
            program.source.fail(
                member.place,
                fmt::format("the limit is {0} functions and {0} constants", kMostMembers));
        }
        numbers.emplace(member.name, std::ssize(numbers));
    };
    for (const syntax::Function& function : file_.functions) {
        enter(functionNumbers_, function);
    }
    for (const syntax::Declaration& constant : file_.constants) {
        enter(constantNumbers_, constant);
    }
    program.functions.resize(file_.functions.size());
}

std::vector<std::string> FileScope::names() const {
    std::vector<std::string> names;
    for (const auto* numbers : {&functionNumbers_, &constantNumbers_}) {
        for (const auto& [name, number] : *numbers) {
            names.push_back(name.substr(name.rfind('.') + 1));
        }
    }
    return names;
}

std::optional<Index> FileScope::findFunction(const std::string& name, std::string user) const {
    return lookUp(functionNumbers_, name, std::move(user));
}

const FileScope::Constant* FileScope::findConstant(const std::string& name, std::string user) {
    const std::optional<Index> number = lookUp(constantNumbers_, name, std::move(user));
    if (!number) {
        return nullptr;
    }
    if (!constants_.contains(*number)) {
        const syntax::Declaration& declared = file_.constants[*number];
        if (std::ranges::count(evaluating_, *number) > 0 ||
            evaluating_.size() > kLongestConstantChain) {
            program_.source.fail(declared.place,
                                 "this constant depends on itself, or on too many that come later");
        }
        evaluating_.push_back(*number);
        constants_[*number] = evaluate(declared);
        evaluating_.pop_back();
    }
    return &constants_[*number];
}

FileScope::Constant FileScope::evaluate(const syntax::Declaration& declared) {
    for (const auto& [name, number] : settings_) {
        if (answersTo(declared.name, name) && declared.sizes.empty()) {
            return {Expr{Op::Constant, declared.type, cellFrom(number, declared.type, name).whole}};
        }
    }
    syntax::Function giver{
        .name = declared.name, .place = declared.place, .declarations = {declared}};
    giver.declarations.front().role = syntax::Declaration::Role::Output;
    giver.declarations.front().space = Space::Host;
    // So that its own name still means the constant.
    giver.declarations.front().name += '\'';
    Function function = FunctionLowering(*this, giver).lower();
    if (const Instruction& last = function.code.back();
        last.kind == Instruction::Kind::Assign && last.values.front().isConstant()) {
        return {last.values.front()};
    }
    program_.functions.push_back(std::move(function));
    return {std::nullopt, std::ssize(program_.functions) - 1};
}

Program lower(const SourceText& source, const Settings& constants) {
    Program program{source};
    FileScope scope(program, constants);
    const syntax::File& file = scope.file();
    program.about = file.about;
    for (const syntax::Declaration& constant : file.constants) {
        scope.findConstant(constant.name, ".");
        if (constant.sizes.empty()) {
            program.constants.push_back(constant.name);
        }
    }
    for (Index number = 0; number < std::ssize(file.functions); ++number) {
        const syntax::Function& written = file.functions[number];
        Function function = FunctionLowering(scope, written).lower();
        program.functions[number] = std::move(function);
        if (written.kind == syntax::Function::Kind::Serial) {
            program.signatures.push_back(signatureOf(written, program.functions[number], number));
        }
    }
    checkParallelRules(program);
    return program;
}

Cell cellFrom(double number, Type type, std::string_view name) {
    const auto require = [&](bool suits, std::string_view kind) {
        if (!suits) {
            throw InputError(fmt::format("{} takes {}, not {}", name, kind, number));
        }
    };
    if (type == Type::Real) {
        require(std::isfinite(number), "a finite number");
        return {.real = number};
    }
    require(type == Type::Integer || number == 0 || number == 1, "true or false");
    require(number == std::floor(number) && std::abs(number) < 0x1p53, "a whole number below 2^53");
    return {static_cast<Whole>(number)};
}

bool answersTo(std::string_view name, std::string_view typed) {
    return ('.' + std::string(name)).ends_with('.' + std::string(typed));
}

} // namespace tessera::array
