// The part of Document that serves array programs.

#include "desktop/document/document.h"
#include "kinds/arrays/array_scenario.h"

namespace tessera {

void Document::restartAs(Session& session, std::shared_ptr<const ArrayModel> program) {
    session.open(scenarioOf(std::move(program)), std::nullopt);
    session.markModified();
    // It is still the same document.
    later([this, number = session.openings()] { opening_ = number; });
}

void Document::changeProgram(const std::string& purpose,
                             const std::function<array::Recipe(const ArrayModel&)>& change) {
    runner_.post(purpose, [=, this](Session& session, const Progress&) {
        restartAs(session,
                  std::make_shared<ArrayModel>(change(arraysOf(*session.timeline().model()))));
    });
}

} // namespace tessera
