#include "kinds/automata/logic/rule_program.h"

#include "kinds/automata/logic/rule_circuit.h"

#include <fmt/format.h>

namespace tessera {
namespace {

using SignalNames = std::vector<std::string>;

std::string expressionOf(const Gate& gate, const SignalNames& names) {
    const std::string& a = names[gate.inputs[0]];
    const std::string& b = names[gate.inputs[1]];
    switch (gate.table) {
    case gates::kZero:
        return "Word{}";
    case gates::kOne:
        return "~Word{}";
    case gates::kNot:
        return "~" + a;
    case gates::kAnd:
        return a + " & " + b;
    case gates::kOr:
        return a + " | " + b;
    case gates::kXor:
        return a + " ^ " + b;
    case gates::kAndNot:
        return a + " & ~" + b;
    case gates::kNotAnd:
        return b + " & ~" + a;
    default:
        return fmt::format("gate<0x{:02X}>({}, {}, {})", gate.table, a, b, names[gate.inputs[2]]);
    }
}

/// A statement for each gate. `names` starts as the inputs' and ends as every signal's.
std::string statementsOf(const Circuit& circuit, SignalNames& names) {
    std::string text;
    for (const Gate& gate : circuit.gates()) {
        names.push_back(fmt::format("g{}", names.size() - circuit.inputCount()));
        text +=
            fmt::format("        const Word {} = {};\n", names.back(), expressionOf(gate, names));
    }
    return text;
}

/// The body of a function that returns the outputs, in a struct that is one array.
std::string bodyOf(const Circuit& circuit, SignalNames names) {
    const std::string statements = statementsOf(circuit, names);
    SignalNames outputs;
    for (const Signal output : circuit.outputs) {
        outputs.push_back(names[output]);
    }
    return fmt::format("{}        return {{{{{}}}}};\n", statements, fmt::join(outputs, ", "));
}

void addPlaneNames(SignalNames& names, std::string_view cell, std::size_t total) {
    for (int plane = 0; names.size() < total; ++plane) {
        names.push_back(fmt::format("{}.planes[{}]", cell, plane));
    }
}

std::string logicOf(const RuleCircuit& circuit, std::size_t phase) {
    SignalNames rowNames;
    for (Signal input = 0; input < circuit.row.inputCount(); ++input) {
        constexpr std::array kPlaces{"west", "centre", "east"};
        rowNames.push_back(fmt::format("{}.words[{}]", kPlaces.at(input % 3), input / 3));
    }
    const std::string rowStatements = statementsOf(circuit.row, rowNames);

    SignalNames cellNames;
    for (const char* row : {"above", "middle", "below"}) {
        for (std::size_t signal = 0; signal < rowNames.size(); ++signal) {
            cellNames.push_back(fmt::format("{}.signals[{}]", row, signal));
        }
    }
    addPlaneNames(cellNames, "middle.own", circuit.cell.inputCount());

    return fmt::format(R"(
template <> struct Logic<{}> {{
    struct Row {{
        Cell own;
        Word signals[{}];
    }};
    static TESSERA_INLINE Row summarise(const Cell& own, const Signals& west, const Signals& centre,
                                        const Signals& east) {{
{}        return {{own, {{{}}}}};
    }}
    static TESSERA_INLINE Cell nextState(const Row& above, const Row& middle, const Row& below) {{
{}    }}
}};
)",
                       phase, rowNames.size(), rowStatements,
                       fmt::to_string(fmt::join(rowNames, ", ")), bodyOf(circuit.cell, cellNames));
}

double keptWordsOf(const RuleCircuit& circuit) {
    const std::vector<bool> read = circuit.cell.signalsRead();
    double words = 0;
    for (Signal signal = 0; signal < circuit.row.signalCount(); ++signal) {
        const int asMiddle = read[circuit.inRow(1, signal)] ? 1 : 0;
        const int rows = read[circuit.inRow(0, signal)] ? 2 : asMiddle;
        // The cells beside a word's are mostly those of the words beside it.
        const bool beside = signal < circuit.row.inputCount() && signal % 3 != RuleCircuit::kCentre;
        words += beside ? rows / 4.0 : rows;
    }
    const auto planes = static_cast<std::ptrdiff_t>(circuit.cell.outputs.size());
    const auto own = read.begin() + static_cast<std::ptrdiff_t>(circuit.ownPlane(0));
    return words + static_cast<double>(std::count(own, own + planes, true));
}

} // namespace

std::optional<RuleProgram> programFor(const Rule& rule, GateSet gateSet) {
    const std::vector<RuleCases> phases = casesOf(rule);
    if (phases.empty()) {
        return std::nullopt;
    }
    const Circuit exposure = signalCircuitFor(phases.front(), gateSet);
    SignalNames planes;
    addPlaneNames(planes, "cell", exposure.inputCount());
    RuleProgram program{.planes = static_cast<int>(planes.size()),
                        .phases = static_cast<int>(phases.size())};
    program.header = fmt::format(R"([[maybe_unused]] constexpr int kStatePlanes = {};
[[maybe_unused]] constexpr int kSignals = {};
[[maybe_unused]] constexpr int kPhases = {};
[[maybe_unused]] constexpr bool kSameUpsideDown = {};

struct Cell {{
    Word planes[kStatePlanes];
}};
struct Signals {{
    Word words[kSignals];
}};

TESSERA_INLINE Signals expose(const Cell& cell) {{
{}}}

template <int kPhase> struct Logic;
)",
                                 planes.size(), exposure.outputs.size(), program.phases,
                                 std::ranges::all_of(phases, &RuleCases::sameUpsideDown),
                                 bodyOf(exposure, planes));
    for (std::size_t phase = 0; phase < phases.size(); ++phase) {
        const std::optional<RuleCircuit> circuit = circuitFor(phases[phase], gateSet);
        if (!circuit) {
            return std::nullopt;
        }
        program.header += logicOf(*circuit, phase);
        program.gates = std::max(program.gates,
                                 static_cast<int>(exposure.gates().size() + circuit->gateCount()));
        program.keptWords = std::max(program.keptWords, keptWordsOf(*circuit));
    }
    return program;
}

} // namespace tessera
