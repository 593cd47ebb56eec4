#pragma once

#include "base/pinned.h"
#include "device/viewport.h"

namespace tessera {

/// An OpenGL texture that CUDA can write to. The texture's context must be current whenever this is
/// made, used or destroyed, and the texture must outlive it.
class InteropTexture : public Interface {
public:
    /// From device memory to the texture, whose size must be the samples'. Throws DeviceError.
    virtual void copy(const Samples& samples) = 0;
};

/// Throws Error, saying why, where CUDA and OpenGL cannot share memory.
std::unique_ptr<InteropTexture> shareWithCuda(unsigned texture);

} // namespace tessera
