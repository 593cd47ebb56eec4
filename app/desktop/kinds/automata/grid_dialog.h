#pragma once

#include "desktop/dialogs/form_dialog.h"
#include "desktop/document/document.h"
#include "kinds/automata/automaton.h"

class QDoubleSpinBox;
class QLineEdit;

namespace tessera {

class GridFields;
class RuleField;
class StateList;

/// Asks for a rule, the colours of its states and a grid, starting from the current ones.
class GridDialog final : public FormDialog {
public:
    enum class Purpose { Change, Empty, Soup };

    /// `chosen` is given a scenario whose model has been checked. For a change, that is the
    /// document's own model if no more than colours were changed.
    GridDialog(QWidget* parent, const Document& document, const Palette& theme, Purpose purpose,
               std::function<void(Scenario)> chosen);

    /// Waits, if need be, until the rule has been read.
    void accept() override;

private:
    void addSoupRows();
    void followRule();
    void apply() override;
    std::shared_ptr<const Automaton> model() const;
    Soup soup() const;
    void advise();

    /// The document's automaton or, if its model is of another kind, one for Life.
    std::shared_ptr<const Automaton> current_;
    /// The size of the rectangle that holds the live cells.
    Size live_;
    Purpose purpose_;
    std::function<void(Scenario)> chosen_;
    RuleField* rule_;
    StateList* states_;
    GridFields* grid_ = nullptr;
    /// Null unless it is for a soup.
    QDoubleSpinBox* density_ = nullptr;
    QLineEdit* seed_ = nullptr;
    bool acceptOnceRead_ = false;
};

} // namespace tessera
