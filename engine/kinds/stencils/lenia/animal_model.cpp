// An animal's world, written in the stencil language.

#include "fields/host_cells.h"
#include "kinds/stencils/lenia/animals.h"

#include <fmt/format.h>

#include <bit>

namespace tessera::lenia {
namespace {

constexpr std::array kRingShapes{"((4 * q * (1 - q))^2)^2",
                                 "if q > 0 then exp(4 - 1 / (q * (1 - q))) else 0",
                                 "if q >= 0.25 and q <= 0.75 then 1.0 else 0.0",
                                 "if q < 0.25 then 0.5 else if q <= 0.75 then 1.0 else 0.0"};
constexpr std::array kGrowths{"2 * (max(0, 1 - (u - m)^2 * (1 / (9 * s^2)))^2)^2 - 1",
                              "2 * exp((u - m)^2 * (-1 / (2 * s^2))) - 1",
                              "f32(if abs(u - m) <= s then 1 else -1)"};

/// Room to move, in a size that transforms quickly.
std::vector<Index> gridFor(const Animal& animal, const Triple& size) {
    const bool isSolid = size[2] > 1;
    const double reach = animal.radius * std::ranges::max(animal.kernels, {}, &Kernel::reach).reach;
    const Index least = std::max<Index>(isSolid ? 64 : 256,
                                        std::ranges::max(size) + static_cast<Index>(2 * reach) + 1);
    std::vector<Index> sides(isSolid ? 3 : 2,
                             static_cast<Index>(std::bit_ceil(static_cast<std::size_t>(least))));
    return sides;
}

/// The declarations of a kernel, whose names have this ending.
std::string kernelText(const Kernel& kernel, const std::string& ending) {
    return fmt::format(R"(
param centre{0} = {1} in {2} .. {3}
param spread{0} = {4} in {5} .. {6}
const rings{0} = [{7:#}]
function shape{0}(q) = {8}
function kernel{0}() = weight(rings{0}(int(min(distance() * {9} / {10:#}, {9} - 1))), shape{0}(fraction(distance() * {9} / {10:#})), distance() / {10:#})
)",
                       ending, kernel.centre, std::min(0.0, kernel.centre),
                       std::max(1.0, kernel.centre), kernel.spread, std::min(0.001, kernel.spread),
                       std::max(0.2, kernel.spread), fmt::join(kernel.rings, ", "),
                       kRingShapes.at(kernel.shape - 1), kernel.rings.size(), kernel.reach);
}

std::string endingOf(const Animal& animal, Index kernel) {
    return animal.kernels.size() > 1 ? std::to_string(kernel + 1) : "";
}

/// A channel grows by the weighted mean of the kernels that lead to it.
std::string updateText(const Animal& animal, Index channel) {
    double total = 0;
    for (const Kernel& kernel : animal.kernels) {
        total += kernel.to == channel ? kernel.weight : 0;
    }
    std::vector<std::string> terms;
    for (Index number = 0; number < std::ssize(animal.kernels); ++number) {
        if (const Kernel& kernel = animal.kernels[number];
            kernel.to == channel && kernel.weight > 0) {
            terms.push_back(fmt::format(
                "{0} * growth(convolve(kernel{1}() / sum(kernel{1}()), {2}), centre{1}, spread{1})",
                kernel.weight / total, endingOf(animal, number), fieldOfChannel(kernel.from)));
        }
    }
    return fmt::format("  {0} = clamp({0} + rate * ({1}), 0, 1)\n", fieldOfChannel(channel),
                       terms.empty() ? "0" : fmt::to_string(fmt::join(terms, "\n    + ")));
}

} // namespace

ImportedModel Animal::model() const {
    const Body own = body();
    const std::vector<Index> sides = gridFor(*this, own.size);
    ImportedModel model{.patch = own.size};
    model.text =
        modelHeading(title(), "One of Lenia's animals. " + code) +
        fmt::format(R"(grid {0}

param radius = {1} in 1 .. {2}
param rate = {3} in 0 .. {4}

# A kernel's cell 0 is its middle.
function away(place, size) = mod(place + div(size, 2), size) - div(size, 2)
function distance() = sqrt(away(x, width)^2 + away(y, height)^2{5}) / radius
function fraction(q) = q - floor(q)
function weight(ring, shape, out) = if out < 1 then ring * shape else 0
function growth(u, m, s) = {6}
)",
                    fmt::join(sides, ", "), radius, std::max(100.0, radius), 1 / stepsInUnit,
                    std::max(1.0, 1 / stepsInUnit), sides.size() > 2 ? " + away(z, depth)^2" : "",
                    kGrowths.at(growth - 1));
    for (Index number = 0; number < std::ssize(kernels); ++number) {
        model.text += kernelText(kernels[number], endingOf(*this, number));
    }

    std::vector<std::string> fields;
    std::string updates;
    for (Index channel = 0; channel < std::ssize(own.channels); ++channel) {
        fields.push_back(fieldOfChannel(channel));
        updates += updateText(*this, channel);
        model.fields[fields.back()] =
            packCells(CellArray::packed(own.channels[channel].data(), Storage::F32, own.size));
    }
    const bool isSingle = fields.size() == 1;
    model.text += fmt::format(R"(
field {0}: f32

step {{
{1}}}

{2}report mass = sum({3})

show {4} in 0 .. 1 with inferno
paint a = 0.5
pace 30
)",
                              fmt::join(fields, ": f32\nfield "), updates,
                              isSingle ? ""
                                       : fmt::format("view together = ({}) / {}\n",
                                                     fmt::join(fields, " + "), fields.size()),
                              fmt::join(fields, " + "), isSingle ? "a" : "together");
    return model;
}

} // namespace tessera::lenia
