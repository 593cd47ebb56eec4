#pragma once

#include "base/cell_words.h"
#include "base/stopwatch.h"
#include "model/capabilities.h"
#include "session/runner.h"

#include <QObject>

namespace tessera {

/// The window's side of the stepping thread: it owns the file name and the selection, sends changes
/// as jobs, and turns what comes back into signals. Nothing here waits.
class Document : public QObject {
    Q_OBJECT

public:
    /// A state to draw with, which the stepping thread may still be deciding.
    using SharedState = std::shared_ptr<std::atomic<State>>;

    /// A stroke that has been sent, and is drawn over the grid until a frame shows it.
    struct PendingPaint {
        Shape shape;
        SharedState state;
        /// Session::alterations once it has been applied.
        std::shared_ptr<std::atomic<Index>> appliedAt;
    };

    struct TextProblem {
        std::string message;
        /// In bytes, if it is known.
        std::optional<std::size_t> place;
    };

    struct Opening {
        /// Loads the scenario. It runs on the stepping thread.
        std::function<Scenario(const Progress&)> load;
        QString title;
        /// Where Save writes. Empty if it must ask.
        QString path;
        /// Chooses the execution, on the stepping thread. When unset, the present one is kept.
        std::function<Execution()> execution;
        /// Called on the stepping thread once the scenario is open.
        std::function<void(Session&)> afterwards;
        /// Called on the window's thread once the status has the new model.
        std::function<void()> whenShown;
        /// Set only for recovered work, which its own file lacks: the editor's unapplied text.
        std::optional<QString> recoveredDraft;
        /// Whether it carries on earlier work, so that its comments do not set up the view.
        bool resumes = false;
    };

    explicit Document(const QString& autosavePath);

    Runner& runner() { return runner_; }
    const Status& status() const { return status_; }
    const Model& model() const { return *status_.model; }
    bool hasStates() const { return status_.model->hasStates(); }
    Region bounds() const { return status_.model->frameOf(view_); }
    /// The region worth showing, from Model::extentOf. It lags a little while stepping.
    Region whole() const { return status_.model->extentOf(view_, status_.summary.content); }
    /// What the window's coordinates count through. It is plain unless the pattern is vast.
    const Lens& lens() const { return lens_; }
    /// Drops the selection. The canvas calls this as it moves its camera to match.
    void setLens(const Lens& lens);
    /// The label of a slow job that reports no progress, such as compiling a rule, once it has been
    /// running for a while. Usually empty.
    std::string slowWork() const;
    const QString& title() const { return title_; }
    const QString& path() const { return path_; }
    /// The lines of comment that came with the file.
    const std::vector<std::string>& comments() const { return comments_; }
    /// Counts the files that have been opened.
    Index opening() const { return opening_; }

    /// Whether saving at this generation would overwrite the file's starting pattern with another
    /// generation of it.
    bool wouldReplaceStart(const BigCount& generation) const {
        return startInFile_ && generation != startInFile_;
    }

    /// Runs a job on the stepping thread, and hands its result to `then` on this one. If it fails,
    /// there is a notice as for any job, and `failed` is given the cause.
    template <class Job, class Then>
    void ask(const std::string& purpose, Job job, Then then,
             const std::function<void(const std::string&)>& failed = {}) {
        runner_.post(
            purpose, [this, job, then, failed](Session& session, const Progress& progress) {
                try {
                    const auto result = std::make_shared<const decltype(job(session, progress))>(
                        job(session, progress));
                    later([then, result] { then(*result); });
                } catch (const std::exception& error) {
                    if (failed) {
                        later([failed, cause = causeOf(error)] { failed(cause); });
                    }
                    throw;
                }
            });
    }

    /// Opens a scenario. If that fails, the old simulation runs on.
    void open(const Opening& opening);
    void save(const QString& path, const std::function<void()>& then = {});
    bool saving() const { return saveToken_.use_count() > 1; }

    void edit(const std::string& label, Edit edit);
    /// For an edit that carries the selected cells to `destination`. The selection follows at once,
    /// so that the next command finds it there, and comes back if the edit is refused.
    void editSelection(const std::string& label, Edit edit, const Region& destination);
    /// Parts with the same `stroke` are undone together. Where there are no states, state 0 paints
    /// zero and any other the brush's value.
    void paint(const std::string& label, Shape shape, const SharedState& state, Index stroke);
    /// `state`, or 0 if the cell turns out to have that state already.
    SharedState toggledAt(Point cell, State state);
    Index newStroke() { return ++strokes_; }
    /// The strokes that a frame does not show yet. Those that it does show are forgotten.
    const std::vector<PendingPaint>& paintMissingFrom(const Frame& frame);

    // How the fields are shown, for a model without states.
    const FieldView& view() const { return view_; }
    void changeView(const std::function<void(FieldView&)>& change);
    /// Has the status tell what the view shows at a cell, or as a whole.
    void lookAt(std::optional<Point> cell);
    const Brush& brush() const { return brush_; }
    void setBrush(const Brush& brush);

