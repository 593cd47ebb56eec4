#include "desktop/document/document.h"

#include "distribute/backends.h"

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
    status_.summary.content =
        status_.summary.reach ? lens_.covering(*status_.summary.reach) : status_.summary.content;
    if (!model().isEndless()) {
        lens_ = {};
    }
    if (old && !old->runsLike(*status_.model)) {
        followModel(*old);
        emit modelReplaced();
    }
    finishOpening();
    if (!selection_.empty() && (view_.orbit || !bounds().contains(selection_))) {
        select(selection_);
    }
    for (const Measurement& measurement : news.measurements) {
        emit measured(measurement);
    }
    if (news.sprint) {
        emit sprinted(*news.sprint);
    }
    for (const Notice& notice : news.notices) {
        emit noticed(notice);
    }
    emit updated();
}

void Document::setLens(const Lens& lens) {
    if (std::exchange(lens_, lens) != lens) {
        status_.summary.content = lens.covering(status_.summary.reach.value_or(BigRegion{}));
        select({});
    }
}

void Document::finishOpening() {
    if (whenOpen_ && status_.opening >= opening_) {
        std::exchange(whenOpen_, {})();
    }
}

void Document::showAsModelSays(const Model& model) {
    const auto* paintable = model.as<Paintable>();
    view_ = model.firstView();
    setBrush(paintable != nullptr ? paintable->brushFor(view_.layer) : Brush{});
    emit viewChanged();
}

/// An edit of the text keeps the user's view and brush, unless it touches those or their layers.
void Document::followModel(const Model& old) {
    const auto essenceOf = [this](const Model& model) {
        const auto* layered = model.as<Layered>();
        const auto* paintable = model.as<Paintable>();
        std::vector<std::string> names =
            layered != nullptr ? layered->layerNames() : std::vector<std::string>();
        names.resize(std::max(view_.layer, brush_.layer) + 1);
        return std::tuple(&model.kind(), model.firstView(), names[view_.layer], names[brush_.layer],
                          paintable != nullptr ? paintable->brushFor(model.firstView().layer)
                                               : Brush{});
    };
    if (essenceOf(old) != essenceOf(model())) {
        showAsModelSays(model());
    } else {
        changeView([](FieldView&) {});
    }
}

void Document::changeView(const std::function<void(FieldView&)>& change) {
    if (!hasStates()) {
        const auto* layered = model().as<Layered>();
        change(view_);
        view_ = layered != nullptr ? layered->suited(view_) : view_;
        lookAt(lookedAt_);
        if (!selection_.empty()) {
            select(selection_);
        }
        emit viewChanged();
    }
}

void Document::lookAt(std::optional<Point> cell) {
    lookedAt_ = cell;
    runner_.probe(view_, cell);
}

