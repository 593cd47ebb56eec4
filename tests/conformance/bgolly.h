#pragma once

#include "base/files.h"
#include "kinds/automata/formats/pattern.h"

namespace tessera::test {

/// Golly's command line, as an oracle. The variable BGOLLY can name another build of it.
class Bgolly {
public:
    static bool isInstalled();
    /// Where the Debian package keeps its Patterns and Rules.
    static constexpr const char* kFolder = "/usr/share/golly";

    /// `pattern` is what Tessera reads in the file, which only picks Golly's algorithm. Rule files
    /// are sought beside the file if one is there, and otherwise among Golly's own.
    Bgolly(std::filesystem::path file, const Pattern& pattern);

    /// Just the live cells, where they lie after each of these rising numbers of steps.
    std::vector<Bitmap> cellsAfter(const std::vector<Index>& steps) const;

private:
    std::string run(const std::filesystem::path& file, std::vector<std::string> options,
                    const std::string& input = {}) const;
    /// From the state after `done` steps to that after `steps`, which it saves and reads.
    Bitmap advanced(const std::filesystem::path& from, Index done, Index steps,
                    const std::filesystem::path& to) const;
    std::vector<Point> cornersAfter(const std::vector<Index>& steps) const;

    std::filesystem::path file_;
    std::vector<std::string> command_;
    Index generation_;
    bool bounded_;
    bool hashing_ = false;
    TemporaryFolder folder_;
};

} // namespace tessera::test
