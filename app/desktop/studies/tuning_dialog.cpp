#include "desktop/studies/tuning_dialog.h"

#include "desktop/dialogs/form_dialog.h"
#include "desktop/widgets/controls.h"

#include <QFormLayout>
#include <QPointer>
#include <QPushButton>

namespace tessera {

TuningDialog::TuningDialog(Workspace& window, const QString& title, QWidget* findings)
    : QDialog(&window), window_(window), model_(window.workbench().document.status().model),
      form_(new QFormLayout), from_(new QComboBox), run_(new QPushButton("Start")),
      note_(plainLabel("study-note")) {
    constexpr int kFormWidth = 280;
    setWindowTitle(title);
    setAttribute(Qt::WA_DeleteOnClose);
    from_->setObjectName("study-from");
    from_->addItems({"The start values", "The grid as it is"});
    form_->addRow("From", from_);
    note_->setWordWrap(true);
    note_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    note_->setAlignment(Qt::AlignTop);

    auto* side = new QWidget;
    side->setFixedWidth(kFormWidth);
    auto* left = new QVBoxLayout(side);
    left->setContentsMargins({});
    left->addLayout(form_);
    left->addWidget(note_, 1);
    auto* halves = new QHBoxLayout;
    halves->addWidget(side);
    halves->addWidget(findings, 1);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(halves, 1);
    layout->addWidget(closingButtons(*this));
    addButton(run_);
    run_->setDefault(true);
    connect(run_, &QPushButton::clicked, this, &TuningDialog::startOrStop);
    resizeWithin(*this, {1000, 700});
}

void TuningDialog::addButton(QPushButton* button) {
    findChild<QDialogButtonBox*>()->addButton(button, QDialogButtonBox::ActionRole);
}

void TuningDialog::say(const QString& text) {
    note_->setText(text);
}

void TuningDialog::startOrStop() {
    if (thread_.isBusy()) {
        return thread_.stop();
    }
    const bool wantsState = from_->currentIndex() == 1;
    const auto take = [wantsState](Session& session, const Progress&) {
        return wantsState ? session.timeline().present() : startOf(session.timeline().model());
    };
    window_.workbench().document.ask("study", take,
                                     [dialog = QPointer(this)](const Scenario& start) {
                                         if (!dialog.isNull()) {
                                             dialog->begin(start);
                                         }
                                     });
}

void TuningDialog::begin(const Scenario& present) try {
    if (!present.model->runsLike(*model_)) {
        throw InputError("the tab has another model now: open this window again");
    }
    const std::function<void()> job = jobFor(present, from_->currentIndex() == 0);
    run_->setText("Stop");
    thread_.start(job, [this](const QString& failure) {
        run_->setText("Start");
        say(failure.isEmpty() ? note_->text() : failure);
    });
} catch (const InputError& error) {
    say(sentence(error.what()));
}

} // namespace tessera
