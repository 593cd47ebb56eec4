#include "kinds/stencils/ready/model_draft.h"

namespace tessera::ready {

const std::vector<ExtraFunction>& extraFunctions() {
    static const std::vector<ExtraFunction> kFunctions{
        // OpenCL's. Its fmin, fmax and clamp drop a NaN.
        {"fmin", "(p, q) = if q < p or p != p then q else p"},
        {"fmax", "(p, q) = if q > p or p != p then q else p"},
        {"fclamp", "(v, low, high) = min(high, if v > low then v else low)"},
        {"sign", "(v) = if v > 0 then 1 else if v < 0 then {0}(-1) else 0"},
        {"threshold", "(edge, v) = if v < edge then {0}(0) else 1"},
        {"mix", "(p, q, t) = p + (q - p) * t"},
        {"mad", "(p, q, r) = p * q + r"},
        {"hermite", "(t) = t * t * (3 - 2 * t)"},
        {"smoothstep",
         "(low, high, v) = hermite(fclamp((v - low) / (high - low), 0, 1))",
         {"hermite", "fclamp"}},
        {"ceil", "(v) = -floor(-v)"},
        {"trunc", "(v) = if v < 0 then -floor(-v) else floor(v)"},
        {"round", "(v) = trunc(v) + trunc(2 * (v - trunc(v)))", {"trunc"}},
        {"fmod", "(p, q) = p - q * trunc(p / q)", {"trunc"}},
        {"hypot", "(p, q) = sqrt(p * p + q * q)"},
        {"rsqrt", "(v) = 1 / sqrt(v)"},
        {"power", "(v, n) = (if v < 0 and mod(n, 2) == 1 then {0}(-1) else 1)\n"
                  "    * pow(if floor(n) == n then abs(v) else v, n)"},
        {"exp2", "(v) = pow(2, v)"},
        {"exp10", "(v) = pow(10, v)"},
        {"log2", "(v) = log(v) / log(2)"},
        {"log10", "(v) = log(v) / log(10)"},
        {"tan", "(v) = sin(v) / cos(v)"},
        {"cosh", "(v) = (exp(v) + exp(-v)) / 2"},
        {"sinh", "(v) = tanh(v) * cosh(v)", {"cosh"}},
        // Two halvings bring an angle below pi / 16, where the series suffices for a double.
        {"tan_of_half", "(t) = t / (1 + sqrt(1 + t * t))"},
        {"atan_series", "(t) = sum((-1)^n / (2 * n + 1) * t^(2 * n + 1) for n in 0 .. 10)"},
        {"atan_octant",
         "(t) = 4 * atan_series(tan_of_half(tan_of_half(t)))",
         {"tan_of_half", "atan_series"}},
        {"atan_quadrant",
         "(p, q) = if p == 0 then 0\n"
         "    else abs((if p > q then {0}(pi / 2) else 0) - atan_octant(min(p, q) / max(p, q)))",
         {"atan_octant"}},
        {"atan2",
         "(p, q) = (if p < 0 then {0}(-1) else 1)\n"
         "    * abs((if q < 0 then {0}(pi) else 0) - atan_quadrant(abs(p), abs(q)))",
         {"atan_quadrant"}},
        {"atan", "(v) = atan2(v, 1)", {"atan2"}},
        {"asin", "(v) = atan2(v, sqrt((1 - v) * (1 + v)))", {"atan2"}},
        {"acos", "(v) = atan2(sqrt((1 - v) * (1 + v)), v)", {"atan2"}},

        // The generator's. Points are floats, which decides the cells on a shape's border.
        {"distance_to", "(px, py, pz) = sqrt(({1} - f64(f32(px) * {4}))^2\n"
                        "    + ({2} - f64(f32(py) * {5}))^2 + ({3} - f64(f32(pz) * {6}))^2)"},
        {"longest_side", "() = max({4}, max({5}, {6}))"},
        {"between", "(share, low, high) = f32(share) >= low and f32(share) <= high"},
        {"span_of", "(px, py, pz) = sqrt((px * {4})^2 + (py * {5})^2 + (pz * {6})^2)"},
        {"way_along",
         "(px, py, pz, vx, vy, vz) = (({1} / {4} - px) * vx\n"
         "    + ({2} / {5} - py) * vy + ({3} / {6} - pz) * vz) / (vx^2 + vy^2 + vz^2)"},
        // Gradient noise in the plane of x and y. `random()` cannot be asked about another place.
        {"scramble", "(n) = mod(div(n * n * 6364136223846793005 + n, 65536), 4294967291)"},
        {"noise_slope", "(n, u, v) = (mod(n, 3) - 1) * u + (mod(div(n, 3), 3) - 1) * v"},
        {"noise_fade", "(t) = t^3 * (t * (6 * t - 15) + 10)"},
        {"noise_corner",
         "(u, v, i, j, seed) = noise_fade(1 - abs(u - i)) * noise_fade(1 - abs(v - j))\n"
         "    * noise_slope(scramble(scramble(scramble(seed) + int(i)) + int(j)), u - i, v - j)",
         {"scramble", "noise_slope", "noise_fade"}},
        {"noise_layer",
         "(u, v, seed) =\n"
         "    sum(noise_corner(u, v, floor(u) + i, floor(v) + j, seed) for i in 0 .. 1 for j in 0 "
         ".. 1)",
         {"noise_corner"}},
        {"perlin_noise",
         "(scale, octaves, seed) = clamp(0.5 + 0.5 * sum(\n"
         "    noise_layer({1} * 2^n / scale, {2} * 2^n / scale, 64 * int(seed) + n) / 2^n\n"
         "    for n in 0 .. octaves - 1), 0, 1)",
         {"noise_layer"}}};
    return kFunctions;
}

} // namespace tessera::ready
