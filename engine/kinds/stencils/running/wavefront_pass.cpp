// Carries out a Wavefront. The kernels make a row at a time, and are told where each row lies.

#include "device/device.h"
#include "device/host/parallel_for.h"
#include "kinds/stencils/kernels/common.h"
#include "kinds/stencils/running/kernel_printer.h"
#include "kinds/stencils/running/stage_kernels.h"
#include "kinds/stencils/running/wavefront.h"

#include <atomic>
#include <emmintrin.h>

namespace tessera::stencil {
namespace {

/// The second stride is always that of a row.
std::vector<FieldLayout> passLayoutsOf(const Program& program) {
    std::vector<FieldLayout> layouts = layoutsOf(program);
    for (FieldLayout& layout : layouts) {
        layout.size = inPassAxes(program, layout.size);
        layout.stride[2] = layout.stride.at(program.dimensions - 1);
    }
    return layouts;
}

class WavefrontPass {
public:
    WavefrontPass(const Program& program, const Execution& execution, const PassPlan& plan)
        : program_(program), execution_(execution), front_(program, plan.steps),
          size_(inPassAxes(program, program.grid.size)), edges_(inPassAxes(program, program.edges)),
          layouts_(passLayoutsOf(program)), rows_(std::min(plan.tile[1], size_[1])),
          vectors_(execution.instructionSet.value_or(InstructionSet::Sse2)),
          module_(cpuRowKernelsOf(program, vectors_), vectors_) {
        for (Index stage = program.startStages; stage < std::ssize(program.stages); ++stage) {
            kernels_.push_back(
                module_.library().function<RowKernel>(("stage" + std::to_string(stage)).c_str()));
        }
        // A row of zeros comes first, with room for any margin.
        Index bytes = 8 * (program.grid.size[0] + 2 * kOffsetLimit + 64) / 64 * 64;
        for (const Wavefront::Stream& stream : front_.streams) {
            const FieldLayout& layout = layouts_[stream.component];
            const Index sliceBytes =
                (rows_ + stream.halo.before[1] + stream.halo.after[1]) * rowBytesOf(stream);
            rings_.push_back(
                {bytes + layout.origin % std::max<Index>(1, layout.stride[1]) * layout.elementBytes,
                 sliceBytes});
            bytes += stream.isSource ? 0 : stream.slices * sliceBytes;
            for (const int axis : {1, 2}) {
                reach_.at(axis) = std::max(
                    {reach_.at(axis), stream.halo.before.at(axis), stream.halo.after.at(axis)});
            }
        }
        for (int thread = 0; thread < execution.threads; ++thread) {
            workspaces_.push_back(device_.allocate("a pass's slices", static_cast<double>(bytes)));
        }
        chooseBands();
    }

    void run(const Call& call, ThreadShares& shares) {
        if (*call.failure != kNoFailure) {
            return;
        }
        std::atomic<bool> failed = false;
        const Index down = ceilDiv(size_[1], rows_);
        const Box slab{{0, 0, call.slabFirst}, {size_[0], size_[1], call.slabEnd - call.slabFirst}};
        const Index slices = ceilDiv(slab.count[2], ceilDiv(size_[2], slices_));
        shares.resize(down * ceilDiv(slab.count[2], slices));
        parallelFor(execution_, std::ssize(shares), [&](Index number, int thread) {
            const Box own = Box{
                {0, number % down * rows_, call.slabFirst + number / down * slices},
                {size_[0], rows_,
                 slices}}.within(slab);
            shares[number] = {{inPassAxes(program_, own.first), inPassAxes(program_, own.count)},
                              thread};
            if (!walk({call, own, static_cast<std::byte*>(workspaces_[thread].get())})) {
                failed = true;
            }
        });
        *call.failure = failed ? call.failureCode(0) : kNoFailure;
    }

private:
    using RowKernel = unsigned(const Call&, long long, long long);

