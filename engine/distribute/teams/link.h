#pragma once

#include "base/file_descriptor.h"
#include "distribute/teams/message.h"

#include <optional>

namespace tessera {

/// A TCP connection that carries messages.
class Link {
public:
    explicit Link(FileDescriptor socket);
    /// Throws Error if nothing listens there.
    static Link open(const std::string& host, int port, const std::string& secret);

    /// Once the other end has gone, `send` returns false and `receive` returns nothing.
    bool send(const Message& message);
    std::optional<Message> receive();

private:
    bool receiveBytes(std::span<char> bytes);

    FileDescriptor socket_;
};

/// 256 random bits, as text.
std::string newSecret();

/// A port that admits one caller, who must know a secret.
class LinkListener {
public:
    enum class Reach { ThisHost, AnyHost };

    explicit LinkListener(Reach reach);

    int port() const { return port_; }
    /// Waits for a caller who knows the secret, and hangs up on others after reading only their
    /// attempt. Gives up if the descriptor `lifeline` closes or has input.
    std::optional<Link> admit(const std::string& secret, int lifeline = -1);

private:
    FileDescriptor socket_;
    int port_ = 0;
};

} // namespace tessera
