#pragma once

#include "kinds/membranes/families/formula.h"
#include "kinds/membranes/membrane_simulation.h"

namespace tessera::membrane {

/// The leaves all have the label 2. They follow the environment, and the skin or a tissue's cell 1.
inline constexpr Index kFirstLeaf = 2;

/// Some steps within one stage, as they are being made.
struct Stint {
    Launcher& launcher;
    Sheet sheet;
    /// Steps count from 1.
    Index first;
    Index last;
    /// For each step: the firings of all rules but the skin's.
    std::vector<std::vector<Amount>> firings;

    Index steps() const { return last - first + 1; }
    void fire(Index step, Index rule, Count times) {
        if (times > 0) {
            firings[step - first].push_back({rule, times});
        }
    }
    template <class Kernel> void launch(const Kernel& kernel, Index parts = 1) const {
        launcher.launch(kernel, ceilDiv(kernel.planes.rows, kWordCells), parts);
    }
    /// See DividePlanes.
    void divide(Index rows, Index inherited) const {
        launch(DividePlanes{{{sheet, rows}}, inherited}, inherited + 2);
    }
    /// A round of its own, for a kernel that has so many tallies in each step. It hands `record`
    /// each step and slot whose tally is not zero.
    template <class Kernel, class Record>
    void tally(Index perStep, const Kernel& make, const Record& record) const {
        launcher.begin(perStep * steps());
        launch(make());
        const std::vector<Word> tallies = launcher.finish();
        for (Index index = 0; index < std::ssize(tallies); ++index) {
            if (tallies[index] != 0) {
                record(first + index / perStep, index % perStep,
                       static_cast<Count>(tallies[index]));
            }
        }
    }
};

/// The objects of all leaves, as they are being listed.
struct Leaves {
    const System& system;
    Launcher& launcher;
    Sheet sheet;
    View::Symbols symbols;

    /// A term of `count` in the leaves of `plane` (by default all) but not of `except`.
    Term term(Count count, std::optional<Index> plane = {},
              std::optional<Index> except = {}) const {
        return {static_cast<Word>(count), plane ? sheet[*plane] : nullptr,
                except ? sheet[*except] : nullptr};
    }
    /// So many in the leaves of one plane, except in those of another.
    void add(const ObjectName& name, Count count = 1, std::optional<Index> plane = {},
             std::optional<Index> except = {}) {
        if (count != 0) {
            symbols[system.objectNamed(name)].push_back(term(count, plane, except));
        }
    }
    void addCounter(const ObjectName& name, Index firstDigit, Index end) {
        for (Index digit = firstDigit; digit < end; ++digit) {
            add(name, Count{1} << (digit - firstDigit), digit);
        }
    }
    void charge(Charge charge, std::optional<Index> plane = {}, std::optional<Index> except = {}) {
        symbols[system.tagOf(system.labelNamed("2"), charge)].push_back(term(1, plane, except));
    }
};

/// A system with a simulator of its own, which knows what each step's rules are. Objects that are
/// the same in all leaves are known from the step, and the others have planes.
class Family : public Interface {
public:
    virtual std::string about() const = 0;
    /// In P-Lingua.
    virtual std::string program() const = 0;
    /// How often all leaves divide: in all, and up to a step.
    virtual Index divisions() const = 0;
    virtual Index divisionsBy(Index step) const { return std::min(step, divisions()); }

    virtual Index planes() const = 0;
    /// How many planes, from the first, stand for objects that the first leaf starts with.
    virtual Index planesHeldAtStart() const { return 0; }
    /// In ascending order, the last step of each stage. Any later steps are a stage too.
    virtual std::vector<Index> stageEnds() const = 0;
    virtual void run(Index stage, Stint& stint) const = 0;
    /// Their objects and charges after so many steps.
    virtual void describe(Index step, Leaves& leaves) const = 0;

    virtual Score scoreAt(const System& system, Index step) const = 0;
    /// What a leaf tries, in words.
    virtual std::string candidateIn(Index leaf) const = 0;
    /// Once the score is decided.
    virtual Values answer(const NamedCounts& output, std::span<const Index> solutions) const = 0;

    Index leavesAfter(Index step) const { return Index{1} << divisionsBy(step); }
};

std::unique_ptr<Family> makeCellSat(Formula formula);
std::unique_ptr<Family> makeTissueSat(Formula formula);
/// Throws InputError.
std::unique_ptr<Family> makeFactorization(std::string_view number);

/// Of a model with a family. Throws InputError if its planes would not fit.
std::unique_ptr<MembraneSimulation> makeStagedSimulation(const MembraneModel& model,
                                                         const Execution& execution);

} // namespace tessera::membrane
