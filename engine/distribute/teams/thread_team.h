#pragma once

#include "distribute/teams/leader.h"

namespace tessera {

/// A team within this process, with a rank for each device. Rank 0 is whichever thread gives the
/// orders. Ranks on `cuda` take the machine's GPUs in turn.
std::shared_ptr<Leader> startThreadTeam(const std::vector<Backend>& devices,
                                        const std::shared_ptr<const Model>& model);

} // namespace tessera
