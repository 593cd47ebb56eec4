#pragma once

#include "desktop/studies/study_thread.h"
#include "desktop/window/workspace.h"
#include "model/studying/tunable.h"

#include <QDialog>

class QComboBox;
class QFormLayout;
class QLabel;
class QPushButton;

namespace tessera {

/// A window that tries a Tunable model with other parameters, beside the document: a form on the
/// left, and what it finds on the right.
class TuningDialog : public QDialog {
protected:
    TuningDialog(Workspace& window, const QString& title, QWidget* findings);

    /// Reads the form, and returns the job for the thread. Throws InputError. `start` has the
    /// model's start values, or else the state of the grid.
    virtual std::function<void()> jobFor(const Scenario& start, bool isStartValues) = 0;

    Workspace& workspace() const { return window_; }
    /// As it was when the dialog opened.
    const Model& model() const { return *model_; }
    QFormLayout& form() const { return *form_; }
    /// Jobs may use only what they own, and post to the rest.
    StudyThread& studyThread() { return thread_; }
    void addButton(QPushButton* button);
    void say(const QString& text);
    void startOrStop();

private:
    void begin(const Scenario& present);

    Workspace& window_;
    std::shared_ptr<const Model> model_;
    QFormLayout* form_;
    QComboBox* from_;
    QPushButton* run_;
    QLabel* note_;
    StudyThread thread_;
};

QDialog* makeSweepDialog(Workspace& window);
QDialog* makeFitDialog(Workspace& window);

} // namespace tessera
