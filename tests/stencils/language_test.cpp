#include "stencil_models.h"

#include <numbers>

namespace tessera::test {

/// What the language means, on `reference`.
class LanguageTest : public QObject {
    Q_OBJECT

    using Numbers = std::vector<double>;

    static Fields after(Index steps, const std::string& text) {
        Fields simulation = started({"a.stencil", text}, {Backend::Reference});
        simulation->advance(steps);
        return simulation;
    }
    static double valueOf(const std::string& expression) {
        return reportOf(
            after(0, "grid 3 field u: f64 = x - 4 step { u = u } report r = " + expression), "r");
    }

private slots:
    void expressions_data() {
        QTest::addColumn<double>("value");
        for (const auto& [text, value] : std::initializer_list<std::pair<const char*, double>>{
                 {"1 + 2 * 3 - 4", 3},
                 {"7 / 2", 3.5},
                 {"-2^2", -4},
                 {"2^3^2", 512},
                 {"2^-2", 0.25},
                 {"div(-7, 2)", -4},
                 {"mod(-7, 2)", 1},
                 {"mod(5.5, 2)", 1.5},
                 {"int(-2.7)", -2},
                 {"floor(-2.5)", -3},
                 {"f32(1) / 3", 1.0F / 3},
                 {"f32(1) * 0.1", 0.1F},
                 {"f32(1) * f64(0.1)", 0.1},
                 {"1e-200 * 1e-120", 0},
                 {"not 1 > 2 and 2 >= 2 or 1 != 1", 1},
                 {"clamp(5, 1, 3)", 3},
                 {"if 1 < 2 then 3 else 4", 3},
                 {"sum(i * j for i in 1..3 for j in 1..i if i != j)", 11},
                 {"product(i for i in 1 .. 5)", 120},
                 {"sum(u)", -9},
                 {"min(u)", -4},
                 {"max(u[1])", -2},
                 {"sum(u < -2)", 2},
                 {"sum(1)", 3},
                 {"product(u + 3)", 0},
                 {"sum(if x == 1 then 1e-300 else 0)", 1e-300},
                 {"0^0.0", 1}}) {
            QTest::newRow(text) << value;
        }
    }
    void expressions() {
        QFETCH(const double, value);
        QVERIFY2(valueOf(QTest::currentDataTag()) == value,
                 qPrintable(QString::number(valueOf(QTest::currentDataTag()))));
    }

    void edgesSayWhatLiesBeyond() {
        const auto shifted = [](const std::string& edges) {
            return cellsOf(
                after(1, "grid 3 edges " + edges + " field u: i32 = x + 1 step { u = u[2] }"), "u");
        };
        QCOMPARE(shifted("torus"), (Numbers{3, 1, 2}));
        QCOMPARE(shifted("plane"), (Numbers{3, 0, 0}));
        QCOMPARE(shifted("NoFlux"), (Numbers{3, 3, 2}));
    }

    void aBlockReadsWhatWasThereBeforeIt() {
        const Fields fields = after(1, R"(grid 1 field a: u8 = 1 field b: u8 = 2 field c: u8
            step { a = b  b = a } step { c = 254 + a + b + step })");
        QCOMPARE(
            (Numbers{cellsOf(fields, "a")[0], cellsOf(fields, "b")[0], cellsOf(fields, "c")[0]}),
            (Numbers{2, 1, 2}));
    }

    void boxesColoursAndShapes() {
        const Fields fields = after(1, R"(grid 3, 2 edges plane
            field k: f32 along x = 10 * x  field flux: f32 staggered x  field u: f32 = 1
            step { flux = u[-1, 0] + k }
            step black in 1 .. 2, 0 .. 1 { u = flux[1, 0] })");
        QCOMPARE(cellsOf(fields, "k"), (Numbers{0, 10, 20}));
        QCOMPARE(cellsOf(fields, "flux"), (Numbers{0, 11, 21, 1, 0, 11, 21, 1}));
        QCOMPARE(cellsOf(fields, "u"), (Numbers{1, 21, 1, 1, 1, 1}));
    }

    void randomNumbersAreEvenAndIndependent() {
        const Fields fields =
            after(1, R"(grid 100, 100 field a: f64 = random() field b: f64 = random() field c: f64
            step { c = random() } report mean = sum(a) / 1e4 report pair = sum(a * b) / 1e4 report near = sum(c * c[1, 0]) / 1e4)");
        TESSERA_NEAR(reportOf(fields, "mean"), 0.5, 0.01);
        TESSERA_NEAR(reportOf(fields, "pair"), 0.25, 0.01);
        TESSERA_NEAR(reportOf(fields, "near"), 0.25, 0.01);
    }

    void aRunStopsOnAReport() {
        const Fields fields = after(
            99, "grid 2 field u: i64 step { u = u + 1 } report n = sum(u) stop when n > 8 every 3");
        QCOMPARE(fields->generation(), 6);
        QVERIFY(fields->hasStopped());
    }

