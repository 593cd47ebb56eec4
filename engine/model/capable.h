#pragma once

#include "base/errors.h"
#include "base/pinned.h"

namespace tessera {

/// A model or a simulation. Callers ask what it can do, with the classes of capabilities.h. Only a
/// kind's own code asks for that kind's classes.
class Capable : public Interface {
public:
    /// This object as an `Able`, or null if it lacks that capability.
    template <class Able> const Able* as() const { return dynamic_cast<const Able*>(this); }
    template <class Able> Able* as() { return dynamic_cast<Able*>(this); }

    /// Like `as`, but throws InputError: a request may arrive after another model was opened.
    template <class Able> const Able& expect() const { return orRefused(as<Able>()); }
    template <class Able> Able& expect() { return orRefused(as<Able>()); }

private:
    template <class Able> static Able& orRefused(Able* found) {
        return found != nullptr ? *found : throw InputError("that does not apply to this model");
    }
};

} // namespace tessera
