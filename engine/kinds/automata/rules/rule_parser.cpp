#include "kinds/automata/rules/rule_parser.h"

#include "base/text.h"
#include "kinds/automata/rules/files/rule_folders.h"

#include <fmt/format.h>

namespace tessera {
namespace {

/// Asks the families in turn, from this one on. Throws InputError with the cause.
template <std::size_t kFirst = 0> std::optional<Rule> parseRuleNotation(std::string_view text) {
    using Family = std::variant_alternative_t<kFirst, Dynamics>;
    if constexpr (requires { Family::parse(text); }) {
        if (std::optional<Rule> rule = Family::parse(text)) {
            return rule;
        }
    }
    if constexpr (kFirst + 1 < std::variant_size_v<Dynamics>) {
        return parseRuleNotation<kFirst + 1>(text);
    }
    return std::nullopt;
}

bool isRuleFilePath(std::string_view text) {
    const std::string lower = lowerCase(text);
    return lower.ends_with(".rule") || lower.ends_with(".table") || lower.ends_with(".tree");
}

/// The family's name if the rule is one of those that Golly has built in and Tessera has not.
std::optional<std::string> unsupportedRuleFamily(std::string_view text) {
    const std::string lower = lowerCase(text);
    for (const char* suffix : {"Super", "Investigator"}) {
        if (lower.ends_with(lowerCase(suffix))) {
            return fmt::format("the {} rules are", suffix);
        }
    }
    for (const char* name : {"JvN29", "Nobili32", "Hutton32"}) {
        if (lower == lowerCase(name)) {
            return fmt::format("{} is", name);
        }
    }
    return std::nullopt;
}

/// Goes through the places where one rule may be defined.
class RuleLookup {
public:
    RuleLookup(std::string_view text, const RuleSearch& search)
        : text_(text), search_(search), own_(userRuleFolders()),
          installed_(installedRuleFolders()) {
        if (search.folder) {
            own_.insert(own_.begin(), search.folder->empty() ? "." : *search.folder);
        }
    }

    Rule find() {
        if (search_.allowPath && isRuleFilePath(text_)) {
            own_.insert(own_.begin(), std::filesystem::absolute(text_).parent_path());
            return fromFile(text_);
        }
        const RuleFile attached{search_.attached, "the rule after the pattern"};
        if (const std::string name = attached.declaredName();
            !name.empty() && lowerCase(name) == lowerCase(text_)) {
            return withSharedColours(attached, name);
        }
        std::optional<std::string> cause;
        try {
            if (std::optional<Rule> rule = parseRuleNotation(text_)) {
                return std::move(*rule);
            }
        } catch (const InputError& error) {
            // A name such as 2x2 or W110Loop only looks like a notation.
            cause = error.what();
        }
        if (const auto path = findRuleFile(text_, own_)) {
            return fromFile(*path);
        }
        if (const auto named = ruleNamed(text_)) {
            return *named == kWireWorld
                       ? withoutDefinition(wireWorldFile().read(std::string(*named)))
                       : parseRuleNotation(*named).value();
        }
        if (const auto path = findRuleFile(text_, installed_)) {
            return withoutDefinition(fromFile(*path));
        }
        throw InputError(fmt::format("rule {}: {}", inQuotes(text_), whyNotFound(cause)));
    }

private:
    static Rule withoutDefinition(Rule rule) {
        rule.definition.clear();
        return rule;
    }

    RuleFolders allFolders() const {
        RuleFolders folders = own_;
        folders.insert(folders.end(), installed_.begin(), installed_.end());
        return folders;
    }

    Rule fromFile(const std::filesystem::path& path) const {
        return withSharedColours(RuleFile::load(path), ruleFileStem(path.stem().string()));
    }

    Rule withSharedColours(const RuleFile& file, const std::string& name) const {
        Rule rule = file.read(name);
        const std::size_t hyphen = name.rfind('-');
        if (!file.colour(rule.states) && hyphen != std::string::npos) {
            if (const auto shared =
                    findRuleFile(name.substr(0, hyphen) + "-shared", allFolders())) {
                RuleFile::load(*shared).colour(rule.states);
            }
        }
        return rule;
    }

    std::string whyNotFound(const std::optional<std::string>& cause) const {
        const auto family = unsupportedRuleFamily(text_);
        if (isRuleFilePath(text_)) {
            return "a pattern names its rule without a folder or an extension";
        }
        if (cause && !family && text_.find_first_of("/,") != std::string_view::npos) {
            return *cause;
        }
        std::vector<std::string> folders;
        for (const std::filesystem::path& folder : allFolders()) {
            folders.push_back(folder.string());
        }
        return fmt::format("{}, and there is no {} in {}",
                           family ? *family + " not built in"
                                  : cause.value_or("the name is unknown"),
                           inQuotes(ruleFileStem(text_) + ".rule"), fmt::join(folders, ", "));
    }

    std::string_view text_;
    const RuleSearch& search_;
    /// Their files outrank the common names, and travel with a saved pattern.
    RuleFolders own_;
    RuleFolders installed_;
};

} // namespace

std::shared_ptr<const Rule> parseRule(std::string_view text, const RuleSearch& search) {
    text = trimmed(text);
    if (text.empty()) {
        throw InputError("the rule is empty: expected a name or counts, as in B3/S23");
    }
    return std::make_shared<const Rule>(RuleLookup(text, search).find());
}

} // namespace tessera
