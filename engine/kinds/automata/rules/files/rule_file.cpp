#include "kinds/automata/rules/files/rule_file.h"

#include "base/text.h"
#include "kinds/automata/rules/files/rule_lines.h"

#include <fmt/format.h>

#include <list>
#include <mutex>

namespace tessera {
namespace {

constexpr std::size_t kRuleFileByteLimit = std::size_t{16} << 20U;

void checkRuleFileSize(std::string_view source, std::uintmax_t bytes) {
    if (bytes > kRuleFileByteLimit) {
        throw InputError(fmt::format("{} is {}, and the limit for a rule file is {}", source,
                                     formatBytes(static_cast<double>(bytes)),
                                     formatBytes(kRuleFileByteLimit)));
    }
}

/// At the heading of the first section that has one of these names.
std::optional<RuleLines> findRuleSection(const RuleFile& file,
                                         std::initializer_list<std::string_view> names) {
    for (RuleLines lines(file.text, file.source); lines.nextSection();) {
        if (std::ranges::count(names, lowerCase(lines.words("").front())) != 0) {
            return lines;
        }
    }
    return std::nullopt;
}

TreeRule buildRuleTree(const RuleFile& file) {
    if (file.bare != RuleFile::Bare::No) {
        const RuleLines lines(file.text, file.source);
        return file.bare == RuleFile::Bare::Table ? readRuleTable(lines) : readRuleTree(lines);
    }
    const std::optional<RuleLines> section = findRuleSection(file, {"@table", "@tree"});
    if (!section) {
        throw InputError(fmt::format("{} has no @TABLE or @TREE section", file.source));
    }
    return lowerCase(section->line()).starts_with("@table") ? readRuleTable(*section)
                                                            : readRuleTree(*section);
}

/// A scan of a folder meets the same few rules again and again, on several threads.
TreeRule rememberedRuleTree(const RuleFile& file) {
    struct Built {
        std::string text;
        RuleFile::Bare bare;
        TreeRule tree;
    };
    constexpr std::size_t kRemembered = 8;
    static std::mutex mutex;
    static std::list<Built> recent;

    // Held while building, so that a tree is built once and its memory limit is the process's.
    const std::scoped_lock lock(mutex);
    const auto known = std::ranges::find_if(recent, [&](const Built& built) {
        return built.bare == file.bare && built.text == file.text;
    });
    if (known != recent.end()) {
        recent.splice(recent.begin(), recent, known);
    } else {
        recent.push_front({file.text, file.bare, buildRuleTree(file)});
        if (recent.size() > kRemembered) {
            recent.pop_back();
        }
    }
    return recent.front().tree;
}

void nameRuleStates(const RuleFile& file, std::vector<StateStyle>& states) {
    std::optional<RuleLines> lines = findRuleSection(file, {"@names"});
    while (lines && lines->next()) {
        const auto& words = lines->words("");
        const auto state = parseNumber<std::size_t>(words.front());
        if (state && *state < states.size() && words.size() > 1) {
            states[*state].name.assign(words[1].begin(), words.back().end());
        }
    }
}

/// The numbers from 0 to 255 that a line starts with.
std::vector<std::uint8_t> leadingColourNumbers(RuleLines& lines) {
    std::vector<std::uint8_t> numbers;
    for (const std::string_view word : lines.words(",")) {
        const auto number = parseNumber<std::uint8_t>(word);
        if (!number) {
            break;
        }
        numbers.push_back(*number);
    }
    return numbers;
}

void spreadColourGradient(const std::vector<std::uint8_t>& ends, std::vector<StateStyle>& states) {
    const Index steps = std::max<Index>(std::ssize(states) - 2, 1);
    for (Index step = 0; step + 1 < std::ssize(states); ++step) {
        const auto channel = [&](std::size_t index) {
            return static_cast<std::uint8_t>(
                (ends[index] * (steps - step) + ends[index + 3] * step) / steps);
        };
        states[step + 1].colour = Colour{channel(0), channel(1), channel(2)};
    }
}

/// Text that another reader finds under this name: it starts with the name's @RULE line.
std::string ruleDefinitionOf(const RuleFile& file, const std::string& name) {
    const std::optional<RuleLines> heading = findRuleSection(file, {"@rule"});
    const std::optional<RuleLines> dynamics = findRuleSection(file, {"@table", "@tree"});
    const bool leads = heading && dynamics && heading->rest().size() > dynamics->rest().size();
    constexpr std::array kBareHeadings{"", "@TABLE\n", "@TREE\n"};
    return fmt::format("@RULE {}\n{}{}", name,
                       kBareHeadings.at(static_cast<std::size_t>(file.bare)),
                       leads ? heading->rest() : RuleLines(file.text, file.source).rest());
}

} // namespace

RuleFile RuleFile::load(const std::filesystem::path& path) {
    std::error_code error;
    const std::uintmax_t bytes = std::filesystem::file_size(path, error);
    if (error) {
        throw InputError(fmt::format("cannot read {}: {}", path.string(), error.message()));
    }
    checkRuleFileSize(path.string(), bytes);
    std::optional<std::string> text = readFile(path);
    if (!text) {
        throw InputError(fmt::format("cannot read {}: {}", path.string(), systemMessage(errno)));
    }
    RuleFile file{std::move(*text), path.string()};
    if (const std::string kind = lowerCase(path.extension().string()); kind != ".rule") {
        file.bare = kind == ".table" ? Bare::Table : Bare::Tree;
    }
    return file;
}

std::string RuleFile::declaredName() const {
    std::optional<RuleLines> heading = findRuleSection(*this, {"@rule"});
    return heading && heading->words("").size() > 1 ? std::string(heading->words("")[1]) : "";
}

Rule RuleFile::read(const std::string& name) const {
    checkRuleFileSize(source, text.size());
    if (text.find('\0') != std::string::npos) {
        throw InputError(
            fmt::format("{} is UTF-16 or not text at all: save it as UTF-8 text", source));
    }
    TreeRule tree = rememberedRuleTree(*this);
    std::vector<StateStyle> states(tree.states);
    nameRuleStates(*this, states);
    colour(states);
    return {name, std::move(tree), std::move(states), ruleDefinitionOf(*this, name),
            StateMeaning::Own};
}

bool RuleFile::colour(std::vector<StateStyle>& states) const {
    // As in Golly, a line that makes no sense here is no reason to refuse the rule.
    std::optional<RuleLines> lines = findRuleSection(*this, {"@colors", "@colours"});
    while (lines && lines->next()) {
        const std::vector<std::uint8_t> numbers = leadingColourNumbers(*lines);
        if (numbers.size() >= 6) {
            spreadColourGradient(numbers, states);
        } else if (numbers.size() >= 4 && numbers[0] < states.size()) {
            states[numbers[0]].colour = Colour{numbers[1], numbers[2], numbers[3]};
        }
    }
    return lines.has_value();
}

} // namespace tessera
