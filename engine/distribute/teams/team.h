#pragma once

#include "base/pinned.h"
#include "device/viewport.h"
#include "distribute/teams/message.h"

#include <filesystem>

namespace tessera {

/// Some cells that go to, or come from, another rank.
struct Parcel {
    int rank;
    /// Tells apart the parcels between one pair of ranks.
    int tag;
    /// The cells' data. Sender and receiver both know its size beforehand.
    std::span<std::uint64_t> words;
};

/// The ranks that share a grid, as one of them sees the rest. Rank 0 leads.
class Team : public Interface {
public:
    virtual int rank() const = 0;
    virtual int size() const = 0;

    /// `send` and `receive` carry orders and their answers.
    virtual void send(int rank, const Message& message) = 0;
    virtual Message receive(int rank) = 0;

    /// Whether parcels travel slowly enough that a rank should compute while it waits.
    virtual bool parcelsAreSlow() const { return true; }
    /// Where a parcel of a GPU's cells should lie.
    virtual Residence parcelResidence() const { return Residence::Host; }
    /// The parcels travel, and must be left alone, until `finishExchange` returns.
    virtual void beginExchange(std::span<const Parcel> outgoing,
                               std::span<const Parcel> incoming) = 0;
    /// Keeps an exchange moving. Call it now and then before `finishExchange`.
    virtual void helpExchange() {}
    virtual void finishExchange() = 0;

    // Writes part of an existing file, while other ranks write other parts, and returns once the
    // bytes are on disk. This and `readAt` throw Error except in an MPI job.
    virtual void writeAt(const std::filesystem::path& /*path*/, Index /*offset*/,
                         std::span<const std::string> /*parts*/) {
        throw Error("these ranks share no files");
    }
    virtual std::string readAt(const std::filesystem::path& /*path*/, Index /*offset*/,
                               Index /*bytes*/) {
        throw Error("these ranks share no files");
    }
};

} // namespace tessera
