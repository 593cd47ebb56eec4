#pragma once

#include <stdexcept>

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

/// A backend cannot run the model on this machine: no device, or no compiler.
class UnavailableError : public Error {
public:
    using Error::Error;
};

/// A step gave NaN or infinity. The state is of no more use.
class BlowUpError : public Error {
public:
    using Error::Error;
};

/// A device failed, and the state it held is gone.
class DeviceError : public Error {
public:
    using Error::Error;
};

} // namespace tessera
