#include "desktop/studies/study_thread.h"

#include "desktop/view/colouring.h"
#include "desktop/widgets/controls.h"
#include "device/host/parallel_for.h"

namespace tessera {

void StudyThread::start(const std::function<void()>& job,
                        const std::function<void(const QString&)>& ended) {
    stop();
    thread_ = {};
    ++jobs_;
    isStopping_ = false;
    isBusy_ = true;
    thread_ = std::jthread([this, job, ended] {
        QString failure;
        try {
            const CoreShare share;
            job();
        } catch (const std::exception& error) {
            failure = sentence(causeOf(error));
        }
        post([this, ended, failure] {
            isBusy_ = false;
            ended(failure);
        });
    });
}

void StudyThread::post(const std::function<void()>& action) {
    QMetaObject::invokeMethod(
        this,
        [this, action, job = jobs_.load()] {
            if (job == jobs_) {
                action();
            }
        },
        Qt::QueuedConnection);
}

QImage toQImage(const Image& image) {
    const auto [width, height] = image.size;
    QImage indexed(image.pixels.data(), static_cast<int>(width), static_cast<int>(height), width,
                   QImage::Format_Indexed8);
    QList<QRgb> table;
    for (const Colour colour : image.colours) {
        table << toQColor(colour).rgb();
    }
    indexed.setColorTable(table);
    return indexed.convertToFormat(QImage::Format_RGB32);
}

} // namespace tessera
