#include "systems.h"

namespace tessera::test {

/// Random systems, in which few objects make rules compete.
class MembraneAgreementTest : public QObject {
    Q_OBJECT

    class Author {
    public:
        explicit Author(int seed) : dice_(seed) {}

        SystemModel active(bool deep) {
            std::string text = "@mu = [" + objects(3) + children(deep ? 2 : 0, true) + "]'1;";
            for (Index left = dice_.between(4, 24); left > 0; --left) {
                text += activeRule() + ';';
            }
            return activeSystem(text);
        }

        SystemModel tissue() {
            std::string text = "@mu = [e" + children(0, false) + "]'0;";
            for (Index left = dice_.between(3, 12); left > 0; --left) {
                const Index label = dice_.between(2, 3);
                const std::string out = objects(2);
                const std::string in = out.empty() ? object() : objects(2);
                text += std::array{fmt::format("[{0}]'{1} --> [{2}]'{1} [{3}]'{1};", object(),
                                               label, objects(1), objects(1)),
                                   fmt::format("[{}]'{} <--> [{}]'{};", out, label, in, 5 - label),
                                   fmt::format("[{}]'{} <--> [{}]'0;", out, label, in),
                                   fmt::format("[{}]'{} <--> [e*2]'0;", object(), label),
                                   fmt::format("[e]'{} <--> [{}]'0;", label, in)}
                            .at(dice_.between(0, 4));
            }
            return tissueSystem(text);
        }

    private:
        std::string object() { return {static_cast<char>('a' + dice_.between(0, 3))}; }
        std::string charge() { return std::array{"", "", "", "+", "-"}.at(dice_.between(0, 4)); }

        std::string objects(Index most) {
            std::vector<std::string> items(dice_.between(0, most));
            for (std::string& item : items) {
                item = object();
                item += std::array{"", "", "", "", "*2", "*3", "*50"}.at(dice_.between(0, 6));
            }
            return fmt::to_string(fmt::join(items, ","));
        }

        std::string children(int depth, bool charged) {
            std::string text;
            for (Index left = dice_.between(1, depth > 0 ? 3 : 5); left > 0; --left) {
                text += ' ' + (charged ? charge() : "") + '[' + objects(4);
                text += depth > 0 && dice_.between(0, 2) > 0 ? children(depth - 1, true) : "";
                text += fmt::format("]'{}", dice_.between(2, 3));
            }
            return text;
        }

        std::string activeRule() {
            const Index kind = dice_.between(0, 11);
            const std::array parts{
                charge(), object(),  std::to_string(dice_.between(kind < 7 ? 1 : 2, 3)),
                charge(), object(),  charge(),
                object(), objects(2)};
            constexpr std::array kForms{"{0}[{1} --> {7}]'{2}",
                                        "{0}[{1} --> {4}]'{2}",
                                        "{0}[{1} --> {4},{6}]'{2}",
                                        "[{1},{4} --> {6}]'{2}",
                                        "[{1}*2 --> {4}]'{2}",
                                        "{0}[{1}]'{2} --> {3}[]{4}",
                                        "{0}[{1}]'{2} --> {3}[]{4}",
                                        "{1} {0}[]'{2} --> {3}[{4}]",
                                        "{1} {0}[]'{2} --> {3}[{4}]",
                                        "{0}[{1}]'{2} --> {4}",
                                        "{0}[{1}]'{2} --> {3}[{4}] {5}[{6}]",
                                        "{0}[{1}]'{2} --> {3}[{1}] {5}[{7}]"};
            return std::apply(
                [&](const auto&... part) {
                    return fmt::format(fmt::runtime(kForms.at(kind)), part...);
                },
                parts);
        }

        Dice dice_;
    };

    /// Every few steps, the state also moves to the other backend and back.
    static void compare(const SystemModel& model, const Execution& execution, Index& steps) {
        const auto expected = startOn(model, {Backend::Reference});
        const auto tested = startOn(model, execution);
        while (!expected->hasStopped() && expected->generation() < 14 &&
               expected->view().rows() < 150) {
            const QString failure = errorOf([&] { expected->advance(1); });
            QCOMPARE(errorOf([&] { tested->advance(1); }), failure);
            const std::string difference = differenceOf(*tested, *expected);
            QVERIFY2(difference.empty(), (difference + " in " + model->definition()).c_str());
            QCOMPARE(tested->hasStopped(), expected->hasStopped());
            QVERIFY(tested->values() == expected->values());
            if (failure.contains("overflow")) {
                return;
            }
            if (++steps % 5 == 0) {
                steps % 2 == 0 ? copyState(*tested, *expected) : copyState(*expected, *tested);
            }
        }
    }

    template <class Make> static void compareMany(const Make& make) {
        QFETCH_GLOBAL(const Execution, execution);
        constexpr int kSystems = 150;
        Index steps = 0;
        // Each instruction set gets systems of its own.
        const int first =
            static_cast<int>(execution.instructionSet.value_or(InstructionSet::Sse2)) * kSystems;
        for (int seed = first; seed < first + kSystems && !QTest::currentTestFailed(); ++seed) {
            compare(make(Author(seed)), execution, steps);
        }
        QVERIFY(steps > Index{4} * kSystems);
    }

private slots:
    void initTestCase_data() { addFastExecutions(); }
    void init() { TESSERA_SKIP_MISSING_EXECUTION(); }

    void twoLevels() {
        compareMany([](Author author) { return author.active(false); });
    }
    void tissues() {
        compareMany([](Author author) { return author.tissue(); });
    }
    void deepSystems() {
        QFETCH_GLOBAL(const Execution, execution);
        if (execution.backend == Backend::Cuda) {
            QSKIP("cuda takes only two levels");
        }
        compareMany([](Author author) { return author.active(true); });
    }

    /// The quotas, dissolutions and divisions then fall in the middle of many runs of rows.
    void thousandsOfMembranes() {
        QFETCH_GLOBAL(const Execution, execution);
        for (const char* start : {"x*3", "x*300"}) {
            const SystemModel model =
                activeSystem(fmt::format(R"(@mu = [a*5001, b*777 [d{{0}}, {}]'2]'1;
                [d{{i}}]'2 --> [d{{i+1}}, odd] [d{{i+1}}] : 0<=i<13;
                a []'2 --> +[p]; b []'2 --> -[q]; +[odd*1 --> x]'2;
                +[p]'2 --> [e][f]; -[q]'2 --> g; [odd]'2 --> h; [x*2 --> odd]'2;)",
                                         start));
            const auto expected = startOn(model, {Backend::Reference});
            const auto tested = startOn(model, execution);
            for (int step = 0; step < 18; ++step) {
                QCOMPARE(tested->advance(1).steps, expected->advance(1).steps);
                QCOMPARE(tested->checksum(), expected->checksum());
            }
            QVERIFY(tested->values() == expected->values());
            QVERIFY(valueOf<Index>(*tested, "height") > 8192);
        }
    }
};

TESSERA_SUITE(MembraneAgreementTest)

} // namespace tessera::test

#include "random_systems_test.moc"
