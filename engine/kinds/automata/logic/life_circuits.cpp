#include "kinds/automata/logic/rule_circuit.h"

#include "kinds/automata/logic/adders.h"

namespace tessera {
namespace {

/// Life in 8 gates. The last four come from an exhaustive search.
RuleCircuit eightGateLife() {
    Circuit row(3);
    const auto [low, high] = fullAdd(row, GateSet::ThreeInput, RuleCircuit::kWest,
                                     RuleCircuit::kCentre, RuleCircuit::kEast);

    const Signal above = 0;
    const Signal middle = row.signalCount();
    const Signal below = 2 * middle;
    const Signal centre = middle + RuleCircuit::kCentre;
    Circuit cell(3 * middle + 1);
    const Sum upper = fullAdd(cell, GateSet::ThreeInput, above + low, middle + RuleCircuit::kWest,
                              middle + RuleCircuit::kEast);
    const Signal onesFit = cell.add(0x3E, upper.low, below + low, centre);
    const Signal carried = cell.add(0x98, centre, onesFit, upper.high);
    const Signal twosFit = cell.add(0x16, above + high, carried, below + high);
    cell.outputs = {cell.add(0xA8, onesFit, carried, twosFit)};
    return {row, cell};
}

/// Life in 18 two-input gates, found by simulated annealing. Three of them treat the middle and
/// lower rows alike and read nothing else, so the CPU kernel shares them between two cells.
RuleCircuit eighteenGateLife() {
    using namespace gates;
    Circuit row(3);
    const Signal eastDiffers = row.add(kXor, RuleCircuit::kCentre, RuleCircuit::kEast);
    const Signal sidesDiffer = row.add(kXor, RuleCircuit::kWest, RuleCircuit::kEast);
    const Signal low = row.add(kXor, RuleCircuit::kWest, eastDiffers);
    const Signal oneOrTwo = row.add(kOr, sidesDiffer, eastDiffers);
    const Signal high = row.add(kXor, low, oneOrTwo);

    const Signal above = 0;
    const Signal middle = row.signalCount();
    const Signal below = 2 * middle;
    Circuit cell(3 * middle + 1);
    const Sum pairTwos = halfAdd(cell, middle + high, below + high);
    const Signal pairOnes = cell.add(kXor, middle + low, below + low);

    const Signal upperOnes = cell.add(kXor, middle + low, above + low);
    const Signal oddOnes = cell.add(kXor, pairOnes, above + low);
    const Signal oddTwos = cell.add(kXor, pairTwos.low, above + high);
    const Signal mixedOnes = cell.add(kOr, upperOnes, pairOnes);
    const Signal twosOrMixed = cell.add(kOr, oddTwos, above + oneOrTwo);
    const Signal misfit = cell.add(kXor, mixedOnes, oddTwos);
    const Signal twosFit = cell.add(kXor, twosOrMixed, pairTwos.high);
    const Signal onesFit = cell.add(kOr, oddOnes, middle + RuleCircuit::kCentre);
    const Signal fits = cell.add(kAndNot, onesFit, misfit);
    cell.outputs = {cell.add(kAnd, fits, twosFit)};
    return {row, cell};
}

} // namespace

RuleCircuit lifeCircuit(GateSet gateSet) {
    return gateSet == GateSet::ThreeInput ? eightGateLife() : eighteenGateLife();
}

} // namespace tessera
