#include "device/execution.h"

namespace tessera {

std::string_view nameOf(Schedule schedule) {
    return schedule == Schedule::Static ? "static" : "dynamic";
}

std::string_view nameOf(InstructionSet instructionSet) {
    constexpr std::array kNames{"sse2", "avx2", "avx512"};
    return kNames.at(static_cast<std::size_t>(instructionSet));
}

} // namespace tessera
