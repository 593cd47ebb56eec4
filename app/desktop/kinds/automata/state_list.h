#pragma once

#include "desktop/view/colouring.h"

#include <QWidget>

class QListWidget;
class QPushButton;

namespace tessera {

/// Shows the states of a rule in their colours, and lets the user choose others.
class StateList final : public QWidget {
public:
    explicit StateList(const Palette& theme);

    void showRule(const std::string& rule, const std::vector<StateStyle>& states);
    /// Stores the user's choices. Until then they change nothing outside the list.
    void remember() const;

private:
    void refresh();
    void chooseColour();

    Palette theme_;
    std::string rule_;
    std::vector<StateStyle> states_;
    /// For each rule that has been shown.
    std::map<std::string, ChosenColours> chosen_;
    QListWidget* list_;
    QPushButton* reset_;
};

} // namespace tessera
