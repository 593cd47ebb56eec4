#pragma once

#include "model/kind.h"

#include <limits>

// NOLINTNEXTLINE(readability-identifier-naming)
namespace CLI {
class App;
} // namespace CLI

namespace tessera {

inline constexpr int kExitFailure = 1;
inline constexpr int kExitBadInput = 2;

/// How the user would like a model run, as typed.
struct ExecutionOptions {
    /// Unset for `auto`.
    std::optional<Backend> backend;
    /// All other settings. The backend within them is ignored.
    Execution settings;

    /// Asks the machine for its fastest backend if none was named.
    Execution execution() const;
};

/// The options of a program or a subcommand. The variables must outlive the parse.
class Command {
public:
    /// Given an option's text. Throws InputError to refuse it.
    using Handler = std::function<void(const std::string&)>;

    explicit Command(CLI::App& app) : app_(&app) {}

    Command subcommand(const std::string& name, const std::string& help, std::function<void()> run);
    void flag(const std::string& name, bool& value, const std::string& help);
    void option(const std::string& name, const std::string& placeholder, const std::string& help,
                Handler handle);
    /// Takes several values, with commas between them.
    void list(const std::string& name, const std::string& placeholder, const std::string& help,
              Handler handle);
    /// May be given several times, with one value each.
    void repeatable(const std::string& name, const std::string& placeholder,
                    const std::string& help, Handler handle);

    void sourceArgument(ModelOptions& options);
    /// Declares the options for a soup, except its size.
    void soupOptions(ModelOptions& options);
    /// --set, and those that the kinds declare, but for any that the command has already.
    void parameterOptions(ModelOptions& options);
    void modelOptions(ModelOptions& options);
    /// The schedule, the instruction set and the limit on GPU memory.
    void tuningOptions(Execution& execution);
    void executionOptions(ExecutionOptions& options);
    /// For `hybrid` and `mpi`.
    void sharingOptions(Execution& execution);
    /// Declares `sharingOptions`, except the number of ranks.
    void deviceOptions(Execution& execution);
    void noSkipFlag(Execution& execution);

private:
    CLI::App* app_;
};

/// In decimal, and within the bounds, or it throws InputError.
Index parseCount(const std::string& text, Index least,
                 Index most = std::numeric_limits<Index>::max());
/// Of any size, from 0. It may also be written as 1e9 or 2^40.
BigCount parseGeneration(const std::string& text);
/// A count that may be written as a generation is.
Index parseLargeCount(const std::string& text, Index least,
                      Index most = std::numeric_limits<Index>::max());
/// The two sides of NAME=VALUE. Throws InputError, which gives the example.
std::pair<std::string, std::string> assignmentIn(const std::string& text, std::string_view example);
/// Reads a positive number of seconds, which may have a fraction. Throws InputError.
double parseSeconds(const std::string& text, double most = std::numeric_limits<double>::max());

/// Parses the arguments, runs the subcommand that they name, if any, and then `run`. Prints any
/// error, and returns the exit status.
int runProgram(const std::string& program, const std::string& about, int argc, char** argv,
               const std::function<void(Command)>& declare, const std::function<int()>& run = {});

} // namespace tessera
