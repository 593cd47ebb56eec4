#include "kinds/automata/formats/pattern_writer.h"

#include "kinds/automata/quadtree/tree_measures.h"

#include <fmt/format.h>

#include <utility>

namespace tessera {
namespace {

constexpr std::size_t kLineLength = 70;

/// Encodes a rectangle from runs that come in reading order.
template <class Coordinate> class RleEncoder {
public:
    RleEncoder(const Coordinate& left, Coordinate top, std::size_t states, const ByteSink& sink)
        : sink_(sink), left_(left), x_(left), y_(std::move(top)) {
        constexpr int kLetters = 24;
        symbols_ = states == 2 ? std::vector<std::string>{"b", "o"} : std::vector<std::string>{"."};
        for (int above = 0; symbols_.size() < states; ++above) {
            std::string prefix(above < kLetters ? 0 : 1,
                               static_cast<char>('p' + above / kLetters - 1));
            symbols_.push_back(prefix += static_cast<char>('A' + above % kLetters));
        }
    }

    /// A run is held back, since the next piece may continue it.
    void addRun(const Coordinate& x, const Coordinate& y, Index length, State state) {
        constexpr std::size_t kPortionBytes = 1 << 20;
        if (x != x_ || y != y_ || state != state_) {
            put(std::exchange(liveRun_, 0), symbols_[state_]);
            put(y - y_, "$");
            put(x - (y == y_ ? x_ : left_), symbols_[0]);
        }
        state_ = state;
        liveRun_ += length;
        x_ = x + length;
        y_ = y;
        if (text_.size() > kPortionBytes) {
            sink_(std::exchange(text_, {}));
        }
    }

    void close() {
        put(liveRun_, symbols_[state_]);
        put(1, "!");
        sink_(text_ += '\n');
    }

private:
    static fmt::format_int digitsOf(Index count) { return fmt::format_int(count); }
    static std::string digitsOf(const mpz_class& count) { return count.get_str(); }

    void put(const Coordinate& count, std::string_view symbol) {
        if (count == 0) {
            return;
        }
        const auto digits = digitsOf(count);
        const std::size_t digitCount = count > 1 ? digits.size() : 0;
        if (column_ + digitCount + symbol.size() > kLineLength) {
            text_ += '\n';
            column_ = 0;
        }
        text_.append(digits.data(), digitCount) += symbol;
        column_ += digitCount + symbol.size();
    }

    const ByteSink& sink_;
    std::vector<std::string> symbols_;
    Coordinate left_;
    /// The cell after the last run.
    Coordinate x_;
    Coordinate y_;
    State state_ = 1;
    Index liveRun_ = 0;
    std::size_t column_ = 0;
    std::string text_;
};

} // namespace

void writeRle(const PatternSource& source, const ByteSink& sink) {
    const BigRegion live = source.tree ? liveBoundsOf(*source.tree) : BigRegion{};
    const bool isVast = !Lens{}.reaches(live);
    const BigRegion box = isVast ? live : BigRegion::of(source.box);
    std::string head = fmt::format("#CXRLE Pos={},{} Gen={}\n", box.first.x.digits(),
                                   box.first.y.digits(), source.generation.digits());
    for (const std::string& comment : source.comments) {
        head += comment + '\n';
    }
    sink(head + fmt::format("x = {}, y = {}, rule = {}{}\n", box.width().digits(),
                            box.height().digits(), source.rule, source.gridSuffix));
    if (isVast) {
        RleEncoder encoder(box.first.x.number(), box.first.y.number(), source.states.size(), sink);
        TreeRuns<mpz_class>(*source.tree, std::bind_front(&RleEncoder<mpz_class>::addRun, &encoder))
            .run();
        encoder.close();
    } else {
        RleEncoder encoder(source.box.left, source.box.top, source.states.size(), sink);
        forEachRun(source, [&](Index x, Index y, Index length, State state) {
            encoder.addRun(x, y, length, state);
        });
        encoder.close();
    }
    sink(source.definition);
}

} // namespace tessera
