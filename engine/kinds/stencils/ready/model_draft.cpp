#include "kinds/stencils/ready/model_draft.h"

#include "kinds/stencils/kernels/call.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>

namespace tessera::ready {
namespace {

constexpr const char* kLanguageWords =
    "model about grid edges param preset const function field step report stop show when every "
    "red black in along staggered let if then else for and or not x y z width height depth pi "
    "abs sqrt floor min max clamp div mod exp log pow sin cos tanh f32 f64 int laplacian ddx ddy "
    "ddz sum product random";

} // namespace

bool isNameLetter(char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
           (letter >= '0' && letter <= '9') || letter == '_';
}

ModelDraft::ModelDraft(const Triple& size, Storage storage, Index chemicals)
    : dimensions_(1 + (size[1] > 1 ? 1 : 0) + (size[2] > 1 ? 1 : 0)), storage_(storage) {
    if ((size[0] == 1 && dimensions_ > 1) || (size[1] == 1 && size[2] > 1)) {
        throw InputError(
            fmt::format("the size {} has a side of 1 before a longer one", fmt::join(size, "x")));
    }
    std::istringstream words(kLanguageWords);
    for (std::string word; words >> word;) {
        names_[word] = 1;
    }
    for (const ExtraFunction& function : extraFunctions()) {
        names_[std::string(function.name)] = 1;
    }
    for (Index chemical = 0; chemical < chemicals; ++chemical) {
        fields_.push_back(freshName(chemicalName(chemical)));
    }
}

std::string ModelDraft::freshName(std::string_view wanted) {
    constexpr std::size_t kLongestStem = 80;
    std::string stem(wanted.substr(0, kLongestStem));
    std::ranges::replace_if(stem, std::not_fn(isNameLetter), '_');
    if (stem.empty() || stem.front() <= '9') {
        stem.insert(stem.begin(), '_');
    }
    std::string name = stem;
    while (!names_.emplace(name, 1).second) {
        name = fmt::format("{}_{}", stem, ++names_[stem]);
    }
    return name;
}

std::string ModelDraft::chemicalName(Index chemical) {
    constexpr Index kLetters = 26;
    return (chemical < kLetters ? "" : chemicalName(chemical / kLetters - 1)) +
           static_cast<char>('a' + chemical % kLetters);
}

std::optional<Index> ModelDraft::chemicalNamed(std::string_view name) const {
    for (Index chemical = 0; chemical < std::ssize(fields_); ++chemical) {
        if (name == chemicalName(chemical)) {
            return chemical;
        }
    }
    return std::nullopt;
}

void ModelDraft::addParameter(const std::string& name, double value) {
    constexpr std::size_t kMostParameters = 1000;
    if (parameters_.size() == kMostParameters) {
        throw InputError("it passes the limit of 1,000 parameters");
    }
    const std::string own = freshName(name);
    if (!parameters_.emplace(name, own).second) {
        throw InputError(fmt::format("the parameter {} is given twice", inQuotes(name)));
    }
    if (own != name) {
        warn(fmt::format("the parameter {} is called {} here", inQuotes(name), own));
    }
    if (parameters_.size() > stencil::kParameterLimit) {
        warn(fmt::format("parameters after the first {} are constants", stencil::kParameterLimit));
        parameterText_ += fmt::format("const {} = {}({})\n", own, type(), value);
        return;
    }
    // The spacing divides, so its range keeps away from zero.
    const double near = name == "dx" ? value / 2 : 0;
    const double far = value == 0 ? 1 : 2 * value;
    parameterText_ += fmt::format("param {} = {} in {} .. {}\n", own, value, std::min(near, far),
                                  std::max(near, far));
}

std::optional<std::string> ModelDraft::parameterNamed(const std::string& name) const {
    const auto found = parameters_.find(name);
    return found == parameters_.end() ? std::nullopt : std::optional(found->second);
}

std::string ModelDraft::coordinate(int axis) const {
    return axis < dimensions_ ? std::array{"x", "(height - 1 - y)", "z"}.at(axis) : "0";
}

std::string ModelDraft::side(int axis) const {
    return axis < dimensions_ ? std::array{"width", "height", "depth"}.at(axis) : "1";
}

void ModelDraft::define(std::string_view name) {
    const auto function = std::ranges::find(extraFunctions(), name, &ExtraFunction::name);
    if (function == extraFunctions().end() || !defined_.emplace(name).second) {
        return;
    }
    for (const std::string_view needed : function->needs) {
        define(needed);
    }
    functionText_ +=
        fmt::format("function {}{}\n", name,
                    fmt::format(fmt::runtime(function->definition), type(), coordinate(0),
                                coordinate(1), coordinate(2), side(0), side(1), side(2)));
}

std::string ModelDraft::call(const std::string& name, const std::vector<std::string>& arguments) {
    define(name);
    return fmt::format("{}({})", name, fmt::join(arguments, ", "));
}

std::string ModelDraft::definitions() const {
    return parameterText_ + (functionText_.empty() ? "" : "\n") + functionText_;
}

void ModelDraft::warn(const std::string& warning) {
    if (std::ranges::count(warnings_, warning) == 0) {
        warnings_.push_back(warning);
    }
}

} // namespace tessera::ready
