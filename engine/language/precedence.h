#pragma once

#include <span>
#include <string>
#include <string_view>

namespace tessera {

/// Operators that bind equally tightly. Each list has a blank before and after every word.
struct OperatorLevel {
    std::string_view infixes;
    std::string_view prefixes;
    /// Whether `a - b - c` is allowed. It then groups from the left.
    bool chains = true;
};

inline bool isListed(std::string_view word, std::string_view list) {
    return !word.empty() && list.find(' ' + std::string(word) + ' ') != std::string::npos;
}

/// Reads an expression of operators, whose levels run from the loosest to the tightest. The
/// language gives four functions:
/// - `sees(list)`: whether the next token is in the list
/// - `operand()`: reads what binds tighter than any operator
/// - `infix(left, right)`: takes the operator, calls `right()` for its other side, and joins them
/// - `prefix(again, tighter)`: takes the operator, and applies it to `again()`, which allows
///   another prefix of this level, or to `tighter()`, which does not
template <class Sees, class Operand, class Infix, class Prefix>
auto parseOperators(std::span<const OperatorLevel> levels, const Sees& sees, const Operand& operand,
                    const Infix& infix, const Prefix& prefix) -> decltype(operand()) {
    if (levels.empty()) {
        return operand();
    }
    const auto from = [&](std::size_t skipped) {
        return [&, skipped] {
            return parseOperators(levels.subspan(skipped), sees, operand, infix, prefix);
        };
    };
    const OperatorLevel& level = levels.front();
    if (!level.prefixes.empty() && sees(level.prefixes)) {
        return prefix(from(0), from(1));
    }
    auto left = from(1)();
    for (bool more = true; more && sees(level.infixes); more = level.chains) {
        left = infix(std::move(left), from(1));
    }
    return left;
}

/// For a language whose levels have no prefixes.
template <class Sees, class Operand, class Infix>
auto parseOperators(std::span<const OperatorLevel> levels, const Sees& sees, const Operand& operand,
                    const Infix& infix) {
    return parseOperators(levels, sees, operand, infix,
                          [](const auto& /*again*/, const auto& tighter) { return tighter(); });
}

} // namespace tessera
