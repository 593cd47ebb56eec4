#pragma once

#include "base/embedded_file.h"
#include "model/source.h"

#include <map>

namespace tessera {

/// What the user asked for, as typed. Each kind refuses those that do not apply to it.
struct ModelOptions {
    /// A file, the name of a shipped pattern or model, or an apgcode.
    std::optional<std::string> source;
    std::optional<std::string> rule;
    std::optional<std::string> size;
    std::optional<std::string> edges;
    std::optional<double> density;
    std::optional<std::uint64_t> seed;
    std::vector<std::pair<std::string, double>> parameters;
    /// Layers, and the files that they start from.
    std::vector<std::pair<std::string, std::string>> starts;
    /// The options that kinds declare, by their names, such as "--call".
    std::map<std::string, std::string> declared;
    bool operator==(const ModelOptions&) const = default;

    std::optional<std::string> valueOf(const std::string& option) const;
    /// Throws InputError if an option that is not in `allowed` was given.
    void allowOnly(const std::vector<std::string_view>& allowed, std::string_view subject) const;
};

struct Loading {
    /// Reports progress. If it cancels, loading throws Cancelled.
    Progress progress;
    /// The total memory of the ranks, if the run has several. A kind may then leave the state in
    /// its file, for Scenario::fill to read a piece at a time.
    std::optional<Index> roomOnRanks;
};

/// One kind of model, such as automata or stencils: how its files are recognised and read.
class Kind : public Interface {
public:
    struct Option {
        std::string name;
        std::string placeholder;
        std::string help;
        /// Whether it names a file to write. See Format::option.
        bool isOutput = false;
    };
    struct Facts {
        SnapshotLayout snapshot;
        /// What messages call a model of this kind, as in "a membrane system".
        std::string_view noun;
        /// What `tessera-cli list` calls its shipped files.
        std::string_view listing;
        /// The extensions of the kind's files, in lower case and with the dot.
        std::vector<std::string_view> extensions;
        std::vector<Option> options;
    };
    /// How much a file's content looks like this kind, as a weight. A matching extension adds 2, so
    /// it decides unless the content is certain.
    enum class Likeness { None = 0, Possible = 1, Certain = 4 };
    /// Some lines for `tessera-cli list`: a name, and what it is.
    struct Listing {
        std::string_view name;
        std::function<Keys()> lines;
    };

    explicit Kind(Facts facts) : facts_(std::move(facts)) {}

    const Facts& facts() const { return facts_; }
    /// The models built into the program. Each can be opened by its name, without the extension.
    virtual std::vector<EmbeddedFile> shipped() const { return {}; }
    virtual std::vector<Listing> listings() const;

    /// Judges whether a file is of this kind from its first bytes. Snapshots are not asked about.
    virtual Likeness recognise(std::string_view start) const = 0;
    /// Loads one of this kind's files, or a snapshot of its family. Throws InputError.
    virtual Scenario load(const Source& source, const ModelOptions& options,
                          const Loading& loading) const = 0;
    /// Rebuilds a model from Model::keys, on a rank that is to hold a block. The default throws.
    virtual std::shared_ptr<const Model> modelOf(const Keys& keys) const;
    /// Writes a file in another format, without running it. Returns warnings. By default it throws
    /// InputError.
    virtual std::vector<std::string> convert(const Source& source, const ModelOptions& options,
                                             const std::filesystem::path& to) const;

private:
    Facts facts_;
};

/// The table of kinds, which kinds/kinds.cpp fills. The first is the one to run when no source is
/// named. It may be added to only before other threads use it.
std::vector<const Kind*>& kinds();
/// The kind whose snapshots name this family. Throws InputError if there is none.
const Kind& kindOfFamily(std::string_view family);
/// Finds a source's kind from its content and extension. Throws InputError if none matches.
const Kind& kindOf(const Source& source);

/// A file or, if there is none, the shipped model or the apgcode of that name. Throws InputError.
Source openSource(const std::string& fileOrName, const Progress& progress = {});
/// The shipped model of this name, if there is one, even if a file has the same name.
std::optional<Source> shippedSource(const std::string& name);

/// Loads what the options name or, with no source, a soup of Life on a torus. Throws InputError.
Scenario loadScenario(const ModelOptions& options, const Loading& loading = {});
Scenario loadScenario(const Source& source, const ModelOptions& options,
                      const Loading& loading = {});

} // namespace tessera
