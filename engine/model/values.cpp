#include "model/values.h"

#include "base/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace tessera {
namespace {

struct ValueFormatter {
    std::string operator()(Index count) const { return formatCount(count); }
    std::string operator()(double number) const { return fmt::format("{:.10g}", number); }
    std::string operator()(const BigCount& count) const { return formatCount(count); }
    std::string operator()(bool truth) const { return truth ? "yes" : "no"; }
    std::string operator()(const std::vector<Index>& list) const {
        return list.empty() ? "none" : fmt::to_string(fmt::join(list, " "));
    }
    std::string operator()(const NamedCounts& counts) const {
        std::vector<std::string> items;
        for (const auto& [name, count] : counts) {
            items.push_back(count == 1 ? name : fmt::format("{}*{}", name, count));
        }
        return items.empty() ? "nothing" : fmt::to_string(fmt::join(items, ", "));
    }
};

} // namespace

std::string formatValue(const Value& value) {
    return std::visit(ValueFormatter(), value);
}

std::optional<double> numberIn(const Value& value) {
    if (const auto* large = std::get_if<BigCount>(&value)) {
        return large->nearestDouble();
    }
    if (const auto* whole = std::get_if<Index>(&value)) {
        return static_cast<double>(*whole);
    }
    const auto* real = std::get_if<double>(&value);
    return real != nullptr ? std::optional(*real) : std::nullopt;
}

} // namespace tessera
