#include "kinds/automata/search/soup_stepper.h"

#include "device/host/host_compiler.h"
#include "kinds/automata/kernel_sources.h"

#include <fmt/format.h>

extern "C" tessera::cpu_pass::SoupKernel tesseraLifeSoupsSse2, tesseraLifeSoupsAvx2,
    tesseraLifeSoupsAvx512;

namespace tessera::search {
namespace {

using cpu_pass::kColumnCells;
using cpu_pass::kColumnWidth;
using cpu_pass::kSoupHalo;
using cpu_pass::kTileBands;
using cpu_pass::Lane;

using TileRows = std::array<Lane, kSoupHalo * kTileBands>;

TileRows nextByTable(const BlockTable& table, const TileRows& rows) {
    TileRows next{};
    for (std::size_t y = 1; y + 1 < rows.size(); ++y) {
        const std::array near{rows.at(y - 1), rows.at(y), rows.at(y + 1)};
        for (unsigned x = 0; x < 62 && (near[0] | near[1] | near[2]) >> x != 0; ++x) {
            const Lane block =
                (near[0] >> x & 7U) | (near[1] >> x & 7U) << 3U | (near[2] >> x & 7U) << 6U;
            next.at(y) |= table[block] ? Lane{2} << x : 0;
        }
    }
    return next;
}

void stepByTable(const BlockTable& table, const cpu_pass::SoupBatch& batch,
                 cpu_pass::SoupTile& tile) {
    const auto wordIn = [&](auto& words, Index y) -> auto& {
        return words[y % kSoupHalo][tile.firstBand + y / kSoupHalo];
    };
    TileRows rows{};
    for (Index y = 0; y < std::ssize(rows); ++y) {
        rows.at(y) = wordIn(tile.own->cells, y) | wordIn(tile.west->cells, y) >> kColumnWidth |
                     wordIn(tile.east->cells, y) << kColumnWidth;
    }
    TileRows lived = rows;
    for (Index generation = 0; generation < batch.generations; ++generation) {
        rows = nextByTable(table, rows);
        std::ranges::transform(rows, lived, lived.begin(), std::bit_or());
    }
    tile.changed = tile.changedWest = tile.changedEast = tile.occupied = 0;
    for (Index y = kSoupHalo; y + kSoupHalo < std::ssize(rows); ++y) {
        const Lane next = tile.next[y % kSoupHalo][y / kSoupHalo] = rows.at(y) & kColumnCells;
        const Lane marks = batch.marks ? lived.at(y) & kColumnCells : 0;
        Lane& changes = tile.own->changes[tile.firstBand + y / kSoupHalo];
        changes = (y % kSoupHalo == 0 ? 0 : changes) | (next ^ wordIn(tile.own->cells, y));
        wordIn(tile.own->marks, y) |= marks;
        const auto ifAny = [&](Lane cells) { return cells != 0 ? 1U << y / kSoupHalo : 0; };
        tile.changed |= ifAny(changes);
        tile.changedWest |= ifAny(changes << kColumnWidth);
        tile.changedEast |= ifAny(changes >> kColumnWidth);
        tile.occupied |= ifAny(next | marks);
    }
}

SoupStepper plainStepper(const BlockTable& table) {
    return [table](const cpu_pass::SoupBatch& batch) {
        const std::span tiles(batch.tiles, batch.count);
        for (cpu_pass::SoupTile& tile : tiles) {
            stepByTable(table, batch, tile);
        }
        for (const cpu_pass::SoupTile& tile : tiles) {
            for (Index row = 0; row < kSoupHalo; ++row) {
                std::copy_n(&tile.next[row][1], kTileBands - 2,
                            &tile.own->cells[row][tile.firstBand + 1]);
            }
        }
    };
}

} // namespace

const BlockTable& tableForCensus(const Rule& rule) {
    const auto* own = std::get_if<TwoStateRule>(&rule.dynamics);
    // With S8 too, a rule with B0 has one table, which is that of its negative.
    if (own == nullptr || own->phases.size() > 1 || rule.name.starts_with("B0")) {
        throw InputError(fmt::format("a census needs a rule with two states, eight neighbours or "
                                     "fewer, and no B0, which {} is not",
                                     rule.name));
    }
    return own->phases.front();
}

SoupStepper soupStepperFor(const Rule& rule, const Execution& resolved) {
    const BlockTable& table = tableForCensus(rule);
    if (resolved.backend == Backend::Reference) {
        return plainStepper(table);
    }
    if (rowOf(resolved.backend).home != Home::Host) {
        throw UnavailableError(
            fmt::format("a census runs on the CPU, and not on {}", nameOf(resolved.backend)));
    }
    const InstructionSet vectors = resolved.instructionSet.value();
    cpu_pass::SoupKernel* kernel =
        std::array{tesseraLifeSoupsSse2, tesseraLifeSoupsAvx2, tesseraLifeSoupsAvx512}.at(
            static_cast<std::size_t>(vectors));
    std::shared_ptr<const HostModule> module;
    if (!rule.isLife()) {
        const RuleProgram program =
            programFor(rule,
                       vectors == InstructionSet::Avx512 ? GateSet::ThreeInput : GateSet::TwoInput)
                .value();
        module = std::make_shared<const HostModule>(cpuSoupSource(program), vectors);
        kernel = module->library().function<cpu_pass::SoupKernel>(kCpuSoupsName);
    }
    return [kernel, module](const cpu_pass::SoupBatch& batch) { kernel(&batch); };
}

} // namespace tessera::search