    /// Where a stream's slices lie in a workspace, from cell 0 of a row.
    struct Ring {
        Index first;
        Index sliceBytes;
    };
    struct Tile {
        const Call& fields;
        Box own;
        std::byte* workspace;
    };
    /// A row, and the way to the next.
    struct Place {
        std::byte* row;
        Index stride;
    };

    Index rowBytesOf(const Wavefront::Stream& stream) const {
        return layouts_[stream.component].stride[1] * layouts_[stream.component].elementBytes;
    }

    /// Every band pays to fill its levels, and the last round of tiles may leave threads idle.
    void chooseBands() {
        const auto [width, height, depth] = size_;
        std::map<Index, Index> byCost;
        for (Index bands = 1; bands <= std::min<Index>(depth, 4 * Index{execution_.threads});
             ++bands) {
            const Index slices = ceilDiv(depth, bands);
            const Index rounds =
                ceilDiv(ceilDiv(height, rows_) * ceilDiv(depth, slices), execution_.threads);
            // Threads are never quite even, which costs about a quarter of a tile.
            byCost.emplace((4 * rounds + (execution_.threads > 1 ? 1 : 0)) * (slices + reach_[2]),
                           slices);
        }
        slices_ = byCost.begin()->second;
    }

    /// On a torus, a ring keeps positions past an edge apart from those that they stand for.
    Place placeOf(const Tile& tile, Index number, Triple at) const {
        const Wavefront::Stream& stream = front_.streams[number];
        const FieldLayout& layout = layouts_[stream.component];
        for (const int axis : {1, 2}) {
            const Edge edge = edges_[axis];
            if ((at[axis] >= 0 && at[axis] < layout.size[axis]) || layout.stride[axis] == 0) {
                continue;
            }
            if (edge == Edge::Plane) {
                return {tile.workspace + 8 * kOffsetLimit, 0};
            }
            if (edge == Edge::NoFlux || stream.isSource) {
                at[axis] = mirroredOrWrapped(at[axis], layout.size[axis], edge == Edge::Torus);
            }
        }
        const Box& own = tile.own;
        if (stream.isSource) {
            return {static_cast<std::byte*>(tile.fields.sources[stream.component]) +
                        (at[1] * layout.stride[1] + at[2] * layout.stride[2]) * layout.elementBytes,
                    rowBytesOf(stream)};
        }
        if (!stream.isRead) {
            return {tile.workspace + rings_[number].first, 0};
        }
        return {tile.workspace + rings_[number].first +
                    floorMod(at[2], stream.slices) * rings_[number].sliceBytes +
                    (at[1] - own.first[1] + stream.halo.before[1]) * rowBytesOf(stream),
                rowBytesOf(stream)};
    }

    /// The positions that a level computes along an axis.
    std::pair<Index, Index> rangeOf(const Tile& tile, const Wavefront::Level& level,
                                    int axis) const {
        const Index first = tile.own.first[axis] - level.halo.before[axis];
        const Index end = tile.own.end(axis) + level.halo.after[axis];
        return edges_[axis] == Edge::Torus
                   ? std::pair(first, end)
                   : std::pair(std::max<Index>(0, first), std::min(end, size_[axis]));
    }

    /// With their margins, and past the cache, which would otherwise first read what they replace.
    void storeRows(const Tile& tile, const Wavefront::Level& level, const Call& made,
                   const Triple& at) const {
        for (const auto& [component, number] : level.outputs) {
            if (const std::optional<Index>& target = front_.streams[number].target) {
                const FieldLayout& layout = layouts_[component];
                const Index lead = layout.origin % layout.stride[1];
                const auto* from = reinterpret_cast<const __m128i*>(
                    static_cast<std::byte*>(made.targets[component]) - lead * layout.elementBytes);
                auto* to = reinterpret_cast<__m128i*>(
                    static_cast<std::byte*>(tile.fields.targets[*target]) +
                    (at[1] * layout.stride[1] + at[2] * layout.stride[2] - lead) *
                        layout.elementBytes);
                const Index pieces =
                    layout.stride[1] * layout.elementBytes / Index{sizeof(__m128i)};
                for (Index piece = 0; piece < pieces; ++piece) {
                    _mm_stream_si128(to + piece, _mm_load_si128(from + piece));
                }
            }
        }
    }

