#include "kinds/automata/formats/readers/pattern_draft.h"

#include "kinds/automata/formats/grid_suffix.h"

#include <fmt/format.h>

namespace tessera {
namespace {

constexpr std::size_t kCommentLimit = std::size_t{16} << 20U;

} // namespace

Index wholeNumber(std::string_view what, std::string_view digits, Index least, Index most) {
    const auto value = parseNumber<Index>(trimmed(digits));
    if (!value || *value < least || *value > most) {
        throw InputError(fmt::format("{} {} must be a whole number from {} to {}", what,
                                     inQuotes(digits), formatCount(least), formatCount(most)));
    }
    return *value;
}

PatternDraft::PatternDraft(PatternInput& input, const ReadOptions& options,
                           std::optional<std::filesystem::path> folder)
    : input_(input), options_(options), folder_(std::move(folder)) {}

void PatternDraft::warn(std::string_view warning) {
    std::string text = fmt::format("{}: {}", input_.name(), warning);
    if (std::ranges::count(pattern_.warnings, text) == 0) {
        pattern_.warnings.push_back(std::move(text));
    }
}

void PatternDraft::spoilScan() const {
    if (options_.scan != nullptr) {
        options_.scan->faithful = false;
    }
}

void PatternDraft::countText(std::size_t bytes) {
    textBytes_ += bytes;
    if (textBytes_ > kCommentLimit) {
        throw InputError("the comments and the rule pass the limit of 16 MiB");
    }
}

void PatternDraft::addComment(std::string comment) {
    countText(comment.size() + sizeof(std::string));
    pattern_.comments.push_back(std::move(comment));
}

void PatternDraft::addProse(std::string_view prose) {
    if (prose.starts_with("CXRLE ")) {
        takeSettings(prose);
    } else if (prose.starts_with("CXRULE|")) {
        attachRuleLine(prose.substr(prose.find('|') + 1));
    } else {
        addComment(commentOf(prose));
    }
}

void PatternDraft::attachRuleLine(std::string_view line) {
    countText(line.size() + 1);
    attachedRule_.append(line) += '\n';
}

void PatternDraft::takeSettings(std::string_view settings) {
    const std::string lower = lowerCase(settings);
    const std::array starts{lower.find("pos="), lower.find("gen="), lower.find("rule=")};
    const auto valueAt = [&](std::size_t start) {
        std::size_t end = settings.size();
        for (const std::size_t other : starts) {
            end = other > start ? std::min(end, other) : end;
        }
        return input_.pointAt(trimmed(settings.substr(0, end).substr(lower.find('=', start) + 1)));
    };
    const auto [position, generation, rule] = starts;
    if (position != std::string::npos) {
        const std::string_view value = valueAt(position);
        const std::size_t comma = value.find(',');
        if (comma == std::string::npos) {
            throw InputError("expected a position like Pos=-1,-1");
        }
        origin_ = Point{wholeNumber("x", value.substr(0, comma)),
                        wholeNumber("y", value.substr(comma + 1))};
    }
    if (generation != std::string::npos) {
        setGeneration(valueAt(generation));
    }
    if (rule != std::string::npos) {
        setRule(std::string(valueAt(rule)));
    }
}

void PatternDraft::setGeneration(std::string_view digits) {
    const std::optional<BigCount> generation =
        BigCount::parse(digits.substr(digits.starts_with('+') ? 1 : 0));
    if (!generation) {
        throw InputError(
            fmt::format("the generation must be a whole number, 0 or more, of up to {}, not {}",
                        formatCount(BigCount::kMostDigits, "digit"), inQuotes(digits)));
    }
    pattern_.generation = *generation;
}

void PatternDraft::setRule(std::string text) {
    ruleText_ = std::move(text);
    rulePlace_ = input_.place();
}

const Pattern& PatternDraft::resolve() {
    if (std::exchange(resolved_, true)) {
        return pattern_;
    }
    try {
        pattern_.grid = gridInRule(ruleText_);
        const bool named = !ruleText_.empty() && !ruleText_.starts_with(':');
        const auto [rule, grid] = parseRuleOnGrid(named ? ruleText_ : Rule{}.name + ruleText_,
                                                  {.attached = attachedRule_, .folder = folder_});
        pattern_.rule = rule;
        pattern_.grid = grid;
    } catch (const InputError& error) {
        if (options_.needsRule) {
            throw PlacedError(rulePlace_, error.what());
        }
    }
    return pattern_;
}

void PatternDraft::requireState(State state, const std::string& place) const {
    if (options_.needsRule && state >= pattern_.rule->stateCount()) {
        throw PlacedError(place,
                          fmt::format("there are cells in state {}, but {} has only {} states",
                                      state, pattern_.rule->name, pattern_.rule->stateCount()));
    }
}

Pattern PatternDraft::finish(Bitmap cells, bool positioned, const Region& box,
                             const std::optional<Region>& kept) {
    resolve();
    const CellScan* scan = options_.scan;
    const bool scanned = scan != nullptr && scan->faithful;
    const Region all = scanned ? scan->bounds.moved(scan->offset) : cells.region();
    requireState(scanned ? scan->highestState : cells.highestState(), input_.name());
    if (!Region{}.grown(kCoordinateLimit).contains(all)) {
        throw PlacedError(input_.name(), "cells lie past the limit of 2^48 from the origin");
    }
    Region inside = all.intersected(kept.value_or(all));
    inside = pattern_.grid ? inside.intersected(pattern_.grid->bounds()) : inside;
    if (scan != nullptr && !inside.contains(all)) {
        spoilScan();
    } else if (scan == nullptr && inside != all) {
        const Index population = cells.population();
        cells = cells.cropped(inside);
        if (const Index lost = population - cells.population(); lost > 0) {
            warn(fmt::format("left out {} of the cells, which lie outside the file's grid",
                             formatCount(lost)));
        }
    }
    const Region live = cells.liveBounds();
    pattern_.cells = live == cells.region() ? std::move(cells) : cells.cropped(live);
    pattern_.box = box.united(scanned ? all : live);
    pattern_.positioned = positioned;
    return std::move(pattern_);
}

} // namespace tessera
