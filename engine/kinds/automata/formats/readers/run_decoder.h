#pragma once

#include "kinds/automata/formats/readers/pattern_input.h"
#include "kinds/automata/formats/readers/run_collector.h"

namespace tessera {

/// Decodes the counts and symbols of an RLE or MCell file, a line at a time.
class RunDecoder {
public:
    enum class Dialect { Rle, MCell };

    RunDecoder(PatternInput& input, Dialect dialect, const ReadOptions& options);

    /// Says where the first cell lies, in case the pattern passes kCoordinateLimit.
    void startAt(const BigPoint& first);
    /// Takes a part of the input's last line, and returns what follows the closing '!'.
    std::string_view take(std::string_view text);
    void endFile() const;

    bool started() const { return started_; }
    /// Whether the closing '!' has come.
    bool closed() const { return closed_; }
    /// With the first cell at the origin.
    RunCollector& runs() { return runs_; }
    /// Whether its cells are all B and O, as if a two-state file had been put in capitals.
    bool looksCapitalised() const;
    /// Where each state first appears, as "name:line:column". Empty if it never does.
    const std::string& placeOf(State state) const { return places_.at(state); }

private:
    /// Takes digits, b and o, and returns the rest.
    std::string_view takeCommon(std::string_view text);
    /// Takes one other symbol, and returns its length.
    std::size_t takeRare(std::string_view text);
    /// Takes the rest of a count that passes kCoordinateLimit, and its symbol. Returns what
    /// follows.
    std::string_view takeFar(std::string_view text);
    void moveOrigin(const BigPoint& origin);
    void put(int state);
    /// Uses up the count, moving a coordinate on by it.
    Index advance(Index& coordinate);

    PatternInput& input_;
    Dialect dialect_;
    RunCollector runs_;
    /// Where the pattern starts, and where `next_` counts from.
    BigPoint first_;
    BigPoint origin_;
    Point next_;
    Index count_ = 0;
    bool started_ = false;
    bool closed_ = false;
    bool sawLowerCase_ = false;
    std::array<std::string, kStateLimit> places_;
};

} // namespace tessera
