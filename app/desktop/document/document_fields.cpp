// The part of Document that serves models with fields.

#include "desktop/document/document.h"
#include "language/source_text.h"

namespace tessera {

void Document::showAsModelSays(const Model& model) {
    const FieldModel* fields = model.fields();
    view_ = model.firstView();
    setBrush(fields != nullptr ? fields->schema().brush : Brush{});
    emit viewChanged();
}

/// An edit of the text keeps the user's view and brush, unless it touches those or their fields.
void Document::followFields(const Model& old) {
    const auto keeps = [&](const FieldSchema& before, const FieldSchema& after) {
        const auto sameLayer = [&](Index layer) {
            return layer < std::ssize(before.layers) && layer < std::ssize(after.layers) &&
                   before.layers[layer].name == after.layers[layer].name;
        };
        return before.grid == after.grid && before.view == after.view &&
               before.brush == after.brush && sameLayer(view_.layer) && sameLayer(brush_.layer);
    };
    if (arrays() != nullptr && old.arrays() != nullptr &&
        std::ranges::equal(arrays()->shown(), old.arrays()->shown(), {}, &array::Shown::name,
                           &array::Shown::name)) {
        return;
    }
    if (fields() == nullptr || old.fields() == nullptr ||
        !keeps(old.fields()->schema(), fields()->schema())) {
        showAsModelSays(*status_.model);
    }
}

void Document::changeView(const std::function<void(FieldView&)>& change) {
    if (!hasStates()) {
        change(view_);
        view_ = fields() != nullptr ? suitedTo(fields()->schema(), view_) : view_;
        refreshInspection();
        emit viewChanged();
    }
}

void Document::setBrush(const Brush& brush) {
    brush_ = brush;
    emit brushChanged();
}

void Document::editFields(const std::string& label,
                          const std::function<FieldEdit(const FieldSchema&)>& make, Index stroke) {
    runner_.post("change the fields", [=](Session& session, const Progress&) {
        session.alter().edit(label, make(fieldsOf(session.simulation()).schema()), stroke);
    });
}

void Document::setParameters(const std::string& label, std::map<std::string, double> values,
                             Index stroke) {
    runner_.post("set the parameter",
                 [=, values = std::move(values)](Session& session, const Progress&) {
                     const FieldModel& model = fieldsOf(*session.timeline().model());
                     FieldSettings settings = model.settings();
                     for (const auto& [name, value] : values) {
                         settings.parameters[model.schema().parameterNamed(name)] = value;
                     }
                     if (settings != model.settings()) {
                         session.alter().change(label, model.with(std::move(settings)), stroke);
                     }
                 });
}

void Document::applyText(const std::string& text, bool onlyCheck,
                         const std::function<void(const std::optional<TextProblem>&)>& then) {
    const auto job = [=, this, slow = onlyCheck ? nullptr : mayTakeLong("compiling")](
                         Session& session, const Progress&) {
        try {
            if (const ArrayModel* program = session.timeline().model()->arrays()) {
                const auto edited = program->edited(text, program->name());
                if (!onlyCheck) {
                    restartAs(session, edited);
                }
                return std::optional<TextProblem>();
            }
            const FieldModel& model = fieldsOf(*session.timeline().model());
            const std::shared_ptr<const FieldModel> edited = model.edited(text);
            if (!onlyCheck && edited->recipe() != model.recipe()) {
                session.alter().change("Edit Text", edited);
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

} // namespace tessera
