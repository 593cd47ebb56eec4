#include "readers.h"

#include "base/files.h"
#include "fields/field_files.h"
#include "kinds/automata/automaton.h"
#include "kinds/automata/formats/grid_suffix.h"
#include "kinds/automata/formats/pattern_reader.h"
#include "kinds/automata/formats/pattern_writer.h"
#include "kinds/stencils/compiler/program.h"
#include "kinds/stencils/field_writers.h"
#include "kinds/stencils/start_files.h"
#include "kinds/stencils/stencil_model.h"
#include "model/snapshot_file.h"
#include "support/shipped.h"

#include <cstring>
#include <xxhash.h>

namespace tessera::test {
namespace {

using Inputs = std::vector<std::string>;

/// So that an honest refusal does not first fill the machine's memory.
constexpr Index kFuzzBytes = Index{32} << 20;

std::filesystem::path scratchFile(const std::string& name, std::string_view bytes) {
    static const TemporaryFolder kFolder;
    writeFile(kFolder.path() / name, bytes);
    return kFolder.path() / name;
}

/// Mends the hashes of a snapshot's records, which would otherwise stop nearly all damage.
std::string resealed(std::string_view bytes) {
    std::string file(bytes);
    // After the magic and the version, each has its type, its length and its hash.
    std::array<std::uint64_t, 3> frame{};
    for (std::size_t at = 16;
         bytes.starts_with(kSnapshotMagic) && at + sizeof frame <= file.size();) {
        std::memcpy(frame.data(), &file[at], sizeof frame);
        const std::string contents = file.substr(at + sizeof frame, frame[1]);
        frame = {frame[0], contents.size(),
                 XXH3_64bits_withSeed(contents.data(), contents.size(), frame[0])};
        std::memcpy(&file[at], frame.data(), sizeof frame);
        at += sizeof frame + contents.size();
    }
    return file;
}

Inputs textsOf(const std::vector<EmbeddedFile>& files) {
    Inputs texts;
    for (const EmbeddedFile& file : files) {
        texts.emplace_back(file.bytes);
    }
    return texts;
}

Inputs patternSamples() {
    Inputs samples{
        "#MCell 4.20\n#GAME Generations\n#RULE 345/2/4\n#BOARD 60x60\n#WRAP 1\n#L .A2B$3C\n",
        "#Life 1.05\n#D A glider\n#R 23/3\n#P -1 -1\n.*\n..*\n***\n",
        "#CXRLE Pos=-3,4 Gen=7\nx = 3, y = 2, rule = WireWorld:T20,10\nA2C$.B!\n", "xq4_153"};
    const Scenario scenario = loadScenario({.source = "gosper-glider-gun"});
    const std::unique_ptr<Simulation> gun = scenario.start({.backend = Backend::Reference});
    for (const PatternFormat& format : patternFormats()) {
        const std::filesystem::path path =
            scratchFile("sample" + std::string(format.extension), "");
        savePattern(path,
                    sourceOf(scenario.model->expect<Automaton>(), *gun->as<GridSimulation>(), {}));
        samples.push_back(readFile(path).value());
    }
    samples.push_back(readFile(TESSERA_FIXTURE_FOLDER "/version-3-plane.tessera").value());
    return samples;
}

Inputs ruleSamples() {
    return {"B36/S23:T30+2,20",
            "B2-a3i/S12ce4:K20*,10",
            "345/2/4",
            "B2/S34H",
            "B013/S014V:P9,9",
            "R5,C0,M1,S34..58,B34..45,NM",
            "R2,C3,S2-5,8,B7,N@891891",
            "LifeHistory",
            "W110",
            "MAPARYXfhZofugWaH7oaIDogA"};
}

Inputs ruleFileSamples() {
    return {
        "@RULE Mine\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n"
        "var a={0,1,2}\nvar b={a}\n0,1,a,b,0,2\n2,a,b,0,0,1\n@COLORS\n1 255 0 0\n@NAMES\n1 head\n",
        "@RULE Mine\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=5\n1 0 1\n2 0 0\n3 1 1\n4 2 "
        "2\n5 3 3\n"};
}

Inputs readySamples() {
    return {R"(<VTKFile type="ImageData"><RD format_version="6"><description>Spots</description>
<rule name="Gray-Scott" type="formula" wrap="1"><param name="timestep">1</param><param name="F">0.035</param>
<formula number_of_chemicals="2">float4 r = a*b*b; for (int i = 0; i &lt; 2; i++) { r *= 1.0f; }
delta_a = 0.08f * laplacian_a - r + F*(1.0f-a); if (F > 0) { delta_b = max(r, b_n) - (F > 1 ? b : x_gradient_b); }</formula></rule>
<initial_pattern_generator apply_when_loading="true"><overlay chemical="a"><overwrite/><constant value="1"/><everywhere/></overlay>
<overlay chemical="b"><add/><white_noise low="0" high="1"/><circle radius="0.2"><point3d x="0.5" y="0.5" z="0.5"/></circle></overlay></initial_pattern_generator></RD>
<ImageData WholeExtent="0 1 0 1 0 0"><Piece Extent="0 1 0 1 0 0"><PointData>
<DataArray type="Float32" Name="a" format="ascii">1 1 1 1</DataArray><DataArray type="Float32" Name="b" format="ascii">0 0 0 1</DataArray>
</PointData></Piece></ImageData></VTKFile>)"};
}

Inputs snapshotSamples() {
    Inputs samples;
    for (const char* name : {"factor", "fields", "membranes", "program"}) {
        samples.push_back(
            readFile(TESSERA_FIXTURE_FOLDER "/version-1-" + std::string(name) + ".tessera")
                .value());
    }
    return samples;
}

Inputs everyKindsSamples() {
    Inputs samples;
    for (const Kind* kind : kinds()) {
        samples.emplace_back(kind->shipped().front().bytes);
    }
    return samples;
}

Reader ofMembranes(const std::string& name, membrane::Design design) {
    return {name,
            [=](std::string_view text) {
                MembraneModel({name, design, std::string(text)}).about();
            },
            [=] {
                Inputs texts;
                for (const EmbeddedFile& file : membranesKind().shipped()) {
                    if (const auto system = shippedSystem(std::filesystem::path(file.name).stem());
                        system->recipe().design == design) {
                        texts.push_back(system->recipe().text);
                    }
                }
                return texts;
            }};
}

} // namespace

const std::vector<Reader>& readers() {
    static const std::vector<Reader> kReaders{
        {"patterns",
         [](std::string_view bytes) {
             readPattern(resealed(bytes), "fuzz", {.availableBytes = kFuzzBytes});
         },
         patternSamples},
        {"rules", [](std::string_view text) { parseRuleOnGrid(text); }, ruleSamples},
        {"rule-files",
         [](std::string_view text) { parseRule("Mine", {.attached = std::string(text)}); },
         ruleFileSamples},
        {"stencils",
         [](std::string_view text) {
             stencil::lower({"fuzz", text});
         },
         [] { return textsOf(stencilsKind().shipped()); }},
        {"ready",
         [](std::string_view text) { loadScenario({.source = scratchFile("fuzz.vti", text)}); },
         readySamples},
        {"vti",
         [](std::string_view bytes) {
             static const auto kModel =
                 StencilModel::of({"fuzz", "grid 3, 2 field a: f32 step { a = a }"});
             fittedTo(kModel->schema(), {0},
                      readStart(kModel->schema(), {0}, scratchFile("fuzz.vti", bytes)));
         },
         readySamples},
        {"npy", [](std::string_view bytes) { readFieldFile(scratchFile("fuzz.npy", bytes)); },
         [] {
             return Inputs{npyHeader("<f4", std::array<Index, 2>{2, 3}) + std::string(24, '\1')};
         }},
        {"snapshots",
         [](std::string_view bytes) {
             // Patterns have their own entry, with a limit on memory.
             if (const Source source("fuzz", resealed(bytes)); &kindOf(source) != &automataKind()) {
                 loadScenario(source, {});
             }
         },
         snapshotSamples},
        {"recognition",
         [](std::string_view bytes) {
             kindOf({"fuzz", std::string(bytes)});
         },
         everyKindsSamples},
        ofMembranes("p-lingua", membrane::Design::PLingua),
        ofMembranes("dimacs", membrane::Design::Cells),
        {"modelica",
         [](std::string_view text) {
             ArrayModel({"fuzz", std::string(text)}).kernelText(Backend::Serial);
         },
         [] { return textsOf(arraysKind().shipped()); }}};
    return kReaders;
}

} // namespace tessera::test
