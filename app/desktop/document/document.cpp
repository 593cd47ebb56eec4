#include "desktop/document/document.h"

#include "base/errors.h"
#include "base/text.h"
#include "distribute/backends/backends.h"

#include <QFileInfo>
#include <QTimer>

namespace tessera {
namespace {

constexpr int kSlowJobMilliseconds = 300;

} // namespace

Document::Document(const QString& autosavePath)
    : runner_({.onNews =
                   [this] {
                       if (!newsSignalled_.exchange(true)) {
                           QMetaObject::invokeMethod(this, &Document::takeNews,
                                                     Qt::QueuedConnection);
                       }
                   },
               .autosavePath = autosavePath.toStdString()}) {
    takeNews();
}

void Document::later(std::function<void()> action) {
    QMetaObject::invokeMethod(this, std::move(action), Qt::QueuedConnection);
}

void Document::takeNews() {
    newsSignalled_ = false;
    News news = runner_.takeNews();
    const std::shared_ptr<const Model> old = std::exchange(status_, std::move(news.status)).model;
    if (old && !runAlike(*old, *status_.model)) {
        followFields(*old);
        emit modelReplaced();
    }
    if (whenOpen_ && status_.opening >= opening_) {
        std::exchange(whenOpen_, {})();
    }
    if (!selection_.empty() && (!hasStates() || !bounds().contains(selection_))) {
        select(selection_);
    }
    for (const Measurement& measurement : news.measurements) {
        emit measured(measurement);
    }
    if (news.race) {
        emit raced(*news.race);
    }
    for (const Notice& notice : news.notices) {
        emit noticed(notice);
    }
    refreshInspection();
    emit updated();
}

std::shared_ptr<const Document::SlowJob> Document::mayTakeLong(std::string label) {
    auto job = std::make_shared<const SlowJob>(SlowJob{std::move(label), {}});
    slowJob_ = job;
    QTimer::singleShot(kSlowJobMilliseconds, Qt::PreciseTimer, this, &Document::updated);
    return job;
}

std::string Document::slowWork() const {
    const std::shared_ptr<const SlowJob> job = slowJob_.lock();
    return job && 1000 * job->age.seconds() >= kSlowJobMilliseconds ? job->label : "";
}

void Document::open(const Opening& opening) {
    const auto job = [this, opening, slow = mayTakeLong("opening")](Session& session,
                                                                    const Progress& progress) {
        Scenario scenario = opening.load(progress);
        const auto execution =
            opening.execution ? std::optional(opening.execution()) : std::nullopt;
        session.open(std::move(scenario), execution, progress);
        runner_.halt();
        if (opening.afterwards) {
            opening.afterwards(session);
        }
        const std::shared_ptr<const Model>& model = session.timeline().model();
        const Region live = model->hasStates() ? session.simulation().grid()->census().bounds
                                               : model->frameOf(model->firstView());
        return std::tuple(session.openings(), model, live.empty() ? model->grid().extent : live,
                          session.simulation().generation());
    };
    ask("open " + opening.title.toStdString(), job, [this, opening](const auto& result) {
        const auto& [number, model, interest, generation] = result;
        opening_ = number;
        startInFile_ = opening.recoveredDraft ? -1 : generation;
        select({});
        showAsModelSays(*model);
        rename(opening.title, opening.path);
        emit opened(interest);
        whenOpen_ = [this, draft = opening.recoveredDraft.value_or("")] { emit textOpened(draft); };
        if (status_.opening >= opening_) {
            std::exchange(whenOpen_, {})();
        }
    });
}

void requireStillOpen(const Session& session, Index opening) {
    if (session.openings() != opening) {
        throw Error("another pattern was opened meanwhile");
    }
}

void Document::save(const QString& path, const std::function<void()>& then) {
    const auto job = [path, opening = opening_, token = saveToken_](Session& session,
                                                                    const Progress& progress) {
        requireStillOpen(session, opening);
        if (!session.save(path.toStdString(), progress)) {
            throw Error("it was cancelled");
        }
        const Index generation = session.simulation().generation();
        return generation == session.timeline().history().at(0).generation
                   ? std::optional(generation)
                   : std::nullopt;
    };
    ask("save", job, [this, path, then](std::optional<Index> start) {
        startInFile_ = start;
        rename(QFileInfo(path).fileName(), path);
        if (then) {
            then();
        }
    });
}

void Document::rename(const QString& title, const QString& path) {
    title_ = title;
    path_ = path;
    emit renamed();
}

void Document::read(const std::string& purpose, const Region& region,
                    const std::function<void(const Bitmap&)>& then) {
    const auto job = [region](Session& session, const Progress&) {
        requireHandySize(region);
        return gridOf(session.simulation()).read(region);
    };
    ask(purpose, job, then);
}

void Document::edit(const std::string& label, Edit edit) {
    runner_.post(lowerCase(label),
                 [label, edit = std::move(edit)](Session& session, const Progress&) {
                     session.alter().edit(label, edit);
                 });
}

void Document::editSelection(const std::string& label, Edit edit, const Region& destination) {
    runner_.post(lowerCase(label), [this, label, edit = std::move(edit),
                                    origin = selection_](Session& session, const Progress&) {
        try {
            session.alter().edit(label, edit);
        } catch (const InputError&) {
            later([this, origin] { select(origin); });
            throw;
        }
    });
    select(destination);
}

void Document::paint(const std::string& label, Shape shape, State state, Index stroke) {
    if (fields() != nullptr) {
        FieldView painted = view_;
        painted.layer = brush_.layer;
        editFields(
            label,
            [=, value = state != 0 ? brush_.value : 0](const FieldSchema& schema) {
                return paintEdit(schema, painted, shape, value);
            },
            stroke);
        return;
    }
    const auto appliedAt = std::make_shared<std::atomic<Index>>(std::numeric_limits<Index>::max());
    pendingPaint_.push_back({shape, state, appliedAt});
    runner_.post("draw",
                 [=, edit = paintEdit(std::move(shape), state)](Session& session, const Progress&) {
                     Timeline& timeline = session.alter();
                     *appliedAt = session.alterations();
                     timeline.edit(label, edit, stroke);
                 });
}

const std::vector<Document::PendingPaint>& Document::paintMissingFrom(const Frame& frame) {
    std::erase_if(pendingPaint_,
                  [&](const PendingPaint& paint) { return *paint.appliedAt <= frame.alterations; });
    return pendingPaint_;
}

void Document::changeModel(std::shared_ptr<const Model> model) {
    runner_.post("change the rule or grid",
                 [model = std::move(model),
                  slow = mayTakeLong("preparing the rule")](Session& session, const Progress&) {
                     session.alter().change("Rule and Grid", model);
                 });
}

void Document::changeExecution(const std::function<void(Execution&)>& adjust, bool byUser) {
    runner_.post("switch backend",
                 [this, adjust, byUser, slow = mayTakeLong("preparing the backend")](
                     Session& session, const Progress& progress) {
                     Execution execution = session.timeline().execution();
                     execution.automatic = execution.automatic && !byUser;
                     adjust(execution);
                     if (execution == session.timeline().execution()) {
                         return;
                     }
                     const Execution before = essentialsOf(session.simulation().execution());
                     session.alter().switchTo(execution, progress);
                     if (const Execution after = essentialsOf(session.simulation().execution());
                         byUser && after != before) {
                         later([this, before, after] { emit executionChosen(before, after); });
                     }
                 });
}

void Document::setBaseline(Backend backend) {
    if (std::exchange(baseline_, backend) != backend) {
        emit baselineChanged();
    }
}

void Document::undo() {
    runner_.pause();
    runner_.post(
        "undo", [](Session& session, const Progress& progress) { session.alter().undo(progress); });
}

void Document::redo() {
    runner_.pause();
    runner_.post(
        "redo", [](Session& session, const Progress& progress) { session.alter().redo(progress); });
}

void Document::stepBack() {
    runner_.pause();
    runner_.post("step back", [](Session& session, const Progress& progress) {
        session.alter().rewindTo(session.simulation().generation() - 1, progress);
    });
}

void Document::select(const Region& region) {
    selection_ = !hasStates() ? Region{} : region.intersected(bounds());
    emit selectionChanged();
}

void Document::notify(Notice::Kind kind, const QString& text) {
    emit noticed({kind, text.toStdString(), std::max(opening_, status_.opening)});
}

void Document::offer(const QString& text, const QString& button,
                     const std::function<void()>& accept) {
    emit offered(text, button, accept);
}

Document::Opening openingOf(const ModelOptions& options) {
    Document::Opening opening{
        .load = [options](const Progress& progress) { return loadScenario(options, progress); }};
    if (options.source) {
        const QFileInfo file(QString::fromStdString(*options.source));
        opening.title = file.fileName();
        opening.path = file.isFile() ? file.absoluteFilePath() : QString();
    } else {
        opening.title = options.density == 0 ? "Untitled" : "Random soup";
    }
    return opening;
}

} // namespace tessera
