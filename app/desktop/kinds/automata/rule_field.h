#pragma once

#include "kinds/automata/automaton.h"

#include <QTimer>
#include <QWidget>

#include <filesystem>

class QComboBox;

namespace tessera {

/// Takes a rule's name, spelling or file. Reading one can take a second, so that is done on another
/// thread.
class RuleField final : public QWidget {
    Q_OBJECT

public:
    struct Reading {
        /// Why the text is no rule. Everything below is then empty.
        std::string problem;
        std::string name;
        std::vector<StateStyle> states;
        /// Puts the rule on a grid, as Automaton::on does.
        std::function<std::shared_ptr<const Automaton>(const Grid&)> on;
        /// From a suffix such as ":T640,480".
        std::optional<Grid> grid;
    };

    /// Rule files are also sought in `folder`.
    RuleField(std::shared_ptr<const Automaton> current,
              std::optional<std::filesystem::path> folder);

    /// What the text was read as. Unset while it is being read.
    const std::optional<Reading>& reading() const { return reading_; }
    /// Whether the text still stands for the rule that the field began with.
    bool keepsRule() const;

signals:
    void edited();
    void finishedReading();

private:
    void followText();
    void read();
    void browse();

    std::shared_ptr<const Automaton> current_;
    std::optional<std::filesystem::path> folder_;
    QComboBox* text_;
    QString firstText_;
    std::optional<Reading> reading_;
    /// Waits for a pause in the typing.
    QTimer pause_;
};

} // namespace tessera
