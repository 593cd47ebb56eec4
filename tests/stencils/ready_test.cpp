#include "base/files.h"
#include "ready_patterns.h"

#include <fmt/format.h>

#include <numbers>

namespace tessera::test {
namespace {

/// The parts of a pattern file, with two chemicals of 4 by 2 cells.
struct VtiParts {
    std::string formula = "delta_a = 1;";
    std::string extent = "0 3 0 1 0 0";
    std::string rule = R"(name="Test" type="formula")";
    std::string accuracy = "medium";
    std::string parameters = R"(<param name="timestep">0.5</param>)";
    std::string generator = R"(apply_when_loading="true")";
    std::string overlays;
    std::string others;
    std::string encoding;
    std::string arrays = R"(<DataArray type="Float64" NumberOfComponents="2" format="ascii">
        1 0  2 0  3 0  4 0  5 0  6 0  7 0  8 0</DataArray>)";
    std::string appended;

    std::string text() const {
        return fmt::format(
            R"(<?xml version="1.0"?><VTKFile type="ImageData" {}><RD format_version="6">
<rule {}>{}<formula accuracy="{}"><![CDATA[{}]]></formula></rule>
<initial_pattern_generator {}>{}</initial_pattern_generator>{}</RD>
<ImageData WholeExtent="{}"><Piece><PointData>{}</PointData></Piece></ImageData>{}</VTKFile>)",
            encoding, rule, parameters, accuracy, formula, generator, overlays, others, extent,
            arrays, appended);
    }
};

ImportedModel importedText(const std::string& text) {
    const TemporaryFolder folder;
    writeFile(folder.path() / "a.vti", text);
    return readReady(Source::ofFile(folder.path() / "a.vti"));
}

Fields importedAfter(Index steps, const VtiParts& parts) {
    Fields simulation = startedImport(importedText(parts.text()), {Backend::Reference});
    simulation->advance(steps);
    return simulation;
}

std::string overlayOn(const char* chemical, const char* operation, const std::string& fill,
                      const std::string& shapes = "<everywhere/>") {
    return fmt::format(R"(<overlay chemical="{}"><{}/>{}{}</overlay>)", chemical, operation, fill,
                       shapes);
}

/// The element, with these points in it.
std::string withPoints(const std::string& element,
                       std::initializer_list<std::array<double, 2>> points) {
    std::string text = "<" + element + ">";
    for (const auto& [x, y] : points) {
        text += fmt::format(R"(<point3D x="{}" y="{}" z="0"/>)", x, y);
    }
    return text + "</" + element.substr(0, element.find(' ')) + ">";
}

std::string repeatedText(const char* text, Index count) {
    return QByteArray(text).repeated(count).toStdString();
}

} // namespace

/// Small patterns of our own, on `reference`.
class ReadyTest : public QObject {
    Q_OBJECT

    using Numbers = std::vector<double>;

    static QString refusalOf(const VtiParts& parts) {
        return errorOf([&] { importedText(parts.text()); });
    }

