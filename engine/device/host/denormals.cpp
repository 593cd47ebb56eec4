#include "device/host/denormals.h"

#include <pmmintrin.h>

namespace tessera {

DenormalsFlushed::DenormalsFlushed() : before_(_mm_getcsr()) {
    _mm_setcsr(before_ | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
}

DenormalsFlushed::~DenormalsFlushed() {
    _mm_setcsr(before_);
}

} // namespace tessera
