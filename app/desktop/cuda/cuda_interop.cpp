#include "desktop/view/cuda_interop.h"

#include "base/errors.h"

#include "device/cuda/checks.h"
#include "device/gpu_runtime.h"

#include <cuda_gl_interop.h>

namespace tessera {
namespace {

void requireOneGpu() {
    unsigned count = 0;
    int drawing = -1;
    int simulating = 0;
    checkCuda(cudaGetDevice(&simulating), "name its device");
    if (cudaGLGetDevices(&count, &drawing, 1, cudaGLDeviceListAll) != cudaSuccess || count == 0 ||
        drawing != simulating) {
        throw UnavailableError(
            "OpenGL is not running on the GPU that simulates. On a laptop, start Tessera with "
            "__NV_PRIME_RENDER_OFFLOAD=1 __GLX_VENDOR_LIBRARY_NAME=nvidia");
    }
}

class RegisteredTexture final : public InteropTexture {
public:
    explicit RegisteredTexture(unsigned texture) {
        cudaGraphicsResource_t resource = nullptr;
        checkCuda(cudaGraphicsGLRegisterImage(&resource, texture, GL_TEXTURE_2D,
                                              cudaGraphicsRegisterFlagsWriteDiscard),
                  "register an OpenGL texture");
        resource_.reset(resource);
    }

    /// On this thread's own stream, so that it never queues behind steps.
    void copy(const Samples& samples) override {
        cudaGraphicsResource_t resource = resource_.get();
        const auto width = static_cast<std::size_t>(samples.size().width);
        const auto height = static_cast<std::size_t>(samples.size().height);
        checkCuda(cudaGraphicsMapResources(1, &resource, cudaStreamPerThread),
                  "map an OpenGL texture");
        // If any of this fails, unregistering the texture unmaps it.
        cudaArray_t array = nullptr;
        checkCuda(cudaGraphicsSubResourceGetMappedArray(&array, resource, 0, 0),
                  "find an OpenGL texture");
        checkCuda(cudaMemcpy2DToArrayAsync(array, 0, 0, samples.device->as<void>(), width, width,
                                           height, cudaMemcpyDeviceToDevice, cudaStreamPerThread),
                  "copy to an OpenGL texture");
        checkCuda(cudaGraphicsUnmapResources(1, &resource, cudaStreamPerThread),
                  "unmap an OpenGL texture");
        // The samples' buffer goes back to the stepping thread with the next frame.
        Stream().wait();
    }

private:
    CudaHandle<cudaGraphicsResource_t, cudaGraphicsUnregisterResource> resource_;
};

} // namespace

std::unique_ptr<InteropTexture> shareWithCuda(unsigned texture) {
    requireOneGpu();
    return std::make_unique<RegisteredTexture>(texture);
}

} // namespace tessera