    /// One step of `b = input`, in the middle cell, where `a` is a function of Ready's coordinates.
    static double inputOf(const std::string& input, int dimensions, const char* accuracy,
                          double (*function)(double, double, double)) {
        VtiParts parts{
            .formula = "b = " + input + ";",
            .extent = std::array{"0 6 0 0 0 0", "0 6 0 6 0 0", "0 6 0 6 0 6"}.at(dimensions - 1),
            .accuracy = accuracy,
            .generator = "",
            .arrays = R"(<DataArray type="Float64" NumberOfComponents="2" format="ascii">)"};
        parts.parameters += R"(<param name="dx">0.5</param>)";
        const Index cells = std::array{7, 49, 343}.at(dimensions - 1);
        const auto at = [](Index place) { return static_cast<double>(place % 7 - 3) / 2; };
        for (Index index = 0; index < cells; ++index) {
            parts.arrays +=
                fmt::format("{} 0 ", function(at(index), dimensions > 1 ? at(index / 7) : 0,
                                              dimensions > 2 ? at(index / 49) : 0));
        }
        parts.arrays += "</DataArray>";
        return cellsOf(importedAfter(1, parts), "b")[cells / 2];
    }

private slots:
    void formulasMeanWhatTheyDoInC_data() {
        QTest::addColumn<double>("value");
        for (const auto& [text, value] : std::initializer_list<std::pair<const char*, double>>{
                 {"delta_b = 2.f * a; delta_b -= 1e0f; // five", 4.5},
                 {"a = 2; b = a + a_e; /* a neighbour is as it was */", 8},
                 {"b = a - (a - 1) - -a / (2 * a);", 1.5},
                 {"b = 7 / 2 + -7 % 4 + (float)1 / 4;", 0.25},
                 {"int n = a; b = -n / 2 + n % 3 * 10;", 18},
                 {"const float4 p = (float4)(2.0f), q = p * a; b = q;", 10},
                 {"b = a > 4 && !(a == 6) || a < 0 ? 1 : 2;", 1},
                 {"b = (a > 4) + (a > 5) + (a ? 2 : 4);", 3},
                 {"b = 1; if (a < 0) b = 2; else if (a > 4) { float a = 3; b += a; } b *= a;", 20},
                 {"float t[3] = {1, a}; for (int i = 0; i < 3; ++i) { if (i > 0) b += t[i - 1]; }",
                  6},
                 {"for (int i = 0; i < 2; i++) for (int j = i; j < 1; j++) if (a > 0) b++; else "
                  "b--;",
                  1},
                 {"float4 step = a, x = 2, let = 3; b = step * x + let;", 13},
                 {"b = select(1, 2, isgreater(a, 4));", 2},
                 {"b = pow(-a, 3.0f) + pow(-2, a) + pow(4, a / 10);", -155},
                 {"b = clamp(log(-a), 1, 2) + fmax(sqrt(-a), 2);", 3},
                 {"b = sign(-a) + step(5, a) * 10 + sign(a - 5);", 9},
                 {"b = fmod(-a, 3) + round(-a / 2) * 10 + ceil(a / 2) * 100;", 268},
                 {"b = smoothstep(4, 8, a) + mix(0, 2, a);", 10.15625},
                 {"b = atan2(-a, -2) + 10 * atan2(1, -a) + atan2(0, 0);",
                  std::atan2(-5, -2) + 10 * std::atan2(1, -5)},
                 {"b = atan(a) + asin(1 / a) + acos(-1 / a);",
                  std::atan(5) + std::asin(0.2) + std::acos(-0.2)},
                 {"b = tan(a) + sinh(a) + log2(a) + M_PI;",
                  std::tan(5) + std::sinh(5) + std::log2(5) + std::numbers::pi},
                 {"b = x_pos + y_pos + z_pos + dx;", 1.5}}) {
            QTest::newRow(text) << value;
        }
    }
    void formulasMeanWhatTheyDoInC() {
        QFETCH(double, value);
        // The top left cell, where a is 5.
        const Fields simulation =
            importedAfter(1, {.formula = QTest::currentDataTag(), .generator = ""});
        TESSERA_NEAR(cellsOf(simulation, "b")[0], value, 1e-12);
    }

    void differencesAreExactForPolynomials() {
        for (const int dimensions : {1, 2, 3}) {
            const double second = dimensions > 1 ? 1 : 0;
            const double third = dimensions > 2 ? 1 : 0;
            for (const char* accuracy : {"low", "medium", "high"}) {
                const auto of = [&](const char* input) {
                    return inputOf(input, dimensions, accuracy, [](double x, double y, double z) {
                        return 1 + x + 2 * y + 3 * z + x * x + 2 * y * y + 3 * z * z;
                    });
                };
                TESSERA_NEAR(of("laplacian_a"), 2 + 4 * second + 6 * third, 1e-9);
                TESSERA_NEAR(of("y_gradient_a + 10 * z_deriv2_a"), 2 * second + 60 * third, 1e-9);
                TESSERA_NEAR(of("gradient_mag_squared_a"), 1 + 4 * second + 9 * third, 1e-9);
                TESSERA_NEAR(of("sobelN_a - sobelSW_a"), 3 + 14 * second, 1e-9);
                TESSERA_NEAR(of("a_un2w"), 0.75 + 4 * second + 2.25 * third, 1e-9);
                TESSERA_NEAR(inputOf("x_deriv3_a", dimensions, accuracy,
                                     [](double x, double, double) { return x * x * x; }),
                             6, 1e-9);
            }
            TESSERA_NEAR(
                inputOf("bilaplacian_a", dimensions, "medium",
                        [](double x, double y, double) { return 1 + x * x * (x * x + y * y); }),
                24 + 8 * second, 1e-9);
            TESSERA_NEAR(inputOf("trilaplacian_a", dimensions, "medium",
                                 [](double x, double, double) { return 1 + std::pow(x, 6); }),
                         720, 1e-9);
        }
        TESSERA_NEAR(
            inputOf("gaussian_a", 2, "medium", [](double x, double, double) { return 3 + x; }), 3,
            1e-9);
    }

