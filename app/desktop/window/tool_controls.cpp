#include "desktop/window/tool_controls.h"

#include "desktop/widgets/controls.h"
#include "desktop/widgets/icons.h"

#include <QAbstractItemView>
#include <QActionGroup>
#include <QCheckBox>
#include <QComboBox>
#include <QSpinBox>

namespace tessera {
namespace {

constexpr int kLargestBrush = 256;

class ToolOptions final : public QToolBar {
public:
    explicit ToolOptions(const Workbench& bench) : QToolBar(bench.window), bench_(bench) {
        state_->setObjectName("state");
        state_->setToolTip("The state to draw (, and .)");
        state_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        state_->setMaximumWidth(240);
        state_->setMaxVisibleItems(20);
        diameter_->setObjectName("diameter");
        diameter_->setPrefix("Size ");
        diameter_->setRange(1, kLargestBrush);
        diameter_->setFocusPolicy(Qt::ClickFocus);
        keepPlainKeys(*diameter_);
        filled_->setObjectName("filled");
        pasteMode_->setObjectName("paste-modes");
        pasteMode_->addItems({"Or: add the live cells", "Xor: flip under the live cells",
                              "Copy: replace the rectangle"});
        hint_->setIndent(8);
        takeSpareRoom(*hint_);
        for (QWidget* widget : std::initializer_list<QWidget*>{state_, filled_, pasteMode_}) {
            widget->setFocusPolicy(Qt::NoFocus);
        }
        for (QWidget* widget :
             std::initializer_list<QWidget*>{state_, diameter_, filled_, pasteMode_, hint_}) {
            slots_[widget] = addWidget(widget);
        }

        Toolbox& tools = bench.tools;
        connect(state_, &QComboBox::activated, &tools, &Toolbox::chooseState);
        connect(diameter_, &QSpinBox::valueChanged, this,
                [&](int cells) { tools.adjust([&](ToolSettings& to) { to.diameter = cells; }); });
        connect(diameter_, &QSpinBox::editingFinished, &bench.canvas,
                qOverload<>(&QWidget::setFocus));
        connect(filled_, &QCheckBox::clicked, this,
                [&](bool on) { tools.adjust([&](ToolSettings& to) { to.filled = on; }); });
        connect(pasteMode_, &QComboBox::activated, this, [&](int mode) {
            tools.adjust([&](ToolSettings& to) { to.pasteMode = kPasteModes.at(mode); });
        });
        connect(&tools, &Toolbox::changed, this, &ToolOptions::refresh);
        connect(&bench.canvas, &Canvas::appearanceChanged, this, &ToolOptions::listStates);
        listStates();
    }

private:
    void listStates() {
        const Colouring& colouring = bench_.canvas.colouring();
        state_->clear();
        for (int state = 0; state < colouring.stateCount(); ++state) {
            state_->addItem(swatchIcon(colouring.colourOf(state)), colouring.titleOf(state));
        }
        // The list needs more room than the closed box, and would cut the names short.
        QAbstractItemView& list = *state_->view();
        list.setMinimumWidth(list.sizeHintForColumn(0));
        refresh();
    }

    void refresh() {
        const ToolSettings& settings = bench_.tools.settings();
        const Toolbox::Entry& tool = bench_.tools.chosen();
        const bool pasting = bench_.tools.pasting();
        state_->setCurrentIndex(settings.state);
        if (diameter_->value() != settings.diameter) {
            diameter_->setValue(static_cast<int>(settings.diameter));
        }
        filled_->setChecked(settings.filled);
        pasteMode_->setCurrentIndex(static_cast<int>(settings.pasteMode));
        hint_->setText(pasting ? "Click to place; X and Y flip, < and > rotate, Shift+click places "
                                 "more, Esc cancels"
                               : tool.hint);

        slots_[state_]->setVisible(!pasting);
        slots_[diameter_]->setVisible(!pasting && tool.usesDiameter);
        slots_[filled_]->setVisible(!pasting && tool.usesFilled);
        slots_[pasteMode_]->setVisible(pasting);
    }

    Workbench bench_;
    QComboBox* state_ = new QComboBox;
    QSpinBox* diameter_ = new QSpinBox;
    QCheckBox* filled_ = new QCheckBox("Filled");
    QComboBox* pasteMode_ = new QComboBox;
    QLabel* hint_ = faintLabel("hint");
    /// A toolbar hides a widget through its action.
    QHash<QWidget*, QAction*> slots_;
};

} // namespace

QMenu* makeToolsMenu(const Workbench& bench) {
    auto* menu = new QMenu("&Tools", bench.window);
    auto* group = new QActionGroup(menu);
    Toolbox& tools = bench.tools;
    for (const Toolbox::Entry& entry : tools.entries()) {
        QAction* action =
            addToggle(*menu, "tool-" + entry.name, entry.title, entry.key,
                      &entry == &tools.chosen(), [&](bool) { tools.choose(entry.name); });
        action->setIcon(themedIcon(entry.name));
        group->addAction(action);
    }
    return menu;
}

QToolBar* makeToolOptions(const Workbench& bench) {
    return new ToolOptions(bench);
}

} // namespace tessera
