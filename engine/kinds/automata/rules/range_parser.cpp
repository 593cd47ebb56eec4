#include "base/text.h"
#include "kinds/automata/rules/rule.h"

#include <fmt/format.h>

namespace tessera {
namespace {

/// What a rule's name says, in any of the spellings.
struct RangeSpelling {
    int radius = 1;
    int states = 2;
    bool countsCentre = false;
    CountSet survival;
    CountSet birth;
    std::string neighbourhood = "M";
};

/// Reads a rule from left to right, in upper case and without blanks after commas.
class RangeReader {
public:
    explicit RangeReader(std::string_view text) {
        for (const char letter : trimmed(text)) {
            const bool blank = letter == ' ' || letter == '\t';
            if (!blank || !text_.ends_with(',')) {
                const bool lower = letter >= 'a' && letter <= 'z';
                text_ += lower ? static_cast<char>(letter - 'a' + 'A') : letter;
            }
        }
    }

    std::string_view rest() const { return std::string_view(text_).substr(position_); }

    bool take(std::string_view part) {
        const bool found = rest().starts_with(part);
        position_ += found ? part.size() : 0;
        return found;
    }

    void expect(std::string_view part) {
        if (!take(part)) {
            fail(inQuotes(part));
        }
    }

    /// The digits that start this far ahead.
    std::string_view digits(std::size_t ahead = 0) const {
        const std::string_view text = rest().substr(std::min(ahead, rest().size()));
        return text.substr(0, text.find_first_not_of("0123456789"));
    }

    int number(std::string_view what, int lowest, int highest) {
        const std::string_view text = digits();
        if (text.empty()) {
            fail(what);
        }
        const std::optional<int> value = parseNumber<int>(text);
        if (!value || *value < lowest || *value > highest) {
            throw InputError(fmt::format("{} must be from {} to {}, not {}", what, lowest, highest,
                                         value ? std::to_string(*value) : inQuotes(text)));
        }
        position_ += text.size();
        return *value;
    }

