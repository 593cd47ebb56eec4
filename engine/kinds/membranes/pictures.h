#pragma once

// The pictures of a membrane system. Their samples are levels, as a field's are.

#include "kinds/membranes/membrane_simulation.h"

namespace tessera::membrane {

void paintPicture(const MembraneSimulation& simulation, Launcher& launcher,
                  const Viewport& viewport, Residence residence, Samples& samples);

/// The whole carpet, with the steps across and the rules down, row after row. Where several cells
/// share a sample it shows the highest.
std::vector<std::uint8_t> paintWholeCarpet(const MembraneSimulation& simulation, Size size);

/// What a picture shows at one of its cells. The position is the number of any membrane there.
Sight sightAt(const MembraneSimulation& simulation, Picture picture, Point cell);

/// "membrane 12 (label 2, +)"
std::string titleOf(const System& system, Index number, const Membrane& membrane);

} // namespace tessera::membrane
