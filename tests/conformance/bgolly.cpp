#include "conformance/bgolly.h"

#include "base/errors.h"
#include "base/process.h"
#include "kinds/automata/formats/pattern_reader.h"

#include <QRegularExpression>

namespace tessera::test {
namespace {

std::string bgollyProgram() {
    return environmentValue("BGOLLY").value_or("bgolly");
}

std::string algorithmFor(const Rule& rule, bool macrocell) {
    if (std::holds_alternative<TwoStateRule>(rule.dynamics)) {
        return macrocell ? "HashLife" : "QuickLife";
    }
    if (std::holds_alternative<GenerationsRule>(rule.dynamics)) {
        return "Generations";
    }
    if (std::holds_alternative<RangeRule>(rule.dynamics)) {
        return "Larger than Life";
    }
    const bool builtIn = rule.name.ends_with("History") && environmentValue("BGOLLY");
    return builtIn ? "Super" : "RuleLoader";
}

} // namespace

bool Bgolly::isInstalled() {
    return environmentValue("BGOLLY") || findProgram("bgolly");
}

Bgolly::Bgolly(std::filesystem::path file, const Pattern& pattern)
    : file_(std::move(file)), generation_(pattern.generation.clamped()),
      bounded_(pattern.grid.has_value()) {
    const bool beside = exists(file_.parent_path() / (pattern.rule->name + ".rule"));
    const bool macrocell = file_.extension() == ".mc" || file_.stem().extension() == ".mc";
    const std::string algorithm = algorithmFor(*pattern.rule, macrocell);
    hashing_ = algorithm != "QuickLife" && algorithm != "Larger than Life";
    command_ = {bgollyProgram(),
                "-a",
                algorithm,
                "-M",
                "1000",
                "-s",
                (beside ? file_.parent_path() : std::filesystem::path(kFolder) / "Rules") / ""};
}

std::string Bgolly::run(const std::filesystem::path& file, std::vector<std::string> options,
                        const std::string& input) const {
    options.insert(options.begin(), command_.begin(), command_.end());
    options.push_back(file);
    Process process(options);
    process.write(input);
    return process.finish().output;
}

Bitmap Bgolly::advanced(const std::filesystem::path& from, Index done, Index steps,
                        const std::filesystem::path& to) const {
    const std::string said = run(from, {"-q", "-q", "-m", std::to_string(generation_ + steps), "-i",
                                        bounded_ ? "1" : std::to_string(steps - done), "-o", to});
    if (!exists(to)) {
        throw Error("bgolly failed: " + said);
    }
    const PatternCells cells = readPattern(Source::ofFile(to), {.needsRule = false}).cells;
    return cells.read(Lens{}.covering(cells.reach()));
}

std::vector<Point> Bgolly::cornersAfter(const std::vector<Index>& steps) const {
    QString script;
    Index done = 0;
    for (const Index next : steps) {
        script += bounded_ ? QString("step 1\n").repeated(next - done)
                           : QString("step %1\n").arg(next - done);
        script += "edges\n";
        done = next;
    }
    const QString said =
        QString::fromStdString(run(file_, {"--exec", "-"}, script.toStdString())).remove(',');
    std::vector<Point> corners;
    for (const QRegularExpressionMatch& box :
         QRegularExpression("Bounding box (-?\\d+) (-?\\d+)").globalMatch(said)) {
        corners.push_back({box.captured(1).toLongLong(), box.captured(2).toLongLong()});
    }
    return corners;
}

std::vector<Bitmap> Bgolly::cellsAfter(const std::vector<Index>& steps) const {
    // A Macrocell file keeps the position. For RLE it has to be asked for.
    const std::vector<Point> corners = hashing_ ? std::vector<Point>{} : cornersAfter(steps);
    const auto pathFor = [&](Index done) {
        return folder_.path() / (std::to_string(done) + (hashing_ ? ".mc" : ".rle"));
    };
    std::vector<Bitmap> states;
    for (const Index next : steps) {
        // Hashing is fastest in strides that are multiples of a power of two, such as 1001 - 1.
        const Index done = hashing_ && !states.empty() && (next - steps[0]) % 2 == 0 ? steps[0] : 0;
        const Bitmap cells = advanced(done > 0 ? pathFor(done) : file_, done, next, pathFor(next));
        const bool placed = hashing_ || cells.region().empty();
        states.push_back(placed ? cells
                                : cells.moved(corners.at(states.size()) - cells.region().origin()));
    }
    return states;
}

} // namespace tessera::test
