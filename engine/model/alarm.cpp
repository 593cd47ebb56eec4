#include "model/alarm.h"

#include <utility>

namespace tessera {

const Alarm*& Alarm::latest() {
    thread_local const Alarm* alarm = nullptr;
    return alarm;
}

Alarm::Alarm(Rings rings, Earlier earlier)
    : rings_(std::move(rings)), earlier_(earlier), before_(std::exchange(latest(), this)) {}

Alarm::~Alarm() {
    latest() = before_;
}

bool Alarm::rings(double seconds) const {
    return (earlier_ == Earlier::Kept && before_ != nullptr && before_->rings(seconds)) ||
           (rings_ && rings_(seconds));
}

} // namespace tessera
