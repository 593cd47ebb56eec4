#pragma once

#include "language/source_text.h"

namespace tessera {

struct Token {
    enum class Kind { Name, Number, Text, Symbol, End };

    Kind kind = Kind::End;
    /// A text comes without its quotes.
    std::string text;
    Place place = 0;
};

/// Names, numbers, quoted texts and symbols. Line ends are blanks, and # starts a comment.
class TokenStream {
public:
    explicit TokenStream(const SourceText& source) : source_(source), next_(scan()) {}

    const Token& peek() const { return next_; }
    Token take();
    /// These look for a name or a symbol.
    bool sees(std::string_view word) const {
        return next_.kind != Token::Kind::Text && next_.text == word;
    }
    bool accept(std::string_view word);
    void expect(std::string_view word);
    /// `what` describes it to the user.
    Token expect(Token::Kind kind, std::string_view what);
    [[noreturn]] void expected(std::string_view what) const;

private:
    Token scan();
    std::size_t endOfNumber() const;

    const SourceText& source_;
    Place at_ = 0;
    Token next_;
};

} // namespace tessera
