#pragma once

#include "model/kind.h"

#include <QImage>
#include <QStringList>

#include <QIcon>
#include <vector>

namespace tessera {

struct LibraryEntry {
    /// A path, or a shipped pattern's name.
    QString source;
    /// Its place in the collection, with a slash between folders. Empty at the top.
    QString folder;
    QString title;
    QString credit;
    QString description;
    /// Live cells are opaque. Null if the file was not read.
    QImage thumbnail;
    /// A model has its own colours.
    bool isModel = false;
    /// Whether the gallery shows it, if it ships.
    bool isFeatured = true;
    /// The kind of model on whose grid it can be placed, if any.
    const Kind* placesOn = nullptr;
    /// What picks it from a file that has several. See ModelOptions::declared.
    std::map<std::string, std::string> choice;

    ModelOptions options() const { return {.source = source.toStdString(), .declared = choice}; }
};

/// With the title and the description that any model has. The source is left to the caller.
LibraryEntry entryOfModel(const Source& source, const Model& model);

/// In the colours of the first theme, unless it has its own.
QIcon iconOf(const LibraryEntry& entry);

/// Comments as a file has them, a line each, without their marks.
QString proseOfComments(const std::vector<std::string>& comments);

/// Such as "*.rle". Pictures are left out, as most are not patterns.
QStringList patternFileFilters();

/// Where Golly's patterns are, or nothing if it is not installed.
QString gollyPatternFolder();

/// The pattern files under a folder, or the shipped models and patterns for an empty name, folder
/// by folder. It may take a while, and ends early once `cancelled`.
std::vector<LibraryEntry> scanLibrary(const QString& folder, const std::atomic<bool>& cancelled);

} // namespace tessera
