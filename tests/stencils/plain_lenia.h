#pragma once

// Lenia by its definition, sharing nothing with the engine.

#include "base/box.h"

#include <QJsonArray>
#include <QJsonObject>
#include <QRegularExpression>

#include <cmath>
#include <vector>

namespace tessera::test {

/// From the corner of a grid.
inline std::vector<double> leniaCells(const Triple& size, const QString& runs) {
    std::vector<double> cells(size[0] * size[1] * size[2]);
    Triple at{};
    for (const auto& match : QRegularExpression(R"((\d*)([p-y]?)([.boA-X$%]))").globalMatch(runs)) {
        const char letter = match.captured(3).toStdString().front();
        const int high =
            match.captured(2).isEmpty() ? 0 : 24 * (match.captured(2).toStdString().front() - 'o');
        const int level = letter >= 'A' && letter <= 'X' ? high + letter - '@' : 0;
        for (int count = std::max(1, match.captured(1).toInt()); count > 0; --count) {
            if (letter == '$' || letter == '%') {
                at = letter == '$' ? Triple{0, at[1] + 1, at[2]} : Triple{0, 0, at[2] + 1};
            } else {
                cells.at((at[2] * size[1] + at[1]) * size[0] + at[0]++) =
                    letter == 'o' ? 1 : level / 255.0;
            }
        }
    }
    return cells;
}

inline double leniaWeight(const QJsonObject& params, double distance) {
    const QStringList rings = params["b"].toString().split(',');
    const double out = static_cast<double>(rings.size()) * distance / params["r"].toDouble(1);
    if (out >= static_cast<double>(rings.size())) {
        return 0;
    }
    const QStringList height = (rings[static_cast<int>(out)] + "/1").split('/');
    const double q = std::fmod(out, 1);
    const double band = q >= 0.25 && q <= 0.75 ? 1 : 0;
    return height[0].toDouble() / height[1].toDouble() *
           std::array{std::pow(4 * q * (1 - q), 4), std::exp(4 - 1 / (q * (1 - q))), band,
                      q < 0.25 ? 0.5 : band}
               .at(params["kn"].toInt() - 1);
}

/// The weighted mean around each cell, by direct sums.
inline std::vector<double> leniaCrowds(const Triple& size, const std::vector<double>& cells,
                                       const QJsonObject& params, int radius) {
    std::vector<std::pair<Triple, double>> weights;
    double total = 0;
    const Index deep = size[2] > 1 ? radius : 0;
    for (Index z = -deep; z <= deep; ++z) {
        for (Index y = -radius; y <= radius; ++y) {
            for (Index x = -radius; x <= radius; ++x) {
                weights.emplace_back(
                    Triple{x, y, z},
                    leniaWeight(params, std::sqrt(x * x + y * y + z * z) / radius));
                total += weights.back().second;
            }
        }
    }
    std::vector<double> crowds(cells.size());
    for (Index cell = 0; cell < std::ssize(cells); ++cell) {
        for (const auto& [offset, weight] :
             std::span(weights).first(cells[cell] > 0 ? weights.size() : 0)) {
            Index to = 0;
            for (Index axis = 0, stride = 1; axis < kAxes; stride *= size.at(axis++)) {
                to += (cell / stride + offset.at(axis) + size.at(axis)) % size.at(axis) * stride;
            }
            crowds[to] += cells[cell] * weight / total;
        }
    }
    return crowds;
}

using LeniaWorld = std::vector<std::vector<double>>;

inline QJsonArray listOf(const QJsonValue& value) {
    return value.isArray() ? value.toArray() : QJsonArray{value};
}

inline LeniaWorld leniaStep(const Triple& size, LeniaWorld world, const QJsonArray& kernels) {
    const QJsonObject first = kernels[0].toObject();
    LeniaWorld growths(world.size(), std::vector<double>(world[0].size()));
    std::vector<double> totals(world.size());
    for (const auto& each : kernels) {
        const QJsonObject params = each.toObject();
        const int to = params["c"][1].toInt();
        const std::vector<double> crowds =
            leniaCrowds(size, world.at(params["c"][0].toInt()), params, first["R"].toInt());
        for (std::size_t cell = 0; cell < crowds.size(); ++cell) {
            const double off = (crowds[cell] - params["m"].toDouble()) / params["s"].toDouble();
            const std::array shapes{std::pow(std::max(0.0, 1 - off * off / 9), 4),
                                    std::exp(-off * off / 2), std::abs(off) <= 1 ? 1.0 : 0.0};
            growths.at(to)[cell] +=
                params["h"].toDouble(1) * (2 * shapes.at(first["gn"].toInt() - 1) - 1);
        }
        totals.at(to) += params["h"].toDouble(1);
    }
    for (std::size_t channel = 0; channel < world.size(); ++channel) {
        for (std::size_t cell = 0; cell < world[0].size() && totals[channel] > 0; ++cell) {
            world[channel][cell] =
                std::clamp(world[channel][cell] +
                               growths[channel][cell] / totals[channel] / first["T"].toDouble(),
                           0.0, 1.0);
        }
    }
    return world;
}

} // namespace tessera::test
