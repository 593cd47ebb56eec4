#include "cli/run_host.h"

namespace tessera {
namespace {

void declareSubcommands(Command program) {
    static RunHost thisProcess;
    addRunCommand(thisProcess, program);
    addCensusCommand(thisProcess, program);
    addSweepCommand(thisProcess, program);
    addFitCommand(thisProcess, program);
    addBenchCommand(program);
    addConvertCommand(program);
    addIdentifyCommand(program);
    addListCommand(program);
    addInfoCommand(program);
}

} // namespace
} // namespace tessera

int main(int argc, char** argv) {
    return tessera::runProgram("tessera-cli", "Runs grid simulations without a window.", argc, argv,
                               tessera::declareSubcommands);
}
