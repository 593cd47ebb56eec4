#include "base/errors.h"
#include "desktop/view/cuda_interop.h"

namespace tessera {

std::unique_ptr<InteropTexture> shareWithCuda(unsigned /*texture*/) {
    throw UnavailableError("this build has no CUDA");
}

} // namespace tessera
