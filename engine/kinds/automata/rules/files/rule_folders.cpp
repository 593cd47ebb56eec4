#include "kinds/automata/rules/files/rule_folders.h"

#include "base/files.h"
#include "base/text.h"

#include <algorithm>
#include <array>

namespace tessera {
namespace {

constexpr std::array kRuleFileExtensions{".rule", ".table", ".tree"};

bool isReadableAsRuleFile(const std::filesystem::path& path) {
    std::error_code absent;
    return std::filesystem::is_regular_file(path, absent);
}

std::vector<std::filesystem::path> ruleFilesIn(const std::filesystem::path& folder) {
    std::vector<std::filesystem::path> files;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
        if (lowerCase(entry->path().extension().string()) == ".rule" &&
            isReadableAsRuleFile(entry->path())) {
            files.push_back(entry->path());
        }
    }
    std::ranges::sort(files);
    return files;
}

std::optional<std::filesystem::path> findInAnyCase(const std::string& stem,
                                                   const std::filesystem::path& folder) {
    std::vector<std::filesystem::path> matches = ruleFilesIn(folder);
    std::erase_if(matches, [&](const std::filesystem::path& file) {
        return lowerCase(file.stem().string()) != lowerCase(stem);
    });
    return matches.size() == 1 ? std::optional(matches.front()) : std::nullopt;
}

} // namespace

RuleFolders userRuleFolders() {
    RuleFolders folders;
    const std::optional<std::string> home = environmentValue("HOME");
    if (const auto data = environmentValue("XDG_DATA_HOME"); data || home) {
        folders.emplace_back((data ? *data : *home + "/.local/share") + "/tessera/rules");
    }
    if (home) {
        folders.emplace_back(*home + "/.golly/Rules");
    }
    return folders;
}

RuleFolders installedRuleFolders() {
    RuleFolders folders;
    const std::string list =
        environmentValue("XDG_DATA_DIRS").value_or("/usr/local/share:/usr/share");
    for (std::size_t start = 0, end = 0; start < list.size(); start = end + 1) {
        end = std::min(list.find(':', start), list.size());
        if (end > start) {
            folders.push_back(std::filesystem::path(list.substr(start, end - start)) /
                              "golly/Rules");
        }
    }
    return folders;
}

std::vector<std::filesystem::path> ruleFilesInFolders() {
    std::vector<std::filesystem::path> files;
    for (const RuleFolders& folders : {userRuleFolders(), installedRuleFolders()}) {
        for (const std::filesystem::path& folder : folders) {
            std::ranges::move(ruleFilesIn(folder), std::back_inserter(files));
        }
    }
    return files;
}

std::string ruleFileStem(std::string_view name) {
    std::string stem(name);
    std::ranges::replace_if(
        stem,
        [](char character) {
            return static_cast<unsigned char>(character) <= ' ' ||
                   std::string_view("/\\:#").find(character) != std::string_view::npos;
        },
        '_');
    return stem;
}

std::optional<std::filesystem::path> findRuleFile(std::string_view name,
                                                  const RuleFolders& folders) {
    const std::string stem = ruleFileStem(name);
    for (const std::filesystem::path& folder : folders) {
        for (const char* extension : kRuleFileExtensions) {
            if (const auto path = folder / (stem + extension); isReadableAsRuleFile(path)) {
                return path;
            }
        }
    }
    for (const std::filesystem::path& folder : folders) {
        if (auto path = findInAnyCase(stem, folder)) {
            return path;
        }
    }
    return std::nullopt;
}

} // namespace tessera