    /// This and the next two call `make` on the stepping thread, with the model that it has then.
    void edit(const std::string& label, const std::function<Edit(const Model&)>& make,
              Index stroke = 0);
    using ModelChange = std::function<std::shared_ptr<const Model>(const Model&)>;
    /// Changes the model and keeps the state. If `make` returns null, nothing changes.
    void changeModel(const std::string& label, const ModelChange& make, Index stroke = 0);
    /// The new model starts from its beginning.
    void restartAs(const std::string& label, const ModelChange& make);
    /// Applies or checks a text, and hands `then` any problem. After one, the old model runs on.
    void applyText(const std::string& text, bool onlyCheck,
                   const std::function<void(const std::optional<TextProblem>&)>& then);
    /// The editor's text, if it has been neither applied nor saved.
    const std::optional<QString>& draft() const { return draft_; }
    void setDraft(std::optional<QString> draft);

    /// `adjust` is given the execution of the moment, on the stepping thread. A change by the user
    /// is followed by `executionChosen`.
    void changeExecution(const std::function<void(Execution&)>& adjust, bool byUser = true);
    /// The backend that speed-ups are measured against.
    Backend baseline() const { return baseline_; }
    void setBaseline(Backend backend);
    /// Undoing, redoing and stepping back all pause first.
    void undo();
    void redo();
    void stepBack();

    /// Empty if nothing is selected.
    const Region& selection() const { return selection_; }
    void select(const Region& region);

    /// Identifies the selection, or else the whole pattern.
    void identify(const std::string& purpose, const std::function<void(const Identity&)>& then);
    /// The same, for a job on the stepping thread to call.
    std::function<Identity(Session&, const Progress&)> identifying() const;

    void notify(Notice::Kind kind, const QString& text);
    /// A notice with a button, which calls `accept`.
    void offer(const QString& text, const QString& button, const std::function<void()>& accept);

signals:
    /// There is a new status, and perhaps a new frame.
    void updated();
    void measured(const tessera::Measurement& measurement);
    void noticed(const tessera::Notice& notice);
    void offered(const QString& text, const QString& button, const std::function<void()>& accept);
    /// The user has changed the execution. Both arguments have every default resolved.
    void executionChosen(const tessera::Execution& before, const tessera::Execution& after);
    void baselineChanged();
    void sprinted(const tessera::Sprint& sprint);
    void draftChanged();
    /// Comes after `opened`, once the status has the new model. Only recovered work has a draft.
    void textOpened(const QString& draft);
    /// A file has been opened. `interest` is the part to show: its content, or else all of it.
    void opened(const tessera::Region& interest);
    /// Comes after `textOpened`, unless the opening resumes earlier work.
    void arrived(const tessera::Region& interest);
    void renamed();
    void selectionChanged();
    void viewChanged();
    void brushChanged();
    /// The status has a model that differs from the last in more than its settings.
    void modelReplaced();

private:
    struct SlowJob {
        std::string label;
        Stopwatch age;
    };

    /// Announces a job to `slowWork`. The job holds the returned token for as long as it runs.
    std::shared_ptr<const SlowJob> mayTakeLong(std::string label);
    /// Called on the stepping thread, to run an action on the window's thread.
    void later(std::function<void()> action);
    void takeNews();
    void followModel(const Model& old);
    void finishOpening();
    void showAsModelSays(const Model& model);
    void rename(const QString& title, const QString& path);

    Status status_;
    QString title_;
    QString path_;
    std::vector<std::string> comments_;
    /// Session::openings of the pattern that the title and the path belong to.
    Index opening_ = 1;
    /// Called once the status has caught up with `opening_`.
    std::function<void()> whenOpen_;
    /// Each unfinished save holds a copy of this token, so its use count tells of them.
    std::shared_ptr<bool> saveToken_ = std::make_shared<bool>();
    std::weak_ptr<const SlowJob> slowJob_;
    Backend baseline_ = Backend::Serial;
    Lens lens_;
    Region selection_;
    FieldView view_;
    Brush brush_;
    std::optional<QString> draft_;
    /// The generation that the file holds, unless the user has chosen to keep a run's progress
    /// there.
    std::optional<BigCount> startInFile_;
    std::optional<Point> lookedAt_;
    Index strokes_ = 0;
    std::vector<PendingPaint> pendingPaint_;
    std::atomic<bool> newsSignalled_ = false;
    /// Declared last, so that its thread ends before the other members are destroyed.
    Runner runner_;
};

/// For a file, or a shipped pattern by name.
Document::Opening openingOf(const ModelOptions& options);

/// Throws if another file has been opened since Document::opening had this value.
void requireStillOpen(const Session& session, Index opening);

} // namespace tessera
