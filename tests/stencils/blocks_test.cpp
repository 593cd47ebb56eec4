#include "distribute/backends.h"
#include "distribute/teams/leader.h"
#include "kinds/stencils/blocks/partitioned_fields.h"
#include "random_model.h"
#include "stencil_models.h"

namespace tessera::test {

/// Fields in blocks, on a team of threads, against one piece.
class FieldBlocksTest : public QObject {
    Q_OBJECT

    static std::unique_ptr<PartitionedFields> inBlocks(const StencilModel& model,
                                                       const Triple& blocks,
                                                       Backend backend = Backend::Reference) {
        const auto ranks = static_cast<std::size_t>(Box{{}, blocks}.cells());
        auto fields = std::make_unique<PartitionedFields>(
            Sharing{startThreadTeam(std::vector(ranks, backend), nullptr),
                    std::vector(ranks, Execution{backend}),
                    {blocks}},
            model, Execution{Backend::Hybrid});
        fields->start({});
        return fields;
    }

    static void compare(const FieldSimulation& parts, const FieldSimulation& whole,
                        const std::string& text) {
        QVERIFY2(parts.checksum() == whole.checksum(), text.c_str());
        QVERIFY2(parts.values() == whole.values(), text.c_str());
        for (const FieldPiece& piece : piecesOf(whole.schema())) {
            QVERIFY2(parts.read(piece) == whole.read(piece), text.c_str());
        }
    }

private slots:
    void randomModels_data() {
        QTest::addColumn<int>("seed");
        QTest::addColumn<int>("backend");
        for (int seed = 0; seed < 12; ++seed) {
            QTest::addRow("reference %d", seed) << seed << static_cast<int>(Backend::Reference);
            if (seed < 2) {
                QTest::addRow("serial %d", seed) << seed << static_cast<int>(Backend::Serial);
            }
            if (seed < 6 && gpu().available()) {
                QTest::addRow("cuda %d", seed) << seed << static_cast<int>(Backend::Cuda);
            }
        }
    }
    void randomModels() {
        QFETCH(const int, seed);
        QFETCH(const int, backend);
        const SourceText source("random", RandomModel(seed).text(seed % 3 == 2 ? 26 : 60));
        const auto model =
            modelOf(source, seed % 3 == 2 ? std::vector<Index>{31, 27, 26} : std::vector<Index>());
        Triple blocks{1, 1, 1};
        for (int axis = 0; axis < model->schema().dimensions; ++axis) {
            blocks.at(axis) = canCut(*model->program(), axis)
                                  ? (seed % 3 == 2 ? 2 : 2 + (seed / 3 + axis) % 2)
                                  : 1;
        }
        const auto parts = inBlocks(*model, blocks, static_cast<Backend>(backend));
        const Fields whole = started(source, {Backend::Reference}, model->schema().sides());
        parts->advance(2);
        whole->advance(2);
        compare(*parts, *whole, source.text());
    }

    void longRoundsEditsAndPicturesAgree() {
        const SourceText source = shippedText("wave");
        const auto parts = inBlocks(*modelOf(source, {50, 300}), {1, 2, 1});
        QCOMPARE(parts->preferredSteps(), 12);
        const Fields whole = started(source, {Backend::Reference}, {50, 300});
        std::vector<std::vector<std::uint8_t>> pictures;
        for (FieldSimulation* fields :
             std::initializer_list<FieldSimulation*>{parts.get(), whole.get()}) {
            fields->advance(17);
            const std::vector<double> ones(40, 1);
            fields->writeArray(0, {3, 145, 0},
                               CellArray::packed(ones.data(), Storage::F64, {4, 10, 1}));
            fields->advance(30);
            Samples samples;
            fields->sample({{-4, 7}, {20, 110}, 3}, Residence::Host, samples);
            pictures.push_back(samples.host);
        }
        compare(*parts, *whole, "wave");
        QCOMPARE(pictures[0], pictures[1]);
    }

    void movingTheCutsKeepsTheFields() {
        const SourceText source = shippedText("seismic");
        const auto parts = inBlocks(*modelOf(source, {9, 8, 20}), {1, 1, 3});
        for (const std::vector<double>& shares :
             {std::vector{0.1, 0.0, 0.9}, {0, 1, 0}, {0.5, 0.3, 0.2}}) {
            parts->recut({.shares = shares});
            QCOMPARE(std::ssize(parts->parts()), 3 - std::ranges::count(shares, 0));
            parts->advance(2);
        }
        const Fields whole = started(source, {Backend::Reference}, {9, 8, 20});
        whole->advance(6);
        compare(*parts, *whole, "seismic");
    }

    void everyShippedModelRunsOnHybrid() {
        const Execution hybrid{
            .backend = Backend::Hybrid,
            .devices = {gpu().available() ? Backend::Cuda : Backend::Reference, Backend::Reference},
            .split = 0.6};
        for (const EmbeddedFile& file : stencilsKind().shipped()) {
            const SourceText source(std::string(file.name), file.bytes);
            const std::vector<Index> size{stencil::lower(source).dimensions == 3 ? 14 : 36};
            const std::unique_ptr<Simulation> parts = modelOf(source, size)->instantiate(hybrid);
            parts->as<FieldSimulation>()->start({});
            const Fields whole = started(source, {Backend::Reference}, size);
            parts->advance(5);
            whole->advance(5);
            compare(*parts->as<FieldSimulation>(), *whole, source.name());
        }
    }

    void onlyABlocksOwnCellsCanFail() {
        // Past a cut, a block sees zeros, and divides by them.
        const auto model = modelOf(
            {"a",
             "grid 400 edges plane field a: f32 = 1 "
             "step in 1 .. 398 { a = 1 / a[-1] * (if x == 390 and step > 30 then 0 else 1) }"});
        for (const Backend backend :
             {Backend::Reference, gpu().available() ? Backend::Cuda : Backend::Serial}) {
            QCOMPARE(errorOf<BlowUpError>([&] {
                         inBlocks(*model, {2, 1, 1}, backend)->advance(50);
                     }),
                     "a turned to NaN or infinity in step 32");
        }
    }

    void impossibleCutsAreRefused() {
        TESSERA_CONTAINS(errorOf([] {
                             inBlocks(*modelOf(shippedText("lenia"), {30}), {1, 3, 1});
                         }),
                         "each needs 12 cells");
        TESSERA_CONTAINS(errorOf([] {
                             inBlocks(
                                 *modelOf({"a", "grid 9 field f: f32 staggered x step { f = 1 }"}),
                                 {2, 1, 1});
                         }),
                         "staggered");
    }
};

TESSERA_SUITE(FieldBlocksTest)

} // namespace tessera::test

#include "blocks_test.moc"
