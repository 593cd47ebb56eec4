#pragma once

#include "desktop/document/recovery.h"
#include "desktop/window/workbench.h"

#include <QDir>
#include <QMenu>

namespace tessera {

/// The File menu, which also asks the user before anything would lose unsaved work.
class FileMenu final : public QMenu {
    Q_OBJECT

public:
    explicit FileMenu(const Workbench& bench);

    /// A file, or a shipped pattern by name.
    void openSource(const QString& source);
    void openText(const QString& text);
    /// What `openText` opens.
    static Document::Opening openingOfText(const QString& text);
    void open(const Document::Opening& opening);
    /// Asks where to, and writes one of the model's exports. `ending` follows the document's name.
    void exportAs(const QString& title, const QString& ending, std::string_view option = "--out");
    /// Where the last file was.
    static QDir lastFolder();
    /// Goes on once the work is saved or given up, and any recording is finished.
    void whenSafeToLeave(const std::function<void()>& then);
    /// The same, after cancelling any long job but a save.
    void whenSafeToClose(const std::function<void()>& then);

    /// Asks about the autosave of a window that was killed, and returns whether it is wanted.
    bool askToRecover(const QString& orphan);
    /// `recovery` is this tab's.
    void recover(const QString& orphan, const Recovery& recovery);

private:
    QString suggestedPath(const QString& extension) const;
    void browse();
    void save(const std::function<void()>& then = {});
    void saveInPlace(const std::function<void()>& then);
    void saveAs(const std::function<void()>& then = {});
    void askAboutRecording(Index frames, const std::function<void()>& then);
    void showComments() const;
    void rememberFile();
    void listRecentFiles();

    Workbench bench_;
    QMenu* recent_ = nullptr;
    bool asking_ = false;
};

} // namespace tessera
