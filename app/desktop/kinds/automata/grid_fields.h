#pragma once

#include "kinds/automata/cells/grid.h"

#include <QObject>

class QComboBox;
class QFormLayout;
class QSpinBox;

namespace tessera {

/// The rows of a form that describe a grid: its edges, how its sides differ, and its size. Only
/// those that matter to the chosen edges can be changed.
class GridFields final : public QObject {
    Q_OBJECT

public:
    /// An open grid has a size only if it is `forSoup`.
    GridFields(QFormLayout& form, bool forSoup);

    void show(const Grid& grid);
    /// Locks the fields, for while the grid is set from elsewhere.
    void setLocked(bool locked);
    /// Centred as in Golly. Throws InputError.
    Grid grid() const;

signals:
    void changed();

private:
    Edges edges() const;
    void listSides();
    void refresh();

    bool forSoup_;
    bool locked_ = false;
    QComboBox* edges_;
    QComboBox* sides_;
    QSpinBox* shift_;
    QComboBox* size_;
};

} // namespace tessera
