#pragma once

#include <functional>

namespace tessera {

/// A callback that a long job gives its progress, from 0 to 1. It returns true to cancel the job.
using Progress = std::function<bool(double share)>;

} // namespace tessera
