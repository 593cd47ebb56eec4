#pragma once

#include "model/model.h"

namespace tessera {

/// A model that a text describes whole, size and all, and whose pictures show levels, not states.
class TextModel : public Model {
public:
    const std::vector<StateStyle>& states() const final { return noStates_; }
    int highestSoupState() const final { return 0; }
    Index radius() const override { return 0; }
    /// The frame of its first picture.
    const Grid& grid() const final { return grid_; }

    /// Both throw InputError.
    std::shared_ptr<const Model> on(const Grid& grid) const final;
    std::unique_ptr<GridSimulation> instantiateFixed(const Grid& grid,
                                                     const Execution& execution) const final;

protected:
    void setFrame(const Region& frame) { grid_ = {frame, Edges::Plane}; }

private:
    Grid grid_;
    std::vector<StateStyle> noStates_;
};

} // namespace tessera
