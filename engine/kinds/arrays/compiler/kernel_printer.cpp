#include "kinds/arrays/compiler/kernel_printer.h"

#include "embedded/array_kernel_texts.h"
#include "kinds/arrays/compiler/spelling.h"
#include "language/kernel_headers.h"

#include <fmt/format.h>

namespace tessera::array {
namespace {

using Texts = std::vector<std::string>;

class FunctionPrinter {
public:
    FunctionPrinter(const Program& program, Index number, const Variant& variant)
        : function_(program.functions[number]), number_(number), variant_(variant),
          declared_(function_.variables.size()) {
        for (const Instruction& instruction : function_.code) {
            if (instruction.kind == Instruction::Kind::For) {
                declared_[instruction.targets[0]] = declared_[instruction.targets[1]] = true;
            }
        }
        for (const Index input : function_.inputs) {
            declared_[input] = true;
        }
    }

    std::string parallelFunction() {
        Texts parameters = inputParameters();
        parameters.insert(parameters.begin(), "Item& item");
        for (const Index output : function_.outputs) {
            declared_[output] = true;
            parameters.push_back(fmt::format("{}& {}", typeOf(output), nameOf(output)));
        }
        open(
            fmt::format("static inline void function{}({})", number_, fmt::join(parameters, ", ")));
        for (const Index output : function_.outputs) {
            line(nameOf(output) + " = 0;");
        }
        declareOwnVariables();
        std::ranges::for_each(function_.code, [&](const Instruction& next) { print(next); });
        close();
        return text_;
    }

    std::string kernel() {
        Texts parameters = inputParameters();
        parameters.insert(parameters.begin(), "const Share& share");
        open(fmt::format("TESSERA_KERNEL void kernel({})", fmt::join(parameters, ", ")));
        if (function_.hasGroups()) {
            groupBody();
        } else {
            open("forEachItem(share, [&](Item& item)");
            pollAtStart();
            declareOwnVariables();
            std::ranges::for_each(function_.code, [&](const Instruction& next) { print(next); });
        }
        close(");");
        close("\n");
        open("void run(const Share& share)");
        line(fmt::format("kernel({});", fmt::join(unpackedInputs(), ",\n           ")));
        close();
        return text_;
    }

private:
    void line(std::string_view text) { text_ += fmt::format("{:{}}{}\n", "", 4 * depth_, text); }
    void open(const std::string& head) {
        line(head + " {");
        ++depth_;
    }
    void close(const std::string& tail = "") {
        --depth_;
        line('}' + tail);
    }

    const char* typeOf(Index variable) const { return cTypeOf(function_.variables[variable].type); }

    /// The user's part is a name from the lexer, so only its dots are not fit for C++.
    std::string nameOf(Index variable) const {
        std::string own = function_.variables[variable].name;
        std::erase(own, '.');
        return fmt::format("v{}{}{}", variable, own.empty() ? "" : "_", own);
    }

    std::string use(Index variable) const {
        if (const auto formula = formulas_.find(variable); formula != formulas_.end()) {
            return formula->second;
        }
        return nameOf(variable) +
               (function_.hasGroups() && !declared_[variable] ? "[item.slot]" : "");
    }

    std::string sizeOf(Index variable, Index dimension) const {
        const std::optional<Index> fixed = function_.variables[variable].sizes[dimension];
        return fixed && function_.variables[variable].space == Space::Private
                   ? fmt::format("{}L", *fixed)
                   : fmt::format("size{}_{}", variable, dimension + 1);
    }

    /// A kernel's parlocal inputs bring only their sizes.
    bool bringsCells(const Variable& input) const {
        return input.isArray && (input.space != Space::Local || !function_.hasGroups());
    }

    Texts inputParameters() const {
        Texts parameters;
        for (const Index input : function_.inputs) {
            const Variable& variable = function_.variables[input];
            if (!variable.isArray || bringsCells(variable)) {
                // Two arrays are the same only where neither is written to. But other items write
                // between a function's calls.
                const char* pointer =
                    function_.kind == Function::Kind::Kernel && !function_.hasGroups()
                        ? "* __restrict"
                        : "*";
                parameters.push_back(fmt::format("{}{} {}", typeOf(input),
                                                 variable.isArray ? pointer : "", nameOf(input)));
            }
            for (Index dimension = 0; dimension < variable.rank(); ++dimension) {
                parameters.push_back("Whole " + sizeOf(input, dimension));
            }
        }
        return parameters;
    }

