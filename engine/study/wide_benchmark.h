#pragma once

#include "study/benchmark.h"

namespace tessera {

/// Times work of every kind, small and large. Each trial has its work's name as its `program`, and
/// those furthest below their limits come first. If cancelled, returns those that were finished.
///
/// `chosen` may name some of the work, and "small" or "large". Throws InputError for other names.
std::vector<Trial> benchmarkWidely(const std::vector<std::string>& chosen,
                                   const BenchmarkSettings& settings,
                                   const Progress& progress = {});

} // namespace tessera
