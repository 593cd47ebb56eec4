#pragma once

#include "desktop/document/document.h"
#include "picture/charts/chart.h"

#include <QDialog>

class QGridLayout;
class QLabel;
class QLineEdit;
class QProgressBar;
class QPushButton;

namespace tessera {

/// Runs the benchmarks of `tessera-cli bench` on the stepping thread, and charts them. The
/// simulation waits meanwhile, and is left as it was.
class CompareDialog final : public QDialog {
public:
    enum class Kind {
        /// Every backend from the current state, starting at once.
        Backends,
        /// Soups of several sizes, on several numbers of threads.
        Sweep,
    };

    CompareDialog(QWidget* parent, Document& document, Kind kind);

    /// Also cancels a run.
    void done(int result) override;

private:
    using Benchmark = std::function<std::vector<Trial>(Session&, const Progress&)>;

    QLayout* makeSweepFields();
    QLayout* makeButtons();
    Benchmark sweep() const;
    void startOrCancel();
    void showTrials(const std::vector<Trial>& trials);
    void showFailure(const std::string& cause);
    void drawCharts();
    void setRunning(bool running);
    void say(const QString& text, bool failure = false);
    void exportTable();

    Document& document_;
    Kind kind_;
    std::vector<Trial> trials_;
    /// Shared with the job. Null unless one is running.
    std::shared_ptr<std::atomic<bool>> cancelled_;

    std::vector<Chart> charts_;
    QGridLayout* views_;
    QLineEdit* sizes_ = nullptr;
    QLineEdit* threads_ = nullptr;
    QLabel* verdict_;
    QProgressBar* progress_;
    QPushButton* run_;
    QPushButton* csv_;
    QPushButton* slide_;
};

} // namespace tessera
