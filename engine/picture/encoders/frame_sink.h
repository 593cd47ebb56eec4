#pragma once

#include "picture/image.h"

#include <filesystem>
#include <functional>
#include <string>

namespace tessera {

/// Where the frames of a recording go. They all have one size. Failures throw Error.
class FrameSink : public Interface {
public:
    /// Does what can be done for many frames at once, on any thread. The result puts the frame in
    /// its place, and is called in the order of the numbers.
    virtual std::function<void()> prepare(Image frame, Index number) = 0;
    virtual void finish() = 0;
    /// Closes after a failure, and tells the user how many frames were kept, and where.
    virtual std::string salvage() = 0;

protected:
    /// "12 frames were kept in out.mp4"
    static std::string describeKept(Index frames, const std::filesystem::path& place);
};

} // namespace tessera
