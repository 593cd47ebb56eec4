#pragma once

#include "kinds/stencils/compiler/program.h"

#include <map>
#include <set>
#include <string_view>
#include <vector>

namespace tessera::ready {

/// What the parts of a translation share. Nothing from the file enters the model's text but numbers
/// that were parsed and names from `freshName`.
class ModelDraft {
public:
    /// Throws InputError if a side of 1 comes before a longer one.
    ModelDraft(const Triple& size, Storage storage, Index chemicals);

    int dimensions() const { return dimensions_; }
    /// "f32" or "f64"
    std::string type() const { return std::string(nameOf(storage_)); }

    /// A name like the one wanted that is not yet in use, in the language or in the model.
    std::string freshName(std::string_view wanted);
    /// In Ready's words: a to z, aa, ab and so on.
    static std::string chemicalName(Index chemical);
    std::optional<Index> chemicalNamed(std::string_view name) const;
    /// The field of each chemical.
    const std::vector<std::string>& fields() const { return fields_; }

    /// These take Ready's name. A parameter past the language's limit becomes a constant.
    void addParameter(const std::string& name, double value);
    std::optional<std::string> parameterNamed(const std::string& name) const;

    /// Ready's coordinate, whose y points up, and the grid's size. They are 0 and 1 where the grid
    /// lacks the axis.
    std::string coordinate(int axis) const;
    std::string side(int axis) const;

    /// "name(arguments)". If the language lacks the function, `definitions` then has it.
    std::string call(const std::string& name, const std::vector<std::string>& arguments);
    /// The parameters and the functions.
    std::string definitions() const;

    void warn(const std::string& warning);
    const std::vector<std::string>& warnings() const { return warnings_; }

private:
    void define(std::string_view name);

    int dimensions_;
    Storage storage_;
    /// With the last number that was put after each.
    std::map<std::string, Index> names_;
    std::vector<std::string> fields_;
    std::map<std::string, std::string> parameters_;
    std::string parameterText_;
    std::set<std::string, std::less<>> defined_;
    std::string functionText_;
    std::vector<std::string> warnings_;
};

/// An ASCII letter, a digit or an underscore.
bool isNameLetter(char letter);

/// A function that a translation defines for itself, in the stencil language.
struct ExtraFunction {
    std::string_view name;
    /// What follows the name. {0} is the fields' type, {1} to {3} are Ready's coordinates, and {4}
    /// to {6} the grid's sides.
    std::string_view definition;
    std::vector<std::string_view> needs;
};

const std::vector<ExtraFunction>& extraFunctions();

} // namespace tessera::ready