    [[noreturn]] void fail(std::string_view expected) const {
        throw InputError(fmt::format("expected {} {}", expected,
                                     rest().empty() ? "at the end" : "at " + inQuotes(rest())));
    }

private:
    std::string text_;
    std::size_t position_ = 0;
};

/// More than any neighbourhood holds.
constexpr int kRangeCountLimit = 999'999'999;

int readCount(RangeReader& reader) {
    return reader.number("a count", 0, kRangeCountLimit);
}

CountRange ascendingRange(int low, int high) {
    if (low > high) {
        throw InputError(fmt::format("the counts {} to {} are in the wrong order", low, high));
    }
    return {low, high};
}

/// Larger than Life's "34..58".
CountSet readLimits(RangeReader& reader, std::string_view separator) {
    const int low = readCount(reader);
    reader.expect(separator);
    return CountSet({ascendingRange(low, readCount(reader))});
}

/// HROT's "3,5-7", which may be empty.
CountSet readCountList(RangeReader& reader) {
    std::vector<CountRange> ranges;
    for (bool more = !reader.digits().empty(); more;
         more = !reader.digits(1).empty() && reader.take(",")) {
        const int low = readCount(reader);
        if (reader.take("..")) {
            throw InputError("a rule with \"..\" needs M0 or M1 before its S");
        }
        ranges.push_back(ascendingRange(low, reader.take("-") ? readCount(reader) : low));
    }
    return CountSet(std::move(ranges));
}

/// What follows the radius in "5,34,45,34,58".
void readShortForm(RangeReader& reader, RangeSpelling& spelling) {
    spelling.countsCentre = true;
    reader.expect(",");
    spelling.birth = readLimits(reader, ",");
    reader.expect(",");
    spelling.survival = readLimits(reader, ",");
    if (!reader.rest().empty()) {
        reader.fail("the end of the rule");
    }
}

/// What follows the radius in "R5,C0,M1,S34..58,B34..45,NM" or "R2,C2,S3,5-7,B3-4,NN".
void readLetteredForm(RangeReader& reader, RangeSpelling& spelling) {
    reader.expect(",C");
    spelling.states = std::max(2, reader.number("the number of states", 0, kStateLimit));
    const bool hasLimits = reader.take(",M");
    spelling.countsCentre = hasLimits && reader.number("M", 0, 1) == 1;
    reader.expect(",S");
    spelling.survival = hasLimits ? readLimits(reader, "..") : readCountList(reader);
    reader.expect(",B");
    spelling.birth = hasLimits ? readLimits(reader, "..") : readCountList(reader);
    if (reader.take(",N")) {
        spelling.neighbourhood = reader.rest();
    } else if (!reader.rest().empty() && reader.rest() != ",") {
        reader.fail("\",N\" or the end of the rule");
    }
}

std::string countListName(const CountSet& counts) {
    std::string name;
    for (const auto [low, high] : counts.ranges()) {
        name += name.empty() ? "" : ",";
        name += low == high ? std::to_string(low) : fmt::format("{}-{}", low, high);
    }
    return name;
}

/// Larger than Life's spelling where Golly 3.3 knows the rule or M1 needs it, and otherwise HROT's.
std::string rangeRuleName(const RangeSpelling& spelling) {
    const std::string start =
        fmt::format("R{},C{}", spelling.radius, spelling.states == 2 ? 0 : spelling.states);
    const std::string& shape = spelling.neighbourhood;
    const std::vector<CountRange>& survival = spelling.survival.ranges();
    const std::vector<CountRange>& birth = spelling.birth.ranges();
    const bool classic =
        survival.size() == 1 && birth.size() == 1 && (shape == "M" || shape == "N" || shape == "C");
    if (classic || spelling.countsCentre) {
        return fmt::format("{},M{:d},S{}..{},B{}..{},N{}", start, spelling.countsCentre,
                           survival.front().low, survival.front().high, birth.front().low,
                           birth.front().high, shape);
    }
    return fmt::format("{},S{},B{}{}", start, countListName(spelling.survival),
                       countListName(spelling.birth), shape == "M" ? "" : ",N" + shape);
}

void requireCountsWithin(const CountSet& counts, char letter, int highest) {
    if (!counts.ranges().empty() && counts.ranges().back().high > highest) {
        throw InputError(fmt::format("{} has the count {}, but this neighbourhood's highest is {}",
                                     letter, counts.ranges().back().high, highest));
    }
}

/// Substitutes for a rule with B0, under which empty space stays empty. With M1, Golly leaves the
/// one count above `highest` out of the exchange, and so must this.
std::vector<RangeRule::Phase> phasesWithoutB0(const RangeRule::Phase& stated, int highest) {
    const CountSet above({{highest + 1, highest + 1}});
    const CountSet kept = stated.survival.contains(highest + 1) ? above : CountSet{};
    const auto negated = [&](const RangeRule::Phase& phase) {
        return RangeRule::Phase{phase.birth.inverted(highest),
                                phase.survival.inverted(highest).united(kept)};
    };
    const RangeRule::Phase onComplement{stated.survival.reversed(highest),
                                        stated.birth.reversed(highest)};
    if (stated.survival.contains(highest)) {
        return {negated(onComplement)};
    }
    return {negated(stated), onComplement};
}

RangeRule rangeRuleOf(const RangeSpelling& spelling) {
    RangeNeighbourhood neighbourhood =
        parseRangeNeighbourhood(spelling.neighbourhood, spelling.radius);
    const int highest = neighbourhood.highestCount + (spelling.countsCentre ? 1 : 0);
    requireCountsWithin(spelling.survival, 'S', highest);
    requireCountsWithin(spelling.birth, 'B', highest);

    std::vector<RangeRule::Phase> phases{{spelling.birth, spelling.survival}};
    if (spelling.birth.contains(0)) {
        if (spelling.states > 2) {
            throw InputError("B0 is not allowed with more than two states");
        }
        phases = phasesWithoutB0(phases.front(), neighbourhood.highestCount);
    }
    if (neighbourhood.addsCentre && !spelling.countsCentre) {
        for (RangeRule::Phase& phase : phases) {
            phase.survival = phase.survival.shifted(1);
        }
    }
    return {spelling.radius, spelling.states, std::move(neighbourhood.weights), std::move(phases)};
}

} // namespace

std::optional<Rule> RangeRule::parse(std::string_view text) {
    RangeReader reader(text);
    const bool lettered = reader.take("R");
    const std::size_t radiusDigits = reader.digits().size();
    if (radiusDigits == 0 || !reader.rest().substr(radiusDigits).starts_with(',')) {
        return std::nullopt;
    }
    RangeSpelling spelling{.radius = reader.number("the radius", 1, RangeRule::kRadiusLimit)};
    (lettered ? readLetteredForm : readShortForm)(reader, spelling);

    Rule rule{.name = rangeRuleName(spelling), .dynamics = rangeRuleOf(spelling)};
    rule.states.resize(spelling.states);
    return rule;
}

} // namespace tessera
