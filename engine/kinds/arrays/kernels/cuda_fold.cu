// One level of a reduction's tree, with a thread for each lane.

#include "kinds/arrays/kernels/operations.h"

using namespace tessera::array;

extern "C" __global__ void foldLanes(Fold fold, Cell* lanes) {
    const Whole lane = Whole{blockIdx.x} * blockDim.x + threadIdx.x;
    if (lane < lanesFor(fold.count)) {
        lanes[lane] = fold.lane(lane);
    }
}
