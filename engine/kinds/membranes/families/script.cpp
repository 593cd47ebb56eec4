#include "kinds/membranes/families/script.h"

#include <fmt/format.h>

namespace tessera::membrane {

Script::Script(std::string_view about, std::string_view model, std::string_view setUp)
    : text_(fmt::format("/* {} */\n@model<{}>\n\ndef main()\n{{\n{}", about, model, setUp)) {}

void Script::addLine(std::string_view line) {
    text_ += fmt::format("  {}\n", line);
}

RuleBlock Script::add(const std::vector<std::string>& rules,
                      const std::vector<VariableRange>& spans) {
    std::string ranges;
    Index count = std::ssize(rules);
    for (const VariableRange& span : spans) {
        ranges += fmt::format("{} {} <= {} <= {}", ranges.empty() ? " :" : ",", span.low,
                              span.variable, span.high);
        count *= span.count();
    }
    addLine(rules.size() == 1
                ? rules.front() + ranges + ';'
                : fmt::format("{{\n    {};\n  }}{};", fmt::join(rules, ";\n    "), ranges));
    rules_ += count;
    return {rules_ - count, std::ssize(rules), spans};
}

RuleBlock Script::add(std::string_view heading, const std::vector<std::string>& rules,
                      const std::vector<VariableRange>& spans) {
    text_ += fmt::format("\n  /* {} */\n", heading);
    return add(rules, spans);
}

} // namespace tessera::membrane
