#pragma once

#include <string>
#include <string_view>

namespace tessera {

// The log holds what is worth knowing, but not worth interrupting the user for. Any thread may
// write to it.

/// Something that was done, such as compiling a kernel.
void logNote(std::string_view text);
/// A failure that Tessera has worked round.
void logProblem(std::string_view text);

/// The last thousand entries, oldest first.
std::string recentLog();
/// From now on, entries also go to standard error.
void echoLog();

} // namespace tessera
