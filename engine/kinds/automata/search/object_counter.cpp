// What makes an Automaton Searchable.

#include "base/text.h"
#include "device/host/processor.h"
#include "kinds/automata/automaton.h"
#include "kinds/automata/objects/phase.h"
#include "kinds/automata/search/soup_runner.h"

#include <fmt/format.h>

namespace tessera {
namespace {

class SoupCounter final : public ObjectCounter {
public:
    SoupCounter(const Rule& rule, const Execution& resolved) : runner_(rule, resolved) {}

    ObjectCounts inSoups(const Soups& soups, Index first, Index count,
                         const std::atomic<bool>& cancelled) override {
        std::map<Index, ObjectCount> byKind;
        for (Index index = first; index < first + count; ++index) {
            if (cancelled) {
                throw Cancelled();
            }
            for (const Index kind :
                 runner_.objectsFrom(search::hashSoup(soups.root, index, soups.symmetry))) {
                auto& [seen, samples] = byKind[kind];
                ++seen;
                if (samples.size() < ObjectCount::kMostSamples &&
                    (samples.empty() || samples.back() != index)) {
                    samples.push_back(index);
                }
            }
        }
        ObjectCounts counts;
        for (auto& [kind, own] : byKind) {
            counts[runner_.catalogue().nameOf(kind)] = std::move(own);
        }
        return counts;
    }

    ObjectCounts inState(const Simulation& simulation) override {
        constexpr Index kMostCells = search::kMostSoupCells / 2;
        const auto& grid = simulation.expect<GridSimulation>();
        if (numberIn(grid.values().at("population")).value_or(0) > kMostCells ||
            !Lens{}.reaches(grid.reach())) {
            throw InputError("this pattern is too large for a census: the limit is " +
                             formatCount(kMostCells, "live cell"));
        }
        search::CellList cells;
        for (const Phase::Cell& cell : Phase::of(grid, false).cells) {
            cells.push_back({cell.x, cell.y});
        }
        ObjectCounts counts;
        for (const Index kind : runner_.objectsFrom(cells)) {
            ++counts[runner_.catalogue().nameOf(kind)].count;
        }
        return counts;
    }

private:
    search::SoupRunner runner_;
};

} // namespace

std::vector<std::string> Automaton::symmetries() const {
    return search::soupSymmetries();
}

std::string Automaton::soupText(const Soups& soups, Index index) const {
    search::tableForCensus(*rule_);
    search::CellList cells = search::hashSoup(soups.root, index, soups.symmetry);
    search::normalise(cells);
    const auto [width, height] = search::boundsOf(cells).size();
    std::vector rows(height, std::string(width, 'b'));
    for (const auto [x, y] : cells) {
        rows[y][x] = 'o';
    }
    return fmt::format("x = {}, y = {}, rule = {}\n{}!\n", width, height, rule_->name,
                       fmt::join(rows, "$\n"));
}

std::unique_ptr<ObjectCounter> Automaton::makeCounter(const Execution& execution) const {
    return std::make_unique<SoupCounter>(*rule_, resolved(execution));
}

} // namespace tessera
