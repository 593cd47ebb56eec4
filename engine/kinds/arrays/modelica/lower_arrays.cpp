// The part of FunctionLowering that works on whole arrays.

#include "kinds/arrays/modelica/function_lowering.h"

#include <fmt/format.h>

#include <utility>

namespace tessera::array {
namespace {

std::optional<Reduction> reductionNamed(std::string_view name) {
    if (name == "min" || name == "max") {
        return name == "min" ? Reduction::Least : Reduction::Most;
    }
    return name == "sum" ? std::optional(Reduction::Sum) : std::nullopt;
}

std::string shapeText(Index rank) {
    return std::array{"a single value", "a vector", "a matrix", "an array of three dimensions"}.at(
        rank);
}

} // namespace

void FunctionLowering::requireSerial(Place place) const {
    if (code_.inParallel()) {
        fail(place, "parallel code works on an element at a time, and not on whole arrays");
    }
}

Expr FunctionLowering::requireArray(Expr value, Place place) const {
    if (!value.isArray()) {
        fail(place, "expected an array, not a single value");
    }
    return value;
}

void FunctionLowering::requireRank(Index rank, const Expr& value, Place place) const {
    if (code_.rankOf(value) != rank) {
        fail(place,
             fmt::format("expected {}, not {}", shapeText(rank), shapeText(code_.rankOf(value))));
    }
}

Expr FunctionLowering::fitting(const Expr& array, Expr value, Place place) const {
    requireSerial(place);
    requireRank(code_.rankOf(array), value, place);
    requireType(array.type, value.type, place);
    return value;
}

void FunctionLowering::requireRoom(const Binding& array, const Exprs& sizes, Place place) {
    for (Index dimension = 0; dimension < std::ssize(sizes); ++dimension) {
        if (array.declared->sizes[dimension].kind != Form::Blank) {
            code_.requireSame(sizes[dimension], code_.sizeOf(array.value, dimension), place);
        }
    }
}

Range FunctionLowering::rangeOf(const Expression& written) {
    Exprs parts;
    for (const Expression& part : written.operands) {
        Expr bound = scalar(part, Type::Integer);
        const bool isStep = parts.size() == 1 && written.operands.size() == 3;
        parts.push_back(
            code_.kept(isStep ? operation(Op::NonZero, {std::move(bound)}, part.start()) : bound));
    }
    return {parts.front(), parts.size() == 3 ? parts[1] : whole(1), parts.back()};
}

Expr FunctionLowering::list(const Expression& written) {
    requireSerial(written.place);
    Exprs sizes;
    std::vector<const Expression*> parts{&written};
    while (parts.front()->kind == Form::List) {
        const Index size = std::ssize(parts.front()->operands);
        std::vector<const Expression*> inner;
        for (const Expression* part : parts) {
            if (part->kind != Form::List || std::ssize(part->operands) != size) {
                fail(part->place, "this row needs " + formatCount(size, "element"));
            }
            for (const Expression& element : part->operands) {
                inner.push_back(&element);
            }
        }
        sizes.push_back(whole(size));
        parts = std::move(inner);
    }
    if (sizes.size() > kMostDimensions) {
        fail(written.place, "an array has at most three dimensions");
    }
    Exprs elements(parts.size());
    std::ranges::transform(parts, elements.begin(), [&](auto* part) { return scalar(*part); });
    const Type type = sharedType(elements, written.place);
    const Index array = code_.newArray(type, std::ssize(sizes), Space::Host);
    code_.allocate(array, sizes, written.place);
    for (Index at = 0; at < std::ssize(elements); ++at) {
        code_.assign({Op::Element, type, array, {whole(at)}},
                     as(type, std::move(elements[at]), written.place));
    }
    return code_.read(array);
}

Expr FunctionLowering::comprehension(const Expression& written) {
    const std::optional<Reduction> reduction = reductionNamed(written.text);
    if (written.text.empty()) {
        requireSerial(written.place);
    } else if (!reduction) {
        fail(written.place, "only sum, min and max take an iterator");
    }
    // In an array, the last iterator gives the first dimension, as an enclosing array's does.
    std::vector<Domain> domains;
    const Expression* term = &written;
    do {
        const std::span iterators = std::span(term->operands).subspan(1);
        term = &term->operands.front();
        const std::size_t outer = domains.size();
        for (const Expression& iterator : iterators) {
            domains.insert(reduction ? domains.end() : domains.begin() + static_cast<Index>(outer),
                           domainOf(iterator, {{.expressions = {*term}}}));
        }
    } while (!reduction && term->kind == Form::Comprehension && term->text.empty());
    if (domains.size() > kMostDimensions) {
        fail(written.place, "an array has at most three dimensions");
    }

    const std::set<Space> spaces = spacesUsedBy(*term);
    const bool asLaunch = !code_.inParallel() && !spaces.contains(Space::Host) &&
                          (reduction || spaces.contains(Space::Global));
    const Exprs sizes = lengthsOf(domains, asLaunch);
    const auto formula = [&](const Exprs& positions) {
        const bool outer = std::exchange(inReduction_, inReduction_ || asLaunch);
        Expr element;
        within(domains, positions, [&] { element = scalar(*term); });
        inReduction_ = outer;
        return reduction ? number(std::move(element), term->place) : element;
    };
    return reduction ? code_.reduce(*reduction, sizes, asLaunch, written.place, formula)
                     : code_.tabulate(sizes, asLaunch ? Space::Global : Space::Host, written.place,
                                      formula);
}

Space FunctionLowering::spaceFor(const Exprs& operands) const {
    const bool onDevice = std::ranges::any_of(operands, [&](const Expr& operand) {
        return operand.isArray() && code_.variableOf(operand).space == Space::Global;
    });
    return onDevice ? Space::Global : Space::Host;
}

Expr FunctionLowering::elementwise(Exprs operands, Place place,
                                   const std::function<Expr(Exprs)>& apply) {
    const auto first = std::ranges::find_if(operands, &Expr::isArray);
    if (first == operands.end()) {
        return apply(std::move(operands));
    }
    requireSerial(place);
    const Space space = spaceFor(operands);
    for (Expr& operand : operands) {
        if (!operand.isArray()) {
            operand = code_.kept(operand);
            continue;
        }
        operand = code_.converted(operand, operand.type, space, place);
        requireRank(code_.rankOf(*first), operand, place);
        for (Index dimension = 0; dimension < code_.rankOf(operand); ++dimension) {
            code_.requireSame(code_.sizeOf(operand, dimension), code_.sizeOf(*first, dimension),
                              place);
        }
    }
    return code_.tabulate(code_.sizesOf(*first), space, place, [&](const Exprs& positions) {
        Exprs elements = operands;
        for (Expr& element : elements) {
            element = element.isArray() ? code_.element(element, positions) : element;
        }
        return apply(std::move(elements));
    });
}

Expr FunctionLowering::product(Expr a, Expr b, Place place, const Expression* wantedIn) {
    requireSerial(place);
    if (code_.rankOf(a) > 2 || code_.rankOf(b) > 2) {
        fail(place, "a product is of vectors and matrices");
    }
    const Type type = sharedType({number(a, place), number(b, place)}, place);
    const Space space = spaceFor({a, b});
    a = code_.converted(a, type, space, place);
    b = code_.converted(b, type, space, place);
    Exprs sizes = code_.sizesOf(a);
    const Expr inner = sizes.back();
    sizes.pop_back();
    code_.requireSame(code_.sizeOf(b, 0), inner, place);
    if (code_.rankOf(b) == 2) {
        sizes.push_back(code_.sizeOf(b, 1));
    }

    if (type == Type::Real && !sizes.empty()) {
        const Binding* wanted =
            wantedIn != nullptr && wantedIn->kind == Form::Name ? find(wantedIn->text) : nullptr;
        const bool direct = wanted != nullptr && wanted->value.type == type &&
                            code_.rankOf(wanted->value) == std::ssize(sizes) &&
                            wanted->value.number != a.number && wanted->value.number != b.number;
        const Index result =
            direct ? wanted->value.number : code_.newArray(type, std::ssize(sizes), space);
        if (direct) {
            requireRoom(*wanted, sizes, place);
        }
        code_.emit({Instruction::Kind::Product, place, {result}, {a, b}});
        return code_.read(result);
    }

    // BLAS has no Integers, and two vectors make a reduction like any other.
    const auto sumAt = [&](const Exprs& at) {
        const bool asLaunch = at.empty() && space == Space::Global;
        return code_.reduce(Reduction::Sum, {inner}, asLaunch, place, [&](const Exprs& along) {
            return code_.element(a, code_.rankOf(a) == 2 ? Exprs{at.front(), along[0]} : along) *
                   code_.element(b, code_.rankOf(b) == 2 ? Exprs{along[0], at.back()} : along);
        });
    };
    return sizes.empty() ? sumAt({}) : code_.tabulate(sizes, space, place, sumAt);
}

Exprs FunctionLowering::transform(bool isInverse, const Expression& call) {
    requireSerial(call.place);
    Exprs parts;
    for (const Expression& argument : call.operands) {
        parts.push_back(number(value(argument), argument.place));
        if (!parts.back().isArray()) {
            fail(argument.place, call.text + " takes an array, or its real and imaginary parts");
        }
        requireRank(code_.rankOf(parts.front()), parts.back(), argument.place);
    }
    const Index rank = code_.rankOf(parts.front());
    for (Index dimension = 0; parts.size() > 1 && dimension < rank; ++dimension) {
        code_.requireSame(code_.sizeOf(parts[1], dimension), code_.sizeOf(parts[0], dimension),
                          call.operands[1].place);
    }
    const Space space = spaceFor(parts);
    for (Expr& part : parts) {
        part = code_.converted(part, Type::Real, space, call.place);
    }
    const Index real = code_.newArray(Type::Real, rank, space);
    const Index imaginary = code_.newArray(Type::Real, rank, space);
    code_.emit({Instruction::Kind::Transform,
                call.place,
                {real, imaginary},
                std::move(parts),
                isInverse ? 1 : 0});
    return {code_.read(real), code_.read(imaginary)};
}

Expr FunctionLowering::arrayFunction(const std::string& name, const Expression& call) {
    const Place place = call.place;
    const Expression& first = call.operands.front();
    if (const std::optional<Reduction> reduction = reductionNamed(name)) {
        const Expr array = number(requireArray(value(first), first.place), first.place);
        const bool asLaunch = !code_.inParallel() && spaceFor({array}) == Space::Global;
        return code_.reduce(*reduction, code_.sizesOf(array), asLaunch, place,
                            [&](const Exprs& at) { return code_.element(array, at); });
    }
    requireSerial(place);
    if (name == "transpose") {
        const Expr array = value(first);
        requireRank(2, array, first.place);
        return code_.tabulate({code_.sizeOf(array, 1), code_.sizeOf(array, 0)}, spaceFor({array}),
                              place, [&](const Exprs& at) {
                                  return code_.element(array, {at[1], at[0]});
                              });
    }
    const Expr filler = name == "fill" ? code_.kept(scalar(first)) : whole(name == "ones" ? 1 : 0);
    Exprs sizes;
    for (const Expression& size : std::span(call.operands).subspan(name == "fill" ? 1 : 0)) {
        sizes.push_back(code_.kept(scalar(size, Type::Integer)));
    }
    if (name == "zeros") {
        const Index array = code_.newArray(Type::Integer, std::ssize(sizes), Space::Host);
        code_.allocate(array, sizes, place);
        return code_.read(array);
    }
    if (name == "identity") {
        return code_.tabulate({sizes[0], sizes[0]}, Space::Host, place, [](const Exprs& at) {
            return make(Op::Select, make(Op::Equal, at[0], at[1]), whole(1), whole(0));
        });
    }
    return code_.tabulate(sizes, Space::Host, place, [&](const Exprs&) { return Expr(filler); });
}

Expr FunctionLowering::sizeCall(const Expression& call) {
    const Expr array = requireArray(passed(call.operands[0]), call.operands[0].place);
    if (call.operands.size() == 1) {
        return whole(code_.rankOf(array));
    }
    const Expr dimension = scalar(call.operands[1], Type::Integer);
    if (!dimension.isConstant() || dimension.number < 1 || dimension.number > code_.rankOf(array)) {
        fail(call.operands[1].place,
             fmt::format("the dimension must be a constant from 1 to {}", code_.rankOf(array)));
    }
    return code_.sizeOf(array, dimension.number - 1);
}

} // namespace tessera::array
