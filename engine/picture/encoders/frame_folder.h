#pragma once

#include "picture/encoders/frame_sink.h"

#include <filesystem>

namespace tessera {

/// A folder of PNG files, from frame-000000.png on.
class FrameFolder final : public FrameSink {
public:
    /// Makes the folder. Throws InputError if it holds frames, and Error if it cannot be written.
    explicit FrameFolder(std::filesystem::path folder);

    std::function<void()> prepare(Image frame, Index number) override;
    void finish() override {}
    std::string salvage() override;

private:
    std::filesystem::path fileOf(Index number) const;

    std::filesystem::path folder_;
    Index written_ = 0;
};

} // namespace tessera
