#include "desktop/window/welcome_card.h"

#include "desktop/widgets/controls.h"
#include "desktop/widgets/icons.h"
#include "desktop/widgets/preferences.h"

#include <QHBoxLayout>
#include <QPushButton>
#include <QToolButton>

namespace tessera {

WelcomeCard::WelcomeCard(Workspace& tab) {
    setObjectName("welcome");
    setFrameShape(QFrame::StyledPanel);
    setAutoFillBackground(true);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(10, 6, 4, 6);
    const auto addHint = [row](const QString& icon, const QString& verb, const QString& how) {
        auto* picture = new QLabel;
        picture->setPixmap(themedIcon(icon).pixmap(22));
        auto* words = new QLabel(QString("<b>%1</b><br>%2").arg(verb, how));
        words->setWordWrap(true);
        row->addWidget(picture);
        row->addWidget(words, 1);
    };
    addHint("pencil", "Draw", "Drag on the grid");
    addHint("race", "Switch", "Click a backend above");
    addHint("record", "Record", "Click the round button");
    auto* gallery = new QPushButton(themedIcon("gallery"), "Gallery");
    auto* close = new QToolButton;
    close->setText("×");
    close->setToolTip("Do not show these hints again");
    close->setAutoRaise(true);
    for (QWidget* button : std::initializer_list<QWidget*>{gallery, close}) {
        button->setFocusPolicy(Qt::TabFocus);
        row->addWidget(button);
    }
    connect(gallery, &QPushButton::clicked, tab.findChild<QAction*>("gallery"), &QAction::trigger);
    connect(close, &QToolButton::clicked, this, [this] {
        Preferences::set(Preferences::kHints, false);
        deleteLater();
    });
    const Workbench& bench = tab.workbench();
    connect(&bench.document, &Document::opened, this, [this, isFirst = true]() mutable {
        if (!std::exchange(isFirst, false)) {
            deleteLater();
        }
    });
    // Above the timeline, where it hides neither the pattern nor the minimap.
    qobject_cast<QBoxLayout*>(tab.centralWidget()->layout())->insertWidget(1, this);
}

} // namespace tessera
