#pragma once

#include "model/capabilities.h"

namespace tessera {

using ParameterValues = std::vector<std::pair<std::string, double>>;

/// A model whose parameters change without a new simulation, and whose fields can be held against
/// data.
class Tunable : public Capability {
public:
    struct Knob {
        std::string name;
        double value = 0;
        std::optional<ValueRange> range;
    };

    virtual std::vector<Knob> knobs() const = 0;
    /// One that runs like this. Throws InputError for a parameter that it lacks.
    virtual std::shared_ptr<const Model> varied(const ParameterValues& values,
                                                std::optional<std::uint64_t> seed) const = 0;
    /// False only if the start is sure to be the same, whatever values these have.
    virtual bool startDependsOn(const ParameterValues& values) const = 0;

    /// With the slowest dimension first. Throws InputError for a field that it lacks.
    virtual std::vector<Index> shapeOfField(std::string_view name) const = 0;
    virtual std::vector<double> numbersOfField(const Simulation& simulation,
                                               std::string_view name) const = 0;
};

} // namespace tessera
