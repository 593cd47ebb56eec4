#pragma once

#include "base/pinned.h"

#include <QLockFile>
#include <QStringList>

namespace tessera {

/// Gives each running window its own autosave file, and finds those whose window was killed.
class Recovery : Pinned {
public:
    Recovery();
    ~Recovery();

    /// What goes with an autosave, beside the state.
    struct Label {
        QString title;
        QString path;
        /// Text that had not been applied.
        QString draft;
    };

    QString autosavePath() const;
    /// Throws Error.
    void label(const Label& label) const;
    static Label labelOf(const QString& autosave);
    /// The autosaves of killed windows, newest first. Whatever else they left is cleared away.
    QStringList orphans() const;

private:
    QString folder_;
    QLockFile lock_;
};

} // namespace tessera
