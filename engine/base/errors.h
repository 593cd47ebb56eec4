#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>

namespace tessera {

/// A failure whose message is written for the user.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The user's file, option or request is at fault. Programs exit with status 2.
class InputError : public Error {
public:
    using Error::Error;
};

/// The state does not fit the memory that there is, on the host or a device. Too much was asked
/// for, so programs exit as for any InputError.
class MemoryError : public InputError {
public:
    using InputError::InputError;
};

/// A backend cannot run the model on this machine: no device, or no compiler.
class UnavailableError : public Error {
public:
    using Error::Error;
};

/// A step, or a report, met a value that is undefined: NaN in a field, say, or a division by zero.
class BlowUpError : public Error {
public:
    BlowUpError(const std::string& message, std::optional<std::int64_t> spoiltStep)
        : Error(message), step(spoiltStep) {}

    /// The step that failed and spoilt the state. Unset for a report, which spoils nothing.
    std::optional<std::int64_t> step;
};

/// A device failed, and the state it held is gone.
class DeviceError : public Error {
public:
    using Error::Error;
};

/// Unwinds a job that the user has cancelled.
class Cancelled : public Error {
public:
    Cancelled() : Error("it was cancelled") {}
};

/// An exception's message, in words for the user.
inline std::string causeOf(const std::exception& error) {
    return dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? "out of memory" : error.what();
}

/// Runs `action`, and puts "`subject`: " before the message of any InputError.
template <class Action> auto naming(const std::string& subject, const Action& action) {
    try {
        return action();
    } catch (const InputError& error) {
        throw InputError(subject + ": " + error.what());
    }
}

} // namespace tessera
