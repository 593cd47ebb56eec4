#pragma once

#include "kinds/arrays/modelica/lowering.h"
#include "model/capabilities.h"

namespace tessera {
namespace array {

/// An array in host memory, outside any program.
struct Table {
    Type type = Type::Real;
    std::vector<Index> shape;
    std::vector<Cell> cells;
};

/// From a .npy file or a PNG image. Throws InputError.
std::shared_ptr<const Table> readTable(const std::filesystem::path& path);

/// All that it takes to make a model again.
struct Recipe {
    /// For messages.
    std::string name;
    std::string text;
    /// The function to run. When empty, it is the last one that no other function calls.
    std::string call;
    /// The values of scalar inputs and of constants.
    Settings settings;
    /// The values of array inputs, by name.
    std::map<std::string, std::shared_ptr<const Table>> starts;

    /// Sets the input n. Throws InputError unless all sides are the same.
    void setSize(const std::vector<Index>& sides);
};

/// An array that can be shown and saved, while its function runs.
struct Shown {
    /// The variable's name, with "function." before it unless it is in the function being run.
    std::string name;
    Index function;
    Index variable;
    Index rank;
    bool isOutput;
};

} // namespace array

const Kind& arraysKind();

/// One function of a ParModelica program, with its inputs. Its simulations are ArraySimulations.
class ArrayModel final : public Model, public Layered, public SourceCode, public Resizable {
public:
    /// Throws InputError. An input without a value is not reported until the first step.
    explicit ArrayModel(array::Recipe recipe);

    /// Its `call` is the function's whole name.
    const array::Recipe& recipe() const { return recipe_; }
    const std::shared_ptr<const array::Program>& program() const { return program_; }
    const array::Signature& signature() const { return signature_; }
    /// The value that a scalar input was given, or that it takes from a given array's size.
    std::optional<array::Cell> valueOf(const array::Signature::Input& input) const;
    /// Whether the function may reach such an instruction.
    bool uses(array::Instruction::Kind kind) const;
    /// With another function or text, and those of the inputs that still suit it.
    std::shared_ptr<const ArrayModel> calling(std::string call, std::string text) const;
    /// A copy that goes on past a division by zero and the like. See Program::avoidableChecks.
    std::shared_ptr<const ArrayModel> unchecked() const;

    /// A FieldView's layer is one of these. The outputs come first.
    const std::vector<array::Shown>& shown() const { return shown_; }

    std::string name() const override { return signature_.name; }
    std::string about() const override;
    /// Its input n, if that was set.
    std::vector<Index> sides() const override;
    Region frameOf(const FieldView& view) const override;
    Keys keys() const override;
    Keys keysOfState(const Simulation& simulation) const override;
    /// The arrays that it starts from.
    void saveInputs(const RecordSink& sink) const override;
    std::vector<Format> formats() const override;

    std::vector<std::string> layerNames() const override;
    FieldView viewFor(const ViewRequest& request) const override;
    FieldView suited(FieldView view) const override;
    void requireLayer(Index layer, bool atEnd) const override;
    Index firstSubscript() const override { return 1; }

    Language language() const override;
    const std::string& text() const override { return recipe_.text; }
    std::shared_ptr<const Model> edited(const std::string& text) const override {
        return calling(name(), text);
    }
    /// The same for every backend, with every check in place.
    std::string kernelText(Backend backend) const override;

    std::vector<Index> sidesToSweep() const override;
    Scenario resized(const std::vector<Index>& sides) const override;

private:
    std::unique_ptr<Simulation> makeOnDevice(const Execution& execution) const override;
    /// For arrays, `hybrid` shares out matrix products instead of a grid.
    std::unique_ptr<Simulation> makeShared(const Execution& execution,
                                           const Interrupt& /*interrupt*/) const override {
        return makeOnDevice(execution);
    }
    void applySettings();
    void checkStarts() const;
    void listShown();

    array::Recipe recipe_;
    std::shared_ptr<const array::Program> program_;
    array::Signature signature_;
    std::vector<array::Shown> shown_;
};

} // namespace tessera
