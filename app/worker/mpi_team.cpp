#include "worker/mpi_team.h"

#include "base/stopwatch.h"

#include <fmt/format.h>
#if __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

#include <thread>

namespace tessera {
namespace {

/// Parcels have the tags below this.
constexpr int kOrderTag = 100;
/// MPI counts in `int`, so parcels go in parts of this many words.
constexpr std::size_t kLongestPart = std::size_t{1} << 26U;

void checkMpi(int result, std::string_view action = "communicate") {
    if (result != MPI_SUCCESS) {
        std::string text(MPI_MAX_ERROR_STRING, '\0');
        int length = 0;
        text.resize(MPI_Error_string(result, text.data(), &length) == MPI_SUCCESS ? length : 0);
        throw Error(fmt::format("MPI cannot {}: {}", action, text));
    }
}

int mpiCount(std::size_t count) {
    if (count > std::numeric_limits<int>::max()) {
        throw Error("a message between ranks passes the limit of 2 GiB");
    }
    return static_cast<int>(count);
}

/// Calls `post(words, count)` for each part.
template <class Post> void inParts(std::span<std::uint64_t> words, const Post& post) {
    for (std::size_t first = 0; first < words.size(); first += kLongestPart) {
        post(&words[first], mpiCount(std::min(kLongestPart, words.size() - first)));
    }
}

#ifdef OMPI_HAVE_MPI_EXT_CUDA
/// Open MPI 4 claims support that has been switched off, as conda-forge's is by default, and would
/// then crash. So its setting is read too.
bool isCudaAware() {
    if (MPIX_Query_cuda_support() == 0) {
        return false;
    }
    int provided = 0;
    checkMpi(MPI_T_init_thread(MPI_THREAD_FUNNELED, &provided), "read its settings");
    int index = 0;
    int count = 0;
    MPI_T_cvar_handle setting{};
    // Releases differ on its type. Either fits, and is zero for false.
    std::uint64_t enabled = 1;
    if (MPI_T_cvar_get_index("opal_cuda_support", &index) == MPI_SUCCESS &&
        MPI_T_cvar_handle_alloc(index, nullptr, &setting, &count) == MPI_SUCCESS) {
        enabled = 0;
        checkMpi(MPI_T_cvar_read(setting, &enabled), "read its settings");
        checkMpi(MPI_T_cvar_handle_free(&setting));
    }
    checkMpi(MPI_T_finalize());
    return enabled != 0;
}
#else
bool isCudaAware() {
    return false;
}
#endif

class MpiFile : Pinned {
public:
    MpiFile(const std::filesystem::path& path, int mode)
        : action_((mode == MPI_MODE_RDONLY ? "read " : "write ") + path.string()) {
        check(MPI_File_open(MPI_COMM_SELF, path.c_str(), mode, MPI_INFO_NULL, &file_));
    }
    /// Whoever wrote has synced, and so has heard of any failure.
    ~MpiFile() { MPI_File_close(&file_); }

    MPI_File get() const { return file_; }
    void check(int result) const { checkMpi(result, action_); }
    /// A full disk, or a short file, shows only in the count.
    void requireAll(const MPI_Status& status, std::size_t bytes) const {
        int count = 0;
        check(MPI_Get_count(&status, MPI_BYTE, &count));
        if (count != mpiCount(bytes)) {
            throw Error(
                fmt::format("cannot {}: only {} of {} bytes went through", action_, count, bytes));
        }
    }

private:
    std::string action_;
    MPI_File file_ = MPI_FILE_NULL;
};

} // namespace

MpiTeam::MpiTeam() {
    int provided = 0;
    checkMpi(MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided), "start");
    checkMpi(MPI_Comm_rank(MPI_COMM_WORLD, &rank_));
    checkMpi(MPI_Comm_size(MPI_COMM_WORLD, &size_));
    MPI_Comm machine = MPI_COMM_NULL;
    checkMpi(
        MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &machine));
    checkMpi(MPI_Comm_rank(machine, &localRank_));
    checkMpi(MPI_Comm_size(machine, &localSize_));
    checkMpi(MPI_Comm_free(&machine));
    parcelResidence_ = isCudaAware() ? Residence::Device : Residence::Host;
}

MpiTeam::~MpiTeam() {
    MPI_Finalize();
}

void MpiTeam::send(int rank, const Message& message) {
    checkMpi(MPI_Send(message.bytes().data(), mpiCount(message.bytes().size()), MPI_BYTE, rank,
                      kOrderTag, MPI_COMM_WORLD));
}

Message MpiTeam::receive(int rank) {
    // MPI would spin for as long as it takes. This sleeps for a small part of the wait so far.
    constexpr double kSpinSeconds = 2e-3;
    constexpr double kLongestNap = 2e-3;
    const Stopwatch waited;
    MPI_Status status{};
    for (int arrived = 0; arrived == 0;) {
        if (const double seconds = waited.seconds(); seconds > kSpinSeconds) {
            std::this_thread::sleep_for(
                std::chrono::duration<double>(std::min(seconds / 50, kLongestNap)));
        }
        checkMpi(MPI_Iprobe(rank, kOrderTag, MPI_COMM_WORLD, &arrived, &status));
    }
    int count = 0;
    checkMpi(MPI_Get_count(&status, MPI_BYTE, &count));
    std::string bytes(count, '\0');
    checkMpi(MPI_Recv(bytes.data(), count, MPI_BYTE, rank, kOrderTag, MPI_COMM_WORLD,
                      MPI_STATUS_IGNORE));
    return Message(std::move(bytes));
}

void MpiTeam::beginExchange(std::span<const Parcel> outgoing, std::span<const Parcel> incoming) {
    for (const Parcel& parcel : incoming) {
        inParts(parcel.words, [&](std::uint64_t* words, int count) {
            checkMpi(MPI_Irecv(words, count, MPI_UINT64_T, parcel.rank, parcel.tag, MPI_COMM_WORLD,
                               &requests_.emplace_back()));
        });
    }
    for (const Parcel& parcel : outgoing) {
        inParts(parcel.words, [&](const std::uint64_t* words, int count) {
            checkMpi(MPI_Isend(words, count, MPI_UINT64_T, parcel.rank, parcel.tag, MPI_COMM_WORLD,
                               &requests_.emplace_back()));
        });
    }
}

void MpiTeam::helpExchange() {
    int done = 0;
    checkMpi(MPI_Testall(mpiCount(requests_.size()), requests_.data(), &done, MPI_STATUSES_IGNORE));
}

void MpiTeam::finishExchange() {
    checkMpi(MPI_Waitall(mpiCount(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE));
    requests_.clear();
}

void MpiTeam::writeAt(const std::filesystem::path& path, Index offset,
                      std::span<const std::string> parts) {
    const MpiFile file(path, MPI_MODE_WRONLY);
    for (const std::string& part : parts) {
        MPI_Status status{};
        file.check(MPI_File_write_at(file.get(), offset, part.data(), mpiCount(part.size()),
                                     MPI_BYTE, &status));
        file.requireAll(status, part.size());
        offset += std::ssize(part);
    }
    file.check(MPI_File_sync(file.get()));
}

std::string MpiTeam::readAt(const std::filesystem::path& path, Index offset, Index bytes) {
    const MpiFile file(path, MPI_MODE_RDONLY);
    std::string text(bytes, '\0');
    MPI_Status status{};
    file.check(MPI_File_read_at(file.get(), offset, text.data(), mpiCount(text.size()), MPI_BYTE,
                                &status));
    file.requireAll(status, text.size());
    return text;
}

} // namespace tessera
