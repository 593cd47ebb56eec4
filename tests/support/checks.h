#pragma once

#include "base/errors.h"
#include "kinds/automata/automaton.h"
#include "kinds/automata/cells/bitmap.h"
#include "kinds/automata/cells/grid_simulation.h"
#include "model/kind.h"
#include "support/registry.h"

#include <random>
#include <string>

namespace tessera {

// How QCOMPARE prints them.
char* toString(const Region& region);
char* toString(const Bitmap& cells);
char* toString(const Census& census);
char* toString(const BigCount& count);

} // namespace tessera

namespace QTest {
template <> char* toString(const std::string& text);
} // namespace QTest

namespace tessera::test {

/// Rows of 'o' and '.', separated by '/'.
Bitmap drawn(std::string_view rows, Point origin = {});

/// Seeded, so that a failure repeats.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : engine_(seed) {}
    /// Both ends included.
    Index between(Index low, Index high) {
        return std::uniform_int_distribution<Index>(low, high)(engine_);
    }
    /// A region that overlaps `area`, and may reach outside it.
    Region regionNear(const Region& area);

private:
    std::mt19937_64 engine_;
};

/// The message of the `Kind` of error that `action` throws.
template <class Kind = InputError, class Action> QString errorOf(const Action& action) {
    try {
        action();
    } catch (const Kind& error) {
        return error.what();
    }
    return "(nothing was thrown)";
}

} // namespace tessera::test

#define TESSERA_CONTAINS(text, part)                                                               \
    do {                                                                                           \
        const QString& whole = (text);                                                             \
        QVERIFY2(whole.contains(part), qPrintable(whole));                                         \
    } while (false)
