#include "kinds/automata/cuda/device_kernel.h"

#include "kinds/automata/range/kernels/device_step.h"

namespace tessera {
namespace {

class DeviceRangeKernel final : public DeviceKernel {
public:
    explicit DeviceRangeKernel(const RangeRule& rule)
        : radius_(rule.radius), states_(rule.states),
          square_(std::ranges::all_of(rule.weights, [](int weight) { return weight == 1; })),
          module_(builtInImage(square_ ? "device_square" : "device_spans")),
          kernel_(module_.kernel(kernelName())),
          blocks_(residentBlocks(kernel_, range_device::kBlockThreads)) {
        for (const RangeRule::Phase& phase : rule.phases) {
            phases_.push_back({upload(phase.birth.ranges()), upload(phase.survival.ranges())});
        }
        if (!square_) {
            uploadSpans(rule);
        }
    }

    Shape shape() const override {
        if (!square_) {
            return {.patch = range_device::kSpanPatch, .rate = kSpanRate / (spanCount_ + radius_)};
        }
        // A patch first gathers the rows of a whole square, so its height keeps in proportion.
        return {.patch = {range_device::kSquarePatchWidth, std::max(64, radius_)},
                .rate = kSquareRate};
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
                                      .spanRows = spanRows_};
        stream.launch(kernel_, std::min(blocks_, pass.lattice.count()), range_device::kBlockThreads,
                      step);
    }

private:
    /// Estimates: cells a second, and cells times spans.
    static constexpr double kSquareRate = 1e12;
    static constexpr double kSpanRate = 2e12;

    using Spans = range_device::List<range_device::WeightRun>;

    struct Phase {
        range_device::List<CountRange> birth;
        range_device::List<CountRange> survival;
    };

    std::string kernelName() const {
        if (!square_) {
            return "stepSpans";
        }
        return states_ == 2 ? "stepTwoStateSquare" : "stepSquare";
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

    void uploadSpans(const RangeRule& rule) {
        std::vector<range_device::WeightRun> spans;
        std::vector<Spans> rows;
        for (int dy = -radius_; dy <= radius_; ++dy) {
            Spans& row = rows.emplace_back();
            for (int dx = -radius_; dx <= radius_; ++dx) {
                const int weight = rule.weightAt(dx, dy);
                if (weight != 0 && weight == rule.weightAt(dx - 1, dy)) {
                    spans.back().right = dx;
                } else if (weight != 0) {
                    spans.push_back({dx, dx, weight});
                    ++row.size;
                }
            }
        }
        const range_device::WeightRun* next = upload(spans).first;
        for (Spans& row : rows) {
            row.first = next;
            next += row.size;
        }
        spanRows_ = upload(rows).first;
        spanCount_ = static_cast<int>(spans.size());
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
    const Spans* spanRows_ = nullptr;
    int spanCount_ = 0;
};

} // namespace

std::unique_ptr<DeviceKernel> makeDeviceRangeKernel(const RangeRule& rule) {
    return std::make_unique<DeviceRangeKernel>(rule);
}

} // namespace tessera
