// Run by the build, to compile Conway's Life with the program from the same generator and the same
// kernels that other rules use at run time.

#include "kinds/automata/logic/rule_program.h"

#include <iostream>
#include <span>

int main(int count, char** values) try {
    using namespace tessera;
    const std::span arguments(values, static_cast<std::size_t>(count));
    if (arguments.size() != 3) {
        std::cerr << "usage: write-life-header TWO_INPUT_HEADER THREE_INPUT_HEADER\n";
        return 2;
    }
    writeFile(arguments[1], programFor(Rule{}, GateSet::TwoInput).value().header);
    writeFile(arguments[2], programFor(Rule{}, GateSet::ThreeInput).value().header);
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
