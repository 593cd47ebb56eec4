#include "device/host/processor.h"
#include "session/runner.h"
#include "support/checks.h"
#include "support/registry.h"

namespace tessera::test {

/// Several documents that are open at once, and what is moved between their simulations.
class DocumentsTest : public QObject {
    Q_OBJECT

    static Index budgetOf(Runner& runner) {
        std::promise<Index> budget;
        runner.post("ask", [&](Session& session, const Progress&) {
            budget.set_value(session.timeline().history().budget());
        });
        return budget.get_future().get();
    }

private slots:
    void theyShareOneBudgetOfMemory() {
        Runner first({});
        const Index whole = budgetOf(first);
        {
            Runner second({});
            QTRY_COMPARE(budgetOf(first), whole / 2);
            QTRY_COMPARE(budgetOf(second), whole / 2);
        }
        QTRY_COMPARE(budgetOf(first), whole);
    }

    void thoseThatPlayDivideTheCores() {
        const Execution all{.backend = Backend::OpenMp, .threads = std::max(2, coreCount())};
        std::array<Runner, 2> runners{Runner({}), Runner({})};
        for (Runner& runner : runners) {
            runner.post("open", [&](Session& session, const Progress&) {
                session.open(loadScenario({.size = "512"}), all);
            });
            runner.play();
        }
        QTRY_COMPARE(teamSizeOf(all), std::max(1, coreCount() / 2));
        QTRY_VERIFY(runners[0].takeNews().status.generation > 100 &&
                    runners[1].takeNews().status.generation > 100);
        runners[0].pause();
        QTRY_COMPARE(teamSizeOf(all), all.threads);
    }

    void aCopyOfAStateCostsWhatItsContentDoes() {
        const auto simulation = loadScenario({.source = "glider", .size = "8192"}).start({});
        Index bytes = 0;
        simulation->save([&](const Record& record) { bytes += std::ssize(record.bytes); });
        QVERIFY(bytes > 0 && bytes < 100);
    }

    void theAlgorithmChangesApartFromTheBackend() {
        const Scenario factor = loadScenario({.source = "factor", .parameters = {{"x", 15}}});
        Timeline timeline(factor, {.algorithm = "generic"}, 1 << 20);
        timeline.advance(10);
        timeline.switchTo({.algorithm = "specific"});
        timeline.advance(10);
        const auto oracle = factor.start({Backend::Reference});
        oracle->advance(20);
        QCOMPARE(timeline.simulation().checksum(), oracle->checksum());
        QCOMPARE(timeline.simulation().execution().algorithm, "specific");
        TESSERA_CONTAINS(errorOf([&] { timeline.switchTo({.algorithm = "dense"}); }),
                         "choose specific or generic");
    }
};

TESSERA_SUITE(DocumentsTest)

} // namespace tessera::test

#include "documents_test.moc"
