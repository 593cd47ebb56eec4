#pragma once

#include "base/byte_source.h"
#include "base/errors.h"
#include "fields/field_files.h"

#include <pugixml.hpp>
#include <vector>

namespace tessera::ready {

/// In the order of Storage. VTK has no halves.
inline constexpr std::array<std::string_view, 5> kVtkTypes{"UInt8", "Int32", "Int64", "Float32",
                                                           "Float64"};

/// A VTK XML ImageData file. Everything here throws InputError.
class VtkImage {
public:
    explicit VtkImage(const ByteSource& source, Index mostBytes = Index{256} << 20U);

    pugi::xml_node root() const { return document_.child("VTKFile"); }
    Triple size() const;
    /// The point arrays: one for each chemical, or one that interleaves them all.
    std::vector<pugi::xml_node> arrays() const;
    Index componentCount() const;
    Storage storage() const;
    /// Of each component, with the rows in reverse order.
    std::vector<Cells> cellsFromTop() const;
    /// The point arrays with these names, one after another and with the top row first. If the file
    /// has only one, that serves for any one name.
    FieldArray arraysNamed(const std::vector<std::string>& names) const;

private:
    std::string decoded(pugi::xml_node array, Index bytes) const;
    std::vector<Cells> cellsFromTop(pugi::xml_node array) const;
    pugi::xml_node pointData() const {
        return root().child("ImageData").child("Piece").child("PointData");
    }

    pugi::xml_document document_;
    /// Appended data that is not base64 is not XML either.
    std::optional<std::string> rawData_;
};

/// It must be within a float's range. `what` names it to the user.
double realIn(std::string_view text, std::string_view what);
double realAttribute(pugi::xml_node node, const char* name);

} // namespace tessera::ready