void Document::setBrush(const Brush& brush) {
    brush_ = brush;
    emit brushChanged();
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
        const Region live = model->hasStates() ? session.simulation().summary().content : Region{};
        return std::tuple(session.openings(), model,
                          live.empty() ? model->extentOf(model->firstView(), {}) : live,
                          session.simulation().generation(), session.comments());
    };
    ask("open " + opening.title.toStdString(), job, [this, opening](const auto& result) {
        const auto& [number, model, interest, generation, comments] = result;
        comments_ = comments;
        opening_ = number;
        lens_ = {};
        startInFile_ = opening.recoveredDraft ? -1 : generation;
        select({});
        showAsModelSays(*model);
        rename(opening.title, opening.path);
        emit opened(interest);
        whenOpen_ = [this, opening, shown = interest] {
            emit textOpened(opening.recoveredDraft.value_or(""));
            if (!opening.resumes) {
                emit arrived(shown);
            }
            if (opening.whenShown) {
                opening.whenShown();
            }
        };
        finishOpening();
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
        session.save(path.toStdString(), progress);
        const BigCount& generation = session.simulation().generation();
        return generation == session.timeline().history().at(0).generation
                   ? std::optional(generation)
                   : std::nullopt;
    };
    ask("save", job, [this, path, then](const std::optional<BigCount>& start) {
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

void Document::edit(const std::string& label, const std::function<Edit(const Model&)>& make,
                    Index stroke) {
    runner_.post(lowerCase(label), [=, lens = lens_](Session& session, const Progress&) {
        session.alter().edit(label, throughLens(lens, make(*session.timeline().model())), stroke);
    });
}

void Document::edit(const std::string& label, Edit edit) {
    this->edit(label, [made = std::move(edit)](const Model&) { return made; });
}

void Document::editSelection(const std::string& label, Edit edit, const Region& destination) {
    runner_.post(lowerCase(label), [this, label, edit = throughLens(lens_, std::move(edit)),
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

Document::SharedState Document::toggledAt(Point cell, State state) {
    auto toggled = std::make_shared<std::atomic<State>>(state);
    runner_.post("draw", [=, lens = lens_](Session& session, const Progress&) {
        if (const LensScope scope(session.simulation(), lens);
            scope.reaches() && lens.shift == 0 &&
            session.simulation().sightAt({}, cell).value == state) {
            *toggled = 0;
        }
    });
    return toggled;
}

void Document::paint(const std::string& label, Shape shape, const SharedState& state,
                     Index stroke) {
    const auto appliedAt = std::make_shared<std::atomic<Index>>(std::numeric_limits<Index>::max());
    if (hasStates()) {
        pendingPaint_.push_back({shape, state, appliedAt});
    }
    const std::optional<Brush> brush = hasStates() ? std::nullopt : std::optional(brush_);
    runner_.post("draw", [=, shape = std::move(shape), view = view_, lens = lens_,
                          kind = &model().kind()](Session& session, const Progress&) {
        Timeline& timeline = session.alter();
        *appliedAt = session.alterations();
        const Brush ink = brush ? Brush{brush->layer, *state != 0 ? brush->value : 0}
                                : Brush{.value = static_cast<double>(*state)};
        if (&timeline.model()->kind() == kind) {
            timeline.edit(
                *state != 0 ? label : "Erase",
                throughLens(lens, timeline.model()->expect<Paintable>().paint(shape, ink, view)),
                stroke);
        }
    });
}

const std::vector<Document::PendingPaint>& Document::paintMissingFrom(const Frame& frame) {
    std::erase_if(pendingPaint_,
                  [&](const PendingPaint& paint) { return *paint.appliedAt <= frame.alterations; });
    return pendingPaint_;
}

void Document::changeModel(const std::string& label, const ModelChange& make, Index stroke) {
    runner_.post("change the model",
                 [=, slow = mayTakeLong("preparing the model")](Session& session, const Progress&) {
                     if (std::shared_ptr<const Model> model = make(*session.timeline().model())) {
                         session.alter().change(label, std::move(model), stroke);
                     }
                 });
}

void Document::restartAs(const std::string& label, const ModelChange& make) {
    runner_.post(lowerCase(label), [=](Session& session, const Progress&) {
        session.alter().restart(label, startOf(make(*session.timeline().model())));
    });
}

void Document::applyText(const std::string& text, bool onlyCheck,
                         const std::function<void(const std::optional<TextProblem>&)>& then) {
    const auto job = [=, slow = onlyCheck ? nullptr : mayTakeLong("compiling")](Session& session,
                                                                                const Progress&) {
        try {
            const auto& code = session.timeline().model()->expect<SourceCode>();
            const std::shared_ptr<const Model> edited = code.edited(text);
            if (onlyCheck || edited->expect<SourceCode>().text() == code.text()) {
                return std::optional<TextProblem>();
            }
            if (code.language().keepsState) {
                session.alter().change("Edit Text", edited);
            } else {
                session.alter().restart("Edit Text", startOf(edited));
            }
        } catch (const SourceError& error) {
            return std::optional(TextProblem{error.what(), error.place});
        } catch (const DeviceError&) {
            throw;
        } catch (const Error& error) {
            return std::optional(TextProblem{error.what()});
        }
        return std::optional<TextProblem>();
    };
    ask("apply the text", job, then,
        [then](const std::string& cause) { then(TextProblem{cause}); });
}

void Document::setDraft(std::optional<QString> draft) {
    if (draft.has_value() != draft_.has_value()) {
        runner_.post("keep the text", [has = draft.has_value()](Session& session, const Progress&) {
            session.setHasDraft(has);
        });
    }
    if (draft != draft_) {
        draft_ = std::move(draft);
        emit draftChanged();
    }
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
    selection_ = view_.orbit ? Region{} : region.intersected(bounds());
    emit selectionChanged();
}

std::function<Identity(Session&, const Progress&)> Document::identifying() const {
    return [selection = selection_, lens = selection_.empty() ? Lens{} : lens_](
               Session& session, const Progress& progress) {
        return session.timeline().model()->expect<Identifiable>().identify(
            session.simulation(),
            {.selection = selection.empty() ? std::nullopt : std::optional(selection),
             .lens = lens,
             .progress = progress});
    };
}

void Document::identify(const std::string& purpose,
                        const std::function<void(const Identity&)>& then) {
    ask(purpose, identifying(), then);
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
        .load = [options](const Progress& progress) { return loadScenario(options, {progress}); }};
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
