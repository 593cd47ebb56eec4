// The model that kernels/cuda_pass.h runs.

#include "kinds/stencils/optimiser/bounds.h"
#include "kinds/stencils/running/formula_printer.h"
#include "kinds/stencils/running/kernel_printer.h"
#include "kinds/stencils/running/pipeline/pipeline.h"
#include "kinds/stencils/running/pipeline/underflow.h"

#include <fmt/format.h>

namespace tessera::stencil {
namespace {

const char* registerTypeOf(Storage storage) {
    if (storage == Storage::U8 || storage == Storage::F16) {
        storage = storage == Storage::U8 ? Storage::I32 : Storage::F32;
    }
    return typeNameOf(storage);
}

std::string printPassFields(const Program& program) {
    const std::vector<FieldLayout> layouts = layoutsOf(program);
    std::string text;
    for (const Index component : componentsOfSteps(program)) {
        const Storage storage = program.layers[component].storage;
        text += fmt::format("using Field{0} = FieldOf<{0}, {1}, {2}, {3}>;\n", component,
                            typeNameOf(storage), registerTypeOf(storage),
                            fmt::join(inPassAxes(program, layouts[component].stride), ", "));
    }
    return text;
}

/// A function that makes one cell.
std::string printPassBlock(const PassProgram& pass, const UnderflowGuard& guard, Index index) {
    const Program& program = pass.program;
    const PassProgram::Block& block = pass.blocks[index];
    std::string parameters;
    for (const NodeId id : block.reads) {
        parameters += fmt::format(
            ", {} r{}", registerTypeOf(program.layers[program.graph[id].number].storage), id);
    }
    const std::string body = printFormulas(
        program, block.stage.roots(), false, [&](NodeId id, const std::string& usual) {
            const Node& node = program.graph[id];
            if (node.op == Op::Read) {
                return fmt::format("r{}", id);
            }
            if (block.colours.contains(id)) {
                return "colour >= 0 ? colour : " + usual;
            }
            if (guard.safe.contains(id)) {
                const char sign = std::string_view("+-*").at(static_cast<int>(node.op) -
                                                             static_cast<int>(Op::Add));
                return fmt::format("Walker::kIsCareful ? {} : v{} {} v{}", usual, node.operands[0],
                                   sign, node.operands[1]);
            }
            return guard.watched.contains(id) ? "walker.watched(" + usual + ')' : usual;
        });
    NodeBounds bounds(program, block.stage.roots());
    std::string members;
    std::string results;
    for (const auto& [component, id] : block.stage.writes) {
        const Storage storage = program.layers[component].storage;
        const bool wraps = isWhole(storage) && !boundsOf(storage).contains(bounds.of(id));
        members += fmt::format("{} c{}; ", registerTypeOf(storage), component);
        results += wraps ? fmt::format("storedAs<{}>(v{}), ", typeNameOf(storage), id)
                         : fmt::format("v{}, ", id);
    }
    return fmt::format(R"(
struct Block{} {{
    struct Cell {{ {}bool isSound; }};
    template <class Walker>
    static TESSERA_INLINE Cell next(const Call& call, Walker& walker, {}, Whole step, int colour{}) {{
{}        return {{{}{}}};
    }}
}};
)",
                       index, members,
                       fmt::join(inPassAxes(program, std::array{"int x", "int y", "int z"}), ", "),
                       parameters, body, results,
                       block.stage.fault ? fmt::format("v{} == 0", *block.stage.fault) : "true");
}

/// Prints the values that a thread keeps, and one turn of its loop.
class TurnPrinter {
public:
    explicit TurnPrinter(const Pipeline& pipeline)
        : pipeline_(pipeline), pass_(pipeline.program()), patch_(pipeline.patch()) {}

    std::string code() {
        for (Index stream = 0; stream < std::ssize(pipeline_.streams()); ++stream) {
            if (pipeline_.streams()[stream].isLoaded) {
                load(stream);
                spread(stream);
            }
        }
        for (const Pipeline::Level& level : pipeline_.levels()) {
            compute(level);
            for (const auto& [component, stream] : level.outputs) {
                spread(stream);
            }
        }
        return fmt::format(R"(
struct Turns {{
{}
    template <class Walker> TESSERA_INLINE void fetch(const Walker& walker, int turn) {{
{}    }}
    template <int kPhase, class Walker>
    TESSERA_INLINE void take(const Call& call, Walker& walker, int turn) {{
{}{}    }}
}};
)",
                           members_, fetches_, turn_, ageing_);
    }

private:
    using Spot = Pipeline::Spot;

