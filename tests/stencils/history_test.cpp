#include "base/files.h"
#include "kinds/stencils/field_edit.h"
#include "model/saving.h"
#include "session/past/timeline.h"
#include "stencil_models.h"
#include "support/shipped.h"

namespace tessera::test {

/// Undoing, editing and saving a model with fields.
class FieldHistoryTest : public QObject {
    Q_OBJECT

    static constexpr const char* kCounter =
        "grid 4, 3\nparam k = 1\nfield a: f32 = x\n\nstep { a = a + k }\nreport total = sum(a)\n";

    static Timeline counter() {
        return {startOf(modelOf({"a", kCounter})), {Backend::Reference}, 1 << 20};
    }
    static const StencilModel& modelIn(const Timeline& timeline) {
        return *timeline.model()->as<StencilModel>();
    }
    static double totalOf(const Timeline& timeline) {
        return std::get<double>(timeline.simulation().values().at("total"));
    }

private slots:
    void runsPaintAndParametersAreUndoneAndRedone() {
        Timeline timeline = counter();
        timeline.advance(2);
        timeline.change("Set", modelIn(timeline).with({{5}}), 1);
        timeline.change("Set", modelIn(timeline).with({{10}}), 1);
        timeline.advance(1);
        timeline.edit("Draw", paintEdit(modelIn(timeline).schema(), {}, {{0, 0, 1, 1}}, 100));
        timeline.switchTo({Backend::Serial});
        timeline.edit("Start", restartEdit());

        const std::array totals{18.0, 250.0, 162.0, 42.0, 42.0, 18.0};
        for (std::size_t undone = 1; undone < totals.size(); ++undone) {
            timeline.undo();
            QCOMPARE(totalOf(timeline), totals.at(undone));
            QCOMPARE(timeline.simulation().as<FieldSimulation>()->settings().parameters.front(),
                     undone < 4 ? 10.0 : 1.0);
        }
        for (std::size_t undone = totals.size() - 1; undone-- > 0;) {
            timeline.redo();
            QCOMPARE(totalOf(timeline), totals.at(undone));
        }
    }

    void anEditedTextGoesOnFromThePresentFields() {
        Timeline timeline = counter();
        timeline.change("Set", modelIn(timeline).with({{2}}));
        timeline.advance(1);
        timeline.change("Text", modelIn(timeline).edited(
                                    "grid 5, 1 param j = 3 param k = 1 field a: f64 = 100 field b: "
                                    "f64 = a step { b = b + j * k } report total = sum(b)"));
        timeline.advance(1);
        QCOMPARE(totalOf(timeline), 2 + 3 + 4 + 5 + 100 + 5 * 6.0);
        QCOMPARE(timeline.simulation().generation(), 2);
        timeline.undo();
        timeline.undo();
        QCOMPARE(totalOf(timeline), 42.0);
    }

    void anEditKeepsAChosenSizeUnlessItChangesTheGrid() {
        const auto model = modelOf({"a", kCounter}, {7});
        QCOMPARE(model->edited(std::string(kCounter) + "pace 3")->sides(),
                 (std::vector<Index>{7, 7}));
        QCOMPARE(model->edited("grid 5, 6 field a: f32 step { a = 1 }")->sides(),
                 (std::vector<Index>{5, 6}));
    }

    void aRunThatBlowsUpLeavesTheLastGoodState() {
        Timeline timeline = counter();
        timeline.advance(2);
        timeline.change("Set", modelIn(timeline).with({{1e38}}));
        QCOMPARE(errorOf<BlowUpError>([&] { timeline.advance(9); }),
                 "a turned to NaN or infinity in step 6");
        QCOMPARE(timeline.simulation().generation(), 5);
        QCOMPARE(totalOf(timeline), 12.0 * (1e38F + 1e38F + 1e38F));
    }

    void theFirstVersionOfSnapshotsStillOpens() {
        const Scenario saved =
            loadScenario({.source = TESSERA_FIXTURE_FOLDER "/version-1-fields.tessera"});
        const Scenario fresh =
            loadScenario({.source = TESSERA_FIXTURE_FOLDER "/version-1-fields.stencil",
                          .size = "5x4x3",
                          .edges = "noflux",
                          .seed = 7,
                          .parameters = {{"k", 0.1}}});
        const std::unique_ptr<Simulation> resumed = saved.start({Backend::Reference});
        const std::unique_ptr<Simulation> repeated = fresh.start({Backend::Reference});
        resumed->advance(2);
        repeated->advance(5);
        QCOMPARE(resumed->generation(), 5);
        QCOMPARE(resumed->checksum(), repeated->checksum());
        QCOMPARE(saved.model->expect<SourceCode>().text(),
                 fresh.model->expect<SourceCode>().text());
    }

    void aSnapshotWithATimeStillOpens() {
        const Scenario saved =
            loadScenario({.source = TESSERA_FIXTURE_FOLDER "/version-1-equation.tessera"});
        const std::unique_ptr<Simulation> resumed = saved.start({Backend::Reference});
        const Fields repeated =
            started({"a", saved.model->expect<SourceCode>().text()}, {Backend::Reference});
        resumed->advance(2);
        repeated->advance(7);
        QCOMPARE(resumed->checksum(), repeated->checksum());
        QCOMPARE(resumed->time(), repeated->time());
    }

    void aDamagedSnapshotIsRefused() {
        const TemporaryFolder folder;
        const std::filesystem::path path = folder.path() / "a.tessera";
        const Timeline timeline = counter();
        saveSnapshot(*timeline.model(), path, {timeline.simulation()});
        const std::string sound = readFile(path).value();
        for (std::size_t place = 8; place < sound.size(); place += 3) {
            std::string changed = sound;
            changed[place] = static_cast<char>(changed[place] ^ 0x10);
            for (const std::string& damaged : {changed, sound.substr(0, place), sound + 'x'}) {
                writeFile(path, damaged);
                TESSERA_CONTAINS(errorOf([&] { loadScenario({.source = path}); }), "damaged");
            }
        }
    }
};

TESSERA_SUITE(FieldHistoryTest)

} // namespace tessera::test

#include "history_test.moc"