    /// The rows from this one to there lie one after another.
    Index endOfEvenRows(const Tile& tile, Index row) const {
        if (row < 0 || row >= size_[1]) {
            return row + 1;
        }
        return row < tile.own.first[1] ? tile.own.first[1]
                                       : (row < tile.own.end(1) ? tile.own.end(1) : size_[1]);
    }

    /// Returns whether nothing failed.
    bool makeSlice(const Tile& tile, const Wavefront::Level& level, Index z, Call& call) const {
        const auto [width, height, depth] = size_;
        const auto [top, bottom] = rangeOf(tile, level, 1);
        const Index firstRow = floorMod(z, depth) * height;
        const Index runsInRow = ceilDiv(width, kRunCells);
        struct Cursor {
            void** pointer;
            RowRead read;
            Place place;
            /// The row at which it may no longer lie after the one before.
            Index until;
        };
        std::array<Cursor, 2 * std::size_t{kComponentLimit}>
            all; // NOLINT(cppcoreguidelines-pro-type-member-init)
        std::size_t count = 0;
        for (const RowRead& read : level.reads) {
            all[count] = {&call.sources[count], read, {}, top};
            ++count;
        }
        for (const auto& [component, stream] : level.outputs) {
            all[count++] = {&call.targets[component], {stream, 0, 0}, {}, top};
        }
        bool isSound = true;
        for (Index y = top; y < bottom; ++y) {
            for (auto& [pointer, read, place, until] : std::span(all).first(count)) {
                place.row += place.stride;
                if (y == until) {
                    const Index at = y + read.dy;
                    place = placeOf(tile, read.component, {0, at, z + read.dz});
                    until = endOfEvenRows(tile, at) - read.dy;
                }
                *pointer = place.row;
            }
            const Index row = firstRow + (y >= 0 && y < height ? y : floorMod(y, height));
            isSound &=
                kernels_[level.stage](call, row * runsInRow, (row + 1) * runsInRow) == kNoCause;
            if (y >= tile.own.first[1] && y < tile.own.end(1) && z >= tile.own.first[2] &&
                z < tile.own.end(2)) {
                storeRows(tile, level, call, {0, y, z});
            }
        }
        return isSound;
    }

    bool walk(const Tile& tile) const {
        const DenormalsFlushed flushed;
        Call call = tile.fields;
        std::ranges::copy(program_.grid.size, std::begin(call.ownEnd));
        bool isSound = true;
        const Index lastLag = std::ranges::max(front_.levels, {}, &Wavefront::Level::lag).lag;
        for (Index turn = tile.own.first[2] - reach_[2];
             turn < tile.own.end(2) + reach_[2] + lastLag; ++turn) {
            for (const Wavefront::Level& level : front_.levels) {
                if (const auto [front, back] = rangeOf(tile, level, 2);
                    turn - level.lag >= front && turn - level.lag < back) {
                    call.step = tile.fields.step + level.step;
                    isSound &= makeSlice(tile, level, turn - level.lag, call);
                }
            }
        }
        _mm_sfence();
        return isSound;
    }

    const Program& program_;
    Execution execution_;
    Wavefront front_;
    Triple size_;
    std::array<Edge, kAxes> edges_;
    std::vector<FieldLayout> layouts_;
    /// Of a tile.
    Index rows_;
    Index slices_ = 0;
    Triple reach_{};
    InstructionSet vectors_;
    HostModule module_;
    std::vector<RowKernel*> kernels_;
    std::vector<Ring> rings_;
    /// One for each thread.
    Device device_{Execution{}};
    std::vector<Memory> workspaces_;
};

} // namespace

PassKernel makeWavefrontPass(const Program& program, const Execution& execution,
                             const PassPlan& plan) {
    return {.run = [pass = std::make_shared<WavefrontPass>(program, execution, plan)](
                       const Call& call, ThreadShares& shares) { pass->run(call, shares); },
            .usesRowEnds = true};
}

} // namespace tessera::stencil
