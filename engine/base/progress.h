#pragma once

#include <functional>

namespace tessera {

/// Told the share of a long job that is done, from 0 to 1. Returns true to cancel it.
using Progress = std::function<bool(double share)>;

} // namespace tessera
