#pragma once

#include "model/simulation.h"

#include <filesystem>
#include <fstream>

namespace tessera {

/// A CSV file of a run's reports over time. Each row is flushed, so a killed run keeps them.
class SeriesFile {
public:
    /// The file is replaced once it begins. But a run that starts after generation 0 carries on a
    /// series with the same columns, from the rows before its own first.
    SeriesFile(std::filesystem::path path, BigCount start);

    /// To be called first, with the state at the start. Returns the generation of the first row
    /// that is kept.
    std::optional<BigCount> begin(const Simulation& simulation);
    /// Does nothing if the generation has its row already. Throws Error if it cannot write.
    void add(const Simulation& simulation);

private:
    std::filesystem::path path_;
    BigCount start_;
    std::optional<BigCount> last_;
    std::vector<std::string> names_;
    std::ofstream file_;
};

} // namespace tessera
