#pragma once

#include "desktop/dialogs/capture_dialog.h"

namespace tessera {

/// The Record menu. It keeps a running recording pointed at what the user sees, and outlines what
/// is recorded.
class RecordMenu final : public QMenu {
public:
    explicit RecordMenu(const Workbench& bench);

private:
    void ask(CaptureDialog::Purpose purpose);
    void addKeyframeCommands();
    void aim();
    void refresh();

    Workbench bench_;
    QAction* record_;
    /// The plan of the open dialog, and that of the latest recording.
    std::optional<CapturePlan> previewed_;
    std::optional<CapturePlan> running_;
    bool isRecording_ = false;
};

} // namespace tessera
