#pragma once

#include "desktop/window/workbench.h"
#include "distribute/backends.h"

#include <QComboBox>
#include <QMenu>

#include <future>
#include <map>

namespace tessera {

/// The backend that the user last chose, unless they leave that to Tessera.
std::optional<Backend> rememberedBackend();

/// Switches the running simulation between backends, and opens the comparisons.
class BackendMenu final : public QMenu {
    Q_OBJECT

public:
    explicit BackendMenu(const Workbench& bench);

    /// One for each backend, in order.
    const QList<QAction*>& switches() const { return switches_; }
    /// The list of algorithms. The toolbar must take ownership of it.
    QWidget* algorithmControl() const { return algorithm_; }
    /// Starts the CUDA driver in the background. With `adopt`, the simulation then moves to CUDA,
    /// unless the user has chosen a backend by then.
    void findCuda(bool adopt, const Execution& execution);

signals:
    void cudaUnavailable(const QString& reason);

private:
    void choose(Backend backend);
    void chooseAlgorithm(qsizetype index);
    void addComparisons(const Workbench& bench);
    void present(Backend backend, const BackendInfo& info);
    void refresh();

    Document& document_;
    QComboBox* algorithm_;
    QStringList algorithmTitles_;
    QList<QAction*> switches_;
    /// For the backends that have a dialog.
    std::map<Backend, QAction*> settings_;
    bool userHasChosen_ = false;
    std::future<void> finding_;
};

} // namespace tessera
