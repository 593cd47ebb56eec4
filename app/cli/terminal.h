#pragma once

#include "base/stopwatch.h"
#include "model/simulation.h"

#include <nlohmann/json_fwd.hpp>

#include <string>

namespace tessera {

/// To standard output. Throws Error if it cannot be written.
void printResult(std::string_view text);
/// A BigCount becomes a number only in `printJson`.
nlohmann::ordered_json jsonOf(const Value& value);
void printJson(const nlohmann::ordered_json& object);
void printWarning(std::string_view message);

/// A progress bar on standard error, shown only if that is a terminal and the job is slow. It
/// erases itself when done.
class ProgressBar : Pinned {
public:
    ProgressBar();
    ~ProgressBar() { clear(); }

    void show(double share);
    void clear();

private:
    bool enabled_;
    bool visible_ = false;
    Stopwatch sinceStart_;
    Stopwatch sinceDrawn_;
};

/// From now on Ctrl+C, a hang-up, a limit on processor time and the like only set `stopRequested`.
/// Another Ctrl+C or SIGTERM, over a second later, ends the program.
void catchStopSignals();
bool stopRequested();

} // namespace tessera
