#include "kinds/automata/cuda/device_kernel.h"

#include "kinds/automata/range/tap_batches.h"

namespace tessera {
namespace {

class DeviceRangeKernel final : public DeviceKernel {
public:
    explicit DeviceRangeKernel(const RangeRule& rule)
        : radius_(rule.radius), states_(rule.states),
          square_(std::ranges::all_of(rule.weights, [](int weight) { return weight == 1; })),
          module_(builtInImage(square_ ? "device_square" : "device_taps")),
          kernel_(module_.kernel(kernelName())),
          blocks_(residentBlocks(kernel_, range_device::kBlockThreads)) {
        const auto taps = square_ ? std::nullopt : std::optional(TapBatches(rule));
        if (taps) {
            sum_ = taps->sum;
            sum_.batches = upload(taps->batches);
        }
        const auto possible = [&](const CountSet& counts) {
            return upload(taps ? taps->rangesOf(counts) : counts.ranges());
        };
        for (const RangeRule::Phase& phase : rule.phases) {
            phases_.push_back({possible(phase.birth), possible(phase.survival)});
        }
    }

    Shape shape() const override {
        // A patch first gathers the rows of a whole neighbourhood, so its height keeps in
        // proportion.
        const int slidingRows = std::max(square_ ? 64 : 32, square_ ? radius_ : 2 * radius_);
        return {.patch = {range_device::kPatchWidth, square_ || sum_.slides ? slidingRows : 8},
                .rate = square_ ? kSquareRate : kBatchRate / sum_.batches.size};
    }

    void queuePatches(const Stream& stream, const DevicePass& pass,
                      const cuda_pass::PatchQueue& queue) const override {
        const Phase& phase = pass.generation % 2 == 0 ? phases_.front() : phases_.back();
        const range_device::Step step{.source = pass.source,
                                      .target = pass.target,
                                      .layout = pass.layout,
                                      .lattice = pass.lattice,
                                      .queue = queue,
                                      .radius = radius_,
                                      .states = states_,
                                      .birth = phase.birth,
                                      .survival = phase.survival,
                                      .sum = sum_};
        stream.launch(kernel_, std::min(blocks_, pass.lattice.count()), range_device::kBlockThreads,
                      step);
    }

private:
    /// Estimates: cells a second, and cells times batches.
    static constexpr double kSquareRate = 1e12;
    static constexpr double kBatchRate = 3e12;

    struct Phase {
        range_device::List<CountRange> birth;
        range_device::List<CountRange> survival;
    };

    std::string kernelName() const {
        return std::string(states_ == 2 ? "stepTwoState" : "step") + (square_ ? "Square" : "Taps");
    }

    template <class Item> range_device::List<Item> upload(const std::vector<Item>& items) {
        if (items.empty()) {
            return {};
        }
        const auto bytes = static_cast<Index>(items.size() * sizeof(Item));
        const DeviceBuffer& buffer = tables_.emplace_back(bytes);
        Stream().upload(items.data(), buffer, bytes);
        return {buffer.as<Item>(), static_cast<int>(items.size())};
    }

    int radius_;
    int states_;
    bool square_;
    DeviceModule module_;
    GpuKernel kernel_;
    Index blocks_;
    /// What the lists point into.
    std::vector<DeviceBuffer> tables_;
    std::vector<Phase> phases_;
    range_device::TapSum sum_{};
};

} // namespace

std::unique_ptr<DeviceKernel> makeDeviceRangeKernel(const RangeRule& rule) {
    return std::make_unique<DeviceRangeKernel>(rule);
}

} // namespace tessera
