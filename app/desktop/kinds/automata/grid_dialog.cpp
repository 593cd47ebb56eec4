#include "desktop/kinds/automata/grid_dialog.h"

#include "desktop/kinds/automata/grid_fields.h"
#include "desktop/kinds/automata/rule_field.h"
#include "desktop/kinds/automata/state_list.h"
#include "desktop/widgets/controls.h"

#include <QDoubleSpinBox>
#include <QFileInfo>
#include <QLineEdit>
#include <QRandomGenerator>

#include <bit>

namespace tessera {
namespace {

constexpr std::array kGridDialogTitles{"Rule and Grid", "New Empty Grid", "New Random Soup"};
constexpr auto kRuleAdvice =
    "A rule is a name from the list, a rule file, or any of Golly's spellings: B36/S23, B2-a/S12, "
    "345/2/4, R5,C0,M1,S34..58,B34..45,NM. A suffix such as :T640,480 sets the grid.";

/// An open grid has no size, so the one offered with other edges holds the pattern twice over.
Grid suggestedGrid(Grid grid, Size live, GridDialog::Purpose purpose) {
    if (grid.edges != Edges::Open) {
        return purpose == GridDialog::Purpose::Empty ? Grid{grid.extent, Edges::Open} : grid;
    }
    if (purpose == GridDialog::Purpose::Soup) {
        return loadScenario({}).model->expect<Automaton>().grid();
    }
    const auto side = static_cast<Index>(std::bit_ceil(
        static_cast<std::uint64_t>(2 * std::max({live.width, live.height, Index{128}}))));
    grid.extent = Region::centred({side, side});
    return grid;
}

std::optional<std::filesystem::path> folderOf(const Document& document) {
    if (document.path().isEmpty()) {
        return std::nullopt;
    }
    return QFileInfo(document.path()).absolutePath().toStdString();
}

std::shared_ptr<const Automaton> automatonOf(const Document& document) {
    const auto current = std::dynamic_pointer_cast<const Automaton>(document.status().model);
    return current ? current : std::dynamic_pointer_cast<const Automaton>(loadScenario({}).model);
}

/// Wherever each of them lies.
bool alike(Grid one, const Grid& other) {
    const bool sameSize = one.edges == Edges::Open || one.extent.size() == other.extent.size();
    one.extent = other.extent;
    return sameSize && one == other;
}

} // namespace

GridDialog::GridDialog(QWidget* parent, const Document& document, const Palette& theme,
                       Purpose purpose, std::function<void(Scenario)> chosen)
    : FormDialog(parent, kGridDialogTitles.at(static_cast<std::size_t>(purpose)),
                 purpose == Purpose::Change ? "Change" : "Create"),
      current_(automatonOf(document)), live_(document.status().summary.content.size()),
      purpose_(purpose), chosen_(std::move(chosen)),
      rule_(new RuleField(current_, folderOf(document))), states_(new StateList(theme)) {
    setMinimumWidth(520);
    addRow("&Rule", "rule-field", rule_);
    addRow("S&tates", "states", states_);
    grid_ = new GridFields(form(), purpose == Purpose::Soup);
    grid_->show(suggestedGrid(current_->grid(), live_, purpose));
    if (purpose == Purpose::Soup) {
        addSoupRows();
    }
    connect(grid_, &GridFields::changed, this, &GridDialog::advise);
    connect(rule_, &RuleField::finishedReading, this, &GridDialog::followRule);
    connect(rule_, &RuleField::edited, this, [this] {
        acceptOnceRead_ = false;
        advise();
    });
    followRule();
}

void GridDialog::addSoupRows() {
    density_ = new QDoubleSpinBox;
    density_->setRange(0, 100);
    density_->setDecimals(1);
    density_->setValue(50);
    density_->setSuffix("%");
    seed_ = new QLineEdit(QString::number(QRandomGenerator::global()->bounded(1, 1'000'000)));
    addRow("&Density", "density", density_);
    addRow("Seed", "seed", seed_);
}

void GridDialog::followRule() {
    const RuleField::Reading& rule = rule_->reading().value();
    states_->setEnabled(rule.problem.empty());
    if (rule.problem.empty()) {
        states_->showRule(rule.name, rule.states);
    }
    if (rule.grid) {
        grid_->show(*rule.grid);
    }
    grid_->setLocked(rule.grid.has_value());
    advise();
    if (std::exchange(acceptOnceRead_, false) && isVisible()) {
        accept();
    }
}

void GridDialog::accept() {
    if (rule_->reading()) {
        FormDialog::accept();
    } else {
        acceptOnceRead_ = true;
        setNote("Reading the rule…");
    }
}

std::shared_ptr<const Automaton> GridDialog::model() const {
    const RuleField::Reading& rule = rule_->reading().value();
    if (!rule.problem.empty()) {
        throw InputError(rule.problem);
    }
    const Grid grid = rule.grid ? *rule.grid : grid_->grid();
    if (const Grid& old = current_->grid(); purpose_ == Purpose::Change && alike(grid, old)) {
        return rule_->keepsRule() ? current_ : rule.on(old);
    }
    return rule.on(grid);
}

Soup GridDialog::soup() const {
    if (purpose_ != Purpose::Soup) {
        return {.density = 0};
    }
    const auto seed = parseNumber<std::uint64_t>(seed_->text().trimmed().toStdString());
    if (!seed) {
        throw InputError("the seed must be a whole number, 0 or more");
    }
    return model()->soup(density_->value() / 100, *seed);
}

void GridDialog::advise() {
    if (!rule_->reading() || !rule_->reading()->problem.empty()) {
        setNote(kRuleAdvice);
        return;
    }
    try {
        const std::shared_ptr<const Automaton> planned = model();
        const Size room = planned->grid().bounds().size();
        const Size live = live_;
        const std::size_t states = planned->states().size();
        std::string note = planned->name() + " has " + std::to_string(states) + " states. ";
        note += planned->grid().grows()
                    ? "The grid takes memory as the pattern grows."
                    : "The grid takes " +
                          formatBytes(
                              2 * stateBytes(planned->grid().extent, static_cast<int>(states))) +
                          '.';
        if (purpose_ == Purpose::Change && (live.width > room.width || live.height > room.height)) {
            note +=
                " The pattern is " + formatSize(live) + ", so its outer cells will be left out.";
        }
        if (purpose_ == Purpose::Change && states < current_->states().size()) {
            note += " Cells in higher states will take state " + std::to_string(states - 1) + '.';
        }
        setNote(qt(note));
    } catch (const InputError& error) {
        setNote(sentence(error.what()));
    }
}

void GridDialog::apply() {
    const Scenario scenario = soupScenario(model(), soup());
    states_->remember();
    chosen_(scenario);
}

} // namespace tessera
