#pragma once

#include "support/checks.h"

#include <fmt/format.h>

namespace tessera::test {

/// Of three real fields and a whole one. Its values stay finite.
class RandomModel {
public:
    explicit RandomModel(int seed) : dice_(seed), dimensions_(1 + seed % 3) {}

    /// Its sides are at least so long.
    std::string text(Index shortest = 1) {
        std::string text = fmt::format("grid {}\nedges {}\nparam p = 0.37\nfield k: f32 along x = "
                                       "random()\nfield a: f32 = random()\n"
                                       "field b: f64 {} = random() - 0.5\nfield c: f32 = 1e-36 * "
                                       "random()\nfield n: {} = int(900 * random())\n",
                                       eachAxis([&](int axis) {
                                           return std::to_string(
                                               shortest + dice_.between(0, axis == 0 ? 149 : 10));
                                       }),
                                       eachAxis([&](int) {
                                           return oneOf({"torus", "plane", "noflux"});
                                       }),
                                       oneOf({"", "staggered x"}), oneOf({"u8", "i32", "i64"}));
        text += fmt::format("step {} {{ a = clamp({}, -9, 9) c = c[{}] * 0.01 }}\n",
                            oneOf({"", "red"}), value(4), offset());
        text += fmt::format("step {{ b = clamp({}, -9, 9) }}\n", value(4));
        text +=
            fmt::format("step in {} {{ if {} > 0 {{ n = n[{}] * 7 + div(x - 9, 2 * n + 1) }} }}\n",
                        eachAxis([&](int) { return fmt::format("{} .. 99", dice_.between(0, 2)); }),
                        value(2), offset());
        return text + fmt::format("report s = sum({})\nreport m = max({}) + min(n)\nreport q = "
                                  "product(1 + a / 99)\n",
                                  value(2), value(2));
    }

    /// One that a GPU can make in a pass: it reads only near cells, in one to three blocks.
    std::string nearText(int fewestDimensions = 2, int mostDimensions = 3) {
        dimensions_ = static_cast<int>(dice_.between(fewestDimensions, mostDimensions));
        radius_ = dice_.between(1, dimensions_ == 2 ? 3 : 2);
        const Index unit = Index{1} << dice_.between(0, 3);
        const Index longest = dimensions_ == 2 ? 290 : 90;
        const std::string sides = eachAxis([&](int axis) {
            return std::to_string(unit *
                                  dice_.between(32 / unit, (axis == 0 ? longest : 48) / unit));
        });
        const std::string edges = eachAxis([&](int) {
            return oneOf({"torus", "plane", "noflux"});
        });
        const std::array types{oneOf({"f32", "f32", "f16"}), oneOf({"f32", "f64"}),
                               oneOf({"u8", "i32", "i64"})};
        std::string text = fmt::format(
            "grid {0}\nedges {1}\nparam p = 0.37\nfield a: {2} = random()\nfield old: {2}\n"
            "field b: {3} = random()\nfield n: {4} = int(9 * random())\nfield s: u8 = random() < "
            "0.5\n"
            "field k: f32 along y = random()\n",
            sides, edges, types[0], types[1], types[2]);
        for (Index block = dice_.between(1, radius_ == 1 ? 3 : 4 - dimensions_); block > 0;
             --block) {
            const std::string form = oneOf(
                {"step {{ a = 0.2 * (a + a[{0}] + b[{1}]) - p * a[{2}] }}",
                 "step {{ a = a[{0}] / 2 + a[{1}] / 4 + x - y - step }}",
                 "step {{ a = a - old / 2 + k * a[{0}] / 4 old = a }}",
                 "step {{ b = ((a * b + 1)[{0}] - (a * b + 1)[{1}]) / 9 }}",
                 "step red {{ b = (b[{0}] + a[{1}] + n[{2}]) / 4 }}",
                 "step black {{ s = random() < exp(-p * (s[{0}] + s[{1}] + s[{2}])) }}",
                 "step {{ s = mod(s + s[{0}] + s[{1}] + s[{2}] + s[{3}] + s[{4}] + s[{5}], 3) }}",
                 "step {{ n = n[{0}] + 3 * n[{1}] + int(a[{2}]) }}"});
            std::array<std::string, 6> at;
            std::ranges::generate(at, [this] { return offset(); });
            text +=
                fmt::format(fmt::runtime(form), at[0], at[1], at[2], at[3], at[4], at[5]) + '\n';
        }
        return text;
    }

private:
    std::string oneOf(const std::vector<std::string>& texts) {
        return texts[dice_.between(0, std::ssize(texts) - 1)];
    }
    std::string eachAxis(const std::function<std::string(int)>& part) const {
        std::string text = part(0);
        for (int axis = 1; axis < dimensions_; ++axis) {
            text += ", " + part(axis);
        }
        return text;
    }
    std::string offset() {
        return eachAxis([&](int) { return std::to_string(dice_.between(-radius_, radius_)); });
    }
    std::string value(int depth) {
        if (depth == 0) {
            return oneOf({oneOf({"a", "b", "c", "k", "mod(n, 5)"}) + '[' + offset() + ']',
                          "laplacian(a)", oneOf({"p", "0.3", "random()", "(x / 7)", "step"})});
        }
        const std::string form =
            oneOf({"({0} + {1})", "({0} - {1})", "({0} * {1})", "({0} / (1 + abs({1})))",
                   "min({0}, {1})", "(if {0} < 0.4 then {1} else 2)", "(sin({0}) + tanh({1}))",
                   "(sqrt(abs({0})) + floor({1}))", "(exp(-abs({0})) + log(1 + abs({1})))"});
        const std::string first = value(depth - 1);
        return fmt::format(fmt::runtime(form), first, value(depth - 1));
    }

    Dice dice_;
    int dimensions_;
    Index radius_ = 3;
};

} // namespace tessera::test
