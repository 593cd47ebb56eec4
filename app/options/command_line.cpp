#include "options/command_line.h"

#include "base/choice.h"
#include "base/log.h"
#include "distribute/backends.h"

#include <CLI/CLI.hpp>

namespace tessera {
namespace {

Command::Handler ofOption(const std::string& option, Command::Handler handle) {
    return [option, handle = std::move(handle)](const std::string& text) {
        naming(option, [&] { handle(text); });
    };
}

CLI::App& withVerboseFlag(CLI::App& app) {
    app.add_flag_callback("--verbose", echoLog, "Print the log to standard error");
    return app;
}

template <class Number> Number numberFrom(const std::string& text, std::string_view expected) {
    const auto value = parseNumber<Number>(trimmed(text));
    if (!value) {
        throw InputError(fmt::format("expected {}, not {}", expected, inQuotes(text)));
    }
    return *value;
}

double parseShare(const std::string& text) {
    const std::string_view digits = trimmed(text);
    const bool percent = digits.ends_with('%');
    const double share =
        parseNumber<double>(trimmed(digits.substr(0, digits.size() - (percent ? 1 : 0))))
            .value_or(-1) /
        (percent ? 100 : 1);
    if (share >= 0 && share <= 1) {
        return share;
    }
    throw InputError("expected a share from 0 to 1, such as 0.8 or 80%, not " + inQuotes(text));
}

} // namespace

Execution ExecutionOptions::execution() const {
    if (!backend) {
        return fastest(settings);
    }
    Execution named = settings;
    named.backend = *backend;
    return named;
}

Command Command::subcommand(const std::string& name, const std::string& help,
                            std::function<void()> run) {
    app_->require_subcommand(0, 1);
    return Command(withVerboseFlag(*app_->add_subcommand(name, help)->callback(std::move(run))));
}

void Command::flag(const std::string& name, bool& value, const std::string& help) {
    app_->add_flag(name, value, help);
}

void Command::option(const std::string& name, const std::string& placeholder,
                     const std::string& help, Handler handle) {
    app_->add_option_function<std::string>(name, ofOption(name, std::move(handle)), help)
        ->type_name(placeholder);
}

void Command::list(const std::string& name, const std::string& placeholder, const std::string& help,
                   Handler handle) {
    const auto each =
        [one = ofOption(name, std::move(handle))](const std::vector<std::string>& texts) {
            std::for_each(texts.begin(), texts.end(), one);
        };
    app_->add_option_function<std::vector<std::string>>(name, each, help)
        ->delimiter(',')
        ->type_name(placeholder);
}

void Command::repeatable(const std::string& name, const std::string& placeholder,
                         const std::string& help, Handler handle) {
    list(name, placeholder, help, std::move(handle));
    app_->get_option(name)->allow_extra_args(false)->delimiter('\0');
}

void Command::sourceArgument(ModelOptions& options) {
    option("pattern", "FILE|NAME",
           "A file, a shipped pattern or model, or an apgcode; without one, a soup",
           [&](const std::string& text) { options.source = text; });
}

void Command::soupOptions(ModelOptions& options) {
    option("--rule", "RULE", "A rule, its name or a .rule file (default B3/S23)",
           [&](const std::string& text) { options.rule = text; });
    option(
        "--edges", "KIND",
        "torus (a soup's default), plane, open, klein, cross-surface or sphere; for fields, noflux",
        [&](const std::string& text) { options.edges = text; });
    option("--random", "DENSITY", "The soup's share of live cells (default 0.5)",
           [&](const std::string& text) {
               options.density = numberFrom<double>(text, "a number from 0 to 1, such as 0.35");
           });
    option("--seed", "N", "Of the soup, or of a model's random() (default 1)",
           [&](const std::string& text) {
               options.seed = numberFrom<std::uint64_t>(text, "a whole number from 0 to 2^64 - 1");
           });
}

void Command::modelOptions(ModelOptions& options) {
    sourceArgument(options);
    option("--size", "WxH[xD]", "The grid's size (a soup's default is 1024x1024)",
           [&](const std::string& text) { options.size = text; });
    soupOptions(options);
    parameterOptions(options);
    repeatable("--start", "FIELD=FILE",
               "Start a field, or a program's input, from a .npy array or a PNG image; a field "
               "also from .vti, and at a corner with FILE@X,Y",
               [&](const std::string& text) {
                   options.starts.push_back(assignmentIn(text, "u=start.npy"));
               });
}

void Command::parameterOptions(ModelOptions& options) {
    repeatable(
        "--set", "NAME=VALUE", "A stencil model's parameter, a program's input, or factor's x",
        [&](const std::string& text) {
            const auto [name, value] = assignmentIn(text, "feed=0.04");
            const std::string word = lowerCase(value);
            const bool isTruth = word == "true" || word == "false";
            options.parameters.emplace_back(name, isTruth ? static_cast<double>(word == "true")
                                                          : numberFrom<double>(value, "a number"));
        });
    app_->get_option("--set")->delimiter(',');
    for (const Kind* kind : kinds()) {
        for (const Kind::Option& own : kind->facts().options) {
            if (!own.isOutput && app_->get_option_no_throw(own.name) == nullptr) {
                option(own.name, own.placeholder, own.help,
                       [&](const std::string& text) { options.declared[own.name] = text; });
            }
        }
    }
}

void Command::tuningOptions(Execution& execution) {
    option("--algorithm", "NAME", "auto (the default), or for automata dense, tiles or hash",
           [&](const std::string& text) {
               execution.algorithm = lowerCase(text) == "auto" ? "" : lowerCase(text);
           });
    option("--schedule", "static|dynamic",
           fmt::format("How openmp shares out work (default {})", nameOf(execution.schedule)),
           [&](const std::string& text) {
               execution.schedule = parseChoice("schedule", text, kSchedules);
           });
    option("--instruction-set", "sse2|avx2|avx512", "For serial and openmp (default: the widest)",
           [&](const std::string& text) {
               execution.instructionSet = parseChoice("instruction set", text, kInstructionSets);
           });
    option("--memory", "SIZE", "The most memory for hash, as in 2G (default: half of what is free)",
           [&](const std::string& text) { execution.memory = parseBytes(text); });
    option("--device-memory", "SIZE",
           "The most GPU memory for the grid, as in 256M; a larger one is streamed",
           [&](const std::string& text) { execution.deviceMemory = parseBytes(text); });
}

void Command::executionOptions(ExecutionOptions& options) {
    option("--backend", "NAME", "auto (the default), " + namesOf(kBackends),
           [&](const std::string& text) {
               if (lowerCase(text) != "auto") {
                   options.backend = parseChoice("backend", text, kBackends);
               }
           });
    option("--threads", "N", "For openmp", [&](const std::string& text) {
        options.settings.threads = static_cast<int>(parseCount(text, 1, kThreadLimit));
        options.settings.cluster.threads = options.settings.threads;
    });
    tuningOptions(options.settings);
}

void Command::sharingOptions(Execution& execution) {
    deviceOptions(execution);
    option("--ranks", "N", "For mpi (default: one for each core, or each GPU)",
           [&](const std::string& text) {
               execution.cluster.ranks = static_cast<int>(parseCount(text, 1, kRankLimit));
           });
}

void Command::deviceOptions(Execution& execution) {
    option("--split", "SHARE", "For hybrid: pin the GPUs' share, from 0 to 1 or as in 80%",
           [&](const std::string& text) { execution.split = parseShare(text); });
    option("--devices", "NAME,...", "For hybrid (default: cuda for each GPU, then openmp)",
           [&](const std::string& text) {
               for (const std::string& name : CLI::detail::split(text, ',')) {
                   execution.devices.push_back(parseChoice("device", name, kDeviceBackends));
               }
               if (std::ssize(execution.devices) > kThreadLimit) {
                   throw InputError(fmt::format("the limit is {} devices", kThreadLimit));
               }
           });
    option("--rank-backend", "NAME", "For mpi: what each rank runs (default serial)",
           [&](const std::string& text) {
               execution.cluster.backend = parseChoice("backend", text, kDeviceBackends);
           });
    option("--launcher", "COMMAND",
           "For mpi: what starts the ranks, such as srun (default: mpirun)",
           [&](const std::string& text) { execution.cluster.launcher = text; });
}

void Command::noSkipFlag(Execution& execution) {
    app_->add_flag_callback(
        "--no-skip", [&] { execution.skip = false; },
        "Compute every cell, also where the grid is empty or has settled");
}

Index parseCount(const std::string& text, Index least, Index most) {
    const auto value = parseNumber<Index>(trimmed(text));
    if (!value || *value < least || *value > most) {
        const bool limited = most < std::numeric_limits<Index>::max();
        throw InputError(fmt::format("expected a whole number from {} to {}, not {}", least,
                                     limited ? std::to_string(most) : "2^63 - 1", inQuotes(text)));
    }
    return *value;
}

std::pair<std::string, std::string> assignmentIn(const std::string& text,
                                                 std::string_view example) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos) {
        throw InputError(
            fmt::format("expected a name and a value, as in {}, not {}", example, inQuotes(text)));
    }
    return {std::string(trimmed(text.substr(0, equals))), text.substr(equals + 1)};
}

