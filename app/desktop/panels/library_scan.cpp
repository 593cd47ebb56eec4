#include "desktop/panels/library_scan.h"

#include "desktop/kinds/kind_part.h"
#include "desktop/view/colouring.h"
#include "desktop/widgets/controls.h"
#include "desktop/widgets/icons.h"

#include <QDirIterator>
#include <QPainter>
#include <QRegularExpression>
#include <QStandardPaths>

namespace tessera {
namespace {

constexpr qint64 kLargestPreviewedFile = qint64{4} << 20;
constexpr std::size_t kMostEntries = 5000;

QString joinedFolders(const QString& outer, const QString& inner) {
    return outer.isEmpty() || inner.isEmpty() ? outer + inner : outer + '/' + inner;
}

std::vector<LibraryEntry> entriesOfSource(const QString& name, const Source& source) {
    const Kind& kind = kindOf(source);
    const auto part = std::ranges::find(kindParts(), &kind, &KindPart::kind);
    std::vector<LibraryEntry> entries =
        part != kindParts().end() && part->describe != nullptr
            ? part->describe(source)
            : std::vector{entryOfModel(source, *kind.load(source, {}, {}).model)};
    for (LibraryEntry& entry : entries) {
        entry.source = name;
        if (!source.path()) {
            entry.folder = joinedFolders(part != kindParts().end() && part->title != nullptr
                                             ? part->title
                                             : sentence(kind.facts().listing),
                                         entry.folder);
        }
    }
    return entries;
}

std::vector<LibraryEntry> entriesOfFile(const QFileInfo& file) {
    QString problem = "the file is large";
    try {
        if (file.size() <= kLargestPreviewedFile) {
            return entriesOfSource(file.filePath(), Source::ofFile(file.filePath().toStdString()));
        }
    } catch (const Error& error) {
        problem = QString(error.what()).remove(file.path() + '/');
    }
    return {{.source = file.filePath(),
             .title = file.completeBaseName(),
             .description = "No preview: " + problem}};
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
                    entriesOfSource(name, {std::string(file), std::string(bytes)}).front());
                if (entry.isModel) {
                    entry.thumbnail = QImage(":/resources/thumbnails/" + name + ".png");
                }
            }
        }
    } else {
        QDirIterator files(folder, patternFileFilters(), QDir::Files, QDirIterator::Subdirectories);
        while (!cancelled && entries.size() < kMostEntries && files.hasNext()) {
            const QFileInfo file = files.nextFileInfo();
            const QString place = QDir(folder).relativeFilePath(file.path());
            for (LibraryEntry& entry : entriesOfFile(file)) {
                entry.folder = joinedFolders(place == "." ? QString() : place, entry.folder);
                entries.push_back(std::move(entry));
            }
        }
    }
    // Shipped models keep the order of their kinds, and a folder's files come before its folders.
    const auto keyOf = [&](const LibraryEntry& entry) {
        const auto part = std::ranges::find_if(kindParts(), [&](const KindPart& each) {
            return each.title != nullptr && entry.folder.startsWith(each.title);
        });
        return std::tuple(folder.isEmpty() ? part - kindParts().begin() : 0,
                          entry.folder.toLower().split('/'), entry.title.toLower());
    };
    std::ranges::sort(entries, {}, keyOf);
    return entries;
}

QIcon iconOf(const LibraryEntry& entry) {
    const QImage& thumbnail = entry.thumbnail;
    if (thumbnail.isNull()) {
        return themedIcon("new");
    }
    if (entry.isModel) {
        return {QPixmap::fromImage(thumbnail)};
    }
    QImage tile = thumbnail;
    QPainter painter(&tile);
    painter.setCompositionMode(QPainter::CompositionMode_SourceIn);
    painter.fillRect(tile.rect(), toQColor(palettes().front().alive));
    painter.setCompositionMode(QPainter::CompositionMode_DestinationOver);
    painter.fillRect(tile.rect(), toQColor(palettes().front().dead));
    return {QPixmap::fromImage(tile)};
}

QString proseOfComments(const std::vector<std::string>& comments) {
    static const QRegularExpression kMark("^#[A-Za-z]? ?");
    QStringList lines;
    for (const std::string& comment : comments) {
        lines << qt(comment).remove(kMark);
    }
    return lines.join('\n');
}

} // namespace tessera
