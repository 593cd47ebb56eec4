#include "base/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/ringbuffer_sink.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <numeric>

namespace tessera {
namespace {

struct Log {
    Log() {
        echo->set_level(spdlog::level::off);
        logger.set_pattern("%H:%M:%S.%e %l: %v");
    }

    std::shared_ptr<spdlog::sinks::ringbuffer_sink_mt> recent =
        std::make_shared<spdlog::sinks::ringbuffer_sink_mt>(1000);
    spdlog::sink_ptr echo = std::make_shared<spdlog::sinks::stderr_sink_mt>();
    spdlog::logger logger{"tessera", {recent, echo}};
};

Log& theLog() {
    static Log log;
    return log;
}

} // namespace

void logNote(std::string_view text) {
    theLog().logger.info("{}", text);
}

void logProblem(std::string_view text) {
    theLog().logger.warn("{}", text);
}

std::string recentLog() {
    const std::vector<std::string> entries = theLog().recent->last_formatted();
    return std::accumulate(entries.begin(), entries.end(), std::string());
}

void echoLog() {
    theLog().echo->set_level(spdlog::level::info);
}

} // namespace tessera
