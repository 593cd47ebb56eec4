#include "distribute/teams/workers.h"

#include "base/process.h"
#include "base/text.h"
#include "device/gpu.h"
#include "device/host/processor.h"
#include "distribute/teams/link.h"

#include <fmt/format.h>

#include <iomanip>
#include <iostream>
#include <mutex>
#include <sstream>

namespace tessera {
namespace {

// The secret goes to rank 0 on the launcher's standard input, which no other user can see, with the
// sender's host. Rank 0 answers on its output with this, its version, host and port.
constexpr std::string_view kGreeting = "tessera-worker listens:";
/// Short enough for a lively picture.
constexpr double kLinkOrderSeconds = 0.015;
/// How long a job gets to end by itself, and then again once it has been told to.
constexpr double kPartingSeconds = 3;

std::string hostName() {
    std::array<char, 256> name{};
    if (::gethostname(name.data(), name.size() - 1) != 0) {
        throw Error("cannot find this host's name: " + systemMessage(errno));
    }
    return name.data();
}

/// The launcher's command as arguments. No shell sees it; double quotes keep an argument whole.
std::vector<std::string> launchCommand(const Cluster& cluster) {
    const std::optional<std::filesystem::path> worker = findWorkerProgram();
    if (!worker) {
        throw Error("tessera-worker is not installed");
    }
    std::istringstream words(trimmed(cluster.launcher).empty() ? std::string(kDefaultLauncher)
                                                               : cluster.launcher);
    std::vector<std::string> command;
    for (std::string word; words >> std::quoted(word);) {
        command.push_back(word);
    }
    command.insert(command.end(), {"-n", std::to_string(cluster.ranks), *worker, "serve"});
    return command;
}

/// Open MPI separates its messages with lines of dashes. When a rank dies, the last one says how.
std::string lastParagraphOf(const std::string& output) {
    const std::size_t rule = output.rfind("---\n", output.find_last_not_of("-\n"));
    return rule == std::string::npos ? output : output.substr(rule + 4);
}

/// The gist of what a launcher printed, on one line.
std::string gistOf(const std::string& output) {
    constexpr std::size_t kLongest = 300;
    std::istringstream lines(output);
    std::string gist;
    for (std::string line; std::getline(lines, line) && gist.size() < kLongest;) {
        if (line.find_first_not_of("- \r") != std::string::npos &&
            line.find(kGreeting) == std::string::npos) {
            gist += (gist.empty() ? ": " : " ") + std::string(trimmed(line));
        }
    }
    gist.erase(gist.find_last_not_of('.') + 1);
    return gist.size() > kLongest ? gist.substr(0, gist.rfind(' ', kLongest)) + " …" : gist;
}

class WorkerJob final : public Leader {
public:
    WorkerJob(const Cluster& cluster, const Interrupt& interrupt)
        : Leader({cluster.ranks, kLinkOrderSeconds}), launcher_(launchCommand(cluster)) {
        try {
            connect(interrupt);
        } catch (const Error&) {
            launcher_.stop(kPartingSeconds);
            throw;
        }
    }
    ~WorkerJob() override { end(); }

    bool alive() const { return !launcher_.endsWithin(0); }

    std::vector<Message> dispatch(std::vector<Message> orders) override {
        const std::scoped_lock lock(mutex_);
        if (link_ && link_->send(Message::of(orders))) {
            if (std::optional<Message> answers = link_->receive()) {
                return answers->take<std::vector<Message>>();
            }
        }
        end();
        throw DeviceError("the MPI workers have died" +
                          gistOf(lastParagraphOf(launcher_.output())));
    }

private:
    void connect(const Interrupt& interrupt) {
        const std::string secret = newSecret();
        // A launcher that has stopped reading has ended, which shows below.
        launcher_.write(fmt::format("{} {}\n", secret, hostName()));
        std::istringstream greeting(awaitGreeting(interrupt));
        std::string version;
        std::string host;
        int port = 0;
        int ranks = 0;
        greeting >> version >> host >> port >> ranks;
        if (version != TESSERA_VERSION) {
            throw Error(
                fmt::format("their version is {}, not " TESSERA_VERSION, inQuotes(version)));
        }
        if (ranks != size()) {
            throw Error(fmt::format("the job has {}, not {}: does the launcher suit this MPI?",
                                    formatCount(ranks, "rank"), size()));
        }
        link_ = Link::open(host, port, secret);
    }

    std::string awaitGreeting(const Interrupt& interrupt) const {
        while (!(interrupt && interrupt())) {
            const bool ended = launcher_.endsWithin(0.01);
            const std::string output = launcher_.output();
            const std::size_t start = output.find(kGreeting);
            if (start != std::string::npos && output.find('\n', start) != std::string::npos) {
                return output.substr(start + kGreeting.size());
            }
            if (ended) {
                throw Error("the launcher ended" + gistOf(output));
            }
        }
        throw Cancelled();
    }

    void end() {
        link_.reset();
        if (!launcher_.endsWithin(kPartingSeconds)) {
            launcher_.stop(kPartingSeconds);
        }
    }

    std::mutex mutex_;
    Process launcher_;
    std::optional<Link> link_;
};

} // namespace

std::optional<std::filesystem::path> findWorkerProgram() {
    const auto beside =
        std::filesystem::canonical("/proc/self/exe").replace_filename("tessera-worker");
    return exists(beside) ? beside : findProgram("tessera-worker");
}

int rankCountOf(const Cluster& cluster) {
    if (cluster.ranks > 0) {
        return cluster.ranks;
    }
    return cluster.backend == Backend::Cuda ? std::max(1, gpu().count) : coreCount();
}

std::shared_ptr<Leader> workersFor(const Cluster& cluster, const Interrupt& interrupt) {
    static std::mutex mutex;
    static std::map<std::pair<int, std::string>, std::weak_ptr<WorkerJob>> jobs;
    Cluster counted = cluster;
    counted.ranks = rankCountOf(cluster);

    const std::scoped_lock lock(mutex);
    std::weak_ptr<WorkerJob>& known = jobs[{counted.ranks, counted.launcher}];
    std::shared_ptr<WorkerJob> job = known.lock();
    try {
        if (!job || !job->alive()) {
            known = job = std::make_shared<WorkerJob>(counted, interrupt);
        }
    } catch (const Error& error) {
        throw UnavailableError(std::string("the MPI workers did not start: ") + error.what());
    }
    return job;
}

void relayOrders(Leader& leader) {
    std::string secret;
    std::string caller;
    if (std::string line; std::getline(std::cin, line)) {
        std::istringstream(line) >> secret >> caller;
    }
    if (secret.size() != newSecret().size()) {
        throw InputError("serve is for the window, which starts it: use run");
    }
    const bool near = caller == hostName();
    LinkListener listener(near ? LinkListener::Reach::ThisHost : LinkListener::Reach::AnyHost);
    std::cout << fmt::format("{} " TESSERA_VERSION " {} {} {}\n", kGreeting,
                             near ? "127.0.0.1" : hostName(), listener.port(), leader.size())
              << std::flush;
    std::optional<Link> link = listener.admit(secret, STDIN_FILENO);
    while (link) {
        std::optional<Message> orders = link->receive();
        if (!orders ||
            !link->send(Message::of(leader.dispatch(orders->take<std::vector<Message>>())))) {
            link.reset();
        }
    }
}

} // namespace tessera
