#pragma once

#include "base/pinned.h"
#include "base/region.h"

#include <functional>

class QPainter;

namespace tessera {

/// What the commands on a selection do for one kind of model.
class Selector : public Interface {
public:
    virtual void copy(bool cut) = 0;
    virtual void paste() = 0;
    virtual void clear() = 0;
    virtual void selectAll() = 0;
    /// Moves the selected cells, and the selection with them.
    virtual void move(Point offset) = 0;

    /// Paints the selected cells as if they had moved. They may arrive a moment later.
    using Preview = std::function<void(QPainter&, Point offset)>;
    virtual Preview lift() = 0;
};

} // namespace tessera
