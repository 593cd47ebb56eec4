#include "desktop/kinds/automata/cell_commands.h"

#include "desktop/kinds/automata/cell_pictures.h"
#include "desktop/kinds/automata/grid_dialog.h"
#include "desktop/kinds/automata/identity_dialog.h"
#include "desktop/kinds/automata/life_viewer.h"
#include "desktop/menus/file_menu.h"
#include "desktop/widgets/controls.h"
#include "desktop/window/workspace.h"
#include "kinds/automata/editing/advance.h"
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

/// A pattern's cells, in the states of the session's rule.
Clipping clippingFor(const Session& session, Pattern pattern) {
    const Rule& present = *session.timeline().model()->expect<Automaton>().rule();
    requireSelectable({}, pattern.cells.reach());
    if (pattern.box.empty()) {
        throw InputError("the pattern is empty");
    }
    return std::move(pattern.cells)
        .converted(StateConversion(pattern.rule.get(), present), present.stateCount())
        .clipped(pattern.box);
}

void changeRule(Document& document, const std::shared_ptr<const Model>& model) {
    document.changeModel("Rule and Grid", [model](const Model&) { return model; });
}

} // namespace

CellCommands::CellCommands(Workspace& window)
    : QObject(&window), window_(window), bench_(window.workbench()), menu_(window.editMenu()),
      paste_(bench_.tools), pasteMode_(new QComboBox),
      pasteModeSlot_(window.addToolOption(pasteMode_)) {
    pasteMode_->setObjectName("paste-modes");
    pasteMode_->setFocusPolicy(Qt::TabFocus);
    pasteMode_->addItems({"Or: add the live cells", "Xor: flip under the live cells",
                          "Copy: replace the rectangle"});
    connect(pasteMode_, &QComboBox::currentIndexChanged, this,
            [this](int mode) { paste_.setMode(kPasteModes.at(mode)); });
    insertBefore(menu_, "cancel", [this] {
        needStates_ << addCommand(menu_, "select-pattern", "Select Patter&n", "A",
                                  [this] { selectLive(false); });
        needSelection_ << addCommand(menu_, "shrink", "Shrin&k Selection", "Shift+S",
                                     [this] { selectLive(true); });
        menu_.addSeparator();
        addFills(*menu_.addMenu("&Fill"));
        addTransforms(*menu_.addMenu("Flip and R&otate"));
        addAdvances();
        menu_.addSeparator();
        addStateCommands(*menu_.addMenu("&States and Modes"));
        needStates_ << addCommand(menu_, "identify", "&Identify…", "F9",
                                  [this] { showIdentity(bench_); });
        needStates_ << addCommand(menu_, "rule", "Rule and &Grid…", "Ctrl+U",
                                  [this] { askForRule(); });
    });
    connect(&bench_.document, &Document::modelReplaced, this, &CellCommands::refresh);
    connect(&bench_.document, &Document::selectionChanged, this, &CellCommands::refresh);
    connect(&bench_.tools, &Toolbox::changed, this, &CellCommands::refresh);
    refresh();
}

void CellCommands::addStateCommands(QMenu& menu) {
    const auto advancing = [this](int by) {
        return [this, by] {
            const int count = bench_.canvas.colouring().stateCount();
            bench_.tools.chooseState((bench_.tools.settings().state + count + by) % count);
        };
    };
    needStates_ << addCommand(menu, "next-state", "Next Drawing &State", ".", advancing(1));
    needStates_ << addCommand(menu, "previous-state", "Pre&vious Drawing State", ",",
                              advancing(-1));
    needStates_ << addCommand(menu, "paste-mode", "Next Paste &Mode", "Shift+M", [this] {
        pasteMode_->setCurrentIndex((pasteMode_->currentIndex() + 1) % pasteMode_->count());
    });
}

void CellCommands::addFills(QMenu& menu) {
    Document& document = bench_.document;
    needSelection_ << addCommand(menu, "random-fill", "Random &Fill", "Ctrl+5", [this, &document] {
        const Soup soup = document.model().expect<Automaton>().soup(
            Soup{}.density, QRandomGenerator::global()->generate64());
        document.edit("Random Fill", [soup, region = document.selection(),
                                      kind = bench_.tools.settings().symmetry](const Model&) {
            return symmetricSoupEdit(region, soup, kind);
        });
    }) << addCommand(menu, "tile", "&Tile with Its Cells", "Shift+T", [this] {
        tile(false);
    }) << addCommand(menu, "tile-clipboard", "Tile with the &Clipboard", "Shift+V", [this] {
        tile(true);
    }) << addCommand(menu, "clear-outside", "Clear &Outside", "Shift+Del", [&] {
        document.edit("Clear Outside", clearOutsideEdit(document.selection(), document.bounds()));
    });
}

