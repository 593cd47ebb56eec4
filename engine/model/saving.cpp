#include "model/saving.h"

#include "model/kind.h"

#include <fmt/format.h>

namespace tessera {

Keys headerOf(const Model& model, const Simulation& simulation,
              const std::vector<std::string>& comments) {
    Keys keys = model.keysOfState(simulation);
    for (const std::string& comment : comments) {
        keys.emplace_back("comment", comment);
    }
    std::ranges::move(model.keys(), std::back_inserter(keys));
    return keys;
}

void saveSnapshot(const Model& model, const std::filesystem::path& path, const Saving& saving) {
    const Simulation& simulation = saving.simulation;
    SnapshotWriter writer(path, model.kind().facts().snapshot,
                          saving.generation.value_or(simulation.generation()),
                          headerOf(model, simulation, saving.comments));
    const double total = saving.progress ? std::max(1.0, simulation.stateBytes()) : 1;
    double done = 0;
    const RecordSink sink = [&](Record record) {
        if (saving.progress && saving.progress(std::min(done / total, 1.0))) {
            throw Cancelled();
        }
        done += static_cast<double>(record.bytes.size());
        writer.add(std::move(record));
    };
    model.saveInputs(sink);
    if (!simulation.saveFromRanks(writer)) {
        simulation.save(sink);
    }
    writer.commit();
}

std::optional<Format> findFormat(const Model& model, const std::filesystem::path& path,
                                 std::string_view option) {
    for (Format& format : model.formats()) {
        if (format.option == option && hasExtension(path, format.extension)) {
            return std::move(format);
        }
    }
    return std::nullopt;
}

Format requireFormat(const Model& model, const std::filesystem::path& path, std::string_view option,
                     const std::vector<std::string>& others) {
    if (const std::optional<Format> format = findFormat(model, path, option)) {
        return format->obstacle.empty() ? *format : throw InputError(format->obstacle);
    }
    std::vector<std::string> extensions;
    for (const Format& format : model.formats()) {
        if (format.option == option && !format.title.empty() &&
            std::ranges::count(others, format.extension) == 0) {
            extensions.emplace_back(format.extension);
        }
    }
    if (extensions.empty()) {
        throw InputError(fmt::format("{} does not apply to {}", option, model.kind().facts().noun));
    }
    extensions.insert(extensions.end(), others.begin(), others.end());
    throw InputError(inQuotes(path.filename().string()) + " must end in " +
                     formatChoices(extensions));
}

void saveState(const Model& model, const std::filesystem::path& path, const Saving& saving) {
    if (const std::optional<Format> named = findFormat(model, path); named && named->holdsState) {
        return named->write(path, saving);
    }
    const std::vector<Format> formats = model.formats();
    std::ranges::find(formats, true, &Format::holdsState)->write(path, saving);
}

} // namespace tessera
