#pragma once

#include "base/byte_source.h"

namespace tessera {

/// A file as bytes or as lines. It keeps the place that an error would be about.
class PatternInput {
public:
    PatternInput(ByteSource source, std::string name)
        : source_(std::move(source)), name_(std::move(name)) {}

    const std::string& name() const { return name_; }
    /// The first bytes, as they are. Only before anything is taken.
    std::string_view start();
    /// As a ByteSource does.
    std::size_t take(std::span<char> bytes);

    /// Lines end in LF, CR or both. Byte order marks are dropped, and a web page's odd blanks
    /// become plain ones. The text is valid until the next call.
    std::optional<std::string_view> nextLine();
    /// Makes errors from here on refer to this part of the last line, and returns it.
    std::string_view pointAt(std::string_view part);
    /// "name:line:column", or the name alone before the first line.
    std::string place() const;

private:
    /// Returns false at the end.
    bool refill();
    std::string_view withPlainBlanks(std::string_view line);

    ByteSource source_;
    std::string name_;
    std::string buffer_;
    /// Where the bytes that have not been taken start.
    std::size_t next_ = 0;
    bool afterReturn_ = false;
    /// Whether any byte so far has been beyond ASCII.
    bool beyondAscii_ = false;
    std::string cleaned_;
    const char* lineStart_ = nullptr;
    Index line_ = 0;
    Index column_ = 1;
};

} // namespace tessera
