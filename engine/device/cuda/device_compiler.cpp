#include "base/errors.h"
#include "base/pinned.h"
#include "device/cuda/checks.h"
#include "device/gpu_runtime.h"
#include "device/kernel_cache.h"

#include <cuda_runtime_api.h>
#include <fmt/format.h>
#include <nvrtc.h>

#include <algorithm>
#include <filesystem>

namespace tessera {
namespace {

/// NVRTC is over 100 MB and Life does not need it, so it is loaded on first use.
class Nvrtc {
public:
    static const Nvrtc& instance() {
        static const Nvrtc kInstance;
        return kInstance;
    }

    template <class Function> Function* function(const char* name) const {
        return library_.function<Function>(name);
    }

private:
    Nvrtc()
        : library_(load(fmt::format("libnvrtc.so.{}", CUDART_VERSION / 1000))),
          builtins_(load(builtinsName())) {}

    /// NVRTC opens its builtins by name, and would not look in the toolkit's folder.
    std::string builtinsName() const {
        int major = 0;
        int minor = 0;
        if (function<decltype(nvrtcVersion)>("nvrtcVersion")(&major, &minor) != NVRTC_SUCCESS) {
            throw UnavailableError("NVRTC does not report its version");
        }
        return fmt::format("libnvrtc-builtins.so.{}.{}", major, minor);
    }

    static SharedLibrary load(const std::string& name) {
        return loadFromToolkit(name, "this model's kernel needs NVRTC");
    }

    SharedLibrary library_;
    SharedLibrary builtins_;
};

#define TESSERA_NVRTC(name) Nvrtc::instance().function<decltype(name)>(#name)

void checkNvrtc(nvrtcResult result) {
    if (result != NVRTC_SUCCESS) {
        throw UnavailableError(
            fmt::format("NVRTC failed: {}", TESSERA_NVRTC(nvrtcGetErrorString)(result)));
    }
}

std::vector<int> knownArchitectures() {
    int count = 0;
    checkNvrtc(TESSERA_NVRTC(nvrtcGetNumSupportedArchs)(&count));
    std::vector<int> architectures(static_cast<std::size_t>(count));
    checkNvrtc(TESSERA_NVRTC(nvrtcGetSupportedArchs)(architectures.data()));
    return architectures;
}

class NvrtcProgram : Pinned {
public:
    explicit NvrtcProgram(const KernelSource& source) {
        std::vector<const char*> names;
        std::vector<const char*> texts;
        for (const KernelSource::File& header : source.headers) {
            names.push_back(header.name.c_str());
            texts.push_back(header.text.c_str());
        }
        checkNvrtc(TESSERA_NVRTC(nvrtcCreateProgram)(
            &program_, source.main.text.c_str(), source.main.name.c_str(),
            static_cast<int>(names.size()), texts.data(), names.data()));
    }
    ~NvrtcProgram() { destroy_(&program_); }

    void compile(const std::vector<std::string>& options) const {
        std::vector<const char*> pointers(options.size());
        std::ranges::transform(options, pointers.begin(), &std::string::c_str);
        if (TESSERA_NVRTC(nvrtcCompileProgram)(program_, static_cast<int>(pointers.size()),
                                               pointers.data()) != NVRTC_SUCCESS) {
            throw UnavailableError(
                "NVRTC could not compile the kernel: " +
                output(TESSERA_NVRTC(nvrtcGetProgramLogSize), TESSERA_NVRTC(nvrtcGetProgramLog)));
        }
    }

    std::string output(decltype(nvrtcGetPTXSize)* getSize, decltype(nvrtcGetPTX)* getBytes) const {
        std::size_t size = 0;
        checkNvrtc(getSize(program_, &size));
        std::string bytes(size, '\0');
        checkNvrtc(getBytes(program_, bytes.data()));
        return bytes;
    }

private:
    decltype(nvrtcDestroyProgram)* destroy_ = TESSERA_NVRTC(nvrtcDestroyProgram);
    nvrtcProgram program_ = nullptr;
};

} // namespace

SharedLibrary loadFromToolkit(const std::string& name, std::string_view need) {
    const auto inToolkit = std::filesystem::path(TESSERA_CUDA_LIBRARY_FOLDER) / name;
    try {
        return SharedLibrary(std::filesystem::exists(inToolkit) ? inToolkit.string() : name);
    } catch (const UnavailableError& error) {
        throw UnavailableError(
            fmt::format("{}: install the CUDA toolkit ({})", need, error.what()));
    }
}

std::string compileForDevice(const KernelSource& source, int architecture) {
    return cachedKernel(source, fmt::format("sm_{} cuda {}", architecture, CUDART_VERSION), [&] {
        // A driver older than the toolkit rejects its PTX, so PTX is only for GPUs newer than
        // NVRTC.
        const std::vector<int> known = knownArchitectures();
        const bool native = std::ranges::count(known, architecture) != 0;
        std::vector<std::string> options = source.options;
        options.insert(options.end(),
                       {"--std=c++17", "--fmad=false", "--device-as-default-execution-space",
                        native ? fmt::format("-arch=sm_{}", architecture)
                               : fmt::format("-arch=compute_{}", known.front())});
        const NvrtcProgram program(source);
        program.compile(options);
        return native
                   ? program.output(TESSERA_NVRTC(nvrtcGetCUBINSize), TESSERA_NVRTC(nvrtcGetCUBIN))
                   : program.output(TESSERA_NVRTC(nvrtcGetPTXSize), TESSERA_NVRTC(nvrtcGetPTX));
    });
}

} // namespace tessera
