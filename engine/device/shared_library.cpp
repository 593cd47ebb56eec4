#include "device/shared_library.h"

#include "base/errors.h"

#include <dlfcn.h>

namespace tessera {

SharedLibrary::SharedLibrary(const std::string& path)
    : handle_(dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL), dlclose) {
    if (!handle_) {
        throw UnavailableError(dlerror());
    }
}

void* SharedLibrary::address(const char* name) const {
    void* symbol = dlsym(handle_.get(), name);
    if (symbol == nullptr) {
        throw UnavailableError(dlerror());
    }
    return symbol;
}

} // namespace tessera
