#pragma once

// The engine's whole public interface: the only header that is installed.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

namespace tessera {

/// A simulation that can move between backends. Failures throw std::runtime_error with a message
/// for the user. One thread uses it at a time.
class __attribute__((visibility("default"))) Experiment {
public:
    /// Each option has the same spelling and the same default as in `tessera-cli run`.
    struct Options {
        /// A file, a shipped pattern or an apgcode. Without one, the grid is a random soup.
        std::optional<std::string> pattern;
        std::optional<std::string> rule;
        std::optional<std::string> size;
        std::optional<std::string> edges;
        std::optional<double> density;
        std::optional<std::uint64_t> seed;
        std::string backend = "auto";
    };

    explicit Experiment(const Options& options);
    Experiment(Experiment&& other) noexcept;
    Experiment& operator=(Experiment&& other) noexcept;
    ~Experiment();

    void advance(std::int64_t steps);
    /// Keeps every cell and the generation. If it throws, nothing has changed.
    void switchBackend(const std::string& backend);
    std::string backend() const;

    std::int64_t generation() const;
    std::int64_t population() const;
    /// A hash of the cells, which is the same on every backend.
    std::uint64_t checksum() const;

    /// Cells outside the grid read as dead, and writes to them are ignored.
    bool cell(std::int64_t x, std::int64_t y) const;
    void setCell(std::int64_t x, std::int64_t y, bool alive);
    /// For rules with more than two states. State 0 is dead.
    int state(std::int64_t x, std::int64_t y) const;
    void setState(std::int64_t x, std::int64_t y, int state);
    /// Writes the file atomically, in the format that its extension names, or else as RLE.
    void save(const std::string& path) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace tessera
