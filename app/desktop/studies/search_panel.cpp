#include "desktop/studies/search_panel.h"

#include "base/text.h"
#include "desktop/menus/file_menu.h"
#include "desktop/widgets/controls.h"
#include "desktop/widgets/icons.h"
#include "study/many/model_runner.h"

#include <QFormLayout>
#include <QListWidget>
#include <QPointer>
#include <QPushButton>
#include <QRandomGenerator>

namespace tessera {
namespace {

constexpr int kObjectPictureSide = 48;
constexpr std::size_t kMostObjectsListed = 500;

bool hasShape(const std::string& code) {
    return code.starts_with('x');
}

Scenario scenarioOfObject(const std::string& code, const std::string& rule) {
    return loadScenario(Source("apgcode", code), {.rule = rule});
}

QString objectsText(const ObjectCounts& objects) {
    Index total = 0;
    for (const auto& [code, own] : objects) {
        total += own.count;
    }
    return qt(formatCount(total, "object") + " of " + formatCount(std::ssize(objects), "kind"));
}

} // namespace

SearchPanel::SearchPanel(Workspace& window)
    : window_(window),
      root_(new QLineEdit("k_" + QString::number(QRandomGenerator::global()->generate64(), 36))),
      symmetry_(new QComboBox), search_(new QPushButton),
      pattern_(new QPushButton("Count This Pattern")),
      soup_(new QPushButton(themedIcon("random"), "Open Its Soup")), list_(new QListWidget),
      summary_(faintLabel("search-summary",
                          "Runs random soups in this rule, and counts what they leave.")) {
    root_->setObjectName("search-root");
    root_->setToolTip("The same root gives the same soups, as in apgsearch");
    keepPlainKeys(*root_, KeptKeys::Words);
    symmetry_->setObjectName("search-symmetry");
    pattern_->setToolTip(
        "Run the pattern on an endless plane until it settles, and count what it leaves");
    list_->setObjectName("search-list");
    list_->setIconSize({kObjectPictureSide, kObjectPictureSide});
    list_->setUniformItemSizes(true);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    summary_->setWordWrap(true);
    for (QWidget* widget :
         std::initializer_list<QWidget*>{symmetry_, search_, pattern_, soup_, list_}) {
        widget->setFocusPolicy(Qt::TabFocus);
    }

    auto* form = new QFormLayout;
    form->addRow("Root", root_);
    form->addRow("Symmetry", symmetry_);
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(search_);
    buttons->addWidget(pattern_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 6, 6, 4);
    layout->addLayout(form);
    layout->addLayout(buttons);
    layout->addWidget(summary_);
    layout->addWidget(list_, 1);
    layout->addWidget(soup_);

    connect(search_, &QPushButton::clicked, this, &SearchPanel::startOrStop);
    connect(pattern_, &QPushButton::clicked, this, &SearchPanel::countPattern);
    connect(soup_, &QPushButton::clicked, this, [this] { openCurrent(true); });
    connect(list_, &QListWidget::itemClicked, this, [this] { openCurrent(false); });
    connect(list_, &QListWidget::currentRowChanged, this, &SearchPanel::refresh);
    connect(&window, &Workspace::modelKindMayDiffer, this, &SearchPanel::refresh);
    refresh();
}

void SearchPanel::refresh() {
    const auto* model = window_.workbench().document.model().as<Searchable>();
    for (const std::string& name : model != nullptr && symmetry_->count() == 0
                                       ? model->symmetries()
                                       : std::vector<std::string>()) {
        symmetry_->addItem(qt(name));
    }
    const bool isBusy = thread_.isBusy();
    search_->setText(isBusy ? "Stop" : "Search");
    search_->setIcon(themedIcon(isBusy ? "pause" : "play"));
    search_->setEnabled(isBusy || model != nullptr);
    pattern_->setEnabled(!isBusy && model != nullptr);
    root_->setEnabled(!isBusy);
    symmetry_->setEnabled(!isBusy);
    soup_->setEnabled(census_ && list_->currentRow() >= 0);
}

std::vector<SearchPanel::Found> SearchPanel::illustrated(const ObjectCounts& objects) {
    auto sorted = commonestFirst(objects);
    std::ranges::reverse(sorted);
    sorted.resize(std::min(sorted.size(), kMostObjectsListed));
    std::vector<Found> found;
    for (const auto& [code, count] : sorted) {
        if (!pictures_.contains(code) && hasShape(code) && !thread_.isStopping()) {
            // A shape is the same in every rule, and Life needs no kernel compiled.
            const Scenario object = scenarioOfObject(code, "B3/S23");
            pictures_[code] =
                toQImage(smallPictureOf(*object.model, *object.start({}), kObjectPictureSide));
        }
        found.push_back({code, count, pictures_.contains(code) ? pictures_[code] : QImage()});
    }
    return found;
}

void SearchPanel::startOrStop() try {
    constexpr double kSecondsBetweenLooks = 0.4;
    if (thread_.isBusy()) {
        return thread_.stop();
    }
    const CensusPlan plan{window_.workbench().document.model().name(),
                          {root_->text().toStdString(), symmetry_->currentText().toStdString()},
                          0,
                          SoupCensus::kSoupLimit};
    if (!census_ || census_->plan() != plan) {
        census_ = std::make_shared<SoupCensus>(plan);
        rule_ = plan.rule;
        showFound({}, "Starting…");
    }
    const auto tell = [this, census = census_] {
        const QString summary =
            QString("%1, from %2 of %3, at %4 a second")
                .arg(objectsText(census->objects()), qt(formatCount(census->runsDone(), "soup")),
                     qt(census->ruleName()),
                     qt(formatCount(std::llround(census->runsPerSecond()))));
        thread_.post(
            [this, summary, found = illustrated(census->objects())] { showFound(found, summary); });
    };
    const auto job = [this, census = census_, tell] {
        Stopwatch sinceLook;
        census->run({.progress = [&](double) {
            if (sinceLook.seconds() > kSecondsBetweenLooks) {
                tell();
                sinceLook.restart();
            }
            return thread_.isStopping();
        }});
        tell();
    };
    thread_.start(job, std::bind_front(&SearchPanel::showEnd, this));
    refresh();
} catch (const Error& error) {
    showEnd(sentence(error.what()));
}

void SearchPanel::countPattern() {
    const auto take = [](Session& session, const Progress&) {
        return session.timeline().present();
    };
    window_.workbench().document.ask(
        "count", take, [panel = QPointer(this)](const Scenario& pattern) {
            if (panel.isNull()) {
                return;
            }
            const auto job = [&self = *panel, pattern] {
                const ObjectCounts objects =
                    pattern.model->expect<Searchable>().makeCounter({})->inState(
                        *pattern.start({}));
                self.thread_.post([&self, rule = pattern.model->name(), text = objectsText(objects),
                                   found = self.illustrated(objects)] {
                    self.census_.reset();
                    self.rule_ = rule;
                    self.showFound(found, "The pattern settles into " + text);
                });
            };
            panel->thread_.start(job, std::bind_front(&SearchPanel::showEnd, panel.data()));
            panel->refresh();
        });
}

void SearchPanel::showFound(std::vector<Found> found, const QString& summary) {
    const std::string current = list_->currentRow() >= 0 ? found_[list_->currentRow()].code : "";
    found_ = std::move(found);
    while (list_->count() > std::ssize(found_)) {
        delete list_->takeItem(list_->count() - 1);
    }
    int currentRow = -1;
    for (int row = 0; const auto& [code, own, picture] : found_) {
        QListWidgetItem* item =
            row < list_->count() ? list_->item(row) : new QListWidgetItem(list_);
        item->setText(qt(code + '\n' + formatCount(own.count)));
        item->setIcon(picture.isNull() ? themedIcon("random") : QIcon(QPixmap::fromImage(picture)));
        currentRow = code == current ? row : currentRow;
        ++row;
    }
    // The user may have scrolled away from it.
    list_->setAutoScroll(false);
    list_->setCurrentRow(currentRow);
    list_->setAutoScroll(true);
    summary_->setText(summary);
}

void SearchPanel::showEnd(const QString& failure) {
    summary_->setText(failure.isEmpty() ? summary_->text() : failure);
    refresh();
}

void SearchPanel::openCurrent(bool asSoup) {
    const Found& found = found_.at(list_->currentRow());
    if (!asSoup && hasShape(found.code)) {
        window_.fileMenu().open(
            {.load = [code = found.code,
                      rule = rule_](const Progress&) { return scenarioOfObject(code, rule); },
             .title = qt(found.code)});
    } else if (census_) {
        Document::Opening opening =
            FileMenu::openingOfText(qt(census_->soupText(found.count.samples.front())));
        opening.title = QString("Soup %1").arg(found.count.samples.front());
        window_.fileMenu().open(opening);
    }
}

} // namespace tessera
