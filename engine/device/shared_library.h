#pragma once

#include <memory>
#include <string>

namespace tessera {

class SharedLibrary {
public:
    /// Throws UnavailableError with the loader's reason.
    explicit SharedLibrary(const std::string& path);

    template <class Function> Function* function(const char* name) const {
        return reinterpret_cast<Function*>(address(name));
    }

private:
    void* address(const char* name) const;

    std::unique_ptr<void, int (*)(void*)> handle_;
};

} // namespace tessera
