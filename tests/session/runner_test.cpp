#include "base/files.h"
#include "kinds/automata/editing/edit.h"
#include "kinds/automata/formats/pattern_reader.h"
#include "session/faulty_model.h"
#include "session/runner.h"
#include "support/checks.h"

namespace tessera::test {

class RunnerTest : public QObject {
    Q_OBJECT

    std::unique_ptr<Runner> runner_;
    std::vector<Notice> notices_;

    Status status() {
        News news = runner_->takeNews();
        notices_.insert(notices_.end(), news.notices.begin(), news.notices.end());
        return news.status;
    }
    void open(const Scenario& scenario, Backend backend) {
        runner_->post("open", [=](Session& session, const Progress&) {
            session.open(scenario, Execution{.backend = backend});
        });
    }
    void draw() {
        runner_->post("draw", [](Session& session, const Progress&) {
            session.alter().edit("Draw", paintEdit(lineShape({-20, 0}, {20, 0}), 1));
        });
    }

private slots:
    void init() {
        runner_ = std::make_unique<Runner>(Runner::Settings{});
        notices_.clear();
    }
    void cleanup() { runner_.reset(); }

    void pacerKeepsTheSpeedAndForgivesABacklog() {
        for (const double speed : {1.0, 30.0, 10000.0}) {
            Pacer pacer;
            pacer.start(speed, {});
            Index steps = 0;
            for (int millisecond = 0; millisecond < 10'000; ++millisecond) {
                const Index due =
                    pacer.due(Clock::time_point(std::chrono::milliseconds(millisecond)));
                pacer.made(due);
                steps += due;
            }
            QVERIFY(std::abs(static_cast<double>(steps) - 10 * speed) <= 0.02 * speed);
            const Index backlog = pacer.due(Clock::time_point(std::chrono::hours(1)));
            QVERIFY(static_cast<double>(backlog) <= 1 + speed / 4);
        }
    }

    void jobsAndStepsKeepTheirOrder() {
        const Scenario soup = loadScenario({.size = "100x100"});
        open(soup, Backend::Serial);
        runner_->step(3);
        draw();
        runner_->step(4);
        QTRY_VERIFY(status().settled);

        const auto expected = soup.start({});
        expected->advance(3);
        expected->as<GridSimulation>()->fill({-20, 0, 21, 1}, {.density = 1});
        expected->advance(4);
        QCOMPARE(status().summary.checksum, expected->checksum());
    }

    void aJobIsHeardWithinALongGeneration() {
        open(loadScenario({.size = "30000x30000", .density = 0}), Backend::Reference);
        runner_->play();
        runner_->request(Runner::View::Main, {.viewport = {{-20, 0}, {1, 1}}});
        QTRY_VERIFY(status().playing);
        draw();
        QTRY_COMPARE(runner_->latestFrame(Runner::View::Main).samples.host,
                     std::vector<std::uint8_t>{255});
        QCOMPARE(status().generation, 0);
    }

    void goingToAGenerationShowsProgressAndCanBeCancelled() {
        open(loadScenario({.size = "100x100"}), Backend::Serial);
        runner_->goTo(Index{1} << 60);
        QTRY_VERIFY(status().task);
        runner_->cancel();
        QTRY_VERIFY(status().settled);
        QVERIFY(status().generation > 0);
        QVERIFY(!status().task);
    }

    void afterALostDeviceItContinuesOnTheCpuWithEveryEdit() {
        const auto faults = std::make_shared<FaultyModel::Faults>();
        open(faultySoup("100x100", faults), Backend::Cuda);
        runner_->step(10);
        draw();
        QTRY_VERIFY(status().settled);
        const auto drawnOn = status().summary.checksum;
        runner_->step(5);
        QTRY_VERIFY(status().settled);

        faults->deviceLost = true;
        runner_->play();
        QTRY_VERIFY(status().generation > 100);
        QCOMPARE(status().execution.backend, Backend::OpenMp);
        TESSERA_CONTAINS(notices_.at(0).text.c_str(), "continues on the CPU from generation 10");
        runner_->goTo(10);
        QTRY_VERIFY(status().settled);
        QCOMPARE(status().summary.checksum, drawnOn);
    }

    void autosaveFollowsUnsavedWork() {
        const TemporaryFolder folder;
        const auto path = folder.path() / "auto.rle";
        runner_ = std::make_unique<Runner>(
            Runner::Settings{.autosavePath = path, .autosaveSeconds = 0.01});
        draw();
        QTRY_VERIFY(std::filesystem::exists(path));
        QCOMPARE(readPattern(Source::ofFile(path)).cells.population(), 41);
        runner_->step(1);
        QTRY_COMPARE_WITH_TIMEOUT(readPattern(Source::ofFile(path)).generation, 1, 30000);
        runner_->post("save", [&](Session& session, const Progress&) {
            session.save(folder.path() / "saved.rle");
        });
        QTRY_VERIFY(!std::filesystem::exists(path));
    }

    void anOpenGridGrowsThroughRunsEditsAndUndo() {
        open(loadScenario({.source = "glider"}), Backend::Serial);
        runner_->goTo(4000);
        QTRY_VERIFY(status().settled);
        QCOMPARE(status().summary.content, Region::at({999, 999}, {3, 3}));
        draw();
        QTRY_COMPARE(status().summary.values["population"], Value(46));
        runner_->goTo(400);
        QTRY_COMPARE(status().summary.content, Region::at({99, 99}, {3, 3}));
        QVERIFY(notices_.empty());
    }
};

TESSERA_SUITE(RunnerTest)

} // namespace tessera::test

#include "runner_test.moc"
