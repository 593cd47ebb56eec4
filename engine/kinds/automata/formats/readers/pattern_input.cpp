#include "kinds/automata/formats/readers/pattern_input.h"

#include "base/errors.h"

#include <fmt/format.h>

#include <array>
#include <cstring>
#include <numeric>
#include <utility>

namespace tessera {
namespace {

constexpr std::size_t kInputBlock = std::size_t{1} << 16U;
constexpr std::size_t kLongestLine = std::size_t{1} << 30U;

/// A no-break space, a zero-width space and a byte order mark.
constexpr std::array<std::pair<std::string_view, std::string_view>, 3> kOddBlanks{
    {{"\xC2\xA0", " "}, {"\xE2\x80\x8B", ""}, {"\xEF\xBB\xBF", ""}}};

} // namespace

bool PatternInput::refill() {
    buffer_.erase(0, std::exchange(next_, 0));
    const std::size_t kept = buffer_.size();
    buffer_.resize(kept + kInputBlock);
    buffer_.resize(kept + source_(std::span(buffer_).subspan(kept)));
    const std::span fresh = std::span(buffer_).subspan(kept);
    beyondAscii_ |= (std::reduce(fresh.begin(), fresh.end(), 0, std::bit_or<>()) & 0x80) != 0;
    return !fresh.empty();
}

std::string_view PatternInput::start() {
    if (buffer_.empty()) {
        refill();
    }
    return buffer_;
}

std::size_t PatternInput::take(std::span<char> bytes) {
    while (buffer_.size() - next_ < bytes.size() && refill()) {
    }
    const std::size_t count = buffer_.copy(bytes.data(), bytes.size(), next_);
    next_ += count;
    return count;
}

std::optional<std::string_view> PatternInput::nextLine() {
    if (std::exchange(afterReturn_, false) && (next_ < buffer_.size() || refill()) &&
        buffer_[next_] == '\n') {
        ++next_;
    }
    // The search also stops at a zero byte, such as the one that follows the buffer.
    std::size_t length = std::strcspn(&buffer_[next_], "\r\n");
    while (next_ + length == buffer_.size() && length <= kLongestLine && refill()) {
        length += std::strcspn(&buffer_[next_ + length], "\r\n");
    }
    if (next_ == buffer_.size()) {
        return std::nullopt;
    }
    ++line_;
    column_ = 1;
    const std::size_t end = next_ + length;
    if (length > kLongestLine) {
        throw InputError("this line passes the limit of 1 GiB");
    }
    if (end < buffer_.size() && buffer_[end] == '\0') {
        column_ += static_cast<Index>(length);
        throw InputError("there is a zero byte here, so this is not a text file in UTF-8");
    }
    afterReturn_ = buffer_[end] == '\r';
    std::string_view line(&buffer_[next_], length);
    next_ = std::min(end + 1, buffer_.size());
    line = beyondAscii_ ? withPlainBlanks(line) : line;
    lineStart_ = line.data();
    return line;
}

std::string_view PatternInput::withPlainBlanks(std::string_view line) {
    for (const auto& [odd, plain] : kOddBlanks) {
        if (line.find(odd) == std::string::npos) {
            continue;
        }
        std::string text;
        for (std::size_t at = line.find(odd); at != std::string::npos; at = line.find(odd)) {
            text.append(line.substr(0, at)).append(plain);
            line.remove_prefix(at + odd.size());
        }
        cleaned_ = text.append(line);
        line = cleaned_;
    }
    return line;
}

std::string_view PatternInput::pointAt(std::string_view part) {
    column_ = part.empty() ? column_ : part.data() - lineStart_ + 1;
    return part;
}

std::string PatternInput::place() const {
    return line_ == 0 ? name_ : fmt::format("{}:{}:{}", name_, line_, column_);
}

} // namespace tessera
