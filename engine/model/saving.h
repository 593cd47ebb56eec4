#pragma once

#include "model/model.h"

namespace tessera {

/// All of a snapshot's header but its family and generation.
Keys headerOf(const Model& model, const Simulation& simulation,
              const std::vector<std::string>& comments);
/// Writes a snapshot in the .tessera format, whatever the path's extension.
void saveSnapshot(const Model& model, const std::filesystem::path& path, const Saving& saving);

/// The format that the extension names, among those of an option.
std::optional<Format> findFormat(const Model& model, const std::filesystem::path& path,
                                 std::string_view option = "--out");
/// Like `findFormat`, but throws InputError. The message lists the extensions, `others` included,
/// or names the format's obstacle.
Format requireFormat(const Model& model, const std::filesystem::path& path,
                     std::string_view option = "--out",
                     const std::vector<std::string>& others = {});
/// Saves in the extension's format if that holds the whole state, or else in the usual format.
void saveState(const Model& model, const std::filesystem::path& path, const Saving& saving);

} // namespace tessera
