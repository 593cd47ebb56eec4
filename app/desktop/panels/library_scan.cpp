#include "desktop/panels/library_scan.h"

#include "base/errors.h"
#include "desktop/view/overlay.h"
#include "desktop/widgets/controls.h"
#include "kinds/automata/formats/pattern_library.h"
#include "kinds/membranes/membrane_scenario.h"
#include "kinds/stencils/model_library.h"
#include "kinds/stencils/stencil_model.h"

#include "kinds/arrays/array_scenario.h"
#include <QDirIterator>
#include <QStandardPaths>

namespace tessera {
namespace {

constexpr Index kThumbnailSide = 96;
constexpr qint64 kLargestPreviewedFile = qint64{4} << 20;
constexpr Index kPreviewBytes = Index{128} << 20;
constexpr std::size_t kMostEntries = 5000;
constexpr qsizetype kLongestDescription = 4000;

QImage thumbnailOf(const Bitmap& cells) {
    const Index side = std::max(cells.region().width(), cells.region().height()) + 2;
    const Index stride = ceilDiv(side, kThumbnailSide);
    const Index samples = std::max<Index>(8, ceilDiv(side, stride));
    const Region square =
        Region::centred({samples * stride, samples * stride}).moved(cells.region().centre());
    const auto pixels = static_cast<int>(kThumbnailSide / samples * samples);
    const int margin = (static_cast<int>(kThumbnailSide) - pixels) / 2;
    QList<QRgb> table(kStateLimit, qRgb(255, 255, 255));
    table.front() = 0;
    return pictureOf(cells, {square.origin(), {samples, samples}, stride}, table)
        .convertToFormat(QImage::Format_ARGB32_Premultiplied)
        .scaled(pixels, pixels)
        .copy(-margin, -margin, kThumbnailSide, kThumbnailSide);
}

LibraryEntry entryOf(const QString& source, const Pattern& pattern) {
    const QString title = qt(commentText(pattern.comments, 'N'));
    return {source, title.isEmpty() ? QFileInfo(source).completeBaseName() : title,
            qt(commentText(pattern.comments, 'O')),
            qt(commentText(pattern.comments, 'C')).left(kLongestDescription),
            thumbnailOf(pattern.cells)};
}

LibraryEntry entryOfModel(const QString& source, const Model& model, const QImage& thumbnail) {
    LibraryEntry entry{.source = source,
                       .title = QFileInfo(source).completeBaseName(),
                       .thumbnail = thumbnail,
                       .isModel = true};
    if (!model.hasGrid()) {
        entry.title = sentence(entry.title.replace('-', ' ').toStdString());
        entry.credit = model.arrays() != nullptr ? "Array program" : "Membrane system";
    } else {
        const FieldSchema& schema = model.fields()->schema();
        entry.title = schema.title.empty() ? entry.title : qt(schema.title);
        entry.credit = qt("Stencil model, " + formatSides(schema.sides()));
    }
    entry.description = qt(model.about()).left(kLongestDescription);
    return entry;
}

LibraryEntry entryOfFile(const QFileInfo& file) {
    QString problem = "the file is large";
    try {
        if (file.size() <= kLargestPreviewedFile) {
            if (const auto scenario =
                    loadModelScenario({.source = file.filePath().toStdString()})) {
                return entryOfModel(file.filePath(), *scenario->model, {});
            }
            return entryOf(file.filePath(),
                           readPatternFile(file.filePath().toStdString(),
                                           {.needsRule = false, .availableBytes = kPreviewBytes}));
        }
    } catch (const Error& error) {
        problem = QString(error.what()).remove(file.path() + '/');
    }
    return {.source = file.filePath(),
            .title = file.completeBaseName(),
            .description = "No preview: " + problem};
}

} // namespace

QStringList patternFileFilters() {
    return {"*.rle",    "*.tessera", "*.cells",   "*.lif", "*.life", "*.mc",  "*.mcl",
            "*.rle.gz", "*.mc.gz",   "*.stencil", "*.vti", "*.pli",  "*.cnf", "*.mo"};
}

QString gollyPatternFolder() {
    return QStandardPaths::locate(QStandardPaths::GenericDataLocation, "golly/Patterns",
                                  QStandardPaths::LocateDirectory);
}

std::vector<LibraryEntry> scanLibrary(const QString& folder, const std::atomic<bool>& cancelled) {
    std::vector<LibraryEntry> entries;
    if (folder.isEmpty()) {
        for (const EmbeddedFile& file : stencil::shippedModels()) {
            const QString name = QFileInfo(qt(file.name)).completeBaseName();
            entries.push_back(entryOfModel(
                name, *stencil::StencilModel::of({name.toStdString(), std::string(file.bytes)}),
                QImage(":/resources/thumbnails/" + name + ".png")));
        }
        for (const std::string& name : shippedSystems()) {
            entries.push_back(entryOfModel(qt(name), *shippedSystem(name),
                                           QImage(qt(":/resources/thumbnails/" + name + ".png"))));
        }
        for (const EmbeddedFile& file : shippedPrograms()) {
            const QString name = QFileInfo(qt(file.name)).completeBaseName();
            entries.push_back(entryOfModel(name, ArrayModel(shippedProgram(name.toStdString())),
                                           QImage(":/resources/thumbnails/" + name + ".png")));
        }
        for (const EmbeddedFile& file : shippedPatterns()) {
            entries.push_back(entryOf(QFileInfo(qt(file.name)).completeBaseName(),
                                      readPattern(file.bytes, file.name)));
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
