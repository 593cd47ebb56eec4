#include "kinds/automata/editing/edit.h"
#include "session/past/chronicle.h"
#include "session/past/timeline.h"
#include "support/checks.h"

namespace tessera::test {

class TimelineTest : public QObject {
    Q_OBJECT

    static constexpr Index kAmpleBudget = Index{1} << 30;
    using State = std::pair<BigCount, std::uint64_t>;

    static State stateOf(const Timeline& timeline) {
        return {timeline.simulation().generation(), timeline.simulation().checksum()};
    }
    static Timeline soupTimeline(Index budget = kAmpleBudget) {
        return {loadScenario({.size = "90x70"}), {}, budget};
    }
    static Edit line(Index y) { return paintEdit(lineShape({-20, y}, {20, y}), 1); }

private slots:
    void scrubbingAndReplayingVisitEveryStateAndForgetNothing() {
        Dice dice(2);
        Timeline timeline = soupTimeline();
        std::vector<State> states{stateOf(timeline)};
        for (Index generation = 1; generation <= 200; ++generation) {
            timeline.advance(1);
            if (generation % 37 == 0) {
                timeline.edit("Draw", line(generation / 37));
            }
            if (generation == 90) {
                timeline.switchTo({.backend = Backend::OpenMp});
                timeline.change(
                    "Grid", timeline.model()->expect<Automaton>().on({Region::centred({70, 60})}));
                timeline.snapshotNow();
            }
            states.push_back(stateOf(timeline));
        }
        const Index events = timeline.history().last();
        for (int turn = 0; turn < 40; ++turn) {
            const Index generation = dice.between(0, 150);
            timeline.scrubTo(generation);
            QCOMPARE(stateOf(timeline), states[generation]);
            const Index later = generation + dice.between(0, 50);
            while (timeline.simulation().generation() < later) {
                timeline.advance(later - timeline.simulation().generation());
            }
            QCOMPARE(stateOf(timeline), states[later]);
        }
        QVERIFY(timeline.history().last() <= events + 1);
        const Chronicle chronicle = Chronicle::of(timeline.history());
        QCOMPARE(std::ranges::count(chronicle.moments, "Draw", &Chronicle::Moment::label), 5);
        QCOMPARE(std::ranges::find(chronicle.moments, Backend::OpenMp, &Chronicle::Moment::backend)
                     ->generation,
                 90);

        const State before = stateOf(timeline);
        std::vector<State> shown;
        timeline.replay(
            30, 7,
            [&](const Simulation& state, const Model&) {
                shown.emplace_back(state.generation(), state.checksum());
                return shown.size() < 26;
            },
            [] { return false; });
        QCOMPARE(stateOf(timeline), before);
        timeline.scrubTo(200);
        timeline.advance(5);
        QCOMPARE(shown.back(), stateOf(timeline));
        for (std::size_t frame = 0; frame < 25; ++frame) {
            QCOMPARE(shown[frame], states[30 + 7 * frame]);
        }
    }

    void undoAndRedoVisitEveryState() {
        Dice dice(1);
        Timeline timeline = soupTimeline();
        std::vector<State> states{stateOf(timeline)};
        for (std::uint64_t action = 0; action < 60; ++action) {
            const Index kind = dice.between(0, 9);
            if (kind < 4) {
                timeline.advance(dice.between(1, 50));
                timeline.snapshotNow();
                timeline.advance(dice.between(1, 50));
                timeline.endRun();
            } else if (kind < 6) {
                timeline.advance(dice.between(1, 50));
                timeline.endRun();
            } else if (kind < 9) {
                timeline.edit("Fill", soupEdit(Region::centred({40, 40}), {0.5, action}));
            } else {
                timeline.change("Grid", timeline.model()->expect<Automaton>().on(
                                            {Region::centred({dice.between(50, 130), 60})}));
            }
            states.push_back(stateOf(timeline));
        }
        Index position = 60;
        for (int move = 0; move < 400; ++move) {
            const bool back =
                position == 60 || (position > 0 && dice.between(0, 9) < (move < 200 ? 7 : 3));
            back ? timeline.undo() : timeline.redo();
            position += back ? -1 : 1;
            if (move % 50 == 0) {
                timeline.switchTo({.backend = move % 100 == 0 ? Backend::OpenMp : Backend::Serial});
            }
            QCOMPARE(stateOf(timeline), states.at(position));
        }
    }

