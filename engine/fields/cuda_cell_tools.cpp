#include "compute/cuda/runtime.h"
#include "compute/gpu.h"
#include "embedded/cuda_cells_image.h"
#include "fields/cell_tools.h"

#include <numeric>

namespace tessera {
namespace {

class CudaCellTools final : public CellTools {
public:
    Cells read(const CellArray& array) override {
        Cells cells(array.cells() * bytesOf(array.storage), '\0');
        launch(copy_, array.cells(), array, staged(array));
        stream_.download(staging_, cells.data(), std::ssize(cells));
        return cells;
    }

    void write(const CellArray& array, const Cells& cells) override {
        const CellArray packed = staged(array);
        stream_.upload(cells.data(), staging_, std::ssize(cells));
        launch(copy_, array.cells(), packed, array);
    }

    Survey survey(const SurveyCall& call) override {
        std::vector<Survey> parts(blocksFor(call.cells.cells()) * kThreads / 32);
        const Index bytes = std::ssize(parts) * Index{sizeof(Survey)};
        staging_.reserve(bytes);
        launch(survey_, call.cells.cells(), call, staging_.as<Survey>());
        stream_.download(staging_, parts.data(), bytes);
        return std::accumulate(parts.begin(), parts.end(), Survey{});
    }

    void paint(const CellArray& array, const FieldPicture& picture, Residence residence,
               Samples& samples) override {
        const Index count = picture.size.width * picture.size.height;
        sampleOnDevice(count, residence, staging_, samples, [&](std::uint8_t* values) {
            launch(paint_, count, array, picture, values);
        });
    }

private:
    static constexpr int kThreads = 256;

    static Index blocksFor(Index items) {
        return std::clamp<Index>(ceilDiv(items, kThreads), 1, 8 * gpu().multiprocessors);
    }

    template <class... Arguments>
    void launch(cudaKernel_t kernel, Index items, Arguments... arguments) {
        stream_.launch(kernel, blocksFor(items), kThreads, arguments...);
    }

    CellArray staged(const CellArray& array) {
        staging_.reserve(array.cells() * bytesOf(array.storage));
        return CellArray::packed(staging_.as<void>(), array.storage, array.size);
    }

    Stream stream_;
    DeviceModule module_{std::string(cudaCellsImage().front().bytes)};
    cudaKernel_t copy_ = module_.kernel("copyArray");
    cudaKernel_t survey_ = module_.kernel("surveyArray");
    cudaKernel_t paint_ = module_.kernel("paintArray");
    DeviceBuffer staging_;
};

} // namespace

std::unique_ptr<CellTools> makeCudaCellTools() {
    return std::make_unique<CudaCellTools>();
}

} // namespace tessera
