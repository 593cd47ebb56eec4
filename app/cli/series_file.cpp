#include "cli/series_file.h"

#include "base/files.h"
#include "base/text.h"
#include "cli/terminal.h"

namespace tessera {

SeriesFile::SeriesFile(std::filesystem::path path, BigCount start)
    : path_(std::move(path)), start_(std::move(start)) {
    const AtomicFile rehearsal(path_);
}

std::optional<BigCount> SeriesFile::begin(const Simulation& simulation) {
    // The names of reports are identifiers, and need no quotes.
    std::string header = simulation.time() ? "generation,time" : "generation";
    for (const auto& [name, value] : simulation.values()) {
        if (numberIn(value)) {
            header += ',' + names_.emplace_back(name);
        }
    }
    std::optional<BigCount> first;
    std::ifstream old(path_);
    std::string line;
    std::uintmax_t kept = 0;
    if (start_ > 0 && std::getline(old, line) && line == header) {
        // A last line with no end was cut short.
        for (kept = line.size() + 1; std::getline(old, line) && !old.eof();
             kept += line.size() + 1) {
            const BigCount generation =
                BigCount::parse(line.substr(0, line.find(','))).value_or(start_);
            if (generation >= start_) {
                break;
            }
            first = first.value_or(generation);
        }
        resize_file(path_, kept);
    }
    file_.open(path_, kept > 0 ? std::ios::app : std::ios::trunc);
    file_ << (kept > 0 ? "" : header + '\n');
    return first;
}

void SeriesFile::add(const Simulation& simulation) {
    if (last_ == simulation.generation()) {
        return;
    }
    const Values values = simulation.values();

    last_ = simulation.generation();
    file_ << simulation.generation().digits();
    if (const std::optional<double> time = simulation.time()) {
        file_ << ',' << jsonOf(*time).dump();
    }
    for (const std::string& name : names_) {
        const auto found = values.find(name);
        const auto* large = found != values.end() ? std::get_if<BigCount>(&found->second) : nullptr;
        file_ << ','
              << (large != nullptr ? large->digits()
                                   : (found != values.end() ? jsonOf(found->second).dump() : ""));
    }
    if (!(file_ << '\n' << std::flush)) {
        throw Error("cannot write " + inQuotes(path_.string()) + ": " + systemMessage(errno));
    }
}

} // namespace tessera
