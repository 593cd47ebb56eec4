#pragma once

#include "desktop/panels/library_scan.h"
#include "model/kind.h"

namespace tessera {

class Workspace;

/// What the window has for one kind of model. Playing, switching, undoing, saving, recording and
/// whatever the model's capabilities allow need nothing here.
struct KindPart {
    const Kind* kind;
    /// Adds the kind's own commands, tools and docks to a new window.
    void (*install)(Workspace& window);
    /// Describes what is in a source for the library. When null, the library loads the model and
    /// shows its name and description.
    std::vector<LibraryEntry> (*describe)(const Source& source) = nullptr;
    /// The heading of its shipped files in the library and the gallery.
    const char* title = nullptr;
};

/// The table, which kind_parts.cpp fills.
std::vector<KindPart>& kindParts();

KindPart automataPart();

KindPart stencilsPart();

KindPart membranesPart();

KindPart arraysPart();

} // namespace tessera
