#pragma once

#include "distribute/teams/team.h"

#include <mpi.h>

namespace tessera {

/// The ranks of an MPI job. It starts and ends MPI, so a process has one. A failure to communicate
/// ends the whole job, as MPI does by default; one with a file throws Error.
class MpiTeam final : public Team {
public:
    MpiTeam();
    ~MpiTeam() override;

    int rank() const override { return rank_; }
    int size() const override { return size_; }
    /// This rank's number among the ranks on the same machine, and how many those are.
    int localRank() const { return localRank_; }
    int localSize() const { return localSize_; }

    void send(int rank, const Message& message) override;
    Message receive(int rank) override;
    Residence parcelResidence() const override { return parcelResidence_; }
    void beginExchange(std::span<const Parcel> outgoing, std::span<const Parcel> incoming) override;
    void helpExchange() override;
    void finishExchange() override;
    void writeAt(const std::filesystem::path& path, Index offset,
                 std::span<const std::string> parts) override;
    std::string readAt(const std::filesystem::path& path, Index offset, Index bytes) override;

private:
    int rank_ = 0;
    int size_ = 1;
    int localRank_ = 0;
    int localSize_ = 1;
    Residence parcelResidence_ = Residence::Host;
    std::vector<MPI_Request> requests_;
};

} // namespace tessera
