#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tessera {

using RuleFolders = std::vector<std::filesystem::path>;

/// Tessera's rule folder, then Golly's. They need not exist.
RuleFolders userRuleFolders();
/// Where a system may keep the rules that come with Golly.
RuleFolders installedRuleFolders();

/// The .rule files in all of those.
std::vector<std::filesystem::path> ruleFilesInFolders();

/// The name with an underscore for each character that a rule's or a file's name cannot hold, so
/// that it leads to no other folder.
std::string ruleFileStem(std::string_view name);

/// The first NAME.rule, .table or .tree in the folders. Failing that, one in other letter case.
std::optional<std::filesystem::path> findRuleFile(std::string_view name,
                                                  const RuleFolders& folders);

} // namespace tessera
