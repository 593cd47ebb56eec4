#pragma once

#include "model/model.h"

namespace tessera {

/// All of a snapshot's header but its family and generation.
Keys headerOf(const Model& model, const Simulation& simulation,
              const std::vector<std::string>& comments);
/// As a .tessera file, whatever its name.
void saveSnapshot(const Model& model, const std::filesystem::path& path, const Saving& saving);

/// The format that the extension names, among those of an option.
std::optional<Format> findFormat(const Model& model, const std::filesystem::path& path,
                                 std::string_view option = "--out");
/// The same, but it throws InputError, listing the extensions with `others`, or naming the
/// obstacle.
Format requireFormat(const Model& model, const std::filesystem::path& path,
                     std::string_view option = "--out",
                     const std::vector<std::string>& others = {});
/// In the format of the extension if that holds the state, and otherwise in the usual one.
void saveState(const Model& model, const std::filesystem::path& path, const Saving& saving);

} // namespace tessera
