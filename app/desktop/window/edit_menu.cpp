#include "desktop/window/edit_menu.h"

#include "base/errors.h"
#include "desktop/dialogs/grid_dialog.h"
#include "desktop/widgets/controls.h"
#include "kinds/automata/automaton.h"
#include "kinds/automata/formats/pattern_reader.h"
#include "kinds/automata/formats/pattern_writer.h"
#include "kinds/automata/rules/state_conversion.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QRandomGenerator>

namespace tessera {
namespace {

Edit clearing(const Region& region) {
    return soupEdit(region, {.density = 0});
}

} // namespace

EditMenu::EditMenu(const Workbench& bench)
    : QMenu("&Edit", bench.window), bench_(bench),
      undo_(addCommand(*this, "undo", "&Undo", "Ctrl+Z; Z", [this] { bench_.document.undo(); })),
      redo_(addCommand(*this, "redo", "&Redo", "Ctrl+Shift+Z; Ctrl+Y; Shift+Z",
                       [this] { bench_.document.redo(); })) {
    addSeparator();
    needSelection_ << addCommand(*this, "cut", "Cu&t", "Ctrl+X", [this] { copy(true); })
                   << addCommand(*this, "copy", "&Copy", "Ctrl+C", [this] { copy(false); });
    needStates_ << addCommand(*this, "paste", "&Paste", "Ctrl+V; V", [this] {
        beginPaste([text = QGuiApplication::clipboard()->text().toStdString()] {
            return readPattern(text, "clipboard", {.needsRule = false});
        });
    });
    needStates_ << addCommand(*this, "paste-mode", "Next Paste &Mode", "Shift+M", [this] {
        bench_.tools.adjust([](ToolSettings& settings) {
            settings.pasteMode = kPasteModes.at((static_cast<std::size_t>(settings.pasteMode) + 1) %
                                                kPasteModes.size());
        });
    });
    addStateCommands();
    addSeparator();
    addSelectionCommands();
    addSeparator();
    addTransforms();
    addSeparator();
    needStates_ << addCommand(*this, "rule", "Rule and &Grid…", "Ctrl+U", [this] { askForRule(); });
    addCommand(*this, "cancel", "Cance&l", "Esc", [this] { escape(); });

    connect(&bench.document, &Document::updated, this, &EditMenu::refresh);
    connect(&bench.document, &Document::selectionChanged, this, &EditMenu::refresh);
    connect(&bench.tools, &Toolbox::changed, this, &EditMenu::refresh);
    refresh();
}

void EditMenu::addStateCommands() {
    const auto advancing = [this](int by) {
        return [this, by] {
            const int count = bench_.canvas.colouring().stateCount();
            bench_.tools.chooseState((bench_.tools.settings().state + count + by) % count);
        };
    };
    needStates_ << addCommand(*this, "next-state", "Next Drawing &State", ".", advancing(1));
    needStates_ << addCommand(*this, "previous-state", "Pre&vious Drawing State", ",",
                              advancing(-1));
}

void EditMenu::addSelectionCommands() {
    Document& document = bench_.document;
    needStates_ << addCommand(*this, "select-all", "Select &All", "Ctrl+A",
                              [this] { selectAll(); });
    needStates_ << addCommand(*this, "select-pattern", "Select Patter&n", "A",
                              [this] { selectPattern(); });
    needSelection_ << addCommand(*this, "deselect", "Select Not&hing", "Ctrl+K; K", [&] {
        document.select({});
    }) << addCommand(*this, "clear", "Cl&ear", "Del", [&] {
        document.edit("Clear", clearing(document.selection()));
    }) << addCommand(*this, "clear-outside", "Clear &Outside", "Shift+Del", [&] {
        document.edit("Clear Outside", clearOutsideEdit(document.selection(), document.bounds()));
    }) << addCommand(*this, "random-fill", "Random &Fill", "Ctrl+5", [&] {
        const Soup soup{.seed = QRandomGenerator::global()->generate64(),
                        .highestState = document.status().model->highestSoupState()};
        document.edit("Random Fill", soupEdit(document.selection(), soup));
    });
}

void EditMenu::addTransforms() {
    const auto add = [this](const QString& name, const QString& text, const QString& key,
                            Transform kind) {
        transforms_ << addCommand(*this, name, text, key, [this, text, kind] {
            transform(text.section(' ', 0, 0).toStdString(), kind);
        });
    };
    add("flip-horizontal", "Flip Left to Right", "X", Transform::FlipLeftRight);
    add("flip-vertical", "Flip Top to Bottom", "Y", Transform::FlipTopBottom);
    add("rotate-left", "Rotate Anticlockwise", "<", Transform::RotateAnticlockwise);
    add("rotate-right", "Rotate Clockwise", ">", Transform::RotateClockwise);
}

void EditMenu::askForRule() {
    const auto chosen = [this](const Scenario& scenario) {
        bench_.canvas.recolour();
        if (scenario.model != bench_.document.status().model) {
            bench_.document.changeModel(scenario.model);
        }
    };
    openDialog(new GridDialog(bench_.window, bench_.document, bench_.canvas.appearance().palette,
                              GridDialog::Purpose::Change, chosen));
}

void EditMenu::copy(bool cut) {
    // One job, so that no step comes between the copy and the clearing.
    const auto job = [cut, region = bench_.document.selection()](Session& session,
                                                                 const Progress&) {
        requireHandySize(region);
        std::string text =
            rleText(gridOf(session.simulation()).read(region), *session.timeline().model());
        if (cut) {
            session.alter().edit("Cut", clearing(region));
        }
        return text;
    };
    bench_.document.ask(cut ? "cut" : "copy", job, [](const std::string& text) {
        QGuiApplication::clipboard()->setText(qt(text));
    });
}

void EditMenu::beginPaste(const std::function<Pattern()>& read) {
    const auto job = [read](Session& session, const Progress&) {
        gridOf(session.simulation());
        const Pattern pattern = read();
        requireHandySize(pattern.box);
        if (pattern.box.empty()) {
            throw InputError("the pattern is empty");
        }
        const Rule& present = *ruleOf(*session.timeline().model());
        const bool isForeign = pattern.rule && pattern.rule->name != present.name;
        return std::pair(
            StateConversion(pattern.rule.get(), present)(pattern.cells.cropped(pattern.box)),
            isForeign ? pattern.rule : nullptr);
    };
    bench_.document.ask("paste", job, [this, read](const auto& result) {
        bench_.tools.beginPaste(result.first);
        if (result.second) {
            offerRule(result.second, read);
        }
    });
}

void EditMenu::offerRule(const std::shared_ptr<const Rule>& rule,
                         const std::function<Pattern()>& read) {
    constexpr qsizetype kLongestName = 40;
    const auto accept = [this, rule, read] {
        try {
            bench_.document.changeModel(
                std::make_shared<Automaton>(rule, bench_.document.status().model->grid()));
        } catch (const InputError& error) {
            return bench_.document.notify(Notice::Kind::Failure, error.what());
        }
        // It is picked up again, with all its states.
        if (bench_.tools.pasting()) {
            beginPaste(read);
        }
    };
    bench_.document.offer(qt("This pattern is made for another rule than " +
                             bench_.document.status().model->name() + '.'),
                          "Switch to " + qt(rule->name).left(kLongestName), accept);
}

void EditMenu::selectAll() {
    Document& document = bench_.document;
    if (!document.status().model->grid().grows()) {
        document.select(document.bounds());
        return;
    }
    const auto job = [](Session& session, const Progress&) {
        return wholeOf(session.timeline().model()->grid(),
                       gridOf(session.simulation()).census().bounds);
    };
    document.ask("select", job, [&document](const Region& whole) { document.select(whole); });
}

void EditMenu::selectPattern() {
    bench_.document.ask(
        "select",
        [](Session& session, const Progress&) {
            return gridOf(session.simulation()).census().bounds;
        },
        [this](const Region& live) { bench_.document.select(live); });
}

void EditMenu::transform(const std::string& label, Transform transform) {
    if (bench_.tools.pasting()) {
        bench_.tools.transformPaste(transform);
        return;
    }
    const Region from = bench_.document.selection();
    bench_.document.editSelection(label, transformEdit(from, transform),
                                  transformed(from, transform));
}

void EditMenu::escape() {
    Document& document = bench_.document;
    bench_.canvas.setFocus();
    if (bench_.tools.cancel()) {
        return;
    }
    if (document.status().task) {
        document.runner().cancel();
    } else if (document.status().playing) {
        document.runner().pause();
    } else {
        document.select({});
    }
}

void EditMenu::refresh() {
    const Status& status = bench_.document.status();
    undo_->setText("&Undo " + qt(status.undoLabel));
    redo_->setText("&Redo " + qt(status.redoLabel));
    undo_->setEnabled(!status.undoLabel.empty());
    redo_->setEnabled(!status.redoLabel.empty());
    for (QAction* action : needStates_) {
        action->setEnabled(bench_.document.hasStates());
    }
    const bool selected = !bench_.document.selection().empty();
    for (QAction* action : needSelection_) {
        action->setEnabled(selected);
    }
    for (QAction* action : transforms_) {
        action->setEnabled(selected || bench_.tools.pasting());
    }
}

} // namespace tessera
