#pragma once

#include "picture/camera_plan.h"

#include <QObject>

namespace tessera {

/// What the user has marked for a film: the camera's keyframes, and a stretch of the timeline.
class Storyboard final : public QObject {
    Q_OBJECT

public:
    using Stretch = std::pair<BigCount, BigCount>;

    const std::vector<Keyframe>& keyframes() const { return keyframes_; }
    void add(const Keyframe& keyframe) {
        setKeyframe(keyframes_, keyframe);
        emit changed();
    }
    void clear() {
        keyframes_.clear();
        setStretch(std::nullopt);
    }

    /// Its first and last generation.
    const std::optional<Stretch>& stretch() const { return stretch_; }
    void setStretch(std::optional<Stretch> stretch) {
        stretch_ = std::move(stretch);
        emit changed();
    }

signals:
    void changed();

private:
    std::vector<Keyframe> keyframes_;
    std::optional<Stretch> stretch_;
};

} // namespace tessera
