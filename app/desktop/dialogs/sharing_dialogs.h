#pragma once

#include "desktop/dialogs/form_dialog.h"
#include "desktop/document/document.h"

class QCheckBox;
class QComboBox;
class QLineEdit;
class QSpinBox;

namespace tessera {

/// Pins the split of `hybrid`, or leaves it to tune itself, and switches to it.
class SplitDialog final : public FormDialog {
public:
    SplitDialog(QWidget* parent, Document& document);

private:
    void apply() override;

    Document& document_;
    QCheckBox* pinned_;
    QSpinBox* share_;
};

/// Says how the MPI workers are started, and switches to them.
class WorkersDialog final : public FormDialog {
public:
    WorkersDialog(QWidget* parent, Document& document);

private:
    void apply() override;

    Document& document_;
    QSpinBox* ranks_;
    QComboBox* backend_;
    QLineEdit* launcher_;
};

/// The cluster settings that WorkersDialog last stored.
Cluster rememberedCluster();

} // namespace tessera
