#pragma once

#include "study/many/model_runner.h"

namespace tessera {

inline constexpr Index kSweepLimit = 1'000'000;

/// Something that a sweep varies: a parameter, `rule`, or a soup's density as `random`.
struct SweepAxis {
    std::string name;
    /// Numbers, as the table has them, or rules.
    std::vector<std::string> values;

    /// From NAME=FROM:TO:COUNT or NAME=A,B,C. Throws InputError.
    static SweepAxis parse(std::string_view text);
    static SweepAxis between(std::string name, double from, double to, Index count);

    void apply(Index place, Variation& variation) const;
};

struct SweepPlan {
    ModelOptions model;
    std::vector<SweepAxis> axes;
    /// They count up from the model's own. Without any, a model need not have one.
    std::optional<Index> seeds;
    std::optional<Index> steps;
    /// Whether the first seed of each place gives a picture, for a contact sheet.
    bool hasPictures = false;

    /// Throws InputError past the limit.
    Index runs() const;
    /// Along each axis. The seeds count fastest, and then the last axis.
    std::vector<Index> placeOf(Index run) const;
    std::uint64_t seedOf(Index run) const {
        return model.seed.value_or(1) + run % seeds.value_or(1);
    }
    Variation variationOf(Index run) const;
};

} // namespace tessera
