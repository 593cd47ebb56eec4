// The part of FunctionLowering that makes a function's variables.

#include "kinds/arrays/compiler/parallel_rules.h"
#include "kinds/arrays/modelica/function_lowering.h"

#include <fmt/format.h>

namespace tessera::array {
namespace {

constexpr std::size_t kMostDeclarations = 500;

} // namespace

FunctionLowering::FunctionLowering(FileScope& file, const syntax::Function& written)
    : file_(file), written_(written),
      code_(file.program(),
            {written.name,
             written.kind == syntax::Function::Kind::Parallel ? Function::Kind::Parallel
                                                              : Function::Kind::Serial,
             written.place}) {}

void FunctionLowering::fail(Place place, std::string_view cause) const {
    file_.program().source.fail(place, cause);
}

Function FunctionLowering::lower() {
    if (written_.declarations.size() > kMostDeclarations) {
        fail(written_.place, fmt::format("a function has at most {} variables", kMostDeclarations));
    }
    for (const Declaration& declared : written_.declarations) {
        declare(declared);
    }
    for (const Declaration& declared : written_.declarations) {
        if (!isKernel() || spaceOf(declared) != Space::Private) {
            initialise(declared);
        }
    }
    if (isKernel()) {
        kernelBody();
    } else {
        block(written_.body);
    }
    return code_.finish();
}

void FunctionLowering::kernelBody() {
    code_.launch({}, written_.place, [&](const Exprs&) {
        for (const Declaration& declared : written_.declarations) {
            initialise(declared);
        }
        block(written_.body);
    });
    for (Index& output : code_.function().outputs) {
        if (code_[output].rank() == 0) {
            output = code_.kept(code_.element(code_.read(output), {})).number;
        }
    }
}

Space FunctionLowering::spaceOf(const Declaration& declared) const {
    const bool isScalar = declared.sizes.empty();
    const bool isShared = declared.space == Space::Local;
    const bool isInput = declared.role == Role::Input;
    if (isShared && (declared.binding || declared.role == Role::Output || (isInput && isScalar))) {
        fail(declared.place, "a parlocal variable starts as zero in each group, and ends with it");
    }
    if (written_.kind == syntax::Function::Kind::Serial) {
        if (isShared && isInput) {
            fail(declared.place, "only parallel code has parlocal inputs");
        }
        return declared.role == Role::Constant && isScalar ? Space::Global : declared.space;
    }
    if (written_.kind == syntax::Function::Kind::Parallel) {
        if (isShared && !isInput) {
            fail(declared.place, "declare a parlocal variable in the kernel, and pass it in");
        }
        if (!isScalar && declared.role == Role::Output) {
            fail(declared.place, "a parallel function's outputs must be scalars");
        }
        return isInput ? Space::Global : Space::Private;
    }
    const bool isOwn =
        declared.role == Role::Protected && (isScalar || declared.space == Space::Host);
    return isShared ? Space::Local : (isOwn ? Space::Private : Space::Global);
}

void FunctionLowering::declare(const Declaration& declared) {
    if (find(declared.name) != nullptr) {
        fail(declared.place, inQuotes(declared.name) + " is declared twice");
    }
    const Space space = spaceOf(declared);
    const Index variable =
        code_.declare({.name = declared.name,
                       .type = declared.type,
                       .space = space,
                       .place = declared.place,
                       .sizes = std::vector<std::optional<Index>>(declared.sizes.size()),
                       .isArray = !declared.sizes.empty() || space == Space::Local ||
                                  (isKernel() && declared.role == Role::Output)});
    scope_.push_back({declared.name, code_.read(variable), &declared});
    if (declared.role == Role::Output) {
        code_.function().outputs.push_back(variable);
    } else if (declared.role == Role::Input) {
        code_.function().inputs.push_back(variable);
        if (declared.binding) {
            code_.function().inputs.push_back(code_.newScalar(Type::Boolean));
        }
    }
}

/// Declarations may come in any order, so those that it mentions go first.
void FunctionLowering::initialise(const Declaration& declared) {
    if (!started_.insert(&declared).second) {
        if (!initialised_.contains(&declared) &&
            (declared.role != Role::Input || declared.binding)) {
            fail(declared.place, inQuotes(declared.name) + " depends on itself");
        }
        return;
    }
    const auto prepare = [&](const Expression& part) {
        const bool names = part.kind == Form::Name || part.kind == Form::Element;
        const Binding* other = names ? find(part.text) : nullptr;
        if (other != nullptr && (other->declared != &declared || declared.role != Role::Input) &&
            (code_.inParallel() || spaceOf(*other->declared) != Space::Private)) {
            initialise(*other->declared);
        }
        return true;
    };
    for (const Expression& size : declared.sizes) {
        syntax::forEachPart(size, prepare);
    }
    syntax::forEachPart(declared.binding.value_or(Expression{}), prepare);

    const Expr variable = find(declared.name)->value;
    if (declared.role == Role::Input) {
        initialiseInput(declared, variable);
    } else if (variable.isArray()) {
        initialiseArray(declared, variable);
    } else if (declared.binding) {
        Expr first = scalar(*declared.binding, declared.type);
        if (declared.role == Role::Constant && first.isConstant()) {
            find(declared.name)->value = first;
        }
        code_.assign(variable, std::move(first));
    }
    initialised_.insert(&declared);
}

void FunctionLowering::initialiseInput(const Declaration& declared, const Expr& variable) {
    if (declared.binding) {
        const Expression& usual = *declared.binding;
        const Expr given = code_.read(variable.number + 1);
        code_.branch(make(Op::Not, given), code_.apart([&] {
            if (variable.isArray()) {
                code_.assignArray(variable.number, fitting(variable, value(usual), usual.place),
                                  usual.place);
            } else {
                code_.assign(variable, scalar(usual, declared.type));
            }
        }));
    }
    checkSizes(declared, variable);
}

void FunctionLowering::checkSizes(const Declaration& declared, const Expr& array) {
    for (Index dimension = 0; dimension < std::ssize(declared.sizes); ++dimension) {
        const Expression& written = declared.sizes[dimension];
        if (written.kind != Form::Blank) {
            const Expr size = scalar(written, Type::Integer);
            code_.requireSame(code_.sizeOf(array, dimension), size, written.place);
            if (size.isConstant()) {
                code_[array.number].sizes[dimension] = size.number;
            }
        }
    }
}

void FunctionLowering::initialiseArray(const Declaration& declared, const Expr& array) {
    if (declared.binding && !declared.sizes.empty()) {
        const Place place = declared.binding->place;
        code_.assignArray(array.number, fitting(array, value(*declared.binding), place), place);
        return checkSizes(declared, array);
    }
    const Space space = code_.variableOf(array).space;
    Exprs sizes;
    double cells = 1;
    for (const Expression& written : declared.sizes) {
        const bool open = written.kind == Form::Blank;
        if (open && (written_.kind != syntax::Function::Kind::Serial || space == Space::Local)) {
            fail(written.place, "this array needs a size");
        }
        sizes.push_back(open ? whole(0) : scalar(written, Type::Integer));
        if (space == Space::Private && (!sizes.back().isConstant() || sizes.back().number < 1)) {
            fail(written.place, "an array that a work item has to itself needs a constant size, of "
                                "1 or more");
        }
        cells *= static_cast<double>(sizes.back().number);
    }
    privateCells_ += space == Space::Private ? cells : 0;
    if (privateCells_ > kMostPrivateCells) {
        fail(declared.place, fmt::format("a work item's own arrays hold at most {} cells: make "
                                         "this one parglobal",
                                         kMostPrivateCells));
    }
    code_.allocate(array.number, sizes, declared.place);
    for (std::size_t dimension = 0; dimension < sizes.size(); ++dimension) {
        if (declared.sizes[dimension].kind == Form::Blank) {
            code_[array.number].sizes[dimension].reset();
        }
    }
    if (declared.binding) {
        code_.assign(code_.element(array, {}), scalar(*declared.binding, declared.type));
    }
}

} // namespace tessera::array
