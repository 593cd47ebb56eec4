#pragma once

#include "kinds/arrays/compiler/program.h"

namespace tessera::array {

/// By name, with or without packages.
using Settings = std::map<std::string, double>;

/// Reads and checks a Modelica file. `constants` replace the values of its scalar constants.
/// Throws InputError.
Program lower(const SourceText& source, const Settings& constants = {});

/// Converts a user's number to a cell of this type. Throws InputError if the type cannot hold it.
Cell cellFrom(double number, Type type, std::string_view name);

/// Whether `typed` is the name, perhaps without its outer packages.
bool answersTo(std::string_view name, std::string_view typed);

} // namespace tessera::array
