#include "fields/field_files.h"
#include "fields/host_cells.h"
#include "kinds/arrays/array_simulation.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace tessera {
namespace {

// The arrays that a program reads from files and writes to them, and its part of a snapshot.

constexpr Index kFilePieceCells = Index{1} << 20;

void exportArray(const std::filesystem::path& path, const ArraySimulation& simulation,
                 Index layer) {
    const std::vector<Index> shape = simulation.shapeOf(layer);
    if (shape.empty()) {
        throw InputError(layer < std::ssize(simulation.shown())
                             ? simulation.shown()[layer].name +
                                   " exists only while its function runs"
                             : "this program has no array to save");
    }
    const array::Type type = simulation.typeOf(layer);
    AtomicFile file(path);
    file.write(npyHeader(std::array{"|b1", "<i8", "<f8"}.at(static_cast<int>(type)), shape));
    for (Index first = 0; first < array::cellsIn(shape); first += kFilePieceCells) {
        const std::vector<array::Cell> cells =
            simulation.read(layer, first, std::min(kFilePieceCells, array::cellsIn(shape) - first));
        const CellArray words =
            CellArray::packed(cells.data(), Storage::I64, {std::ssize(cells), 1, 1});
        file.write(type == array::Type::Boolean ? convertedCells(words, Storage::U8)
                                                : packCells(words));
    }
    file.commit();
}

} // namespace

std::shared_ptr<const array::Table> array::readTable(const std::filesystem::path& path) {
    const FieldArray file = readFieldFile(path);
    const Index count = cellsIn(file.shape);
    const CellArray cells = CellArray::packed(file.cells.data(), file.storage, {count, 1, 1});
    Table table{isWhole(file.storage) ? Type::Integer : Type::Real, file.shape,
                std::vector<Cell>(count)};
    for (Index at = 0; at < count; ++at) {
        table.cells[at] = cells.visit({at, 0, 0}, [](const auto* stored) {
            if constexpr (std::is_integral_v<std::remove_pointer_t<decltype(stored)>>) {
                return Cell{*stored};
            } else {
                return Cell{.real = *stored};
            }
        });
    }
    const auto isTruth = [](Cell cell) { return cell.whole == 0 || cell.whole == 1; };
    if (isWhole(file.storage) && std::ranges::all_of(table.cells, isTruth)) {
        table.type = Type::Boolean;
    }
    return std::make_shared<const Table>(std::move(table));
}

std::vector<Format> ArrayModel::formats() const {
    const auto write = [](const std::filesystem::path& path, const Saving& saving) {
        exportArray(path, saving.simulation.expect<ArraySimulation>(), saving.view.layer);
    };
    return {{"The shown array, for NumPy", ".npy", write}, Model::formats().front()};
}

Keys ArrayModel::keys() const {
    Keys keys{{"call", recipe_.call}, {"definition", recipe_.text}};
    for (const auto& [name, number] : recipe_.settings) {
        keys.emplace_back("set", fmt::format("{} {}", name, number));
    }
    for (const auto& [name, table] : recipe_.starts) {
        keys.emplace_back("start", fmt::format("{} {} {}", name, nameOf(table->type),
                                               fmt::join(table->shape, " ")));
    }
    return keys;
}

Keys ArrayModel::keysOfState(const Simulation& simulation) const {
    Index chunks = simulation.expect<ChunkedSimulation>().chunkCount();
    for (const auto& [name, table] : recipe_.starts) {
        chunks += ceilDiv(std::ssize(table->cells), kFilePieceCells);
    }
    return {{"chunks", std::to_string(chunks)},
            {"state", fmt::format("{} {}", simulation.clock(), program_->layoutDigest())}};
}

void ArrayModel::saveInputs(const RecordSink& sink) const {
    for (const auto& [name, table] : recipe_.starts) {
        for (std::span rest = table->cells; !rest.empty();) {
            const Index count = std::min(kFilePieceCells, std::ssize(rest));
            sink({Record::Type::Chunk, {}, rawBytesOf(rest.first(count))});
            rest = rest.subspan(count);
        }
    }
}

} // namespace tessera
