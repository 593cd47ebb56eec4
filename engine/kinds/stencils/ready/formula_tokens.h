#pragma once

#include "base/region.h"

#include <string>
#include <vector>

namespace tessera::ready {

/// The words of OpenCL C, without comments. Everything here throws InputError.
class FormulaTokens {
public:
    explicit FormulaTokens(std::string_view text);

    /// Empty at the end.
    std::string_view peek() const;
    std::string_view take();
    bool accept(std::string_view word);
    void expect(std::string_view word);
    std::string takeName();
    [[noreturn]] void expected(std::string_view what) const;

    /// Up to and including `close`, passing over what brackets enclose.
    void skipPast(std::string_view close);
    /// For reading a loop's body again.
    std::size_t position() const { return at_; }
    void moveTo(std::size_t position) { at_ = position; }
    /// Of the next word, from 1.
    Index line() const;

    /// Counts work against the limit that ends an endless loop.
    void spend(Index effort);

private:
    std::string_view text_;
    /// Where the next word starts.
    std::size_t at_;
    Index effort_ = 0;
};

bool startsNumber(std::string_view word);

} // namespace tessera::ready
