#include "desktop/kinds/membranes/membrane_panel.h"

#include "desktop/menus/file_menu.h"
#include "kinds/membranes/membrane_model.h"

#include <QFileInfo>
#include <QFormLayout>
#include <QPlainTextEdit>
#include <QPushButton>

namespace tessera {
namespace {

constexpr int kRefreshMilliseconds = 60;

constexpr qsizetype kLongestFigure = 300;

constexpr std::array kMembraneFigures{"output",    "satisfiable", "assignment", "factors",
                                      "membranes", "rules",       "weight",     "height",
                                      "variance",  "density"};

/// How to read each picture.
constexpr std::array kPictureKeys{
    "Membranes run across, and wrap like text. Each line is an object: the more copies, the "
    "brighter.",
    "Steps run across, and rules down: the more firings, the brighter.",
    "A cell for each leaf: the nearer it is to a solution, the brighter."};

QString shortened(const QString& text) {
    return text.size() > kLongestFigure ? text.left(kLongestFigure) + "…" : text;
}

} // namespace

MembranePanel::MembranePanel(Document& document, FileMenu& files)
    : document_(document), about_(faintLabel("system-about")), picture_(new QComboBox),
      key_(faintLabel("picture-key")), figures_(new QFormLayout),
      number_(new NumberField("inspected-number",
                              [this](double number) {
                                  document_.changeView([&](FieldView& view) {
                                      view.position =
                                          static_cast<Index>(std::clamp(number, 0.0, 0x1p48));
                                  });
                              })),
      title_(plainLabel("inspected-title")), contents_(new QPlainTextEdit),
      redrawTimer_(document, kRefreshMilliseconds, [this] { refresh(); }) {
    picture_->setObjectName("shown-picture");
    picture_->setFocusPolicy(Qt::TabFocus);
    contents_->setObjectName("inspected-objects");
    contents_->setReadOnly(true);
    contents_->setFocusPolicy(Qt::TabFocus);
    contents_->setMinimumHeight(2 * fontMetrics().height());
    figures_->addRow("Show", picture_);
    figures_->addRow(key_);
    for (const char* name : kMembraneFigures) {
        QLabel* label = figureLabels_[name] = plainLabel(QString("figure-") + name);
        figures_->addRow(sentence(name), label);
    }
    figures_->addRow("Inspect", number_);
    for (QLabel* label : {about_, key_, title_, figureLabels_["output"],
                          figureLabels_["assignment"], figureLabels_["factors"]}) {
        label->setWordWrap(true);
        label->setSizePolicy({QSizePolicy::Ignored, QSizePolicy::Preferred});
    }
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 6, 6, 4);
    layout->addWidget(about_);
    layout->addLayout(figures_);
    layout->addWidget(title_);
    layout->addWidget(contents_, 1);
    layout->addLayout(makeButtons(files));

    connect(picture_, &QComboBox::activated, this, [this](int index) {
        const auto& model = document_.model().expect<MembraneModel>();
        const FieldView chosen = model.viewOf(model.pictures().at(index));
        document_.changeView([&](FieldView& view) {
            view.layer = chosen.layer;
            view.colours = chosen.colours;
        });
    });
    connect(&document, &Document::modelReplaced, this, &MembranePanel::rebuild);
    for (const auto signal : {&Document::updated, &Document::viewChanged}) {
        connect(&document, signal, this, [this] {
            if (document_.model().as<MembraneModel>() != nullptr) {
                redrawTimer_.request();
            }
        });
    }
}

QLayout* MembranePanel::makeButtons(FileMenu& files) {
    auto* carpet = new QPushButton("Export Carpet…");
    connect(carpet, &QPushButton::clicked, this,
            [&] { files.exportAs("Export Carpet", "-carpet.csv", "--carpet"); });
    auto* program = new QPushButton("Export System…");
    connect(program, &QPushButton::clicked, this, [&] { files.exportAs("Export System", ".pli"); });
    auto* row = new QHBoxLayout;
    for (QPushButton* button : {carpet, program}) {
        button->setFocusPolicy(Qt::TabFocus);
        row->addWidget(button);
    }
    return row;
}

void MembranePanel::rebuild() {
    picture_->clear();
    if (const auto* model = document_.model().as<MembraneModel>()) {
        about_->setText(shortened(qt(model->about())));
        about_->setVisible(!about_->text().isEmpty());
        for (const membrane::Picture picture : model->pictures()) {
            picture_->addItem(sentence(nameOf(picture)));
        }
        refresh();
    }
}

void MembranePanel::refresh() {
    if (document_.model().as<MembraneModel>() == nullptr) {
        return;
    }
    const membrane::Picture picture = membrane::pictureOf(document_.view());
    picture_->setCurrentText(sentence(nameOf(picture)));
    key_->setText(kPictureKeys.at(static_cast<std::size_t>(picture)));
    const Values& values = document_.status().summary.values;
    for (const auto& [name, label] : figureLabels_) {
        const auto found = values.find(name);
        figures_->setRowVisible(label, found != values.end());
        if (found != values.end()) {
            const double* real = std::get_if<double>(&found->second);
            label->setText(real != nullptr ? QString::number(*real, 'g', 6)
                                           : shortened(qt(formatValue(found->second))));
        }
    }
    number_->showValue(static_cast<double>(document_.view().position));
    title_->setText(sentence(document_.status().sight.title));
    if (const QString contents = qt(document_.status().sight.details);
        contents != contents_->toPlainText()) {
        contents_->setPlainText(contents);
    }
}

} // namespace tessera