Index parseLargeCount(const std::string& text, Index least, Index most) {
    return parseCount(parseGeneration(text).digits(), least, most);
}

BigCount parseGeneration(const std::string& text) {
    const std::size_t sign = text.find_first_of("eE^");
    const std::string lead(trimmed(text.substr(0, sign)));
    const auto exponent =
        parseNumber<unsigned>(trimmed(sign != std::string::npos ? text.substr(sign + 1) : "0"));
    const bool isPower = sign != std::string::npos && text[sign] == '^';
    if (!BigCount::parse(lead) || !exponent ||
        *exponent * (isPower ? lead.size() : 1) > BigCount::kMostDigits - lead.size()) {
        throw InputError("expected a whole number from 0, such as 500, 1e9 or 2^40, not " +
                         inQuotes(text));
    }
    mpz_class power;
    mpz_pow_ui(power.get_mpz_t(), mpz_class(isPower ? lead : "10", 10).get_mpz_t(), *exponent);
    return BigCount(power * mpz_class(isPower ? "1" : lead, 10));
}

double parseSeconds(const std::string& text, double most) {
    const double seconds = parseNumber<double>(trimmed(text)).value_or(0);
    if (seconds > 0 && seconds <= most) {
        return seconds;
    }
    const bool limited = most < std::numeric_limits<double>::max();
    throw InputError(fmt::format("expected a number of seconds above 0{}, such as 0.5, not {}",
                                 limited ? fmt::format(" and up to {}", most) : "",
                                 inQuotes(text)));
}

int runProgram(const std::string& program, const std::string& about, int argc, char** argv,
               const std::function<void(Command)>& declare, const std::function<int()>& run) {
    const auto fail = [&](std::string_view message, int status) {
        std::cerr << program << ": " << message << '\n';
        return status;
    };
    try {
        CLI::App app(about, program);
        app.set_version_flag("--version", program + " " TESSERA_VERSION);
        declare(Command(withVerboseFlag(app)));
        try {
            app.parse(argc, argv);
        } catch (const CLI::ParseError& error) {
            return app.exit(error) == 0 ? 0 : kExitBadInput;
        }
        if (app.get_require_subcommand_max() > 0 && app.get_subcommands().empty()) {
            std::cerr << app.help();
            return kExitBadInput;
        }
        return run ? run() : 0;
    } catch (const InputError& error) {
        return fail(error.what(), kExitBadInput);
    } catch (const std::exception& error) {
        return fail(causeOf(error), kExitFailure);
    }
}

} // namespace tessera