    void line(const std::string& text) { turn_ += "        " + text + ";\n"; }
    const char* typeOfStream(Index stream) const {
        return registerTypeOf(pass_.program.layers[pipeline_.streams()[stream].component].storage);
    }

    static std::string nameOf(Index stream, Spot spot, Index age) {
        std::string name = fmt::format("s{}x{}y{}a{}", stream, spot.first, spot.second, age);
        std::ranges::replace(name, '-', '_');
        return name;
    }

    void define(Index stream, Spot spot, Index age, const std::string& value) {
        line(fmt::format("const {} {} = {}", typeOfStream(stream), nameOf(stream, spot, age),
                         value));
    }

    std::string rowOf(Index stream, Index row, Index age) const {
        std::vector<std::string> names;
        for (Index column = 0; column < patch_[0]; ++column) {
            names.push_back(nameOf(stream, {column, row}, age));
        }
        return fmt::format("Row<{}, {}>{{{{{}}}}}", typeOfStream(stream), patch_[0],
                           fmt::join(names, ", "));
    }

    /// Loads are under way for some turns before they are needed.
    void load(Index index) {
        const Pipeline::Stream& stream = pipeline_.streams()[index];
        const Index rowBytes = patch_[0] * bytesOf(pass_.program.layers[stream.component].storage);
        for (Index row = 0; row < patch_[1]; ++row, loadedBytes_ += rowBytes) {
            fetches_ +=
                fmt::format("        walker.template fetch<Field{}, {}>({}, {}, turn - {});\n",
                            stream.component, stream.reachesOut, loadedBytes_, row, stream.lag);
            line(fmt::format("const auto loaded{0} = walker.template fetched<Field{1}>({0})",
                             loadedBytes_, stream.component));
            for (Index column = 0; column < patch_[0]; ++column) {
                define(index, {column, row}, 0,
                       fmt::format("walker.watched(loaded{}.at({}))", loadedBytes_, column));
            }
        }
    }

    /// Stores a stream's new slice, trades its halo with other threads, and keeps what later turns
    /// need.
    void spread(Index index) {
        const Pipeline::Stream& stream = pipeline_.streams()[index];
        for (const Index target : stream.targets) {
            for (Index row = 0; row < patch_[1]; ++row) {
                line(fmt::format("walker.template store<Field{}>({}, turn - {}, {})", target, row,
                                 stream.lag, rowOf(index, row, 0)));
            }
        }
        for (const auto& [row, place] : stream.tradedRows) {
            line(fmt::format("walker.send(kPhase, {}, {})", place,
                             rowOf(index, row, stream.tradeAge - 1)));
        }
        for (const auto& [spot, ages] : stream.spots) {
            if (const Index threads = floorDiv(spot.second, patch_[1]);
                spot.first == 0 && threads != 0) {
                receive(index, spot.second, threads);
            }
        }
        for (const auto& [spot, ages] : stream.spots) {
            if (const Index lanes = floorDiv(spot.first, patch_[0]); lanes != 0) {
                define(index, spot, ages.first,
                       fmt::format("fromLane<{}>({})", lanes,
                                   nameOf(index, {spot.first - lanes * patch_[0], spot.second},
                                          ages.first)));
            }
            for (Index age = ages.last; age > ages.first; --age) {
                members_ +=
                    fmt::format("    {} {} = 0;\n", typeOfStream(index), nameOf(index, spot, age));
                ageing_ += fmt::format("        {} = {};\n", nameOf(index, spot, age),
                                       nameOf(index, spot, age - 1));
            }
        }
    }

    void receive(Index index, Index row, Index threads) {
        const Pipeline::Stream& stream = pipeline_.streams()[index];
        const std::string name = nameOf(index, {0, row}, stream.tradeAge) + "row";
        line(fmt::format("const auto {} = walker.template receive<{}>(kPhase, {}, {})", name,
                         typeOfStream(index), stream.tradedRows.at(row - threads * patch_[1]),
                         threads));
        for (Index column = 0; column < patch_[0]; ++column) {
            define(index, {column, row}, stream.tradeAge,
                   fmt::format("{}.cells[{}]", name, column));
        }
    }

    /// What a level sees at a place, with the mirrors from this axis on.
    std::string seen(const Pipeline::Level& level, Index stream, Triple place, int axis) const {
        if (axis == kAxes) {
            return nameOf(stream, {place[0], place[1]},
                          level.lag - place[2] - pipeline_.streams()[stream].lag);
        }
        std::string value = seen(level, stream, place, axis + 1);
        for (const auto [position, offset] : pipeline_.reflectionsOf(axis, place.at(axis))) {
            place.at(axis) = offset;
            value = fmt::format("(walker.startsAt({}, {}, turn - {}) ? {} : {})", axis, position,
                                level.lag, seen(level, stream, place, axis + 1), value);
        }
        return value;
    }

