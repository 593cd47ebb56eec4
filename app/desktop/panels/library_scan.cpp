#include "desktop/panels/library_scan.h"

#include "desktop/kinds/kind_part.h"
#include "desktop/widgets/controls.h"

#include <QDirIterator>
#include <QStandardPaths>

namespace tessera {
namespace {

constexpr qint64 kLargestPreviewedFile = qint64{4} << 20;
constexpr std::size_t kMostEntries = 5000;
constexpr qsizetype kLongestDescription = 4000;

LibraryEntry entryOfSource(const QString& name, const Source& source) {
    const Kind& kind = kindOf(source);
    const auto part = std::ranges::find(kindParts(), &kind, &KindPart::kind);
    LibraryEntry entry = part != kindParts().end() && part->describe != nullptr
                             ? part->describe(source)
                             : entryOfModel(source, *kind.load(source, {}, {}).model);
    entry.source = name;
    entry.description.truncate(kLongestDescription);
    return entry;
}

LibraryEntry entryOfFile(const QFileInfo& file) {
    QString problem = "the file is large";
    try {
        if (file.size() <= kLargestPreviewedFile) {
            return entryOfSource(file.filePath(), Source::ofFile(file.filePath().toStdString()));
        }
    } catch (const Error& error) {
        problem = QString(error.what()).remove(file.path() + '/');
    }
    return {.source = file.filePath(),
            .title = file.completeBaseName(),
            .description = "No preview: " + problem};
}

} // namespace

LibraryEntry entryOfModel(const Source& source, const Model& model) {
    const std::string_view noun = model.kind().facts().noun;
    return {.title = sentence(
                QFileInfo(qt(source.name())).completeBaseName().replace('-', ' ').toStdString()),
            .credit = sentence(noun.substr(noun.find(' ') + 1)),
            .description = qt(model.about()),
            .isModel = true};
}

QStringList patternFileFilters() {
    QStringList filters;
    for (const Kind* kind : kinds()) {
        for (const std::string_view extension : kind->facts().extensions) {
            filters << '*' + qt(extension) << '*' + qt(extension) + ".gz";
        }
    }
    return filters;
}

QString gollyPatternFolder() {
    return QStandardPaths::locate(QStandardPaths::GenericDataLocation, "golly/Patterns",
                                  QStandardPaths::LocateDirectory);
}

std::vector<LibraryEntry> scanLibrary(const QString& folder, const std::atomic<bool>& cancelled) {
    std::vector<LibraryEntry> entries;
    if (folder.isEmpty()) {
        for (const Kind* kind : kinds()) {
            for (const auto& [file, bytes] : kind->shipped()) {
                const QString name = QFileInfo(qt(file)).completeBaseName();
                LibraryEntry& entry = entries.emplace_back(
                    entryOfSource(name, {std::string(file), std::string(bytes)}));
                if (entry.isModel) {
                    entry.thumbnail = QImage(":/resources/thumbnails/" + name + ".png");
                }
            }
        }
    } else {
        QDirIterator files(folder, patternFileFilters(), QDir::Files, QDirIterator::Subdirectories);
        while (!cancelled && entries.size() < kMostEntries && files.hasNext()) {
            entries.push_back(entryOfFile(files.nextFileInfo()));
        }
    }
    std::sort(entries.begin(), entries.end(), [](const LibraryEntry& a, const LibraryEntry& b) {
        return std::tuple(!a.isModel, a.thumbnail.isNull(), a.title.toLower()) <
               std::tuple(!b.isModel, b.thumbnail.isNull(), b.title.toLower());
    });
    return entries;
}

} // namespace tessera