    void aStrokeDrawnWhileRunningIsOneUndo() {
        Timeline timeline = soupTimeline();
        timeline.advance(5);
        const State before = stateOf(timeline);
        for (Index y = 0; y < 4; ++y) {
            timeline.advance(y);
            timeline.edit("Draw", line(y), 7);
        }
        const State after = stateOf(timeline);
        timeline.undo();
        QCOMPARE(stateOf(timeline), before);
        timeline.redo();
        QCOMPARE(stateOf(timeline), after);
    }

    void rewindingKeepsEarlierEditsAndCanBeRedone() {
        Timeline timeline = soupTimeline();
        timeline.edit("Draw", line(0));
        const State start = stateOf(timeline);
        timeline.advance(99);
        const State previous = stateOf(timeline);
        timeline.advance(1);
        const State last = stateOf(timeline);
        timeline.rewindTo(99);
        QCOMPARE(stateOf(timeline), previous);
        timeline.rewindTo(-5);
        QCOMPARE(stateOf(timeline), start);
        timeline.redo();
        timeline.redo();
        QCOMPARE(stateOf(timeline), last);
    }

    void aCancelledUndoChangesNothing() {
        Timeline timeline = soupTimeline();
        timeline.advance(500);
        timeline.edit("Draw", line(0));
        timeline.advance(1);
        const State before = stateOf(timeline);
        timeline.undo([](double) { return true; });
        QCOMPARE(stateOf(timeline), before);
        QCOMPARE(timeline.history().cursor(), timeline.history().last());
    }

    void historyKeepsToItsBudgetAndSaysWhereItEnds() {
        constexpr Index kBudget = 40'000;
        Timeline timeline = soupTimeline(kBudget);
        std::vector<State> states;
        for (std::uint64_t seed = 0; seed < 200; ++seed) {
            timeline.advance(3);
            states.push_back(stateOf(timeline));
            timeline.edit("Fill", soupEdit(Region::centred({30, 30}), {0.5, seed}));
            timeline.snapshotIfDue();
            QVERIFY(timeline.history().bytes() <= kBudget + 1000);
        }
        QVERIFY2(timeline.history().cursor() > 10, "the recent past must survive");
        timeline.undo();
        QCOMPARE(stateOf(timeline), states.back());
        timeline.rewindTo(0);
        QVERIFY(timeline.simulation().generation() > 0);
        TESSERA_CONTAINS(timeline.takeNotices().at(0).c_str(), "undo ends at generation");
    }

    void aSmallerGridCentresThePatternOrSaysWhatItLost() {
        Timeline timeline(loadScenario({.size = "200x200", .density = 0}), {}, kAmpleBudget);
        timeline.edit("Draw", line(90));
        timeline.change("Grid",
                        timeline.model()->expect<Automaton>().on({Region::centred({50, 50})}));
        QCOMPARE(timeline.simulation().as<GridSimulation>()->census().bounds,
                 (Region{-20, 0, 21, 1}));
        QVERIFY(timeline.takeNotices().empty());
        timeline.change("Grid",
                        timeline.model()->expect<Automaton>().on({Region::centred({31, 31})}));
        TESSERA_CONTAINS(timeline.takeNotices().at(0).c_str(), "leaves out 10 live cells");
    }

    void aFailedChangeLeavesAllAsItWas() {
        Timeline timeline = soupTimeline();
        timeline.advance(3);
        const State before = stateOf(timeline);
        const auto vast =
            timeline.model()->expect<Automaton>().on({Region::centred({1 << 30, 1 << 30})});
        TESSERA_CONTAINS(errorOf([&] { timeline.change("Grid", vast); }), "but only");
        QCOMPARE(stateOf(timeline), before);
        QCOMPARE(timeline.history().current().label, "Run");
    }
};

TESSERA_SUITE(TimelineTest)

} // namespace tessera::test

#include "timeline_test.moc"