    Texts unpackedInputs() const {
        Texts arguments{"share"};
        Index word = 0;
        for (const Index input : function_.inputs) {
            const Variable& variable = function_.variables[input];
            if (!variable.isArray || bringsCells(variable)) {
                arguments.push_back(fmt::format("sameBits<{}{}>(share.call.words[{}].whole)",
                                                typeOf(input), variable.isArray ? "*" : "", word));
            }
            for (Index dimension = 0; dimension < variable.rank(); ++dimension) {
                arguments.push_back(
                    fmt::format("share.call.words[{}].whole", word + 1 + dimension));
            }
            word += 1 + variable.rank();
        }
        return arguments;
    }

    void declareOwnVariables() {
        for (Index number = 0; number < std::ssize(declared_); ++number) {
            if (const Variable& variable = function_.variables[number]; !declared_[number]) {
                line(fmt::format("{} {}{}{}{{}};", typeOf(number), nameOf(number),
                                 function_.hasGroups() ? "[Team::kSlots]" : "",
                                 variable.isArray ? fmt::format("[{}]", variable.fixedCells())
                                                  : ""));
            }
        }
    }

    void pollAtStart() {
        if (variant_.guards.pollsAtStart || variant_.guards.everything) {
            line("pollAtStart(item);");
        }
    }

    /// A kernel mostly starts by naming where its item is. Such a variable is worked out again at
    /// each use, and not kept, so that a CPU's compiler sees neighbouring items use neighbouring
    /// cells.
    void findFormulas() {
        constexpr std::size_t kLongestFormula = 200;
        std::map<Index, Index> assignments;
        for (const Instruction& instruction : function_.code) {
            std::ranges::for_each(instruction.targets,
                                  [&](Index target) { ++assignments[target]; });
        }
        for (const Instruction& next : function_.code) {
            if (next.kind == Instruction::Kind::Allocate) {
                continue;
            }
            bool isPlain =
                next.kind == Instruction::Kind::Assign && assignments[next.targets[0]] == 1;
            for (const Expr& value : next.values) {
                forEachNode(value, [&](const Expr& node) {
                    isPlain = isPlain && !node.isCheck() && node.op != Op::Element &&
                              (node.op != Op::Variable || declared_[node.number]);
                });
            }
            if (!isPlain || text(next.values[0]).size() > kLongestFormula) {
                return;
            }
            formulas_[next.targets[0]] =
                fmt::format("{}({})", typeOf(next.targets[0]), text(next.values[0]));
            declared_[next.targets[0]] = true;
        }
    }

    /// Between the instructions that a group carries out as one, each item goes its own way.
    void groupBody() {
        line(fmt::format("using Team = Group<{}>;", fmt::join(variant_.groupSize, ", ")));
        open(fmt::format("forEachGroup<{}>(share, [&](Team& group)",
                         fmt::join(variant_.groupSize, ", ")));
        line("Item& item = group.leader;");
        pollAtStart();
        auto cells = variant_.localCells.begin();
        for (const Index input : function_.inputs) {
            if (function_.variables[input].space == Space::Local) {
                const Index count = std::max<Index>(*cells++, 1);
                line(fmt::format("TESSERA_SHARED {} {}[{}];", typeOf(input), nameOf(input), count));
                line(fmt::format("group.clear({}, {});", nameOf(input), count));
            }
        }
        findFormulas();
        declareOwnVariables();
        bool apart = false;
        for (std::size_t at = 0; at < function_.code.size(); ++at) {
            if (const bool together = function_.collective[at]; together == apart) {
                apart = !together;
                together ? close(");") : open("group.each([&](Item& item)");
            }
            print(function_.code[at]);
        }
        if (apart) {
            close(");");
        }
    }

    /// A check gets a line of its own, unless it may be skipped, since C++ would leave it open
    /// which of two fails first.
    std::string text(const Expr& expr, bool mayBeSkipped = false) {
        if (expr.isConstant()) {
            return constantText(expr);
        }
        if (expr.op == Op::Size) {
            return sizeOf(expr.number, expr.operands[0].number);
        }
        if (expr.isCheck() && !variant_.guards.checksAt(expr.place)) {
            std::string value = text(expr.operands[0], mayBeSkipped);
            if (expr.op == Op::SameSize) {
                text(expr.operands[1], mayBeSkipped);
            }
            return value;
        }
        std::array<std::string, 3> parts{std::to_string(expr.number), "",
                                         std::to_string(expr.place)};
        const bool isLazy = expr.op >= Op::Select && expr.op <= Op::Or;
        for (std::size_t at = 0; at < expr.operands.size(); ++at) {
            parts.at(at) = text(expr.operands[at], mayBeSkipped || (isLazy && at > 0));
        }
        if (expr.namesVariable()) {
            return expr.op == Op::Element ? fmt::format("{}[{}]", use(expr.number), parts[0])
                                          : use(expr.number);
        }
        const Type type = expr.operands.empty() ? expr.type : expr.operands[0].type;
        std::string whole =
            fmt::format(fmt::runtime(patternOf(expr.op, type)), parts[0], parts[1], parts[2]);
        if (!expr.isCheck() || mayBeSkipped) {
            return whole;
        }
        line(fmt::format("const Whole checked{} = {};", ++checks_, whole));
        return fmt::format("checked{}", checks_);
    }