    void compute(const Pipeline::Level& level) {
        const PassProgram::Block& block = pass_.blocks[level.block];
        std::vector<std::string> checks{"true"};
        for (Index cell = 0; cell < patch_[0] * patch_[1]; ++cell) {
            const Index column = cell % patch_[0];
            const Index row = cell / patch_[0];
            std::string reads;
            for (const NodeId id : block.reads) {
                const Node& read = pass_.program.graph[id];
                const auto [x, y, z] = inPassAxes(pass_.program, read.offset);
                reads +=
                    ", " + seen(level, level.inputs.at(read.number), {column + x, row + y, z}, 0);
            }
            const std::string made = fmt::format("cell{}", cells_++);
            line(fmt::format("const auto {} = Block{}::next(call, walker, walker.x() + {}, "
                             "walker.y() + {}, walker.sliceOf(turn - {}), call.step + {}, {}{})",
                             made, level.block, column, row, level.lag, level.step,
                             pipeline_.knowsColours()
                                 ? fmt::format("(kPhase + {}) % 2", column + row + level.lag)
                                 : "-1",
                             reads));
            checks.push_back(made + ".isSound");
            for (const auto& [component, index] : level.outputs) {
                const Pipeline::Stream& stream = pipeline_.streams()[index];
                std::string value = fmt::format("{}.c{}", made, component);
                if (stream.targets.empty() && pass_.mayHeal.contains(component)) {
                    checks.push_back("isFinite(" + value + ')');
                }
                value = stream.isSeenOutside
                            ? fmt::format("walker.unlessOutside(turn - {}, {})", level.lag, value)
                            : value;
                define(index, {column, row}, 0, "walker.watched(" + value + ')');
            }
        }
        line(fmt::format("walker.require(turn - {}, {})", level.lag, fmt::join(checks, " & ")));
    }

    const Pipeline& pipeline_;
    const PassProgram& pass_;
    Triple patch_;
    Index cells_ = 0;
    Index loadedBytes_ = 0;
    std::string members_;
    std::string fetches_;
    std::string turn_;
    std::string ageing_;
};

std::string printPassModel(const Pipeline& pipeline, const UnderflowGuard& guard) {
    const PassProgram& pass = pipeline.program();
    const PassPlan& plan = pipeline.plan();
    const auto edge = [&](int axis) {
        return std::array{"Torus", "Plane", "NoFlux"}.at(
            static_cast<std::size_t>(pass.edges.at(axis)));
    };
    return fmt::format(R"(
struct Model {{
    using State = Turns;
    static constexpr int kWidth = {}, kHeight = {}, kDepth = {};
    static constexpr Edge kEdgeX = Edge::{}, kEdgeY = Edge::{}, kEdgeZ = Edge::{};
    static constexpr int kLeadIn = {}, kLeadOut = {}, kLookahead = {}, kUnrolling = {};
    static constexpr int kPatchColumns = {}, kPatchRows = {}, kThreadsAcross = {}, kThreads = {};
    static constexpr int kHaloColumns = {}, kHaloRows = {}, kOwnColumns = {}, kOwnRows = {};
    static constexpr int kTradedBytes = {}, kLoadedBytes = {}, kSharedMargin = {}, kLeastExponent = {};
{}
}};
TESSERA_PASS(pass, Model)
)",
                       pass.size[0], pass.size[1], pass.size[2], edge(0), edge(1), edge(2),
                       pipeline.leadIn(), pipeline.leadOut(), plan.lookahead, pipeline.unrolling(),
                       plan.patchColumns, plan.patchRows, plan.threadsAcross(), plan.threads(),
                       pipeline.halo().width, pipeline.halo().height, pipeline.own().width,
                       pipeline.own().height, pipeline.tradedBytes(), pipeline.loadedBytes(),
                       pipeline.sharedMargin(), guard.leastExponent, printTableSizes(pass.program));
}

} // namespace

KernelSource cudaPassOf(const Program& program, const PassPlan& plan) {
    const PassProgram pass(program);
    const Pipeline pipeline(pass, plan);
    const UnderflowGuard guard(pass);
    std::string code = printPassFields(program);
    for (Index block = 0; block < std::ssize(pass.blocks); ++block) {
        code += printPassBlock(pass, guard, block);
    }
    return kernelSourceOf("pass.cu", "cuda_pass.h",
                          code + TurnPrinter(pipeline).code() + printPassModel(pipeline, guard),
                          {"--ftz=true"});
}

} // namespace tessera::stencil
