#include "kinds/membranes/families/formula.h"

#include <fmt/format.h>

#include <set>

namespace tessera::membrane {
namespace {

/// The words of a DIMACS file, without its comments.
class DimacsWords {
public:
    explicit DimacsWords(const SourceText& source) : source_(source), text_(source.text()) {}

    /// Empty at the end. SATLIB's files mark that with %, and go on with rubbish.
    std::string next() {
        for (;;) {
            const std::size_t last = end_;
            start_ = std::min(text_.find_first_not_of(" \t\n", end_), text_.size());
            end_ = std::min(text_.find_first_of(" \t\n", start_), text_.size());
            std::string word = lowerCase(text_.substr(start_, end_ - start_));
            if (word.empty() || word.starts_with('%')) {
                start_ = end_ = last;
                return "";
            }
            if (!word.starts_with('c') || (word == "cnf" && afterP_)) {
                afterP_ = word == "p";
                return word;
            }
            end_ = std::min(text_.find('\n', start_), text_.size());
        }
    }

    Index nextCount(std::string_view what, Index limit) {
        const std::optional<Index> count = parseNumber<Index>(next());
        if (!count || *count < 1 || *count > limit) {
            fail(fmt::format("expected the number of {}, from 1 to the limit of {}", what, limit));
        }
        return *count;
    }

    [[noreturn]] void fail(std::string_view cause) const { source_.fail(start_, cause); }

private:
    const SourceText& source_;
    std::string_view text_;
    std::size_t start_ = 0;
    std::size_t end_ = 0;
    bool afterP_ = false;
};

} // namespace

std::vector<Index> Formula::assignmentIn(Index leaf) const {
    std::vector<Index> assignment;
    for (Index variable = 1; variable <= variables; ++variable) {
        assignment.push_back((leaf >> (variable - 1) & 1) != 0 ? -variable : variable);
    }
    return assignment;
}

Values Formula::answer(const NamedCounts& output, std::span<const Index> solutions) const {
    Values values;
    if (output.contains("yes") || output.contains("no")) {
        values["satisfiable"] = output.contains("yes");
    }
    if (!solutions.empty()) {
        values["assignment"] = assignmentIn(solutions.front());
    }
    return values;
}

Formula readDimacs(const SourceText& source) {
    DimacsWords words(source);
    if (words.next() != "p" || words.next() != "cnf") {
        words.fail("expected a header, as in: p cnf 3 2");
    }
    Formula formula{words.nextCount("variables", kVariableLimit),
                    words.nextCount("clauses", kClauseLimit)};
    Index clause = 1;
    std::set<Index> present;
    for (std::string word = words.next(); !word.empty(); word = words.next()) {
        const std::optional<Index> number = parseNumber<Index>(word);
        if (!number || *number > formula.variables || *number < -formula.variables) {
            words.fail(fmt::format("expected a literal from -{0} to {0}, not {1}",
                                   formula.variables, inQuotes(word)));
        }
        if (clause > formula.clauses) {
            words.fail("the header announces only " + formatCount(formula.clauses, "clause"));
        }
        if (*number == 0) {
            ++clause;
            present.clear();
        } else if (present.insert(*number).second) {
            formula.literals.push_back({clause, std::abs(*number), *number < 0});
        }
    }
    std::ranges::sort(formula.literals, {}, [](const Literal& literal) {
        return std::pair(literal.clause, -literal.variable);
    });
    // The last clause may lack its 0.
    if (const Index found = clause - (present.empty() ? 1 : 0); found < formula.clauses) {
        words.fail(fmt::format("the header announces {}, and the file ends after {}",
                               formatCount(formula.clauses, "clause"), found));
    }
    return formula;
}

} // namespace tessera::membrane
