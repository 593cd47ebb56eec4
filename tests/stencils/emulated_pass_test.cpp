#include "base/files.h"
#include "fields/host_cells.h"
#include "kinds/stencils/optimiser/optimiser.h"
#include "kinds/stencils/optimiser/tables.h"
#include "kinds/stencils/running/kernel_printer.h"
#include "kinds/stencils/running/pipeline/pipeline.h"
#include "kinds/stencils/running/stage_runner.h"
#include "random_model.h"
#include "stencil_models.h"

namespace tessera::test {

/// The code that is generated for a GPU's passes, run on the CPU against `reference`.
class EmulatedPassTest : public QObject {
    Q_OBJECT

    static stencil::PassKernel emulated(const stencil::Program& program,
                                        const stencil::PassPlan& plan) {
        KernelSource source = cudaPassOf(program, plan);
        source.options = {"-O0", "-w"};
        source.main = {"pass.cpp", readFile(TESSERA_FIXTURE_FOLDER "/cuda_on_host.h").value_or("") +
                                       source.main.text + R"(
            namespace tessera::stencil {
            Chunk sharedChunks[1 << 16];
            extern "C" void emulate(const Call& call, int blocks, int slices) {
                launch(blocks, Model::kThreads, [&] { pass(call, slices); });
            }
            })"};
        const auto module = std::make_shared<HostModule>(source, InstructionSet::Sse2);
        const stencil::PassProgram prepared(program);
        const stencil::Pipeline pipeline(prepared, plan);
        const auto slices = static_cast<int>(pipeline.bandSlicesFor(2 * pipeline.tiles()));
        return {[=, blocks = static_cast<int>(pipeline.blocksFor(slices, prepared.size[2]))](
                    const stencil::Call& call, stencil::ThreadShares&) {
                    const DenormalsFlushed flushed;
                    module->library().function<void(const stencil::Call&, int, int)>("emulate")(
                        call, blocks, slices);
                },
                pipeline.leavesCopies()};
    }

    /// Of the plans, the one that lies so far from the best guess to the worst.
    static void compare(const SourceText& source, double rank) {
        const Fields slow = started(source, {Backend::Reference});
        const stencil::Program program = optimised(slow->program());
        std::vector<stencil::PassPlan> plans = gpuPlansFor(program);
        std::erase(plans, stencil::PassPlan{});
        QVERIFY2(!plans.empty(), source.text().c_str());
        const stencil::PassPlan plan =
            plans[static_cast<std::size_t>(rank * static_cast<double>(plans.size()))];

        Device device({});
        stencil::StageRunner fields(program, device,
                                    makeHostStages(program, {}, compileForHost(program, {})), true);
        for (Index layer = 0; layer < std::ssize(program.layers); ++layer) {
            const CellArray cells = fields.cellsOf(layer);
            copyCells(CellArray::packed(slow->read(wholeLayer(*slow, layer)).data(), cells.storage,
                                        cells.size),
                      cells);
        }
        const stencil::PassKernel pass = emulated(program, plan);
        for (int round = 0; round < 2; ++round) {
            stencil::Call call = slow->callFor(slow->clock() + 1);
            call.tables = tableEntriesFor(program, call);
            fields.runPass(pass, call, stencil::Placement::whole(program));
            slow->advance(plan.steps);
        }
        QCOMPARE(fields.kernels().takeFailure(), stencil::kNoFailure);
        for (Index layer = 0; layer < std::ssize(program.layers); ++layer) {
            const Cells found = packCells(fields.cellsOf(layer));
            const Cells expected = slow->read(wholeLayer(*slow, layer));
            QVERIFY2(found == expected,
                     fmt::format("{} differs in cell {} after {}\n{}", program.layers[layer].name,
                                 (std::ranges::mismatch(found, expected).in1 - found.begin()) /
                                     bytesOf(program.layers[layer].storage),
                                 describe(plan), source.text())
                         .c_str());
        }
    }

private slots:
    void randomModels_data() {
        QTest::addColumn<int>("seed");
        for (int seed = 0; seed < (qEnvironmentVariableIsSet("TESSERA_MANY_MODELS") ? 400 : 10);
             ++seed) {
            QTest::addRow("%d", seed) << seed;
        }
    }
    void randomModels() {
        QFETCH(const int, seed);
        compare({"random", RandomModel(seed).nearText()}, seed % 4 / 4.0);
    }
};

TESSERA_SUITE(EmulatedPassTest)

} // namespace tessera::test

#include "emulated_pass_test.moc"
