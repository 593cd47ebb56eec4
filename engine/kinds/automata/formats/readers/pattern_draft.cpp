#include "kinds/automata/formats/readers/pattern_draft.h"

#include "kinds/automata/formats/grid_suffix.h"

#include <fmt/format.h>

namespace tessera {
namespace {

constexpr std::size_t kCommentLimit = std::size_t{16} << 20U;

BigCount coordinateIn(std::string_view what, std::string_view text) {
    constexpr std::size_t kMostDigits = 3000;
    const std::string_view number = trimmed(text);
    const std::string_view digits =
        number.substr(number.starts_with('-') || number.starts_with('+') ? 1 : 0);
    const std::optional<BigCount> size =
        digits.size() <= kMostDigits ? BigCount::parse(digits) : std::nullopt;
    if (!size) {
        throw InputError(fmt::format("{} {} must be a whole number of up to 3,000 digits", what,
                                     inQuotes(text)));
    }
    return number.starts_with('-') ? 0 - *size : *size;
}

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
        exactOrigin_ = {coordinateIn("x", value.substr(0, comma)),
                        coordinateIn("y", value.substr(comma + 1))};
        origin_ = Lens{}.reaches({exactOrigin_, {exactOrigin_.x + 1, exactOrigin_.y + 1}})
                      ? Point{exactOrigin_.x.clamped(), exactOrigin_.y.clamped()}
                      : Point{};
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

Pattern PatternDraft::finish(PatternCells cells, bool positioned, const Region& box,
                             const std::optional<Region>& kept) {
    resolve();
    const CellScan* scan = options_.scan;
    if (cells.tree) {
        spoilScan();
    }
    const bool scanned = scan != nullptr && scan->faithful;
    const BigRegion all = scanned ? BigRegion::of(scan->bounds.moved(scan->offset)) : cells.reach();
    requireState(scanned ? scan->highestState : cells.highestState(), input_.name());
    const bool isNear = Lens{}.reaches(all);
    if (!isNear && !cells.tree) {
        throw PlacedError(input_.name(), "cells lie past the limit of 2^48 from the origin");
    }
    const Region near = Lens{}.covering(all);
    Region inside = near.intersected(kept.value_or(near));
    inside = pattern_.grid ? inside.intersected(pattern_.grid->bounds()) : inside;
    if (inside != near || (!isNear && pattern_.grid)) {
        spoilScan();
        const BigCount population = cells.population();
        cells = cells.croppedTo(inside);
        if (const BigCount lost = population - cells.population(); lost > 0) {
            warn(fmt::format("left out {} of the cells, which lie outside the file's grid",
                             formatCount(lost)));
        }
    } else if (!cells.tree && !scanned && near != cells.dense.region()) {
        cells = cells.croppedTo(near);
    }
    pattern_.box = box.united(scanned || cells.tree ? inside : cells.dense.region());
    pattern_.cells = std::move(cells);
    pattern_.positioned = positioned;
    return std::move(pattern_);
}

} // namespace tessera
