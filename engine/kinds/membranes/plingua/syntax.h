#pragma once

// A P-Lingua program as it is written, before its modules and ranges are expanded.

#include "kinds/membranes/system.h"
#include "language/source_text.h"

#include <deque>
#include <functional>
#include <map>
#include <optional>

namespace tessera::membrane::syntax {

/// Of brackets, blocks and calls.
inline constexpr int kNestingLimit = 64;

struct Spot {
    const SourceText* source = nullptr;
    Place place = 0;

    [[noreturn]] void fail(std::string_view cause) const { source->fail(place, cause); }
};

struct Operation {
    enum class Kind : char {
        Number,
        Variable,
        Add = '+',
        Subtract = '-',
        Multiply = '*',
        Divide = '/',
        Remainder = '%'
    };

    Kind kind;
    Spot spot;
    Index number = 0;
    std::string variable;
};

/// In postfix order.
using Expression = std::vector<Operation>;

struct Item {
    Spot spot;
    std::string name;
    std::vector<Expression> indices;
    /// Empty for one.
    Expression count;
};

using Items = std::vector<Item>;

/// A name, or else a number.
struct Label {
    Spot spot;
    std::string name;
    Expression number;
};

/// A pair of square brackets.
struct Bracket {
    Spot spot;
    Charge charge = Charge::Neutral;
    Items items;
    /// After an arrow within the brackets.
    std::optional<Items> products;
    std::vector<Bracket> children;
    std::optional<Label> label;
};

/// Of a rule.
struct Side {
    Items outside;
    std::vector<Bracket> brackets;
};

/// Both ends are included. Without a variable, it is the filter `low <> high`.
struct Range {
    std::string variable;
    Expression low;
    Expression high;
};

struct Statement {
    enum class Kind { Block, Call, Let, Structure, Contents, Rule, Exchange };

    Kind kind = Kind::Block;
    Spot spot;
    /// The last is the outermost.
    std::vector<Range> ranges;
    std::vector<Statement> body;
    /// Of a call, or of `let`.
    std::string name;
    std::vector<Expression> arguments;
    /// Of `@mu` and `@ms`, whose right-hand side is in `right`.
    std::optional<Label> label;
    bool adds = false;
    Side left;
    Side right;
};

struct Module {
    std::vector<std::string> parameters;
    Statement body;
};

struct Program {
    /// The spots point into these. The first is the main file.
    std::deque<SourceText> sources;
    bool isTissue = false;
    std::map<std::string, Module> modules;
};

} // namespace tessera::membrane::syntax
