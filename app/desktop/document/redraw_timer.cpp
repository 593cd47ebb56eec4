#include "desktop/document/redraw_timer.h"

namespace tessera {

RedrawTimer::RedrawTimer(Document& document, int milliseconds, std::function<void()> redraw)
    : document_(document), milliseconds_(milliseconds), redraw_(std::move(redraw)) {
    deadline_.setSingleShot(true);
    deadline_.callOnTimeout(this, &RedrawTimer::redraw);
    connect(&document, &Document::updated, this, [this, &runner = document.runner()] {
        if (deadline_.isActive() && sinceRequest_.hasExpired(milliseconds_) &&
            runner.hasNewFrame(Runner::View::Main)) {
            this->redraw();
        }
    });
}

void RedrawTimer::request() {
    constexpr int kPatienceMilliseconds = 40;
    if (!deadline_.isActive()) {
        sinceRequest_.start();
        deadline_.start(milliseconds_ + (document_.status().playing ? kPatienceMilliseconds : 0));
    }
}

void RedrawTimer::redraw() {
    deadline_.stop();
    redraw_();
}

} // namespace tessera
