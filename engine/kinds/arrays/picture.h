#pragma once

#include "fields/cell_tools.h"
#include "kinds/arrays/frame.h"

namespace tessera::array {

/// An array's size is not known before it is made, so its picture is stretched over a fixed frame.
Region frameOfRank(Index rank);

/// What a view shows of an array: a vector as a curve, and a matrix as a heat map. Of three
/// dimensions, the view's position picks along the first.
class Sheet {
public:
    /// Of nothing.
    Sheet() = default;
    Sheet(const Array& array, Index rank, Type type, const FieldView& view);

    bool isRemote() const { return remote_; }
    void paint(const CellTools& tools, const Viewport& viewport, Residence residence,
               Samples& samples) const;
    /// Counting from 1. None if no element is there.
    std::vector<Index> subscriptsAt(Point point) const;

private:
    CellArray cells_;
    bool remote_ = false;
    Index rank_ = 0;
    Index slice_ = 0;
    /// The part of the frame that it covers.
    Region place_;
};

} // namespace tessera::array
