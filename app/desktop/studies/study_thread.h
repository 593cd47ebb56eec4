#pragma once

#include "picture/image.h"

#include <QImage>
#include <QObject>

#include <atomic>
#include <functional>
#include <thread>

namespace tessera {

/// Runs a study beside the window, one job at a time. Declare it after whatever its jobs use.
class StudyThread final : public QObject {
public:
    StudyThread() = default;
    ~StudyThread() override { stop(); }

    /// Ends any job before. `ended` is called on the window's thread, with the cause if the job
    /// threw.
    void start(const std::function<void()>& job,
               const std::function<void(const QString& failure)>& ended);
    void stop() { isStopping_ = true; }
    /// Until `ended` is called.
    bool isBusy() const { return isBusy_; }

    // These are for the job.

    bool isStopping() const { return isStopping_; }
    /// Runs an action on the window's thread, unless another job has started by then.
    void post(const std::function<void()>& action);

private:
    std::atomic<bool> isStopping_ = false;
    std::atomic<Index> jobs_ = 0;
    bool isBusy_ = false;
    std::jthread thread_;
};

QImage toQImage(const Image& image);

} // namespace tessera
