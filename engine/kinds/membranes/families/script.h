#pragma once

#include "base/region.h"

#include <array>
#include <string>
#include <vector>

namespace tessera::membrane {

/// `low <= variable <= high`
struct VariableRange {
    char variable;
    Index low;
    Index high;

    Index count() const { return std::max<Index>(0, high - low + 1); }
};

/// Says which numbers the rules of a statement get.
class RuleBlock {
public:
    RuleBlock(Index first, Index size, std::vector<VariableRange> spans)
        : first_(first), size_(size), spans_(std::move(spans)) {}

    /// The first of its rules for these values of the spans.
    template <class... Values> Index operator()(Values... values) const {
        Index number = first_;
        [[maybe_unused]] Index stride = size_;
        [[maybe_unused]] const VariableRange* span = spans_.data();
        ((number += (values - span->low) * stride, stride *= (span++)->count()), ...);
        return number;
    }

private:
    Index first_;
    Index size_;
    std::vector<VariableRange> spans_;
};

/// A P-Lingua program that is being written.
class Script {
public:
    /// `about` becomes a comment, and `setUp` starts the module `main`.
    Script(std::string_view about, std::string_view model, std::string_view setUp);

    /// Anything but a rule.
    void addLine(std::string_view line);
    /// The first span varies fastest.
    RuleBlock add(const std::vector<std::string>& rules,
                  const std::vector<VariableRange>& spans = {});
    /// The same, after a comment.
    RuleBlock add(std::string_view heading, const std::vector<std::string>& rules,
                  const std::vector<VariableRange>& spans);

    std::string text() const { return text_ + "}\n"; }

private:
    std::string text_;
    Index rules_ = 0;
};

} // namespace tessera::membrane
