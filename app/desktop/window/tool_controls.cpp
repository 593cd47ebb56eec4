#include "desktop/window/workbench.h"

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

void chooseSymmetry(const Workbench& bench, int kind) {
    const Region seen =
        bench.canvas.camera().viewport().cells().intersected(bench.document.bounds());
    bench.tools.adjust([&](ToolSettings& to) {
        to.centre = to.symmetry == Symmetry::Kind::None ? seen.centre() : to.centre;
        to.symmetry = static_cast<Symmetry::Kind>(kind);
    });
}

void addPointerKeys(QMenu& menu, Toolbox& tools) {
    for (const auto& [key, direction] : kArrowKeys) {
        const QString name = QString("pointer-") + QString(key).toLower();
        addCommand(menu, name, QString("Pointer ") + key, QString("Shift+") + key,
                   [&tools, by = direction] { tools.movePointer(by); });
        addCommand(menu, name + "-far", QString("Pointer %1 by Ten").arg(key),
                   QString("Ctrl+Shift+") + key, [&tools, by = direction] {
                       tools.movePointer({10 * by.x, 10 * by.y});
                   });
    }
    addCommand(menu, "pointer-click", "&Click", "C", [&tools] { tools.click(); });
    addCommand(menu, "pointer-drag", "Start or End a &Drag", "D",
               [&tools] { tools.toggleButton(); });
}

class ToolOptions final : public QToolBar {
public:
    explicit ToolOptions(const Workbench& bench) : QToolBar(bench.window), bench_(bench) {
        state_->setObjectName("state");
        state_->setToolTip("The state to draw (, and .)");
        state_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        state_->setMaximumWidth(240);
        state_->setMaxVisibleItems(20);
        layer_->setObjectName("brush-field");
        layer_->setToolTip("The field to paint into");
        layer_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        value_->setToolTip("The value to paint. The right button paints 0.");
        diameter_->setObjectName("diameter");
        diameter_->setPrefix("Size ");
        diameter_->setRange(1, kLargestBrush);
        diameter_->setFocusPolicy(Qt::StrongFocus);
        keepPlainKeys(*diameter_, KeptKeys::Number);
        symmetry_->setObjectName("symmetry");
        symmetry_->setToolTip("For drawing and random fills: about the selection's middle, or else "
                              "the view's as it was when you chose");
        symmetry_->addItems({"No symmetry", "Mirror left, right", "Mirror up, down", "Both mirrors",
                             "Diagonal mirror", "Half turn", "Quarter turn", "Kaleidoscope"});
        filled_->setObjectName("filled");
        hint_->setIndent(8);
        takeSpareRoom(*hint_);
        for (QWidget* widget :
             std::initializer_list<QWidget*>{state_, layer_, filled_, symmetry_}) {
            widget->setFocusPolicy(Qt::TabFocus);
        }
        for (QWidget* widget : std::initializer_list<QWidget*>{state_, layer_, value_, diameter_,
                                                               filled_, symmetry_, hint_}) {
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
        connect(symmetry_, &QComboBox::activated, this,
                [this](int kind) { chooseSymmetry(bench_, kind); });
        connect(&tools, &Toolbox::changed, this, &ToolOptions::refresh);
        connect(&bench.canvas, &Canvas::appearanceChanged, this, &ToolOptions::listStates);
        Document& document = bench.document;
        connect(layer_, &QComboBox::activated, this, [&](int layer) {
            document.setBrush({layer, document.brush().value});
        });
        connect(&document, &Document::brushChanged, this, &ToolOptions::refresh);
        connect(&document, &Document::viewChanged, this, &ToolOptions::refresh);
        listStates();
    }

private:
    void listStates() {
        const Colouring& colouring = bench_.canvas.colouring();
        const auto* layered = bench_.document.model().as<Layered>();
        layer_->clear();
        for (const std::string& name :
             layered != nullptr ? layered->layerNames() : std::vector<std::string>()) {
            layer_->addItem(qt("Paint " + name));
        }
        state_->clear();
        for (int state = 0; state < colouring.stateCount() && bench_.document.hasStates();
             ++state) {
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
        const bool pasting = bench_.tools.carrying();
        const bool paintsNumbers =
            !bench_.document.hasStates() && bench_.document.model().as<Paintable>() != nullptr;
        const bool turning = bench_.document.view().orbit.has_value();
        state_->setCurrentIndex(settings.state);
        if (diameter_->value() != settings.diameter) {
            diameter_->setValue(static_cast<int>(settings.diameter));
        }
        filled_->setChecked(settings.filled);
        symmetry_->setCurrentIndex(static_cast<int>(settings.symmetry));
        slots_[symmetry_]->setVisible(!pasting && !turning &&
                                      bench_.document.model().as<Paintable>() != nullptr);
        hint_->setText(bench_.tools.hint());
        layer_->setCurrentIndex(static_cast<int>(bench_.document.brush().layer));
        value_->showValue(bench_.document.brush().value);
        slots_[layer_]->setVisible(paintsNumbers && layer_->count() > 0 && !turning);
        slots_[value_]->setVisible(paintsNumbers && !turning);

        slots_[state_]->setVisible(!pasting && bench_.document.hasStates());
        slots_[diameter_]->setVisible(!pasting && !turning && tool.usesDiameter);
        slots_[filled_]->setVisible(!pasting && !turning && tool.usesFilled);
    }

    Workbench bench_;
    QComboBox* state_ = new QComboBox;
    QComboBox* layer_ = new QComboBox;
    NumberField* value_ = new NumberField("brush-value", [this](double value) {
        bench_.document.setBrush({bench_.document.brush().layer, value});
    });
    QSpinBox* diameter_ = new QSpinBox;
    QCheckBox* filled_ = new QCheckBox("Filled");
    QComboBox* symmetry_ = new QComboBox;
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
        QObject::connect(&tools, &Toolbox::changed, action, [action, &entry, bench] {
            action->setChecked(&entry == &bench.tools.chosen());
            action->setEnabled(entry.suits(*bench.document.status().model));
        });
    }
    menu->addSeparator();
    addCommand(*menu, "next-symmetry", "Next S&ymmetry", "Shift+Y", [bench] {
        chooseSymmetry(bench, (static_cast<int>(bench.tools.settings().symmetry) + 1) %
                                  (static_cast<int>(Symmetry::Kind::All) + 1));
    });
    addPointerKeys(*menu->addMenu("&Keyboard Pointer"), tools);
    return menu;
}

QToolBar* makeToolOptions(const Workbench& bench) {
    return new ToolOptions(bench);
}

} // namespace tessera
