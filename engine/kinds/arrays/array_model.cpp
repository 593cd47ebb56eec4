#include "kinds/arrays/array_model.h"

#include "kinds/arrays/array_simulation.h"
#include "kinds/arrays/compiler/kernel_printer.h"

#include <fmt/format.h>

namespace tessera {
namespace {

using array::Signature;

std::vector<const Signature*> functionsCalled(const array::Program& program,
                                              const std::string& name) {
    std::vector<const Signature*> found;
    for (const Signature& signature : program.signatures) {
        if (signature.name == name) {
            return {&signature};
        }
        if (array::answersTo(signature.name, name)) {
            found.push_back(&signature);
        }
    }
    return found;
}

const Signature& usualFunction(const array::Program& program) {
    std::set<Index> called;
    for (Index caller = 0; caller < std::ssize(program.functions); ++caller) {
        for (const array::Instruction& instruction : program.functions[caller].code) {
            if (instruction.kind == array::Instruction::Kind::Call &&
                instruction.number != caller) {
                called.insert(instruction.number);
            }
        }
    }
    const auto last = std::find_if(
        program.signatures.rbegin(), program.signatures.rend(),
        [&](const Signature& signature) { return !called.contains(signature.function); });
    return last != program.signatures.rend() ? *last : program.signatures.back();
}

const Signature& chosenFunction(const array::Program& program, const std::string& name) {
    if (program.signatures.empty()) {
        throw InputError(program.source.name() +
                         " has no function to run: only a serial one can be called");
    }
    if (name.empty()) {
        return usualFunction(program);
    }
    const std::vector<const Signature*> found = functionsCalled(program, name);
    if (found.size() != 1) {
        std::vector<std::string> names(program.signatures.size());
        std::ranges::transform(program.signatures, names.begin(), &Signature::name);
        throw InputError(fmt::format("--call: {} names {} serial function: choose from {}",
                                     inQuotes(name), found.empty() ? "no" : "more than one",
                                     fmt::join(names, ", ")));
    }
    return *found.front();
}

const Signature::Input* findInput(const Signature& signature, const std::string& name,
                                  bool isArray) {
    const auto found = std::ranges::find(signature.inputs, name, &Signature::Input::name);
    return found != signature.inputs.end() && found->sizes.empty() != isArray ? &*found : nullptr;
}

bool hasConstant(const array::Program& program, const std::string& name) {
    return std::ranges::any_of(program.constants, [&](const std::string& constant) {
        return array::answersTo(constant, name);
    });
}

} // namespace

ArrayModel::ArrayModel(array::Recipe recipe)
    : Model(arraysKind(), {.workUnit = "items",
                           .ending = "the program has ended after step",
                           .benchmarkSteps = 100'000,
                           .hasLongSteps = true}),
      recipe_(std::move(recipe)),
      program_(std::make_shared<const array::Program>(array::lower({recipe_.name, recipe_.text}))),
      signature_(chosenFunction(*program_, recipe_.call)) {
    recipe_.text = program_->source.text();
    recipe_.call = signature_.name;
    applySettings();
    checkStarts();
    listShown();
}

std::shared_ptr<const ArrayModel> ArrayModel::unchecked() const {
    const auto model = std::make_shared<ArrayModel>(recipe_);
    const auto program = std::make_shared<array::Program>(*program_);
    program->dropAvoidableChecks();
    model->program_ = program;
    return model;
}

void ArrayModel::applySettings() {
    array::Settings constants;
    for (const auto& [name, number] : recipe_.settings) {
        if (const Signature::Input* input = findInput(signature_, name, false)) {
            array::cellFrom(number, input->type, name);
        } else if (hasConstant(*program_, name)) {
            constants[name] = number;
        } else {
            std::vector<std::string> names(signature_.inputs.size());
            std::ranges::transform(signature_.inputs, names.begin(), &Signature::Input::name);
            throw InputError(fmt::format(
                "{} has no scalar input or constant {}{}", signature_.name, inQuotes(name),
                findInput(signature_, name, true) != nullptr ? ": --start gives an array"
                                                             : suggestionFor(name, names)));
        }
    }
    if (!constants.empty()) {
        program_ =
            std::make_shared<const array::Program>(array::lower(program_->source, constants));
    }
}

void ArrayModel::checkStarts() const {
    for (const auto& [name, table] : recipe_.starts) {
        const Signature::Input& input = itemNamed("input", name, signature_.inputs);
        if (input.sizes.size() != table->shape.size() || input.sizes.empty()) {
            throw InputError(fmt::format("the input {} has {}, and its file {}", name,
                                         formatCount(std::ssize(input.sizes), "dimension"),
                                         table->shape.size()));
        }
        if (table->type > input.type) {
            throw InputError(fmt::format("the input {} is {}, and its file has {} values", name,
                                         nameOf(input.type), nameOf(table->type)));
        }
    }
}

void ArrayModel::listShown() {
    const auto add = [&](const Signature& owner, const std::string& prefix) {
        const array::Function& function = program_->functions[owner.function];
        for (Index number = 0; number < std::ssize(function.variables); ++number) {
            const array::Variable& variable = function.variables[number];
            if (variable.rank() > 0 && !variable.name.empty() &&
                variable.space != array::Space::Local) {
                shown_.push_back(
                    {prefix + variable.name, owner.function, number, variable.rank(),
                     prefix.empty() && std::ranges::count(function.outputs, number) > 0});
            }
        }
    };
    add(signature_, "");
    std::ranges::stable_partition(shown_, &array::Shown::isOutput);
    const std::vector<Index> reached = program_->reachedFrom(signature_.function);
    for (const Signature& other : program_->signatures) {
        if (other.function != signature_.function &&
            std::ranges::count(reached, other.function) > 0) {
            add(other, other.name.substr(other.name.rfind('.') + 1) + '.');
        }
    }
}

std::string ArrayModel::about() const {
    return program_->about.empty() ? signature_.about : program_->about;
}

std::optional<array::Cell> ArrayModel::valueOf(const Signature::Input& input) const {
    if (const auto set = recipe_.settings.find(input.name); set != recipe_.settings.end()) {
        return array::cellFrom(set->second, input.type, input.name);
    }
    for (const auto& [name, table] : recipe_.starts) {
        const std::vector<std::string>& sizes = findInput(signature_, name, true)->sizes;
        if (const auto size = std::ranges::find(sizes, input.name); size != sizes.end()) {
            return array::Cell{table->shape[size - sizes.begin()]};
        }
    }
    return std::nullopt;
}

bool ArrayModel::uses(array::Instruction::Kind kind) const {
    return std::ranges::any_of(program_->reachedFrom(signature_.function), [&](Index function) {
        return std::ranges::count(program_->functions[function].code, kind,
                                  &array::Instruction::kind) > 0;
    });
}

std::shared_ptr<const ArrayModel> ArrayModel::calling(std::string call, std::string text) const {
    const array::Program program = array::lower({recipe_.name, text});
    if (functionsCalled(program, call).size() != 1) {
        call.clear();
    }
    const Signature& signature = chosenFunction(program, call);
    array::Recipe recipe{recipe_.name, std::move(text), call, recipe_.settings, recipe_.starts};
    std::erase_if(recipe.settings, [&](const auto& setting) {
        return findInput(signature, setting.first, false) == nullptr &&
               !hasConstant(program, setting.first);
    });
    std::erase_if(recipe.starts, [&](const auto& start) {
        return findInput(signature, start.first, true) == nullptr;
    });
    return std::make_shared<ArrayModel>(std::move(recipe));
}

std::string ArrayModel::kernelText(Backend /*backend*/) const {
    std::string text;
    for (const Index number : program_->reachedFrom(signature_.function)) {
        const array::Function& function = program_->functions[number];
        if (function.kind == array::Function::Kind::Kernel) {
            const std::string& source = program_->source.text();
            const array::Variant variant{
                {.everything = true}, {1, 1, 1}, std::vector<Index>(function.variables.size())};
            text += fmt::format(
                "// From line {}. A launch fills in its groups' sizes, and leaves out the\n"
                "// checks that it cannot fail.\n{}\n",
                1 + std::count(source.begin(), source.begin() + static_cast<Index>(function.place),
                               '\n'),
                printKernel(*program_, number, variant));
        }
    }
    return text;
}

std::vector<std::string> ArrayModel::layerNames() const {
    std::vector<std::string> names(shown_.size());
    std::ranges::transform(shown_, names.begin(), &array::Shown::name);
    return names;
}

FieldView ArrayModel::viewFor(const ViewRequest& request) const {
    if (request.volume) {
        throw InputError("--volume applies only to 3-D stencil models");
    }
    if (request.slice && request.slice->first != 2) {
        throw InputError("--slice: an array is cut only along z, its first dimension");
    }
    return {.layer =
                request.layer ? &itemNamed("array", *request.layer, shown_) - shown_.data() : 0,
            .position = request.slice ? request.slice->second : 0};
}

FieldView ArrayModel::suited(FieldView view) const {
    view.axis = 2;
    return view.flattened();
}

void ArrayModel::requireLayer(Index layer, bool atEnd) const {
    if (layer >= std::ssize(shown_)) {
        throw InputError("this program has no array to save");
    }
    if (atEnd && shown_[layer].function != signature_.function) {
        throw InputError(shown_[layer].name +
                         " exists only while its function runs: give --steps to stop within that");
    }
}

SourceCode::Language ArrayModel::language() const {
    return {
        "Modelica programs", ".mo",
        "package function parallel parkernel parglobal parlocal constant input output protected "
        "algorithm for parfor in loop while if then elseif else end break return and or not true "
        "false "
        "annotation Integer Real Boolean",
        "//", false};
}

std::vector<Index> ArrayModel::sidesToSweep() const {
    return findInput(signature_, "n", false) != nullptr ? std::vector<Index>{32, 64, 128}
                                                        : std::vector<Index>();
}

void array::Recipe::setSize(const std::vector<Index>& sides) {
    for (const Index side : sides) {
        if (side != sides.front()) {
            throw InputError("an array program's size is its input n, which is one number");
        }
        settings["n"] = static_cast<double>(side);
    }
}

Scenario ArrayModel::resized(const std::vector<Index>& sides) const {
    array::Recipe recipe = recipe_;
    recipe.setSize(sides);
    return startOf(std::make_shared<ArrayModel>(std::move(recipe)));
}

Region ArrayModel::frameOf(const FieldView& view) const {
    return array::frameOfRank(view.layer < std::ssize(shown_) ? shown_[view.layer].rank : 0);
}

std::unique_ptr<Simulation> ArrayModel::makeOnDevice(const Execution& execution) const {
    return std::make_unique<ArraySimulation>(*this, execution);
}

std::vector<Index> ArrayModel::sides() const {
    const auto size = recipe_.settings.find("n");
    return size != recipe_.settings.end() ? std::vector{static_cast<Index>(size->second)}
                                          : std::vector<Index>();
}

} // namespace tessera
