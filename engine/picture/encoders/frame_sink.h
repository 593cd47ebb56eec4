#pragma once

#include "picture/image.h"

#include <filesystem>
#include <string>

namespace tessera {

/// Where the frames of a recording go. They all have one size. Failures throw Error.
class FrameSink : public Interface {
public:
    virtual void write(const Image& frame) = 0;
    virtual void finish() = 0;
    /// Closes after a failure, and tells the user how many frames were kept, and where.
    virtual std::string salvage() = 0;

protected:
    /// "12 frames were kept in out.mp4"
    static std::string describeKept(Index frames, const std::filesystem::path& place);
};

} // namespace tessera