void CellCommands::addAdvances() {
    needEither_ << addCommand(menu_, "advance-inside", "Ad&vance Selection", "Ctrl+Space",
                              [this] { advance(true); })
                << addCommand(menu_, "advance-outside", "Advance Outside", "Shift+Space",
                              [this] { advance(false); });
}

void CellCommands::addTransforms(QMenu& menu) {
    const auto add = [this, &menu](const QString& name, const QString& text, const QString& key,
                                   Transform kind) {
        needEither_ << addCommand(menu, name, text, key, [this, text, kind] {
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

void CellCommands::paste() {
    const QString text = QGuiApplication::clipboard()->text();
    beginPaste([bytes = text.toStdString()] {
        return readPattern(bytes, "clipboard", {.needsRule = false});
    });
    if (ViewerSettings::of({text.toStdString()}) != ViewerSettings{}) {
        bench_.document.offer("This pattern has settings for how it is shown.", "Open It in a Tab",
                              [this, text] {
                                  bench_.tools.cancel();
                                  emit window_.newTabWanted(FileMenu::openingOfText(text));
                              });
    }
}

void CellCommands::clear() {
    bench_.document.edit("Clear", clearing(bench_.document.selection()));
}

void CellCommands::move(Point offset) {
    const Region from = bench_.document.selection();
    bench_.document.editSelection("Move", moveEdit(from, offset), from.moved(offset));
}

Selector::Preview CellCommands::lift() {
    const auto lifted = std::make_shared<Clipping>();
    Canvas& canvas = bench_.canvas;
    readCells(bench_.document, "move", bench_.document.selection(),
              [lifted, &canvas](const Clipping& cells) {
                  *lifted = cells;
                  canvas.update();
              });
    return [lifted, &canvas](QPainter& painter, Point offset) {
        paintCells(painter, canvas.camera(), *lifted, offset, canvas.colouring());
    };
}

void CellCommands::tile(bool withClipboard) {
    const std::string text =
        withClipboard ? QGuiApplication::clipboard()->text().toStdString() : "";
    bench_.document.runner().post("tile the selection", [=, region = bench_.document.selection(),
                                                         lens = bench_.document.lens()](
                                                            Session& session, const Progress&) {
        Clipping unit;
        if (withClipboard) {
            unit = clippingFor(session, readPattern(text, "clipboard", {.needsRule = false}));
        } else if (const Region live = clipThrough(lens, session.simulation(), region).liveBounds();
                   !live.empty()) {
            // The gap before the cells is repeated with them, so that the user can set the spacing.
            unit = clipThrough(lens, session.simulation(),
                               {region.left, region.top, live.right, live.bottom});
        } else {
            throw InputError("it has no live cells");
        }
        session.alter().edit("Tile", throughLens(lens, tileEdit(region, unit)));
    });
}

void CellCommands::advance(bool inside) {
    if (inside && bench_.tools.carrying()) {
        return paste_.advance();
    }
    const auto job = [inside,
                      region = bench_.tools.carrying() ? Region{} : bench_.document.selection(),
                      lens = bench_.document.lens()](Session& session, const Progress&) {
        const auto& present = session.timeline().model()->expect<Automaton>();
        session.alter().edit(inside ? "Advance Selection" : "Advance Outside",
                             inside ? advanceInsideEdit(present.on(present.grid()), region, lens)
                                    : advanceOutsideEdit(region, lens));
    };
    bench_.document.runner().post("advance", job);
}

void CellCommands::beginPaste(const std::function<Pattern()>& read) {
    const auto job = [read](Session& session, const Progress&) {
        const Rule& present = *session.timeline().model()->expect<Automaton>().rule();
        Pattern pattern = read();
        const std::shared_ptr<const Rule> foreign =
            pattern.rule && pattern.rule->name != present.name ? pattern.rule : nullptr;
        return std::pair(clippingFor(session, std::move(pattern)), foreign);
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

void CellCommands::selectLive(bool withinSelection) {
    const auto job = [withinSelection, region = bench_.document.selection(),
                      lens = bench_.document.lens()](Session& session, const Progress&) {
        return withinSelection ? clipThrough(lens, session.simulation(), region).liveBounds()
                               : contentThrough(lens, session.simulation());
    };
    bench_.document.ask("select", job,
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
    const bool suits = &bench_.document.model().kind() == &automataKind();
    pasteModeSlot_->setVisible(suits && bench_.tools.carrying());
    for (QAction* action : needStates_) {
        action->setEnabled(suits);
    }
    const bool selected = !bench_.document.selection().empty();
    for (QAction* action : needSelection_) {
        action->setEnabled(suits && selected);
    }
    for (QAction* action : needEither_) {
        action->setEnabled(suits && (selected || bench_.tools.carrying()));
    }
}

} // namespace tessera
