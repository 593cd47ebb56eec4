#include "desktop/kinds/automata/cell_commands.h"

#include "desktop/kinds/automata/cell_pictures.h"
#include "desktop/kinds/automata/grid_dialog.h"
#include "desktop/widgets/controls.h"
#include "desktop/window/main_window.h"
#include "kinds/automata/formats/pattern_reader.h"
#include "kinds/automata/formats/pattern_writer.h"
#include "kinds/automata/rules/state_conversion.h"

#include <QClipboard>
#include <QComboBox>
#include <QGuiApplication>
#include <QRandomGenerator>

namespace tessera {
namespace {

Edit clearing(const Region& region) {
    return soupEdit(region, {.density = 0});
}

void requireSelectable(const Lens& lens, const BigRegion& cells) {
    if (lens.shift > 0 || !lens.reaches(cells)) {
        throw InputError("the pattern is too wide to take whole: zoom in, and select a part");
    }
}

Region contentThrough(const Lens& lens, const Simulation& simulation) {
    const BigRegion live = simulation.expect<GridSimulation>().reach();
    requireSelectable(lens, live);
    return lens.covering(live);
}

void changeRule(Document& document, const std::shared_ptr<const Model>& model) {
    document.changeModel("Rule and Grid", [model](const Model&) { return model; });
}

} // namespace

CellCommands::CellCommands(MainWindow& window)
    : QObject(&window), bench_(window.workbench()), menu_(window.editMenu()), paste_(bench_.tools),
      pasteMode_(new QComboBox), pasteModeSlot_(window.addToolOption(pasteMode_)) {
    pasteMode_->setObjectName("paste-modes");
    pasteMode_->setFocusPolicy(Qt::NoFocus);
    pasteMode_->addItems({"Or: add the live cells", "Xor: flip under the live cells",
                          "Copy: replace the rectangle"});
    connect(pasteMode_, &QComboBox::currentIndexChanged, this,
            [this](int mode) { paste_.setMode(kPasteModes.at(mode)); });
    insertBefore(menu_, "cancel", [this] {
        addClipboardCommands();
        addStateCommands();
        menu_.addSeparator();
        addSelectionCommands();
        menu_.addSeparator();
        addTransforms();
        menu_.addSeparator();
        needStates_ << addCommand(menu_, "rule", "Rule and &Grid…", "Ctrl+U",
                                  [this] { askForRule(); });
    });
    connect(&bench_.document, &Document::modelReplaced, this, &CellCommands::refresh);
    connect(&bench_.document, &Document::selectionChanged, this, &CellCommands::refresh);
    connect(&bench_.tools, &Toolbox::changed, this, &CellCommands::refresh);
    refresh();
}

void CellCommands::addClipboardCommands() {
    needSelection_ << addCommand(menu_, "cut", "Cu&t", "Ctrl+X", [this] { copy(true); })
                   << addCommand(menu_, "copy", "&Copy", "Ctrl+C", [this] { copy(false); });
    needStates_ << addCommand(menu_, "paste", "&Paste", "Ctrl+V; V", [this] {
        beginPaste([text = QGuiApplication::clipboard()->text().toStdString()] {
            return readPattern(text, "clipboard", {.needsRule = false});
        });
    });
    needStates_ << addCommand(menu_, "paste-mode", "Next Paste &Mode", "Shift+M", [this] {
        pasteMode_->setCurrentIndex((pasteMode_->currentIndex() + 1) % pasteMode_->count());
    });
}

void CellCommands::addStateCommands() {
    const auto advancing = [this](int by) {
        return [this, by] {
            const int count = bench_.canvas.colouring().stateCount();
            bench_.tools.chooseState((bench_.tools.settings().state + count + by) % count);
        };
    };
    needStates_ << addCommand(menu_, "next-state", "Next Drawing &State", ".", advancing(1));
    needStates_ << addCommand(menu_, "previous-state", "Pre&vious Drawing State", ",",
                              advancing(-1));
}

void CellCommands::addSelectionCommands() {
    Document& document = bench_.document;
    needStates_ << addCommand(menu_, "select-all", "Select &All", "Ctrl+A",
                              [this] { selectAll(); });
    needStates_ << addCommand(menu_, "select-pattern", "Select Patter&n", "A",
                              [this] { selectPattern(); });
    needSelection_ << addCommand(menu_, "deselect", "Select Not&hing", "Ctrl+K; K", [&] {
        document.select({});
    }) << addCommand(menu_, "clear", "Cl&ear", "Del", [&] {
        document.edit("Clear", clearing(document.selection()));
    }) << addCommand(menu_, "clear-outside", "Clear &Outside", "Shift+Del", [&] {
        document.edit("Clear Outside", clearOutsideEdit(document.selection(), document.bounds()));
    }) << addCommand(menu_, "random-fill", "Random &Fill", "Ctrl+5", [&] {
        const Soup soup = document.model().expect<Automaton>().soup(
            Soup{}.density, QRandomGenerator::global()->generate64());
        document.edit("Random Fill", soupEdit(document.selection(), soup));
    });
}

void CellCommands::addTransforms() {
    const auto add = [this](const QString& name, const QString& text, const QString& key,
                            Transform kind) {
        transforms_ << addCommand(menu_, name, text, key, [this, text, kind] {
            transform(text.section(' ', 0, 0).toStdString(), kind);
        });
    };
    add("flip-horizontal", "Flip Left to Right", "X", Transform::FlipLeftRight);
    add("flip-vertical", "Flip Top to Bottom", "Y", Transform::FlipTopBottom);
    add("rotate-left", "Rotate Anticlockwise", "<", Transform::RotateAnticlockwise);
    add("rotate-right", "Rotate Clockwise", ">", Transform::RotateClockwise);
}

void CellCommands::askForRule() {
    const auto chosen = [this](const Scenario& scenario) {
        bench_.canvas.recolour();
        if (scenario.model != bench_.document.status().model) {
            changeRule(bench_.document, scenario.model);
        }
    };
    openDialog(new GridDialog(bench_.window, bench_.document, bench_.canvas.appearance().palette,
                              GridDialog::Purpose::Change, chosen));
}

void CellCommands::copy(bool cut) {
    // One job, so that no step comes between the copy and the clearing.
    const auto job = [cut, region = bench_.document.selection(),
                      lens = bench_.document.lens()](Session& session, const Progress&) {
        std::string text = rleText(clipThrough(lens, session.simulation(), region),
                                   session.timeline().model()->expect<Automaton>());
        if (cut) {
            session.alter().edit("Cut", throughLens(lens, clearing(region)));
        }
        return text;
    };
    bench_.document.ask(cut ? "cut" : "copy", job, [](const std::string& text) {
        QGuiApplication::clipboard()->setText(qt(text));
    });
}

void CellCommands::beginPaste(const std::function<Pattern()>& read) {
    const auto job = [read](Session& session, const Progress&) {
        const Rule& present = *session.timeline().model()->expect<Automaton>().rule();
        Pattern pattern = read();
        requireSelectable({}, pattern.cells.reach());
        if (pattern.box.empty()) {
            throw InputError("the pattern is empty");
        }
        const bool isForeign = pattern.rule && pattern.rule->name != present.name;
        const PatternCells cells =
            std::move(pattern.cells)
                .converted(StateConversion(pattern.rule.get(), present), present.stateCount());
        return std::pair(cells.clipped(pattern.box), isForeign ? pattern.rule : nullptr);
    };
    bench_.document.ask("paste", job, [this, read](const auto& result) {
        paste_.pickUp(result.first);
        if (result.second) {
            offerRule(result.second, read);
        }
    });
}

void CellCommands::offerRule(const std::shared_ptr<const Rule>& rule,
                             const std::function<Pattern()>& read) {
    constexpr qsizetype kLongestName = 40;
    const auto accept = [this, rule, read] {
        try {
            changeRule(bench_.document,
                       std::make_shared<Automaton>(
                           rule, bench_.document.model().expect<Automaton>().grid()));
        } catch (const InputError& error) {
            return bench_.document.notify(Notice::Kind::Failure, error.what());
        }
        // It is picked up again, with all its states.
        if (bench_.tools.carrying()) {
            beginPaste(read);
        }
    };
    bench_.document.offer(qt("This pattern is made for another rule than " +
                             bench_.document.status().model->name() + '.'),
                          "Switch to " + qt(rule->name).left(kLongestName), accept);
}

void CellCommands::selectAll() {
    Document& document = bench_.document;
    if (!document.model().isEndless()) {
        document.select(document.bounds());
        return;
    }
    const auto job = [lens = document.lens()](Session& session, const Progress&) {
        return session.timeline().model()->extentOf({}, contentThrough(lens, session.simulation()));
    };
    document.ask("select", job, [&document](const Region& whole) { document.select(whole); });
}

void CellCommands::selectPattern() {
    bench_.document.ask(
        "select",
        [lens = bench_.document.lens()](Session& session, const Progress&) {
            return contentThrough(lens, session.simulation());
        },
        [this](const Region& live) { bench_.document.select(live); });
}

void CellCommands::transform(const std::string& label, Transform transform) {
    if (bench_.tools.carrying()) {
        paste_.transform(transform);
        return;
    }
    const Region from = bench_.document.selection();
    bench_.document.editSelection(label, transformEdit(from, transform),
                                  transformed(from, transform));
}

void CellCommands::refresh() {
    pasteModeSlot_->setVisible(bench_.tools.carrying());
    for (QAction* action : needStates_) {
        action->setEnabled(&bench_.document.model().kind() == &automataKind());
    }
    const bool selected = !bench_.document.selection().empty();
    for (QAction* action : needSelection_) {
        action->setEnabled(selected);
    }
    for (QAction* action : transforms_) {
        action->setEnabled(selected || bench_.tools.carrying());
    }
}

} // namespace tessera
