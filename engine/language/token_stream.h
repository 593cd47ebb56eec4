#pragma once

#include "language/precedence.h"
#include "language/source_text.h"

#include <array>
#include <memory>

namespace tessera {

struct Token {
    enum class Kind { Name, Number, Text, Symbol, End };

    Kind kind = Kind::End;
    /// The token's spelling. A quoted text comes without its quotes.
    std::string text;
    Place place = 0;
};

/// How one language's words differ from another's.
struct Lexicon {
    /// What starts a comment that ends with its line.
    std::string_view lineComment;
    /// Whether the language has C's block comments.
    bool blockComments = false;
    /// The symbols, separated by spaces. A symbol must come after any longer one that it begins.
    std::string_view symbols;
    /// Whether a text may span lines, and hold a quote after a backslash.
    bool longTexts = false;
    int deepestNesting = 64;
};

/// Names, numbers, quoted texts and symbols. Line ends are blanks.
class TokenStream {
public:
    TokenStream(const SourceText& source, const Lexicon& lexicon)
        : source_(source), lexicon_(lexicon), next_(scan()) {}

    const Token& peek() const { return next_; }
    Token take();
    /// Just past the last token that was taken.
    Place takenUpTo() const { return takenUpTo_; }
    /// `sees`, `accept` and `expect` match a name or a symbol, never a quoted text.
    bool sees(std::string_view word) const {
        return next_.kind != Token::Kind::Text && next_.text == word;
    }
    /// The list has a blank before and after every word.
    bool seesOneOf(std::string_view list) const {
        return next_.kind != Token::Kind::Text && isListed(next_.text, list);
    }
    bool accept(std::string_view word);
    void expect(std::string_view word);
    /// Takes a token of this kind, or fails. `what` describes it in the message.
    Token expect(Token::Kind kind, std::string_view what);
    [[noreturn]] void expected(std::string_view what) const;
    /// Makes the token at this place the next one.
    void moveTo(Place place);

    /// While the result lives, the parser is one level deeper. The limit guards the call stack.
    [[nodiscard]] std::unique_ptr<int, void (*)(int*)> deeper();
    template <class Parse> auto nested(const Parse& parse) {
        const auto level = deeper();
        return parse();
    }

private:
    Token scan();
    void skipBlanksAndComments();
    std::size_t endOfNumber() const;
    Token scanText();

    const SourceText& source_;
    Lexicon lexicon_;
    Place at_ = 0;
    Place takenUpTo_ = 0;
    int nesting_ = 0;
    Token next_;
};

/// The first tokens of a text that may be in any language, for recognising it. Past the end, or
/// past anything that is no token, they are of the kind End.
std::array<Token, 3> openingTokens(std::string_view start, const Lexicon& lexicon);

} // namespace tessera
