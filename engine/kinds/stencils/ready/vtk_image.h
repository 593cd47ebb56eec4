#pragma once

#include "base/byte_source.h"
#include "base/errors.h"
#include "fields/cell_array.h"

#include <pugixml.hpp>
#include <vector>

namespace tessera::ready {

/// A VTK XML ImageData file. Everything here throws InputError.
class VtkImage {
public:
    explicit VtkImage(const ByteSource& source);

    pugi::xml_node root() const { return document_.child("VTKFile"); }
    Triple size() const;
    /// The point arrays: one for each chemical, or one that interleaves them all.
    std::vector<pugi::xml_node> arrays() const;
    Index componentCount() const;
    Storage storage() const;
    /// Of each component, with the rows in reverse order.
    std::vector<Cells> cellsFromTop() const;

private:
    std::string decoded(pugi::xml_node array, Index bytes) const;

    pugi::xml_document document_;
    /// Appended data that is not base64 is not XML either.
    std::optional<std::string> rawData_;
};

/// It must be within a float's range. `what` names it to the user.
double realIn(std::string_view text, std::string_view what);
double realAttribute(pugi::xml_node node, const char* name);

} // namespace tessera::ready
