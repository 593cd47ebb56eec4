// A GPU's stages are interpreted on the host, on copies of the fields, until they are compiled.

#include "device/gpu.h"
#include "device/host/parallel_for.h"
#include "device/host/processor.h"
#include "fields/cell_tools.h"
#include "kinds/stencils/running/field_layout.h"
#include "kinds/stencils/running/interpreter.h"
#include "kinds/stencils/running/kernel_printer.h"
#include "kinds/stencils/running/stage_kernels.h"

namespace tessera::stencil {
namespace {

constexpr Index kInterpretedCells = 4096;

class StandInStages final : public StageKernels {
public:
    StandInStages(const Program& plain, const Program& optimised, const Device& device,
                  std::shared_future<std::string> image, DeviceBuffer word)
        : plain_(plain), optimised_(optimised), tools_(device), layouts_(layoutsOf(plain)),
          image_(std::move(image)), word_(std::move(word)) {}

    void prepare() override {
        if (!own_ && isReady(image_)) {
            own_ = makeCudaStages(optimised_, image_.get(), word_);
        }
    }
    bool readsMargins(std::optional<Index> stage) const override {
        return own_ && own_->readsMargins(stage);
    }
    void fillMargins(const MarginCall& call) override { own_->fillMargins(call); }

    bool runStage(Index number, const Call& call) override {
        if (own_) {
            return own_->runStage(number, call);
        }
        const Stage stage = withoutCopies(plain_, plain_.stages[number]);
        const Copies sources = copiesOf(call, plain_.readBy(stage.roots()));
        const Copies targets = copiesOf(call, {});
        std::vector<unsigned> causes(ceilDiv(stage.shape.cells(), kInterpretedCells));
        inParts(stage.shape, [&](Index part, Index first, Index end) {
            causes[part] = Interpreter(plain_, call, sources.arrays)
                               .runStage(stage, targets.arrays, first, end);
        });
        for (const auto& [component, id] : stage.writes) {
            tools_.write(arrayAt(call.targets[component], component), targets.cells[component]);
        }
        if (const unsigned cause = std::ranges::min(causes); cause != kNoCause) {
            const unsigned long long code =
                std::min<unsigned long long>(takeFailure(), call.failureCode(cause));
            Stream().upload(&code, word_, word_.size());
        }
        return false;
    }

    std::vector<Tally> tally(Index number, const Call& call) override {
        if (own_) {
            return own_->tally(number, call);
        }
        const Reduction& reduction = plain_.reductions[number];
        const Copies sources = copiesOf(call, plain_.readBy(reduction.roots()));
        std::vector<Tally> parts(ceilDiv(reduction.shape.cells(), kInterpretedCells));
        inParts(reduction.shape, [&](Index part, Index first, Index end) {
            parts[part] = Interpreter(plain_, call, sources.arrays).tally(reduction, first, end);
        });
        return parts;
    }

    unsigned long long* failureWord() override { return word_.as<unsigned long long>(); }
    std::uint64_t takeFailure() override { return takeFailureFrom(word_); }

private:
    struct Copies {
        std::vector<Cells> cells;
        std::vector<CellArray> arrays;
    };

    CellArray arrayAt(void* first, Index component) const {
        return {static_cast<std::byte*>(first), plain_.layers[component].storage,
                layouts_[component].size, layouts_[component].stride};
    }

    /// Only those that are wanted get their values.
    Copies copiesOf(const Call& call, const std::set<Index>& wanted) const {
        Copies copies{std::vector<Cells>(layouts_.size())};
        for (Index component = 0; component < std::ssize(layouts_); ++component) {
            const Layer& layer = plain_.layers[component];
            Cells& cells = copies.cells[component];
            cells = wanted.contains(component)
                        ? tools_.read(arrayAt(call.sources[component], component))
                        : Cells(layer.bytes(), '\0');
            copies.arrays.push_back(
                CellArray::packed(cells.data(), layer.storage, layer.shape.size));
        }
        return copies;
    }

    template <class Visit> void inParts(const Shape& shape, const Visit& visit) const {
        parallelFor(threads_, ceilDiv(shape.cells(), kInterpretedCells), [&](Index part, int) {
            visit(part, part * kInterpretedCells,
                  std::min((part + 1) * kInterpretedCells, shape.cells()));
        });
    }

    const Program& plain_;
    const Program& optimised_;
    CellTools tools_;
    std::vector<FieldLayout> layouts_;
    Execution threads_ = resolved({Backend::OpenMp});
    std::shared_future<std::string> image_;
    DeviceBuffer word_;
    std::unique_ptr<StageKernels> own_;
};

} // namespace

std::unique_ptr<StageKernels> startCudaStages(const Program& plain, const Program& optimised,
                                              const Device& device) {
    // One interpreted step of more would outlast the compiler.
    constexpr double kMostBytes = 8 << 20;
    const auto image =
        compileInBackground(Compilation::Awaited,
                            [source = cudaKernelsOf(optimised), architecture = gpu().architecture] {
                                return compileForDevice(source, architecture);
                            });
    const bool mayStandIn = plain.stateBytes() <= kMostBytes && plain.cutFrom == Triple{};
    const DeviceBuffer word(sizeof kNoFailure);
    Stream().upload(&kNoFailure, word, word.size());
    if (isReady(image, mayStandIn ? EarlyStart::patience() : EarlyStart::kNever)) {
        return makeCudaStages(optimised, image.get(), word);
    }
    return std::make_unique<StandInStages>(plain, optimised, device, image, word);
}

} // namespace tessera::stencil
