#include "device/gpu.h"
#include "kinds/membranes/launcher.h"

#include <map>
#include <utility>

namespace tessera::membrane {
namespace {

class CudaLauncher final : public Launcher {
public:
    using Launcher::Launcher;

    void begin(Index tallies) override {
        oversized_.clear();
        staged_ = sent_ = 0;
        count_ = tallies;
        const std::vector<Word> zeros(tallies);
        tallies_ = static_cast<Word*>(place(std::as_bytes(std::span(zeros))));
    }

    std::vector<Word> finish() override {
        sendStaged();
        if (count_ * Index{sizeof(Word)} > kStagingBytes) {
            return read(tallies_, count_);
        }
        stream_.copy(pinned_.as<void>(), tallies_, count_ * Index{sizeof(Word)});
        stream_.wait();
        return {pinned_.as<Word>(), pinned_.as<Word>() + count_};
    }

private:
    static constexpr Index kStagingBytes = Index{2} << 20;

    /// A round's tallies and arguments go to the device in one copy, if they are small.
    void* place(std::span<const std::byte> bytes) {
        const Index size = std::ssize(bytes);
        if (staged_ + size > kStagingBytes) {
            stream_.upload(bytes.data(), oversized_.emplace_back(size), size);
            return oversized_.back().as<void>();
        }
        std::ranges::copy(bytes, pinned_.as<std::byte>() + staged_);
        return staging_.as<std::byte>() + std::exchange(staged_, ceilDiv(staged_ + size, 16) * 16);
    }

    const void* stageBytes(std::span<const std::byte> bytes) override { return place(bytes); }

    void sendStaged() {
        if (staged_ > sent_) {
            stream_.copy(staging_.as<std::byte>() + sent_, pinned_.as<std::byte>() + sent_,
                         staged_ - sent_);
            sent_ = staged_;
        }
    }

    void run(const Launch& launch) override {
        constexpr Index kWarp = 32;
        constexpr Index kWarpsInBlock = 4;
        GpuKernel& kernel = kernels_[launch.name];
        kernel = kernel != nullptr ? kernel : module_.kernel(launch.name);
        sendStaged();
        Index runs = ceilDiv(launch.words, kWarp * launch.deviceWords);
        Index parts = launch.parts;
        std::array<void*, 4> arguments{const_cast<void*>(launch.kernel), &runs, &parts, &tallies_};
        const Index blocks = std::min(ceilDiv(runs * parts, kWarpsInBlock), Index{1} << 20);
        stream_.enqueue(kernel, {{blocks, 1, 1}, {kWarp * kWarpsInBlock, 1, 1}}, arguments);
    }

    Stream stream_;
    DeviceModule module_{builtInImage("cuda_membranes")};
    std::map<std::string_view, GpuKernel> kernels_;
    PinnedBuffer pinned_{kStagingBytes};
    DeviceBuffer staging_{kStagingBytes};
    std::vector<DeviceBuffer> oversized_;
    /// Bytes of this round: those in the pinned buffer, and those already on their way.
    Index staged_ = 0;
    Index sent_ = 0;
    Word* tallies_ = nullptr;
    Index count_ = 0;
};

} // namespace

std::unique_ptr<Launcher> makeCudaLauncher(const Execution& execution) {
    return std::make_unique<CudaLauncher>(execution);
}

} // namespace tessera::membrane
