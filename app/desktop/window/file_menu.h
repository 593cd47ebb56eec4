#pragma once

#include "desktop/dialogs/grid_dialog.h"
#include "desktop/document/recovery.h"
#include "desktop/window/workbench.h"

#include <QMenu>

namespace tessera {

/// Also stands between the user and anything that would lose unsaved work.
class FileMenu final : public QMenu {
    Q_OBJECT

public:
    explicit FileMenu(const Workbench& bench);

    /// A file, or a shipped pattern by name.
    void openSource(const QString& source);
    void openText(const QString& rle);
    /// Goes on once the work is saved or given up, and any recording is finished.
    void whenSafeToLeave(const std::function<void()>& then);
    void offerRecovery(const Recovery& recovery);

signals:
    /// A new model has been opened, whose text is to be edited.
    void textWanted();

private:
    void open(const Document::Opening& opening);
    void askForGrid(GridDialog::Purpose purpose);
    void newModel();
    void loadField();
    void exportShownFields();
    QString suggestedPath(const QString& extension) const;
    void browse();
    void save(const std::function<void()>& then = {});
    void saveInPlace(const std::function<void()>& then);
    void saveAs(const std::function<void()>& then = {});
    void askAboutRecording(Index frames, const std::function<void()>& then);
    void rememberFile();
    void listRecentFiles();

    Workbench bench_;
    QMenu* recent_ = nullptr;
    /// Set by the stepping thread, which may outlive the menu.
    std::shared_ptr<std::atomic<bool>> textIsWanted_ = std::make_shared<std::atomic<bool>>();
    bool asking_ = false;
};

} // namespace tessera
