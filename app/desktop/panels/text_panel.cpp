#include "desktop/panels/text_panel.h"

#include "desktop/widgets/code_editor.h"
#include "desktop/widgets/controls.h"
#include "desktop/widgets/icons.h"

#include <QComboBox>
#include <QDir>
#include <QFileInfo>
#include <QLabel>
#include <QPointer>
#include <QPushButton>
#include <QRegularExpression>
#include <QShortcut>
#include <QStackedWidget>
#include <QVBoxLayout>

namespace tessera {
namespace {

constexpr auto kKernelKeywords = "struct template class static constexpr const return using "
                                 "namespace void bool int unsigned float double Whole";

} // namespace

TextPanel::TextPanel(Document& document)
    : document_(document), page_(new QComboBox), pages_(new QStackedWidget),
      editor_(new CodeEditor), kernel_(new CodeEditor), message_(plainLabel("text-message")),
      apply_(new QPushButton(themedIcon("play"), "Apply")), revert_(new QPushButton("Revert")) {
    constexpr int kCheckMilliseconds = 400;
    editor_->setObjectName("model-editor");
    kernel_->setObjectName("kernel-text");
    kernel_->setReadOnly(true);
    kernel_->setLanguage(QString(kKernelKeywords).split(' '), "//");
    pages_->addWidget(editor_);
    pages_->addWidget(kernel_);
    message_->setWordWrap(true);
    message_->setMinimumHeight(2 * fontMetrics().height());
    message_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    setFocusProxy(editor_);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 6, 6, 4);
    layout->addWidget(pages_, 1);
    layout->addWidget(message_);
    layout->addLayout(makeButtons());

    checkTimer_.setSingleShot(true);
    checkTimer_.setInterval(kCheckMilliseconds);
    connect(&checkTimer_, &QTimer::timeout, this, [this] { submit(true); });
    connect(editor_, &QPlainTextEdit::textChanged, this, &TextPanel::noteDraft);
    connect(&document, &Document::modelReplaced, this, &TextPanel::follow);
    connect(&document, &Document::textOpened, this, [this](const QString& draft) {
        editor_->setPlainText(draft.isEmpty() ? running_ : draft);
    });
}

QLayout* TextPanel::makeButtons() {
    page_->setObjectName("text-page");
    page_->addItems({"Model", "CPU kernel", "CUDA kernel"});
    apply_->setToolTip("Run this text (Ctrl+Return)");
    revert_->setToolTip("Go back to the text that is running");
    auto* save = new QPushButton("Save…");
    save->setToolTip("Save the text, with the sliders' values, in a file of its own");
    connect(page_, &QComboBox::currentIndexChanged, this, &TextPanel::showPage);
    connect(apply_, &QPushButton::clicked, this, [this] { submit(false); });
    connect(revert_, &QPushButton::clicked, this, &TextPanel::revert);
    connect(save, &QPushButton::clicked, this, &TextPanel::saveText);
    auto* shortcut = new QShortcut(this);
    shortcut->setKeys(QKeySequence::listFromString("Ctrl+Return; Ctrl+Enter"));
    connect(shortcut, &QShortcut::activated, apply_, &QPushButton::click);

    auto* row = new QHBoxLayout;
    for (QWidget* widget : std::initializer_list<QWidget*>{page_, save, revert_, apply_}) {
        widget->setFocusPolicy(Qt::TabFocus);
        widget->setMinimumWidth(50);
        row->addWidget(widget);
    }
    row->insertStretch(1);
    return row;
}

void TextPanel::follow() {
    const auto* code = document_.model().as<SourceCode>();
    running_ = code != nullptr ? qt(code->text()) : QString();
    language_ = code != nullptr ? code->language() : language_;
    editor_->setLanguage(qt(language_.keywords).split(' '), qt(language_.lineComment));
    noteDraft();
    showPage();
}

void TextPanel::revert() {
    if (editor_->toPlainText() != running_) {
        editor_->setPlainText(running_);
    }
    noteDraft();
}

void TextPanel::noteDraft() {
    const QString text = editor_->toPlainText();
    const bool differs = text != running_;
    document_.setDraft(differs && text != saved_ ? std::optional(text) : std::nullopt);
    apply_->setEnabled(differs);
    revert_->setEnabled(differs);
    if (differs) {
        checkTimer_.start();
    } else {
        checkTimer_.stop();
        showProblem({});
    }
}

void TextPanel::submit(bool onlyCheck) {
    checkTimer_.stop();
    const QString text = editor_->toPlainText();
    document_.applyText(
        text.toStdString(), onlyCheck,
        [self = QPointer(this), text](const std::optional<Document::TextProblem>& problem) {
            if (!self.isNull() && self->editor_->toPlainText() == text) {
                self->showProblem(problem);
            }
        });
}

void TextPanel::showProblem(const std::optional<Document::TextProblem>& problem) {
    // The editor shows the line itself, and the file needs no name here.
    const QString cause = problem ? qt(problem->message)
                                        .section('\n', 0, 0)
                                        .replace(QRegularExpression(R"(^.*?:(\d+):(\d+): )"),
                                                 "line \\1, column \\2: ")
                                  : QString();
    const char* offer = !language_.keepsState
                            ? "Ctrl+Return starts the changed program."
                            : "Ctrl+Return applies the change to the running fields.";
    message_->setForegroundRole(problem ? QPalette::BrightText : QPalette::PlaceholderText);
    message_->setText(problem ? sentence(cause.toStdString())
                              : (apply_->isEnabled() ? offer : "This text is running."));
    editor_->markError(problem ? problem->place : std::nullopt);
}

void TextPanel::showPage() {
    const int page = !running_.isEmpty() ? page_->currentIndex() : 0;
    pages_->setCurrentIndex(std::min(page, 1));
    const Backend backend = page == 1 ? Backend::Serial : Backend::Cuda;
    kernel_->setPlainText(page > 0 ? qt(document_.model().expect<SourceCode>().kernelText(backend))
                                   : QString());
}

std::string TextPanel::textToSave() const {
    std::string text = editor_->toPlainText().toStdString();
    try {
        return document_.model()
            .expect<SourceCode>()
            .edited(text)
            ->expect<SourceCode>()
            .textWithSettings();
    } catch (const InputError&) {
        // An unfinished text is saved as it stands.
        return text;
    }
}

void TextPanel::saveText() {
    const QFileInfo present(document_.path().isEmpty() ? document_.title() : document_.path());
    const QString extension = qt(language_.extension);
    const QString path = askWhereToSave(
        this, "Save the Text", present.dir().filePath(present.completeBaseName() + extension),
        QString("%1 (*%2)").arg(qt(language_.title), extension));
    try {
        if (!path.isEmpty()) {
            writeFile(path.toStdString(), textToSave());
            saved_ = editor_->toPlainText();
            document_.notify(Notice::Kind::Information, "saved " + path);
            noteDraft();
        }
    } catch (const Error& error) {
        document_.notify(Notice::Kind::Failure, error.what());
    }
}

} // namespace tessera
