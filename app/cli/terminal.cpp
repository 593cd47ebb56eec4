#include "cli/terminal.h"

#include "base/text.h"
#include "session/throttle.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <iostream>

namespace tessera {
namespace {

std::atomic<Clock::time_point>& firstSignal() {
    static constinit std::atomic<Clock::time_point> time = kNever;
    return time;
}

void noteSignal(int number) {
    // `timeout` signals the program and then its group, which is still one request.
    constexpr auto kEcho = std::chrono::seconds(1);
    const Clock::time_point now = Clock::now();
    Clock::time_point first = kNever;
    const bool mayInsist = number == SIGINT || number == SIGTERM;
    if (!firstSignal().compare_exchange_strong(first, now) && now - first > kEcho && mayInsist) {
        if (std::signal(number, SIG_DFL) == SIG_ERR || std::raise(number) != 0) {
            std::abort();
        }
    }
}

} // namespace

void printResult(std::string_view text) {
    if (!(std::cout << text << std::flush)) {
        throw Error("cannot write to standard output: " + systemMessage(errno));
    }
}

nlohmann::ordered_json jsonOf(const Value& value) {
    return std::visit(
        []<class Held>(const Held& held) -> nlohmann::ordered_json {
            if constexpr (std::is_same_v<Held, BigCount>) {
                return {{"", held.digits()}};
            } else {
                return held;
            }
        },
        value);
}

void printJson(const nlohmann::ordered_json& object) {
    // The library has no numbers past 64 bits. They come as {"":"DIGITS"}, which no text can
    // imitate, since its quotes would be escaped.
    constexpr std::string_view kOpening = R"({"":")";
    std::string text = object.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    for (auto at = text.find(kOpening); at != std::string::npos; at = text.find(kOpening, at)) {
        text.erase(at, kOpening.size());
        text.erase(text.find('"', at), 2);
    }
    printResult(text + '\n');
}

void printWarning(std::string_view message) {
    std::cerr << program_invocation_short_name << ": warning: " << message << '\n';
}

ProgressBar::ProgressBar() : enabled_(isatty(STDERR_FILENO) != 0) {}

void ProgressBar::show(double share) {
    constexpr double kRedrawSeconds = 0.1;
    constexpr int kWidth = 40;
    if (!enabled_ || sinceDrawn_.seconds() < kRedrawSeconds) {
        return;
    }
    const std::string remaining =
        share > 0 ? fmt::format("{:.0f} s left", sinceStart_.seconds() * (1 - share) / share) : "";
    std::cerr << fmt::format("\r[{:<{}}] {:3.0f}% {}\x1B[K",
                             std::string(static_cast<std::size_t>(share * kWidth), '#'), kWidth,
                             100 * share, remaining);
    visible_ = true;
    sinceDrawn_.restart();
}

void ProgressBar::clear() {
    if (std::exchange(visible_, false)) {
        std::cerr << "\r\x1B[K";
    }
}

void catchStopSignals() {
    const auto check = [](int result) {
        if (result != 0) {
            throw Error("cannot catch signals: " + systemMessage(errno));
        }
    };
    struct sigaction action {};
    action.sa_handler = noteSignal;
    action.sa_flags = SA_RESTART;
    for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGXCPU, SIGUSR1, SIGUSR2}) {
        struct sigaction before {};
        check(sigaction(number, nullptr, &before));
        // nohup has asked for the run to go on.
        if (number != SIGHUP || before.sa_handler != SIG_IGN) {
            check(sigaction(number, &action, nullptr));
        }
    }
    // A write that passes the limit on a file's size, or whose reader has gone, then just fails.
    action.sa_handler = SIG_IGN;
    check(sigaction(SIGXFSZ, &action, nullptr));
    check(sigaction(SIGPIPE, &action, nullptr));

    // The hard limit on processor time kills without notice, so the soft one is put before it.
    rlimit limit{};
    check(getrlimit(RLIMIT_CPU, &limit));
    if (limit.rlim_max != RLIM_INFINITY && limit.rlim_cur == limit.rlim_max && limit.rlim_max > 1) {
        limit.rlim_cur -= std::max<rlim_t>(1, limit.rlim_max / 50);
        check(setrlimit(RLIMIT_CPU, &limit));
    }
}

bool stopRequested() {
    return firstSignal().load() != kNever;
}

} // namespace tessera
