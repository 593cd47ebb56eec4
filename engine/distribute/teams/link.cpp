#include "distribute/teams/link.h"

#include "base/text.h"

#include <fmt/format.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/random.h>

#include <deque>

namespace tessera {
namespace {

/// Callers who have not finished their attempt. The oldest makes way, so silent ones block nobody.
constexpr std::size_t kMostCallers = 64;
/// A host that has not answered for this long has gone.
constexpr int kSilentSeconds = 20;

void checkSocket(bool succeeded, std::string_view action) {
    if (!succeeded) {
        throw Error(fmt::format("cannot {}: {}", action, systemMessage(errno)));
    }
}

void setSocketOption(const FileDescriptor& socket, int level, int name, int value) {
    checkSocket(::setsockopt(socket.get(), level, name, &value, sizeof value) == 0,
                "set up the link");
}

FileDescriptor newSocket() {
    FileDescriptor socket(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    checkSocket(socket.valid(), "make a socket");
    return socket;
}

/// Compares in constant time, so that the delay does not reveal where the two differ.
bool sameSecret(std::string_view attempt, std::string_view secret) {
    unsigned difference = 0;
    for (std::size_t index = 0; index < secret.size(); ++index) {
        difference |= static_cast<unsigned>(attempt[index] ^ secret[index]);
    }
    return difference == 0;
}

struct Caller {
    FileDescriptor socket;
    std::string attempt;

    /// Reads more of the attempt without waiting. Returns false if the caller has hung up.
    bool readUpTo(std::size_t length) {
        std::string part(length - attempt.size(), '\0');
        const ssize_t count = ::recv(socket.get(), part.data(), part.size(), MSG_DONTWAIT);
        attempt.append(part, 0, std::max<ssize_t>(count, 0));
        return count > 0 || (count < 0 && errno == EAGAIN);
    }
};

} // namespace

Link::Link(FileDescriptor socket) : socket_(std::move(socket)) {
    setSocketOption(socket_, IPPROTO_TCP, TCP_NODELAY, 1);
    setSocketOption(socket_, SOL_SOCKET, SO_KEEPALIVE, 1);
    setSocketOption(socket_, IPPROTO_TCP, TCP_KEEPIDLE, kSilentSeconds / 4);
    setSocketOption(socket_, IPPROTO_TCP, TCP_KEEPINTVL, kSilentSeconds / 4);
    setSocketOption(socket_, IPPROTO_TCP, TCP_USER_TIMEOUT, 1000 * kSilentSeconds);
}

Link Link::open(const std::string& host, int port, const std::string& secret) {
    const std::string action = fmt::format("reach port {} of {}", port, host);
    const addrinfo wanted{.ai_family = AF_INET, .ai_socktype = SOCK_STREAM};
    addrinfo* found = nullptr;
    if (const int error =
            ::getaddrinfo(host.c_str(), std::to_string(port).c_str(), &wanted, &found)) {
        throw Error(fmt::format("cannot {}: {}", action, ::gai_strerror(error)));
    }
    const std::unique_ptr<addrinfo, void (*)(addrinfo*)> address(found, ::freeaddrinfo);
    Link link(newSocket());
    checkSocket(::connect(link.socket_.get(), address->ai_addr, address->ai_addrlen) == 0 &&
                    sendAll(link.socket_, secret),
                action);
    return link;
}

bool Link::send(const Message& message) {
    return sendAll(socket_, Message::of(message.bytes().size()).bytes()) &&
           sendAll(socket_, message.bytes());
}

std::optional<Message> Link::receive() {
    std::size_t size = 0;
    if (!receiveBytes({reinterpret_cast<char*>(&size), sizeof size})) {
        return std::nullopt;
    }
    std::string bytes(size, '\0');
    return receiveBytes(bytes) ? std::optional(Message(std::move(bytes))) : std::nullopt;
}

bool Link::receiveBytes(std::span<char> bytes) {
    while (!bytes.empty()) {
        const ssize_t count = ::recv(socket_.get(), bytes.data(), bytes.size(), 0);
        if (count > 0) {
            bytes = bytes.subspan(count);
        } else if (count == 0 || errno != EINTR) {
            return false;
        }
    }
    return true;
}

std::string newSecret() {
    std::array<std::uint64_t, 4> bits{};
    checkSocket(::getentropy(bits.data(), sizeof bits) == 0, "make a secret");
    return fmt::format("{:016x}", fmt::join(bits, ""));
}

LinkListener::LinkListener(Reach reach) : socket_(newSocket()) {
    sockaddr_in address{
        .sin_family = AF_INET,
        .sin_addr = {htonl(reach == Reach::ThisHost ? INADDR_LOOPBACK : INADDR_ANY)}};
    auto* general = reinterpret_cast<sockaddr*>(&address);
    socklen_t length = sizeof address;
    checkSocket(::bind(socket_.get(), general, length) == 0 &&
                    ::listen(socket_.get(), SOMAXCONN) == 0 &&
                    ::getsockname(socket_.get(), general, &length) == 0,
                "open a port");
    port_ = ntohs(address.sin_port);
}

std::optional<Link> LinkListener::admit(const std::string& secret, int lifeline) {
    std::deque<Caller> callers;
    while (true) {
        std::vector<pollfd> watched{{lifeline, POLLIN}, {socket_.get(), POLLIN}};
        for (const Caller& caller : callers) {
            watched.push_back({caller.socket.get(), POLLIN});
        }
        if (::poll(watched.data(), watched.size(), -1) < 0 || watched[0].revents != 0) {
            return std::nullopt;
        }
        for (Caller& caller : callers) {
            const bool there = caller.readUpTo(secret.size());
            const bool complete = caller.attempt.size() == secret.size();
            if (complete && sameSecret(caller.attempt, secret)) {
                socket_.close();
                return Link(std::move(caller.socket));
            }
            if (complete || !there) {
                caller.socket.close();
            }
        }
        if (watched[1].revents != 0) {
            callers.push_back(
                {FileDescriptor(::accept4(socket_.get(), nullptr, nullptr, SOCK_CLOEXEC))});
        }
        std::erase_if(callers, [](const Caller& caller) { return !caller.socket.valid(); });
        if (callers.size() > kMostCallers) {
            callers.pop_front();
        }
    }
}

} // namespace tessera
