#include "kinds/stencils/ready/ready_reader.h"

#include "kinds/stencils/ready/formula_inputs.h"
#include "kinds/stencils/ready/initial_pattern.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace tessera {
namespace ready {
namespace {

constexpr int kNewestReadyFormat = 6;
constexpr std::string_view kInbuiltGrayScott =
    "delta_a = D_a * laplacian_a - a * b * b + F * (1 - a);"
    "delta_b = D_b * laplacian_b + a * b * b - (F + k) * b;";

/// XML's comments and CDATA sections split it.
std::string wholeTextOf(pugi::xml_node element) {
    std::string text;
    for (const pugi::xml_node part : element.children()) {
        text += part.value();
    }
    return text;
}

std::string withoutHtmlTags(std::string_view html) {
    std::string text;
    const std::size_t lastClose = html.rfind('>');
    for (std::size_t at = 0; at < html.size(); ++at) {
        if (html[at] == '<' && lastClose != std::string::npos && at < lastClose &&
            (html[at + 1] == '/' || (isNameLetter(html[at + 1]) && html[at + 1] > '9'))) {
            const std::size_t close = html.find('>', at);
            const std::string tag = lowerCase(html.substr(at + 1, close - at - 1));
            text += tag == "p" || tag == "li" || tag.starts_with("br") ? " " : "";
            at = close;
        } else {
            text += html[at];
        }
    }
    return text;
}

/// Returns the formula.
std::string readRuleKind(pugi::xml_node rule, FormulaSettings& settings) {
    using enum FormulaSettings::Accuracy;
    const std::string_view type = rule.attribute("type").value();
    const std::string_view name = rule.attribute("name").value();
    settings.wraps = rule.attribute("wrap").as_bool(true);
    if (type == "inbuilt") {
        if (name != "Gray-Scott") {
            throw InputError(fmt::format("the inbuilt rule {} is unknown", inQuotes(name)));
        }
        settings.accuracy = Inbuilt;
        return std::string(kInbuiltGrayScott);
    }
    if (type == "kernel") {
        throw InputError("its rule is an OpenCL kernel, and only formulas can be imported");
    }
    if (type != "formula" || rule.child("formula").empty()) {
        throw InputError(fmt::format("its rule, of the type {}, has no formula", inQuotes(type)));
    }
    const std::string_view accuracy =
        rule.child("formula").attribute("accuracy").as_string("medium");
    if (accuracy == "low" || accuracy == "high") {
        settings.accuracy = accuracy == "low" ? Low : High;
    } else if (accuracy != "medium") {
        throw InputError("the accuracy must be low, medium or high, not " + inQuotes(accuracy));
    }
    return wholeTextOf(rule.child("formula"));
}

ImportedModel translatePattern(const VtkImage& image) {
    const pugi::xml_node pattern = image.root().child("RD");
    const pugi::xml_node rule = pattern.child("rule");
    if (rule.empty()) {
        throw InputError("it is a VTK image, but has no rule in an RD element as Ready's have: "
                         "open a model, and start a field from this file");
    }
    FormulaSettings settings;
    const std::string formula = readRuleKind(rule, settings);
    const Triple size = image.size();
    ModelDraft draft(size, image.storage(), image.componentCount());
    if (pattern.attribute("format_version").as_int() > kNewestReadyFormat) {
        draft.warn(fmt::format("its format is newer than version {}, and may be misread",
                               kNewestReadyFormat));
    }
    for (const pugi::xml_node parameter : rule.children("param")) {
        const std::string name(trimmed(parameter.attribute("name").value()));
        draft.addParameter(name, realIn(wholeTextOf(parameter), "the parameter " + inQuotes(name)));
    }
    const std::string step = translateFormula(formula, settings, draft);
    ImportedModel model = translateStart(image, draft);
    const Index shown = draft
                            .chemicalNamed(pattern.child("render_settings")
                                               .child("active_chemical")
                                               .attribute("value")
                                               .value())
                            .value_or(0);
    model.text =
        fmt::format("{}\ngrid {}\nedges {}\n\n{}\n{}\n{}\nshow {}\n",
                    modelHeading(pattern.child("rule").attribute("name").value(),
                                 withoutHtmlTags(wholeTextOf(pattern.child("description")))),
                    fmt::join(std::span(size).first(draft.dimensions()), ", "),
                    settings.wraps ? "torus" : "noflux", draft.definitions(), model.text, step,
                    draft.fields()[shown]);
    model.warnings = draft.warnings();
    return model;
}

} // namespace
} // namespace ready

ImportedModel readReady(const Source& source) {
    return naming(source.name(), [&] {
        ImportedModel model = ready::translatePattern(ready::VtkImage(source.bytes()));
        // The language has limits of its own.
        stencil::lower({"its translation", model.text});
        return model;
    });
}

} // namespace tessera
