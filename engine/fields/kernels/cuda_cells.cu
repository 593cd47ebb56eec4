// Copies, surveys and pictures of fields. They take any number of blocks.

#include "fields/field_picture.h"

namespace tessera {
namespace {

__device__ Index threadNumber() {
    return Index{blockIdx.x} * blockDim.x + threadIdx.x;
}

__device__ Index threadCount() {
    return Index{gridDim.x} * blockDim.x;
}

} // namespace

extern "C" __global__ void copyArray(CellArray from, CellArray to) {
    for (Index item = threadNumber(); item < from.cells(); item += threadCount()) {
        const Index row = item / from.size[0];
        const Triple cell{item % from.size[0], row % from.size[1], row / from.size[1]};
        from.visitBits(cell,
                       [&](auto* bits) { *reinterpret_cast<decltype(bits)>(to.at(cell)) = *bits; });
    }
}

/// Gives a part for each warp.
extern "C" __global__ void surveyArray(SurveyCall call, Survey* parts) {
    constexpr Index kLanes = 32;
    constexpr Index kRunCells = 2048;
    const Index width = call.cells.size[0];
    const Index runsInRow = ceilDiv(width, kRunCells);
    const Index runs = runsInRow * call.cells.size[1] * call.cells.size[2];
    const Index lane = threadNumber() % kLanes;

    Survey survey;
    for (Index run = threadNumber() / kLanes; run < runs; run += threadCount() / kLanes) {
        const Index begin = run % runsInRow * kRunCells;
        survey = survey + call.ofRow(run / runsInRow, begin + lane,
                                     std::min(begin + kRunCells, width), kLanes);
    }
    for (int distance = kLanes / 2; distance > 0; distance /= 2) {
        const auto other = [&](auto value) { return __shfl_xor_sync(0xFFFFFFFF, value, distance); };
        survey = survey + Survey{other(survey.least), other(survey.most), other(survey.checksum)};
    }
    if (lane == 0) {
        parts[threadNumber() / kLanes] = survey;
    }
}

extern "C" __global__ void paintArray(CellArray cells, FieldPicture picture,
                                      std::uint8_t* samples) {
    const Size size = picture.size;
    for (Index item = threadNumber(); item < size.width * size.height; item += threadCount()) {
        samples[item] = picture.sample(cells, item % size.width, item / size.width);
    }
}

extern "C" __global__ void drawStrokes(const Stroke* strokes, Index count, FieldPicture picture,
                                       std::uint8_t* samples, int mostThirds) {
    for (Index item = threadNumber(); item < count; item += threadCount()) {
        strokes[item].draw(picture, samples, mostThirds);
    }
}

} // namespace tessera
