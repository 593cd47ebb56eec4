#include "base/files.h"
#include "ready_patterns.h"

#include <QDirIterator>
#include <QLibrary>
#include <QProcess>
#include <QRegularExpression>
#include <fmt/format.h>
#include <pugixml.hpp>

namespace tessera::test {
namespace {

/// What lets a C++ compiler take a formula of two dimensions as it is, in doubles. It shares
/// nothing with the translator. `at` reads a chemical to the east and north of the cell.
constexpr const char* kFormulaPrelude = R"(
#include <math.h>
#define float double
#define select(no, yes, c) ((c) ? (yes) : (no))
#define isgreater(p, q) ((p) > (q))
typedef double float4;
static double min(double p, double q) { return fmin(p, q); }
static double max(double p, double q) { return fmax(p, q); }
static double clamp(double v, double p, double q) { return fmin(fmax(v, p), q); }
static double sign(double v) { return (v > 0) - (v < 0); }
static double step(double edge, double v) { return v < edge ? 0 : 1; }
#define RING(c, i, j) (at(c, i, j) + at(c, -j, i) + at(c, -i, -j) + at(c, j, -i))
#define NEAR(c, name, e, n) const double name = at(c, e, n);
#define INPUTS(u, c) double u = at(c, 0, 0), delta_##u = 0; \
    NEAR(c, u##_n, 0, 1) NEAR(c, u##_s, 0, -1) NEAR(c, u##_e, 1, 0) NEAR(c, u##_w, -1, 0) \
    NEAR(c, u##_n2, 0, 2) NEAR(c, u##_s2, 0, -2) NEAR(c, u##_e2, 2, 0) NEAR(c, u##_w2, -2, 0) \
    NEAR(c, u##_ne, 1, 1) NEAR(c, u##_nw, -1, 1) NEAR(c, u##_se, 1, -1) NEAR(c, u##_sw, -1, -1) \
    const double laplacian_##u = (RING(c, 1, 1) + 4 * RING(c, 1, 0) - 20 * u) / (6 * dx * dx), \
        bilaplacian_##u = (RING(c, 2, 1) + RING(c, 1, 2) + RING(c, 2, 0) - 2 * RING(c, 1, 1) \
            - 10 * RING(c, 1, 0) + 36 * u) / (3 * dx * dx * dx * dx), \
        gaussian_##u = (RING(c, 2, 2) + 4 * (RING(c, 2, 1) + RING(c, 1, 2)) + 7 * RING(c, 2, 0) \
            + 16 * RING(c, 1, 1) + 26 * RING(c, 1, 0) + 41 * u) / 273, \
        x_gradient_##u = (u##_e - u##_w) / (2 * dx), y_gradient_##u = (u##_n - u##_s) / (2 * dx), \
        x_deriv2_##u = (u##_e - 2 * u + u##_w) / (dx * dx), \
        y_deriv2_##u = (u##_n - 2 * u + u##_s) / (dx * dx), \
        gradient_mag_squared_##u = pow(x_gradient_##u, 2) + pow(y_gradient_##u, 2), \
        sobelN_##u = u##_nw + 2 * u##_n + u##_ne - u##_sw - 2 * u##_s - u##_se, \
        sobelE_##u = u##_ne + 2 * u##_e + u##_se - u##_nw - 2 * u##_w - u##_sw, \
        sobelNE_##u = u##_n + 2 * u##_ne + u##_e - u##_w - 2 * u##_sw - u##_s, \
        sobelNW_##u = u##_n + 2 * u##_nw + u##_w - u##_e - 2 * u##_se - u##_s, \
        sobelS_##u = -sobelN_##u, sobelW_##u = -sobelE_##u, \
        sobelSW_##u = -sobelNE_##u, sobelSE_##u = -sobelNW_##u;
)";

constexpr Index kOracleSide = 16;

std::string chemicalLetter(Index chemical) {
    return {static_cast<char>('a' + chemical)};
}

/// Defines `update(in, out, x, row)`, for chemicals that lie one after another from the top row.
std::string formulaAsCpp(pugi::xml_node rule, Index chemicals) {
    std::string declarations;
    std::string writes;
    for (const pugi::xml_node parameter : rule.children("param")) {
        declarations += fmt::format("const double {} = {};\n", parameter.attribute("name").value(),
                                    parameter.child_value());
    }
    for (Index chemical = 0; chemical < chemicals; ++chemical) {
        declarations += fmt::format("INPUTS({}, {})\n", chemicalLetter(chemical), chemical);
        writes += fmt::format("out[{1}] = {0} + timestep * delta_{0};\n", chemicalLetter(chemical),
                              chemical);
    }
    // Ready's literals are floats, and the model's take the type of its fields.
    const QString formula = QString(rule.child_value("formula"))
                                .replace(QRegularExpression(R"(\b(\d+\.?\d*(e-?\d+)?)f\b)"), "\\1");
    return fmt::format(R"({0}
extern "C" void update(const double* in, double* out, long x_, long row_) {{
    const long n_ = {1};
    const auto on = [&](long i) {{ return {2} ? (i + n_) % n_ : i < 0 ? -1 - i : i < n_ ? i : 2 * n_ - 1 - i; }};
    const auto at = [&](int c, int e, int n) {{ return in[(c * n_ + on(row_ - n)) * n_ + on(x_ + e)]; }};
    const double dx = 1, x_pos = 1.0 * x_ / n_, y_pos = (n_ - 1.0 - row_) / n_;
    {{
        {3}
        {4}
        {5}
    }}
}})",
                       kFormulaPrelude, kOracleSide, rule.attribute("wrap").as_bool(true),
                       declarations, formula.toStdString(), writes);
}

} // namespace