    void aTextSaysHowItIsShownAndPainted() {
        const auto model = modelOf({"a.stencil", R"(grid 4 field u: f32 field f(i in 2 .. 4): f32
            step { u = 1 } show f(3) in -1 .. 2 * 2 with CoolWarm paint f(4) = 1 / 4 pace 60)"});
        const FieldSchema& schema = model->schema();
        QCOMPARE(
            schema.view,
            (FieldView{.layer = 2, .range = ValueRange{-1, 4}, .colours = ColourMap::CoolWarm}));
        QCOMPARE(schema.brush, (Brush{3, 0.25}));
        QCOMPARE(schema.pace, 60);
    }

    void aFileMayComeFromAnyEditor() {
        const std::string text = "# café\ngrid\u00A02\n\nfield u: F32 = x\n\tstep { u = u + 1 }";
        const std::uint64_t clean = after(1, text)->checksum();
        for (const char* ending : {"\r\n", "\r"}) {
            QCOMPARE(
                after(1, "\xEF\xBB\xBF" + QString(text.c_str()).replace("\n", ending).toStdString())
                    ->checksum(),
                clean);
        }
    }

    void faults_data() {
        QTest::addColumn<QString>("text");
        const auto row = [](const char* message, const QString& text) {
            QTest::newRow(message) << "grid 4, 4\nparam feed = 1\nfield u: f32\n" + text;
        };
        row("a.stencil:4:16: unknown name fead: did you mean feed?\n    step { u = u + fead }\n    "
            "               ^",
            "step { u = u + fead }");
        row("unknown name Laplacian: did you mean laplacian?", "step { u = Laplacian(u) }");
        row("unknown keyword Step: did you mean step?", "Step { u = 1 }");
        row("no field \"uu\": did you mean u?", "step { uu = 1 }");
        row("4:13: expected a statement or }, not the end", "step { u = 1");
        row("2 offsets", "step { u = u[1] }");
        row("must be a constant", "step { u = u[x, 0] }");
        row("from -128 to 128, not 129", "step { u = u[129, 0] }");
        row("past the limit of 128", "step { u = u[100, 0][100, 0] }");
        row("only to its own cell", "step { u[1, 0] = 1 }");
        row("expected a condition", "step { if u { u = 1 } }");
        row("not a condition", "step { u = 1 < u < 2 }");
        row("use int(...)", "field n: i32 = u");

        row("differs from cell to cell", "report r = u");

        row("already defined", "const u = 2");
        row("a step block of its own", "field v: f32 staggered y step { u = 1 v = 1 }");
        row("u varies along y", "field k: f32 along x = u");
        row("at most 64 fields", "field f(i in 1 .. 64): f32");
        row("nesting passes the limit", "const c = " + QString("(").repeated(100'000));
        row("a chain passes the limit", "const c = 1" + QString("+1").repeated(100'000));
        row("nested too deeply", "function f(a) = f(a) const c = f(1)");
        row("500,000 turns", "step { for i in 0 .. 999999 { for j in 0 .. 999999 { } } }");
        row("10,000 operations", "step { u = max(u[i, j] for i in -50 .. 50 for j in -50 .. 50) }");
        row("out of a double's range", "const c = 1e999");
        row("beyond ASCII", "const c = 1 − 2");
        row("a step that writes", "");
        row("the range to show must rise", "show u in 1 .. 1");
        row("unknown colour map", "show u with jet");
        row("no field \"v\"", "paint v = 1");
        row("not 0", "pace 0");
        row("4:8: this assignment to u is lost: a later one", "step { u = u + 1 u = u * 10 }");
        row("4:19: this assignment", "step { if x > 0 { u = 1 } u = 2 }");
        row("4:12: this assignment",
            "step red { u = 1 if x > 0 { u = 2 } else if y > 0 { u = 3 } else { u = 4 } }");
        row("5:1: this assignment", "step {\nu = 1 if x == 0 { u = 2 } if x != 0 { u = 3 } }");
        row("the loop's next turn", "step { for i in 0 .. 3 { u = u + i } }");
        row("4:11: this divides a whole number by zero", "const c = div(1, 0) pace c");
    }
    void faults() {
        QFETCH(const QString, text);
        TESSERA_CONTAINS(errorOf([&] {
                             stencil::lower({"a.stencil", text.toStdString()});
                         }),
                         QTest::currentDataTag());
    }

    void anAssignmentMayBeReplacedInSomeCases() {
        const Fields fields =
            after(1, R"(grid 2 const mode = 1 field u: f32 field f(i in 0 .. 2): f32
            step { u = 1 if x > 0 { u = 2 } for i in 0 .. 2 { f(i) = 3 } f(0) = 4 }
            step { f(1) = 5 if mode == 1 { f(1) = 6 } })");
        QCOMPARE(cellsOf(fields, "u"), (Numbers{1, 2}));
        QCOMPARE(cellsOf(fields, "f"), (Numbers{4, 4}));
    }

    void aSavedTextWithADiscardKeepsItsMeaning() {
        const SourceText source(
            "a", "grid 1 field u: f64 = 1 step { u = u + 1 for i in 1 .. 3 { u = u * i # so\n } }");
        QCOMPARE(cellsOf(after(2, stencil::withDiscardsMadePlain(source, {})), "u"), Numbers{9});
    }

    void aDamagedModelIsRefusedOrLowered() {
        Dice dice(4);
        int refused = 0;
        for (const EmbeddedFile& file : stencilsKind().shipped()) {
            for (int attempt = 0; attempt < 30; ++attempt) {
                std::string text(file.bytes);
                const auto place = [&] { return dice.between(0, std::ssize(text) - 1); };
                text.replace(place(), dice.between(0, 9), text.substr(place(), dice.between(0, 9)));
                // Any other exception fails the test.
                refused += errorOf([&] {
                               stencil::lower({"a.stencil", text});
                           }).startsWith("a.stencil:")
                               ? 1
                               : 0;
            }
        }
        QVERIFY(refused > 100);
    }
};

TESSERA_SUITE(LanguageTest)

} // namespace tessera::test

#include "language_test.moc"
