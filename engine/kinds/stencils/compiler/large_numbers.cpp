#include "kinds/stencils/compiler/large_numbers.h"

#include "base/big_count.h"

#include <cstdlib>

namespace tessera::stencil {

std::optional<Large> exactly(Op op, const Large& a, const Large& b) {
    const auto bitsOf = [](const Large& number) { return mpz_sizeinbase(number.get_mpz_t(), 2); };
    Large result;
    switch (op) {
    case Op::Add:
        return a + b;
    case Op::Subtract:
        return a - b;
    case Op::Multiply:
        return bitsOf(a) + bitsOf(b) <= kMostBits ? std::optional<Large>(a * b) : std::nullopt;
    case Op::Divide:
    case Op::Modulo:
        if (b != 0) {
            (op == Op::Divide ? mpz_fdiv_q : mpz_fdiv_r)(result.get_mpz_t(), a.get_mpz_t(),
                                                         b.get_mpz_t());
        }
        return result;
    case Op::Power:
        if (b < 0 || b * bitsOf(a) > kMostBits) {
            return std::nullopt;
        }
        mpz_pow_ui(result.get_mpz_t(), a.get_mpz_t(), b.get_ui());
        return result;
    case Op::BitAnd:
        return a & b;
    case Op::BitOr:
        return a | b;
    case Op::BitXor:
        return a ^ b;
    case Op::ShiftLeft:
        if (b < 0) {
            return a >> std::min<Large>(-b, kMostBits + 1).get_ui();
        }
        return b + bitsOf(a) <= kMostBits ? std::optional<Large>(a << b.get_ui()) : std::nullopt;
    case Op::Negate:
        return -a;
    case Op::Abs:
        return abs(a);
    case Op::Less:
        return a < b ? 1 : 0;
    case Op::AtMost:
        return a <= b ? 1 : 0;
    case Op::Equal:
        return a == b ? 1 : 0;
    default:
        return std::nullopt;
    }
}

double nearestDouble(const Large& number) {
    return BigCount(number).nearestDouble();
}

} // namespace tessera::stencil
