#include "kinds/automata/formats/readers/run_decoder.h"

#include <fmt/format.h>

namespace tessera {
namespace {

/// A to X are the states from 1, and each prefix adds this many.
constexpr int kCapitals = 24;
constexpr int kPrefixes = 10;
constexpr const char* kPastTheLimit = "a run of live cells passes the limit of 2^48";

/// All zeros for a rare one: GCC 12 loses other defaults in a large constant array.
struct Symbol {
    enum Kind : std::uint8_t { Rare, Letter, Digit };

    Kind kind = Rare;
    std::uint8_t digit = 0;
    State live = 0;
    /// All ones for b and o.
    std::int8_t ifLetter = 0;
};

constexpr auto kSymbols = [] {
    std::array<Symbol, 256> symbols{};
    for (std::uint8_t digit = 0; digit <= 9; ++digit) {
        symbols['0' + digit] = {Symbol::Digit, digit};
    }
    symbols['b'] = {Symbol::Letter, 0, 0, -1};
    symbols['o'] = {Symbol::Letter, 0, 1, -1};
    return symbols;
}();

constexpr bool isStateCapital(char symbol) {
    return symbol >= 'A' && symbol < 'A' + kCapitals;
}

} // namespace

RunDecoder::RunDecoder(PatternInput& input, Dialect dialect, const ReadOptions& options)
    : input_(input), dialect_(dialect), runs_(options) {}

void RunDecoder::startAt(const BigPoint& first) {
    first_ = origin_ = first;
    if (!Lens{}.reaches({first, {first.x + 1, first.y + 1}})) {
        moveOrigin(first);
    }
}

void RunDecoder::moveOrigin(const BigPoint& origin) {
    runs_.moveOrigin(origin_, origin);
    origin_ = origin;
    next_ = {};
}

std::string_view RunDecoder::takeFar(std::string_view text) {
    constexpr std::size_t kMostDigits = 3000;
    const std::size_t end = std::min(text.find_first_not_of("0123456789"), text.size());
    const std::string_view symbol = input_.pointAt(text).substr(end, 1);
    if (end > kMostDigits) {
        throw InputError("a count passes the limit of 3,000 digits");
    }
    if (symbol != "b" && symbol != "." && symbol != "$") {
        throw InputError(symbol.empty() ? "a count this large must be on one line with its symbol"
                                        : kPastTheLimit);
    }
    const BigCount count =
        BigCount::parse(std::to_string(std::exchange(count_, 0)) += text.substr(0, end))
            .value_or(0);
    moveOrigin(symbol == "$" ? BigPoint{first_.x, origin_.y + next_.y + count}
                             : BigPoint{origin_.x + next_.x + count, origin_.y + next_.y});
    return text.substr(end + 1);
}

std::string_view RunDecoder::take(std::string_view text) {
    started_ = true;
    while (!text.empty() && !closed_) {
        text = input_.pointAt(takeCommon(text));
        if (!text.empty() &&
            kSymbols[static_cast<unsigned char>(text.front())].kind == Symbol::Digit) {
            text = takeFar(text);
        } else if (!text.empty()) {
            text.remove_prefix(takeRare(text));
        }
    }
    return text;
}

std::string_view RunDecoder::takeCommon(std::string_view text) {
    const Symbol::Kind firstCommon = dialect_ == Dialect::Rle ? Symbol::Letter : Symbol::Digit;
    Index count = count_;
    Index x = next_.x;
    const Index y = next_.y;
    const char* symbol = text.data();
    // Arithmetic stands in for branches, which a soup's digits and letters would make
    // unpredictable.
    for (; symbol != text.data() + text.size(); ++symbol) {
        const auto [kind, digit, live, ifLetter] = kSymbols[static_cast<unsigned char>(*symbol)];
        if (kind < firstCommon) {
            break;
        }
        const Index length = std::max<Index>(count, 1) & ifLetter;
        const Index longer = (10 * count + digit) & ~ifLetter;
        if (x + longer > kCoordinateLimit && kind == Symbol::Digit) {
            break;
        }
        count = longer;
        runs_.add({x, y}, length, live);
        x += length;
    }
    sawLowerCase_ = sawLowerCase_ || x != next_.x;
    count_ = count;
    next_.x = x;
    return text.substr(symbol - text.data());
}

std::size_t RunDecoder::takeRare(std::string_view text) {
    const char symbol = text.front();
    const int prefix = symbol - (dialect_ == Dialect::Rle ? 'p' : 'a') + 1;
    if (symbol == '.') {
        put(0);
    } else if (isStateCapital(symbol)) {
        put(symbol - 'A' + 1);
    } else if (symbol == '$') {
        advance(next_.y);
        next_.x = 0;
        if (origin_.x != first_.x || next_.y > kCoordinateLimit) {
            moveOrigin({first_.x, origin_.y + next_.y});
        }
    } else if (prefix >= 1 && prefix <= kPrefixes && text.size() > 1 && isStateCapital(text[1])) {
        put(prefix * kCapitals + text[1] - 'A' + 1);
        return 2;
    } else if (prefix >= 1 && prefix <= kPrefixes && dialect_ == Dialect::Rle) {
        put(1);
    } else if (symbol == '!') {
        closed_ = true;
    } else if (symbol != ' ' && symbol != '\t') {
        throw InputError(
            fmt::format("unexpected {}: expected a count, a cell, $ or !", inQuotes({&symbol, 1})));
    } else if (count_ > 0) {
        throw InputError("a count must be followed by its symbol, with no blank between");
    }
    return 1;
}

void RunDecoder::put(int state) {
    if (state >= kStateLimit) {
        throw InputError(fmt::format("state {} is above the limit of 255", state));
    }
    if (places_[state].empty()) {
        places_[state] = input_.place();
    }
    const Point start = next_;
    runs_.add(start, advance(next_.x), static_cast<State>(state));
}

Index RunDecoder::advance(Index& coordinate) {
    const Index count = std::max<Index>(1, std::exchange(count_, 0));
    coordinate += count;
    return count;
}

void RunDecoder::endFile() const {
    if (count_ > 0 && !closed_) {
        throw InputError("the file ends after a count: it may have been cut short");
    }
}

bool RunDecoder::looksCapitalised() const {
    const auto appears = [](const std::string& place) { return !place.empty(); };
    return !sawLowerCase_ && appears(places_['O' - 'A' + 1]) &&
           std::ranges::count_if(places_, appears) == (appears(places_['B' - 'A' + 1]) ? 2 : 1);
}

} // namespace tessera
