#include "kinds/stencils/field_snapshot.h"

#include "base/files.h"
#include "base/text.h"
#include "kinds/automata/formats/pattern_draft.h"
#include "kinds/stencils/stencil_model.h"
#include "model/snapshot_format.h"

#include <fmt/format.h>
#include <zstd.h>

namespace tessera {
namespace {

/// What a piece's record starts with.
struct PiecePlace {
    Index layer;
    Triple first;
    Triple count;

    bool operator==(const PiecePlace&) const = default;
};

PiecePlace placeOfPiece(std::string_view contents) {
    PiecePlace place{};
    contents.copy(reinterpret_cast<char*>(&place), sizeof place);
    return place;
}

std::string fieldHeaderOf(const FieldModel& model, Index generation) {
    const FieldRecipe& recipe = model.recipe();
    std::string text =
        fmt::format("family stencil\ngeneration {}\nseed {}\n", generation, model.settings().seed);
    text += recipe.sides.empty() ? "" : "size " + formatSides(recipe.sides) + '\n';
    text += recipe.edges.empty() ? "" : "edges " + recipe.edges + '\n';
    for (std::size_t index = 0; index < model.schema().parameters.size(); ++index) {
        text += fmt::format("parameter {} {}\n", model.schema().parameters[index].name,
                            model.settings().parameters[index]);
    }
    return text + snapshot::linesOf("definition", recipe.text);
}

/// Without its pieces.
FieldSnapshot snapshotOfHeader(snapshot::FamilyFile& file, const std::string& name) {
    const snapshot::RecordReader& records = file.records();
    FieldSnapshot found;
    FieldRecipe recipe{name};
    std::map<std::string, double> parameters;
    std::uint64_t seed = 1;
    records.forEachKey([&](std::string_view key, std::string_view value) {
        if (key == "generation") {
            found.generation = file.number<Index>(value);
        } else if (key == "seed") {
            seed = file.number<std::uint64_t>(value);
        } else if (key == "size") {
            recipe.sides = parseSides(value);
        } else if (key == "edges") {
            recipe.edges = value;
        } else if (key == "parameter") {
            double& parameter = parameters[std::string(takeWord(value))];
            parameter = file.number<double>(trimmed(value));
        } else if (key == "definition") {
            recipe.text.append(value) += '\n';
        }
    });
    records.require(found.generation >= 0);

    const auto model = stencil::StencilModel::ofSaved(std::move(recipe));
    FieldSettings settings{model->settings().parameters, seed};
    for (const auto& [parameter, value] : parameters) {
        settings.parameters[model->schema().parameterNamed(parameter)] = value;
    }
    found.model = model->with(std::move(settings));
    return found;
}

} // namespace

Index FieldSnapshot::bytes() const {
    Index total = 0;
    for (const std::string& piece : pieces) {
        total += std::ssize(piece);
    }
    return total;
}

void FieldSnapshot::restore(FieldSimulation& simulation) const {
    for (const std::string& piece : pieces) {
        const auto [layer, first, count] = placeOfPiece(piece);
        const Storage storage = simulation.schema().layers[layer].storage;
        const std::string_view packed = std::string_view(piece).substr(sizeof(PiecePlace));
        Cells cells(Box{first, count}.cells() * bytesOf(storage), '\0');
        if (ZSTD_decompress(cells.data(), cells.size(), packed.data(), packed.size()) !=
            cells.size()) {
            throw InputError("the snapshot is damaged");
        }
        simulation.writeArray(layer, first, CellArray::packed(cells.data(), storage, count));
    }
}

std::optional<FieldSnapshot> readFieldSnapshot(const std::filesystem::path& path,
                                               const Progress& progress) try {
    const auto file = snapshot::FamilyFile::open(path, "stencil");
    if (!file) {
        return std::nullopt;
    }
    const snapshot::RecordReader& records = file->records();
    FieldSnapshot found = snapshotOfHeader(*file, path.filename().string());
    const std::vector<Layer>& layers = found.model->schema().layers;
    // Each piece takes some bytes of the file, so a damaged header cannot make this take long.
    records.require(found.model->schema().stateBytes() <=
                    static_cast<double>(file->size()) * (1 << 20));
    for (Index layer = 0; layer < std::ssize(layers); ++layer) {
        for (const Box& box : piecesOf(layers[layer].shape.box())) {
            records.require(file->next(progress) == snapshot::Kind::FieldPiece);
            const std::string& piece = records.contents();
            records.require(piece.size() > sizeof(PiecePlace) &&
                            placeOfPiece(piece) == PiecePlace{layer, box.first, box.count});
            found.pieces.push_back(piece);
        }
    }
    records.requireEnd();
    return found;
} catch (const InputError& error) {
    throw InputError(path.string() + ": " + error.what());
}

bool saveFieldSnapshot(const std::filesystem::path& path, const FieldModel& model,
                       const FieldSimulation& simulation, const Progress& progress) {
    AtomicFile file(path);
    file.write(snapshot::fileStart(fieldHeaderOf(model, simulation.generation())));
    Index done = 0;
    for (const FieldPiece& piece : simulation.pieces()) {
        if (progress && progress(shareOf(done++, simulation.chunkCount()))) {
            return false;
        }
        file.write(snapshot::framed(
            snapshot::Kind::FieldPiece,
            snapshot::rawBytesOf(PiecePlace{piece.layer, piece.box.first, piece.box.count}) +
                snapshot::compressed(simulation.read(piece))));
    }
    file.commit();
    return true;
}

} // namespace tessera