/// Ready's own patterns, which are not ours to ship.
class ReadyCollectionTest : public QObject {
    Q_OBJECT

    /// A row for each file that the query matches.
    static void addPatterns(const char* query) {
        QTest::addColumn<QString>("path");
        if (qEnvironmentVariableIsEmpty("READY_PATTERNS")) {
            QSKIP("READY_PATTERNS does not name the Patterns folder of Ready's repository");
        }
        const QDir folder(qEnvironmentVariable("READY_PATTERNS"));
        for (QDirIterator files(folder.path(), {"*.vt?"}, QDir::Files,
                                QDirIterator::Subdirectories);
             files.hasNext();) {
            const QString path = files.next();
            pugi::xml_document file;
            file.load_file(qPrintable(path));
            if (pugi::xpath_query(query).evaluate_boolean(file)) {
                QTest::newRow(qPrintable(folder.relativeFilePath(path))) << path;
            }
        }
    }

    static std::vector<double> chemicalsOf(const Fields& simulation, Index count) {
        std::vector<double> all;
        for (Index chemical = 0; chemical < count; ++chemical) {
            std::ranges::copy(cellsOf(simulation, chemicalLetter(chemical)),
                              std::back_inserter(all));
        }
        return all;
    }

private slots:
    void kernelsAndMeshesAreRefused_data() {
        addPatterns("//UnstructuredGrid or //rule[@type='kernel']");
    }
    void kernelsAndMeshesAreRefused() {
        QFETCH(QString, path);
        TESSERA_CONTAINS(errorOf([&] { readReady(Source::ofFile(path.toStdString())); }),
                         path.endsWith(".vtu") ? "a mesh" : "OpenCL kernel");
    }

    void aStepIsWhatTheFormulaGivesAsCpp_data() {
        addPatterns("//rule[@type='formula'] and //ImageData[contains(@WholeExtent, ' 0 0') and "
                    "not(contains(@WholeExtent, ' 0 0 0 0'))]");
    }
    void aStepIsWhatTheFormulaGivesAsCpp() {
        QFETCH(QString, path);
        pugi::xml_document file;
        file.load_file(qPrintable(path));
        // In doubles, so that rounding cannot hide a small term.
        ImportedModel model = readReady(Source::ofFile(path.toStdString()));
        model.text = QString::fromStdString(model.text).replace("f32", "f64").toStdString();
        const Fields simulation = startedImport(model, {Backend::Reference}, {kOracleSide});
        const Index chemicals = std::ranges::count_if(
            simulation->program().fields, [](const auto& field) { return field.name.size() == 1; });
        Dice dice(1);
        std::vector<double> cells(kOracleSide * kOracleSide);
        for (Index component = 0; component < std::ssize(simulation->schema().layers);
             ++component) {
            std::ranges::generate(
                cells, [&] { return static_cast<double>(dice.between(1, 999'983)) / 999'983; });
            simulation->write(
                wholeLayer(*simulation, component),
                {reinterpret_cast<const char*>(cells.data()), cells.size() * sizeof(double)});
        }
        const std::vector<double> before = chemicalsOf(simulation, chemicals);
        simulation->advance(1);
        const std::vector<double> after = chemicalsOf(simulation, chemicals);

        const TemporaryFolder folder;
        const QString stem = QString::fromStdString(folder.path() / "formula");
        writeFile(folder.path() / "formula.cpp",
                  formulaAsCpp(file.select_node("//rule").node(), chemicals));
        QCOMPARE(
            QProcess::execute("c++", {"-w", "-shared", "-fPIC", stem + ".cpp", "-o", stem + ".so"}),
            0);
        const auto update = reinterpret_cast<void (*)(const double*, double*, Index, Index)>(
            QLibrary::resolve(stem + ".so", "update"));
        QVERIFY(update != nullptr);
        std::vector<double> expected(chemicals);
        for (Index cell = 0; cell < std::ssize(cells); ++cell) {
            update(before.data(), expected.data(), cell % kOracleSide, cell / kOracleSide);
            for (Index chemical = 0; chemical < chemicals; ++chemical) {
                TESSERA_NEAR(after[chemical * std::ssize(cells) + cell] - expected[chemical], 0,
                             1e-11 * (1 + std::abs(expected[chemical])));
            }
        }
    }

    void formulasStayFinite_data() { addPatterns("//ImageData and //rule[@type!='kernel']"); }
    void formulasStayFinite() {
        QFETCH(QString, path);
        const auto run = [&] {
            startedImport(readReady(Source::ofFile(path.toStdString())), {Backend::Serial})
                ->advance(300);
        };
        QCOMPARE(errorOf<Error>(run), "(nothing was thrown)");
    }
};

TESSERA_SUITE(ReadyCollectionTest)

} // namespace tessera::test

#include "ready_collection_test.moc"
