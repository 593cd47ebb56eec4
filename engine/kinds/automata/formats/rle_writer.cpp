#include "kinds/automata/formats/pattern_writer.h"

#include <fmt/format.h>

#include <utility>

namespace tessera {
namespace {

constexpr std::size_t kLineLength = 70;

/// Encodes a rectangle from pieces that come in reading order.
class RleEncoder {
public:
    RleEncoder(const Region& box, std::size_t states) : left_(box.left), next_(box.origin()) {
        constexpr int kLetters = 24;
        symbols_ = states == 2 ? std::vector<std::string>{"b", "o"} : std::vector<std::string>{"."};
        for (int above = 0; symbols_.size() < states; ++above) {
            std::string prefix(above < kLetters ? 0 : 1,
                               static_cast<char>('p' + above / kLetters - 1));
            symbols_.push_back(prefix += static_cast<char>('A' + above % kLetters));
        }
    }

    /// A run is held back, since the next piece may continue it.
    void addRun(Point start, Index length, State state) {
        if (start != next_ || state != state_) {
            put(std::exchange(liveRun_, 0), symbols_[state_]);
            put(start.y - next_.y, "$");
            put(start.x - (start.y == next_.y ? next_.x : left_), symbols_[0]);
        }
        state_ = state;
        liveRun_ += length;
        next_ = {start.x + length, start.y};
    }

    void close() {
        put(liveRun_, symbols_[state_]);
        put(1, "!");
        text_ += '\n';
    }

    std::string takeText() { return std::exchange(text_, {}); }

private:
    void put(Index count, std::string_view symbol) {
        if (count == 0) {
            return;
        }
        const fmt::format_int digits(count);
        const std::size_t digitCount = count > 1 ? digits.size() : 0;
        if (column_ + digitCount + symbol.size() > kLineLength) {
            text_ += '\n';
            column_ = 0;
        }
        text_.append(digits.data(), digitCount) += symbol;
        column_ += digitCount + symbol.size();
    }

    std::vector<std::string> symbols_;
    Index left_;
    Point next_;
    State state_ = 1;
    Index liveRun_ = 0;
    std::size_t column_ = 0;
    std::string text_;
};

} // namespace

void writeRle(const PatternSource& source, const ByteSink& sink) {
    const Region& box = source.box;
    std::string head =
        fmt::format("#CXRLE Pos={},{} Gen={}\n", box.left, box.top, source.generation.digits());
    for (const std::string& comment : source.comments) {
        head += comment + '\n';
    }
    sink(head + fmt::format("x = {}, y = {}, rule = {}{}\n", box.width(), box.height(), source.rule,
                            source.gridSuffix));
    RleEncoder encoder(box, source.states.size());
    for (const Region& piece : piecesOf(box)) {
        source.read(piece).forEachRun(
            [&](Point start, Index length, State state) { encoder.addRun(start, length, state); });
        sink(encoder.takeText());
    }
    encoder.close();
    sink(encoder.takeText() + source.definition);
}

} // namespace tessera
