#pragma once

#include "model/capabilities.h"
#include "options/command_line.h"
#include "picture/recording.h"

namespace tessera {

struct OutputOptions {
    std::vector<std::string> outs;
    std::vector<std::string> figures;
    std::optional<std::string> record;
    std::optional<std::filesystem::path> checkpoint;
    std::optional<std::filesystem::path> series;
    /// The files that kinds' own options name, such as --carpet.
    std::map<std::string, std::filesystem::path> extras;
    std::optional<BigCount> every;
    /// These say what to show of a model without states.
    ViewRequest view;
    std::optional<ColourMap> colours;
    std::optional<ValueRange> range;
    std::optional<double> level;
    std::optional<double> opacity;
    /// The settings for a recording, except its path.
    Recording recording;
    enum class Follow { Fit, Ship };
    std::optional<Follow> follow;
    bool onePeriod = false;
    bool colourBar = false;

    void declare(Command& command);
    /// Throws InputError if two outputs are one file, or one would replace an input with something
    /// of another meaning.
    void requireApartFrom(const ModelOptions& inputs) const;
    /// Works out what --follow, --keyframe and --one-period mean for this pattern, and puts that in
    /// `recording`. Throws InputError if they do not suit it, or each other.
    void planCamera(const Scenario& scenario);

private:
    void declareView(Command& command);
    void declareCamera(Command& command);
};

/// A file name that may hold one %d or %0Nd for the generation.
class NumberedPath {
public:
    explicit NumberedPath(const std::string& pattern);

    bool numbered() const { return digits_.has_value(); }
    std::filesystem::path at(const BigCount& generation) const;
    /// Whether it is this file at any generation.
    bool mayName(const std::filesystem::path& file) const;

private:
    std::string before_;
    std::optional<int> digits_;
    std::string after_;
};

} // namespace tessera
