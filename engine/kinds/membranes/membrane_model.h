#pragma once

#include "kinds/membranes/plingua/reader.h"
#include "model/capabilities.h"

namespace tessera {
namespace membrane {

class Family;

/// What a text describes, and so which simulator runs it.
enum class Design { PLingua, Cells, Tissue, Factor };

inline constexpr std::array kDesigns{Design::PLingua, Design::Cells, Design::Tissue,
                                     Design::Factor};
/// Those for a formula.
inline constexpr std::array kSatDesigns{Design::Cells, Design::Tissue};

constexpr std::string_view nameOf(Design design) {
    return std::array{"p-lingua", "cells", "tissue", "factor"}.at(static_cast<std::size_t>(design));
}

/// All that it takes to make a model again.
struct Recipe {
    /// For messages.
    std::string name;
    Design design = Design::PLingua;
    /// A program, a DIMACS formula, or the number to factorize.
    std::string text;
    /// The files that the program includes, by the names that it gives them.
    std::map<std::string, std::string> includes;
};

/// What a FieldView's layer shows.
enum class Picture { Objects, Carpet, Solutions };

constexpr std::string_view nameOf(Picture picture) {
    return std::array{"objects", "carpet", "solutions"}.at(static_cast<std::size_t>(picture));
}

/// Whatever the layer is.
constexpr Picture pictureOf(const FieldView& view) {
    return static_cast<Picture>(std::clamp<Index>(view.layer, 0, 2));
}

/// A picture fills a frame with more cells than it will ever need, so that it can grow in place.
constexpr Region frameOf(Picture picture) {
    constexpr Index kUnit = 1024;
    return picture == Picture::Solutions ? Region{0, 0, 1024 * kUnit, 1024 * kUnit}
                                         : Region{0, 0, 1280 * kUnit, 800 * kUnit};
}

} // namespace membrane

const Kind& membranesKind();

/// A membrane system. Its simulations are MembraneSimulations.
class MembraneModel final : public Model, public Layered {
public:
    /// `load` is asked for includes that the recipe lacks. Throws InputError.
    explicit MembraneModel(membrane::Recipe recipe, const membrane::IncludeLoader& load = {});

    const membrane::Recipe& recipe() const { return recipe_; }
    const membrane::System& system() const { return *system_; }
    /// Null unless it has a specific simulator.
    const membrane::Family* family() const { return family_.get(); }
    /// The first is the one to start with.
    std::vector<membrane::Picture> pictures() const;
    FieldView viewOf(membrane::Picture picture) const;

    /// The system in P-Lingua.
    std::string definition() const;

    std::string name() const override;
    std::string about() const override;
    /// Its objects and its rules.
    std::vector<Index> sides() const override;
    FieldView firstView() const override { return viewOf(pictures().front()); }
    Region frameOf(const FieldView& view) const override {
        return membrane::frameOf(membrane::pictureOf(view));
    }
    /// A family also has a "specific" one, which is far faster.
    std::vector<std::string> algorithms() const override;
    Keys keys() const override;
    Keys keysOfState(const Simulation& simulation) const override;
    std::vector<Format> formats() const override;

    std::vector<std::string> layerNames() const override;
    FieldView viewFor(const ViewRequest& request) const override;

private:
    std::unique_ptr<Simulation> makeOnDevice(const Execution& execution) const override;

    /// A simulation shares `family_` and `system_`, because it may outlive the model.
    friend class MembraneSimulation;

    membrane::Recipe recipe_;
    std::shared_ptr<const membrane::Family> family_;
    std::shared_ptr<const membrane::System> system_;
};

} // namespace tessera
