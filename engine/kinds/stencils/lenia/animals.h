#pragma once

// Bert Chan's files of Lenia's animals: see docs/lenia.md.

#include "kinds/stencils/field_clip.h"
#include "kinds/stencils/imported_model.h"
#include "model/source.h"

namespace tessera::lenia {

/// How one channel makes another grow.
struct Kernel {
    /// The rings' heights, innermost first.
    std::vector<double> rings;
    /// Chan's number for the shape of a ring, from 1 to 4.
    Index shape = 1;
    /// As a share of the animal's radius.
    double reach = 1;
    double centre = 0;
    double spread = 0;
    double weight = 1;
    Index from = 0;
    Index to = 0;
};

/// An animal's cells, from 0 to 1.
struct Body {
    Triple size{};
    /// With x fastest.
    std::vector<std::vector<float>> channels;
};

struct Animal {
    std::string code;
    std::string name;
    /// The headings above it, outermost first.
    std::vector<std::string> taxa;
    double radius = 0;
    double stepsInUnit = 0;
    /// Chan's number for the shape of growth, from 1 to 3.
    Index growth = 1;
    std::vector<Kernel> kernels;
    /// Run-length encoded, for each channel.
    std::vector<std::string> cells;

    std::string title() const { return name.empty() ? code : name; }
    /// These throw InputError.
    Body body() const;
    /// Its own world, with itself in the middle.
    ImportedModel model() const;
    /// To be pasted into a world with another radius.
    FieldClip clip(double worldRadius) const;
};

inline std::string fieldOfChannel(Index channel) {
    return {static_cast<char>('a' + channel)};
}

bool looksLikeAnimals(std::string_view start);
/// By its content, or by its name if that is in doubt.
bool holdsAnimals(const Source& source);
/// At least one. Throws InputError.
std::vector<Animal> readAnimals(const Source& source);
/// By its number from 1, or else the first with that name or code. Throws InputError.
const Animal& animalCalled(const std::vector<Animal>& animals, const std::string& name);

} // namespace tessera::lenia
