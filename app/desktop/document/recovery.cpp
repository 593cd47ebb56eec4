#include "desktop/document/recovery.h"

#include "base/files.h"

#include <QDir>
#include <QJsonDocument>
#include <QJsonObject>
#include <QStandardPaths>
#include <QUuid>

namespace tessera {
namespace {

QDir autosaveFolder() {
    return {QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) +
            "/tessera/autosave"};
}

constexpr auto kAutosaveName = "work.tessera";
constexpr auto kLabelName = "work.json";

} // namespace

Recovery::Recovery()
    : folder_(autosaveFolder().filePath(QUuid::createUuid().toString(QUuid::Id128))),
      lock_(folder_ + ".lock") {
    // If these calls fail, so does the first autosave, which tells the user. The lock comes before
    // the folder, or another window could clear the folder away.
    autosaveFolder().mkpath(".");
    lock_.tryLock();
    QDir().mkdir(folder_);
}

Recovery::~Recovery() {
    QDir(folder_).remove(kLabelName);
    QDir().rmdir(folder_);
}

QString Recovery::autosavePath() const {
    return QDir(folder_).filePath(kAutosaveName);
}

void Recovery::label(const Label& label) const {
    const QJsonObject object{{"title", label.title}, {"path", label.path}, {"draft", label.draft}};
    writeFile(QDir(folder_).filePath(kLabelName).toStdString(),
              QJsonDocument(object).toJson().toStdString());
}

Recovery::Label Recovery::labelOf(const QString& autosave) {
    const auto text = readFile(QFileInfo(autosave).dir().filePath(kLabelName).toStdString());
    const QJsonDocument label =
        QJsonDocument::fromJson(QByteArray::fromStdString(text.value_or("")));
    return {label["title"].toString("Recovered"), label["path"].toString(),
            label["draft"].toString()};
}

QStringList Recovery::orphans() const {
    QStringList paths;
    for (const QFileInfo& entry :
         autosaveFolder().entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot, QDir::Time)) {
        QLockFile lock(entry.filePath() + ".lock");
        // A lock is stale when its process is gone, however old it is.
        lock.setStaleLockTime(0);
        if (entry.filePath() == folder_ || !lock.tryLock()) {
            continue;
        }
        QDir folder(entry.filePath());
        for (const QString& unfinished : folder.entryList({"*.tmp"}, QDir::Files | QDir::Hidden)) {
            folder.remove(unfinished);
        }
        // Its content tells its format, whatever its extension.
        QStringList saved = folder.entryList({"work.*"}, QDir::Files);
        saved.removeAll(kLabelName);
        if (!saved.isEmpty()) {
            paths << folder.filePath(saved.first());
        } else {
            folder.remove(kLabelName);
            QDir().rmdir(folder.path());
        }
    }
    return paths;
}

} // namespace tessera