    Texts valuesOf(const Instruction& instruction) {
        Texts values;
        for (const Expr& value : instruction.values) {
            values.push_back(text(value));
            for (Index dimension = 0;
                 value.isArray() && dimension < function_.variables[value.number].rank();
                 ++dimension) {
                values.push_back(sizeOf(value.number, dimension));
            }
        }
        return values;
    }

    void print(const Instruction& instruction) {
        using enum Instruction::Kind;
        Texts values = valuesOf(instruction);
        Texts targets(instruction.targets.size());
        std::ranges::transform(instruction.targets, targets.begin(),
                               [&](Index target) { return use(target); });
        switch (instruction.kind) {
        case Assign:
            return formulas_.contains(instruction.targets[0])
                       ? void()
                       : line(fmt::format("{} = {};", targets[0], values[0]));
        case Store:
            return line(fmt::format("{}[{}] = {};", targets[0], values[0], values[1]));
        case Check:
            return line(fmt::format("(void){};", values[0]));
        case Fail:
            return line(
                fmt::format("fail(item, {{Fault::Assertion, {}, 0, 0}});", instruction.place));
        case If:
            return open(fmt::format("if ({})", values[0]));
        case Else:
            --depth_;
            return open("} else");
        case Loop:
        case For:
            open(instruction.kind == Loop
                     ? "for (;;)"
                     : fmt::format("for (Whole {0} = {2}, {1} = lengthOf({0}, {3}, {4}); {1} > 0; "
                                   "--{1}, {0} = add({0}, {3}))",
                                   targets[0], targets[1], values[0], values[1], values[2]));
            return variant_.guards.pollsAt(instruction.place) ? line("poll(item);") : void();
        case EndIf:
        case EndLoop:
            return close();
        case Break:
            return line("break;");
        case Return:
            return line("return;");
        case Call:
            values.insert(values.begin(), "item");
            values.insert(values.end(), targets.begin(), targets.end());
            return line(
                fmt::format("function{}({});", instruction.number, fmt::join(values, ", ")));
        case Barrier:
            return line("group.barrier();");
        default:
            // An item's arrays are declared with its scalars.
            return;
        }
    }

    const Function& function_;
    Index number_;
    const Variant& variant_;
    /// The variables that a parameter list or a loop declares.
    std::vector<bool> declared_;
    /// See `findFormulas`.
    std::map<Index, std::string> formulas_;
    std::string text_;
    int depth_ = 0;
    Index checks_ = 0;
};

} // namespace

Variant variantFor(const Program& program, const CallFrame& kernel, const Geometry& geometry) {
    const Function& function = program.functions[kernel.function];
    Variant variant{guardsFor(program, kernel, geometry)};
    if (function.hasGroups()) {
        std::ranges::copy(geometry.groupSize, variant.groupSize.begin());
    }
    for (const Index input : function.inputs) {
        if (function.variables[input].space == Space::Local) {
            variant.localCells.push_back(kernel.arrays[input].cells());
        }
    }
    return variant;
}

void packInputs(const Program& program, const CallFrame& kernel, Call& call) {
    const Function& function = program.functions[kernel.function];
    Cell* word = call.words;
    for (const Index input : function.inputs) {
        const Variable& variable = function.variables[input];
        *word++ = variable.isArray
                      ? Cell{reinterpret_cast<Whole>(kernel.arrays[input].address().cells)}
                      : kernel.scalars[input];
        for (Index dimension = 0; dimension < variable.rank(); ++dimension) {
            *word++ = {kernel.arrays[input].sizes.at(dimension)};
        }
    }
}

std::string printKernel(const Program& program, Index kernel, const Variant& variant) {
    std::string text;
    for (const Index function : program.reachedFrom(kernel)) {
        FunctionPrinter printer(program, function, variant);
        text += function == kernel ? printer.kernel() : printer.parallelFunction() + '\n';
    }
    return "namespace tessera::array {\n\n" + text + "\n} // namespace tessera::array\n";
}

KernelSource sourceAround(const std::string& name, std::string_view header, std::string_view code,
                          std::vector<std::string> options) {
    return {{name, fmt::format("#include \"kinds/arrays/kernels/{}\"\n\n{}", header, code)},
            kernelHeaders("kinds/arrays/kernels/", arrayKernelTexts()),
            std::move(options)};
}

} // namespace tessera::array