    void northIsAtTheTopAndEdgesFollowWrap() {
        VtiParts parts{.formula = "b = a_ne;", .generator = ""};
        QCOMPARE(cellsOf(importedAfter(0, parts), "a"), Numbers({5, 6, 7, 8, 1, 2, 3, 4}));
        QCOMPARE(cellsOf(importedAfter(1, parts), "b"), Numbers({2, 3, 4, 1, 6, 7, 8, 5}));
        parts.rule += R"( wrap="0")";
        QCOMPARE(cellsOf(importedAfter(1, parts), "b"), Numbers({6, 7, 8, 8, 6, 7, 8, 8}));
        QVERIFY(importedText(parts.text()).warnings.empty());
        parts.formula = "b = a_e2;";
        TESSERA_CONTAINS(importedText(parts.text()).warnings.at(0).c_str(), "mirror image");
    }

    void inbuiltGrayScottHasFivePoints() {
        VtiParts parts{.rule = R"(name="Gray-Scott" type="inbuilt")", .generator = ""};
        parts.parameters += R"(<param name="D_a">0.25</param><param name="D_b">1</param>
            <param name="k">1</param><param name="F">0.125</param>)";
        QCOMPARE(cellsOf(importedAfter(1, parts), "a")[0],
                 5 + 0.5 * (0.25 * (8 + 6 + 1 + 1 - 20) + 0.125 * -4));
    }

    void overlaysApplyInOrder() {
        const std::string two = R"(<constant value="2"/>)";
        const std::string left = withPoints("rectangle", {{0, 0}, {0.25, 1}});
        const Fields simulation = importedAfter(
            0, {.overlays = overlayOn("b", "overwrite", R"(<parameter name="timestep"/>)") +
                            overlayOn("b", "add", two, left + R"(<pixel x="0" y="1" z="0"/>)") +
                            overlayOn("a", "subtract", R"(<other_chemical chemical="b"/>)") +
                            overlayOn("b", "multiply", two,
                                      withPoints(R"(circle radius="0.3")", {{0.75, 0}})) +
                            overlayOn("a", "divide", two) + overlayOn("q", "add", two)});
        QCOMPARE(cellsOf(simulation, "a"),
                 Numbers({-2.25, -1.25, -0.25, -0.25, -1.25, -1.25, -0.25, -0.25}));
        QCOMPARE(cellsOf(simulation, "b"), Numbers({4.5, 2.5, 0.5, 1, 2.5, 2.5, 1, 1}));
    }

    void fillsVaryWithThePlace() {
        // At x = 1 and y = 1.
        const auto of = [](const std::string& fill) {
            return cellsOf(importedAfter(0, {.overlays = overlayOn("a", "overwrite", fill)}),
                           "a")[1];
        };
        TESSERA_NEAR(of(withPoints(R"(linear_gradient val1="1" val2="3")", {{0, 0}, {1, 1}})), 1.75,
                     1e-12);
        TESSERA_NEAR(of(withPoints(R"(radial_gradient val1="1" val2="3")", {{0, 0}, {1, 0}})),
                     1 + std::sqrt(0.5), 1e-12);
        TESSERA_NEAR(of(withPoints(R"(gaussian height="3" sigma="0.5")", {{0, 0}})),
                     3 * std::exp(-0.25), 1e-12);
        TESSERA_NEAR(of(withPoints(R"(sine phase="-1" amplitude="2")", {{0, 0}, {1, 0}})),
                     2 * std::cos(1), 1e-12);
    }

    void aCopyOfNoiseIsTheSameNoise() {
        const Fields simulation = importedAfter(
            0, {.overlays = overlayOn("b", "overwrite", R"(<white_noise low="2" high="3"/>)") +
                            overlayOn("a", "overwrite", R"(<other_chemical chemical="b"/>)") +
                            overlayOn("b", "subtract", R"(<other_chemical chemical="a"/>)")});
        const auto [least, most] = std::ranges::minmax(cellsOf(simulation, "a"));
        QVERIFY(2 <= least && least < most && most < 3);
        QCOMPARE(cellsOf(simulation, "b"), Numbers(8, 0));
    }

    void perlinNoiseIsSmooth() {
        const Numbers cells = cellsOf(
            importedAfter(0, {.extent = "0 63 0 63 0 0",
                              .overlays = overlayOn(
                                  "a", "add", R"(<perlin_noise scale="16" num_octaves="2"/>)")}),
            "a");
        const auto [least, most] = std::ranges::minmax(cells);
        QVERIFY(0 <= least && least < 0.3 && 0.7 < most && most <= 1);
        for (std::size_t index = 64; index < cells.size(); ++index) {
            TESSERA_NEAR(cells[index], cells[index - 64], 0.12);
        }
    }

    void overlaysKeepSavedCellsUnlessTheyZeroFirst() {
        VtiParts parts{.generator = R"(apply_when_loading="true" zero_first="false")",
                       .overlays = overlayOn("b", "add", R"(<constant value="2"/>)")};
        QCOMPARE(cellsOf(importedAfter(0, parts), "a")[0], 5.0);
        QCOMPARE(cellsOf(importedAfter(0, parts), "b"), Numbers(8, 2));
        parts.overlays = overlayOn("a", "add", R"(<constant value="2"/>)");
        TESSERA_CONTAINS(importedText(parts.text()).warnings.at(0).c_str(),
                         "a starts as it was saved");
    }

    void everyEncodingGivesTheSameCells() {
        const std::array<float, 8> values{1, 2, 3, 4, 5, 6, 7, 8};
        const QByteArray cells(reinterpret_cast<const char*>(values.data()), sizeof values);
        // Qt puts a length before zlib's stream.
        const QByteArray first = qCompress(cells.left(20)).mid(4);
        const QByteArray last = qCompress(cells.mid(20)).mid(4);
        for (int form = 0; form < 12; ++form) {
            const bool isPacked = form % 2 == 1;
            const Index width = form / 2 % 2 == 1 ? 8 : 4;
            QByteArray header;
            for (const Index number : isPacked
                                          ? std::vector<Index>{2, 20, 12, first.size(), last.size()}
                                          : std::vector<Index>{32}) {
                header.append(reinterpret_cast<const char*>(&number), width);
            }
            const QByteArray body = isPacked ? first + last : cells;
            const std::string data = (form < 8 ? QByteArray(header.toBase64() + body.toBase64())
                                               : QByteArray(header + body))
                                         .toStdString();
            const auto partsWith = [&](const std::string& bytes) {
                return VtiParts{
                    .generator = "",
                    .encoding = fmt::format(R"(header_type="UInt{}" compressor="{}")", 8 * width,
                                            isPacked ? "vtkZLibDataCompressor" : ""),
                    .arrays = fmt::format(
                        R"(<DataArray type="Float32" format="{}" offset="4">{}</DataArray>)",
                        form < 4 ? "binary" : "appended", form < 4 ? bytes : ""),
                    .appended =
                        fmt::format(R"(<AppendedData encoding="{}"> _AAAA{}</AppendedData>)",
                                    form < 8 ? "base64" : "raw", bytes)};
            };
            QCOMPARE(cellsOf(importedAfter(0, partsWith(data)), "a"),
                     Numbers({5, 6, 7, 8, 1, 2, 3, 4}));
            TESSERA_CONTAINS(refusalOf(partsWith(data.substr(0, 10))), "damaged, cut short");
        }
    }

    void textStaysText() {
        VtiParts parts{.formula = "delta_a = width + x;",
                       .rule = R"(name="T&quot;&#10;grid 9 #" type="formula")",
                       .others =
                           R"(<description>See &lt;a href="u"&gt;this&lt;/a&gt;: 1 &lt; 2&quot;
                           param evil = 1</description>
                           <render_settings><active_chemical value="b"/></render_settings>)"};
        parts.parameters += R"(<param name="width">-3</param><param name="x">+1.0f</param>
            <param name="p = 1 field q">0</param>)";
        const Fields simulation = importedAfter(1, parts);
        const stencil::Program& program = simulation->program();
        QCOMPARE(program.title, std::string("T' grid 9 #"));
        QCOMPARE(program.about, std::string("See this: 1 < 2' param evil = 1"));
        QCOMPARE(program.parameters.size(), 4U);
        QCOMPARE(program.parameters[program.parameterNamed("width_2")].range,
                 (ValueRange{-6.0, 0.0}));
        QCOMPARE(program.layers[program.view.layer].name, std::string("b"));
        QCOMPARE(cellsOf(simulation, "a"), Numbers(8, -1));
        QCOMPARE(importedText(parts.text()).warnings.size(), 3U);
    }

    void parametersPastTheLimitAreConstants() {
        VtiParts parts{.formula = "a = p99;"};
        for (int index = 0; index < 100; ++index) {
            parts.parameters += fmt::format(R"(<param name="p{0}">{0}</param>)", index);
        }
        QCOMPARE(cellsOf(importedAfter(1, parts), "a")[0], 99.0);
    }

    void aHugeFileIsRefused() {
        const TemporaryFolder folder;
        const std::filesystem::path path = folder.path() / "a.vti";
        writeFile(path, "");
        std::filesystem::resize_file(path, Index{1} << 30);
        TESSERA_CONTAINS(errorOf([&] { readReady(Source::ofFile(path)); }), "limit of 256 MiB");
    }

    void refusalsNameTheConstruct() {
        for (const auto& [parts, cause] : std::initializer_list<std::pair<VtiParts, const char*>>{
                 {{.formula = "a = 1;\nb = erf(a);"},
                  R"(a.vti: the formula:2:10: the function "erf")"},
                 {{.formula = "while (a > 0) a -= 1;"}, R"("while")"},
                 {{.formula = "int4 n = 0;"}, R"("int4")"},
                 {{.formula = "a = a.x;"}, "a vector's component"},
                 {{.formula = "a = (float4)(1, 2, 3, 4);"}, "different components"},
                 {{.formula = "#define N 3"}, "preprocessor"},
                 {{.formula = "a = 1 << 2;"}, "the operator <<"},
                 {{.formula = "a = a_in[index_here];"}, R"("a_in")"},
                 {{.formula = "a = 1 / 0;"}, "divided by zero"},
                 {{.formula = "a = 1; /* b"}, "never closed"},
                 {{.formula = "if (a > 0) { a = 1;"}, "not the end"},
                 {{.formula = "float t[2]; a = t[2];"}, "a constant from 0 to 1"},
                 {{.formula = "for (int i = 0; i < a; i++) b += 1;"}, "constant bounds"},
                 {{.formula = "for (int i = 0; i < 1; ) {}"}, "limit of 512 KiB"},
                 {{.formula = "for (int i = 0; i < 6000; i++) a = a * b + 1;"},
                  "10,000 operations"},
                 {{.formula = "a = " + repeatedText("(", 9999)}, "limit of 64 levels"},
                 {{.formula = repeatedText("if (a) ", 999)}, "limit of 64 levels"},
                 {{.formula = repeatedText("a = b;", 20'000)}, "limit of 64 KiB"},
                 {{.formula = repeatedText("int n;", 1000)}, "1,000 variables"},
                 {{.formula = repeatedText("n", 101)}, "100 letters"},
                 {{.extent = "0 99999 0 99999 0 0"}, "limit of 2^30 cells"},
                 {{.extent = "0 -1 0 0 0 0"}, "WholeExtent"},
                 {{.extent = "0 0 0 7 0 0"}, "a side of 1"},
                 {{.extent = "0 9 0 9 0 0", .generator = ""}, "not of the image's size"},
                 {{.rule = R"(type="kernel")"}, "OpenCL kernel"},
                 {{.rule = R"(type="inbuilt" name="Other")"}, R"(inbuilt rule "Other")"},
                 {{.parameters = ""}, "timestep"},
                 {{.parameters = R"(<param name="timestep">0,5</param>)"}, R"(not "0,5")"},
                 {{.overlays = overlayOn("a", "add", "<plaid/>")}, R"("plaid")"},
                 {{.overlays = overlayOn("a", "add", "<constant/>")}, R"(the value of "constant")"},
                 {{.others = "<open>"}, "XML is damaged at line"},
                 {{.others = repeatedText("<deep>", 200'000)}, "100,000 tags"},
                 {{.arrays = R"(<DataArray type="UInt8"/>)"}, R"(not "UInt8")"},
                 {{.appended = "<UnstructuredGrid/>"}, "a mesh"}}) {
            TESSERA_CONTAINS(refusalOf(parts), cause);
        }
        TESSERA_CONTAINS(errorOf([] { importedText("x = 3, y = 3"); }), "not a VTK ImageData file");
    }
};

TESSERA_SUITE(ReadyTest)

} // namespace tessera::test

#include "ready_test.moc"
