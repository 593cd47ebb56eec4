#include "kinds/automata/objects/apgcode.h"

#include "base/errors.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/evp.h>
#include <openssl/md5.h>

namespace tessera {
namespace {

constexpr std::string_view kCodeDigits = "0123456789abcdefghijklmnopqrstuvwxyz";
constexpr Index kBandRows = 5;

std::string zerosCode(Index count) {
    constexpr Index kLongestRun = 39;
    std::string code;
    for (; count > kLongestRun; count -= kLongestRun) {
        code += "yz";
    }
    return count < 4 ? code + std::array{"", "0", "w", "x"}.at(count)
                     : code + 'y' + kCodeDigits[count - 4];
}

/// The orientation's bits mirror x, mirror y, and swap them.
std::string orientedCode(const Phase& phase, unsigned orientation) {
    const Region& box = phase.bounds;
    const bool swaps = (orientation & 4U) != 0;
    const Size size = swaps ? Size{box.height(), box.width()} : box.size();
    std::vector<std::uint8_t> columns(size.width * ceilDiv(size.height, kBandRows));
    for (const Phase::Cell& cell : phase.cells) {
        const Index across = (orientation & 1U) != 0 ? box.right - 1 - cell.x : cell.x - box.left;
        const Index down = (orientation & 2U) != 0 ? box.bottom - 1 - cell.y : cell.y - box.top;
        const Point at = swaps ? Point{down, across} : Point{across, down};
        columns[at.y / kBandRows * size.width + at.x] |=
            static_cast<std::uint8_t>(1 << at.y % kBandRows);
    }
    std::string code;
    Index zeros = 0;
    for (Index at = 0; at < std::ssize(columns); ++at) {
        if (at > 0 && at % size.width == 0) {
            code += 'z';
            zeros = 0;
        }
        if (columns[at] == 0) {
            ++zeros;
        } else {
            code += zerosCode(std::exchange(zeros, 0)) + kCodeDigits[columns[at]];
        }
    }
    return code;
}

} // namespace

void ShapeCode::add(const Phase& phase) {
    constexpr double kLargestArea = 40'000;
    constexpr std::size_t kLongestCode = 1280;
    for (unsigned orientation = 0;
         orientation < 8 && phase.bounds.grown(1).size().area() <= kLargestArea; ++orientation) {
        std::string code = orientedCode(phase, orientation);
        if (code.size() <= kLongestCode &&
            (best_.empty() || std::pair(code.size(), code) < std::pair(best_.size(), best_))) {
            best_ = std::move(code);
        }
    }
}

std::string ShapeCode::apgcode(const Identity& identity) const {
    const std::string prefix =
        identity.kind == Identity::Kind::StillLife
            ? fmt::format("s{}", identity.leastPopulation)
            : fmt::format("{}{}", identity.kind == Identity::Kind::Spaceship ? 'q' : 'p',
                          identity.period);
    return best_.empty() ? "ov_" + prefix : fmt::format("x{}_{}", prefix, best_);
}

std::string growthCode(std::span<const Index> populations, Index period) {
    const auto rise = [&](Index from, Index lag) {
        return populations[from + lag] - populations[from];
    };
    Index lag = 1;
    for (Index from = 0; from < period && lag < period;) {
        const bool repeats = rise(from, period) == rise(from + lag, period);
        lag += repeats ? 0 : 1;
        from = repeats ? from + 1 : 0;
    }
    std::array<Index, 3> moments{};
    for (Index from = 0; from < period; ++from) {
        const Index step = rise(from, lag);
        moments = {moments[0] + step, moments[1] + step * step, moments[2] + step * step * step};
    }
    const std::string text = fmt::format("{}#{}", moments[1], moments[2]);
    std::array<unsigned char, MD5_DIGEST_LENGTH> digest{};
    if (EVP_Digest(text.data(), text.size(), digest.data(), nullptr, EVP_md5(), nullptr) != 1) {
        throw Error("OpenSSL has no MD5, which the code of a growing pattern needs");
    }
    return fmt::format("yl{}_{}_{}_{:02x}", period, lag, moments[0], fmt::join(digest, ""));
}

} // namespace tessera
