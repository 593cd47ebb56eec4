#pragma once

#include "base/big_count.h"

#include <map>
#include <variant>
#include <vector>

namespace tessera {

using NamedCounts = std::map<std::string, Index>;
/// One reported figure. A BigCount is used only for what does not fit an Index: see `valueOf`.
using Value = std::variant<Index, double, bool, std::vector<Index>, NamedCounts, BigCount>;
/// What a model reports of its state, by name.
using Values = std::map<std::string, Value>;

/// For people to read.
std::string formatValue(const Value& value);
/// The value as the nearest double, or nothing if it is not a single number.
std::optional<double> numberIn(const Value& value);

inline Value valueOf(const BigCount& count) {
    return count.fitsIndex() ? Value(count.clamped()) : Value(count);
}

} // namespace tessera
