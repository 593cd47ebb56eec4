#include "base/files.h"
#include "fields/field_files.h"
#include "picture/palette.h"
#include "support/checks.h"
#include "support/registry.h"
#include "support/shell.h"

#include <QImage>

namespace tessera::test {

/// What a scientist takes away from a run, and starts the next from.
class ResultsTest : public QObject, Shell {
    Q_OBJECT

    QString textOf(const QString& name) const {
        return QString::fromStdString(readFile(file(name)).value_or(""));
    }
    void succeed(const QString& command) const {
        const Outcome outcome = cli(command);
        QVERIFY2(outcome.status == 0, qPrintable(outcome.errors));
    }
    Cells cellsAfter(const QString& command) const {
        succeed(command + " --steps 0 --field n --out n.npy");
        return readFieldFile(file("n.npy")).cells;
    }

private slots:
    void init() {
        startAfresh();
        writeFile(file("a.stencil"), R"(grid 4, 3 edges noflux spacing 0.5, 2
            field u: f64 = position(y)  field n: u8 = 1 + x + 10 * y  field f(i in 0 .. 1): f16 = i + y
            evolve by 0.25 with euler { u' = 1 }  view twice = 2 * u  report top = u at 0, 0)");
    }

    void aResumedRunKeepsThePaceOfItsSeries() {
        succeed("run a.stencil --steps 9 --every 3 --series whole.csv");
        QCOMPARE(textOf("whole.csv"),
                 "generation,time,top\n0,0.0,1.0\n3,0.75,1.75\n6,1.5,2.5\n9,2.25,3.25\n");
        succeed("run a.stencil --steps 4 --every 3 --series a.csv --out a.tessera --out a.pvd");
        QCOMPARE(cli("run a.tessera --until 9 --every 3 --series a.csv --out a.pvd --json")
                     .json()["time"],
                 2.25);
        QCOMPARE(textOf("a.csv"), textOf("whole.csv"));
        QCOMPARE(textOf("a.pvd").count("<DataSet"), 4);
        TESSERA_CONTAINS(textOf("a.pvd"), R"(timestep="1.5" file="a-000006.vti")");
    }

    void vtkReadsASeriesTheSameWayUp() {
        succeed("run a.stencil --steps 2 --every 2 --out \"a&b.pvd\"");
        QProcess python;
        python.setWorkingDirectory(folder_->path());
        python.start("/usr/bin/python3", {"-c", R"(
from vtkmodules.vtkIOXML import vtkXMLImageDataReader
from xml.etree import ElementTree
for entry in ElementTree.parse("a&b.pvd").iter("DataSet"):
    reader = vtkXMLImageDataReader()
    reader.SetFileName(entry.get("file"))
    reader.Update()
    image = reader.GetOutput()
    top_left = image.FindPoint(0.25, 5, 0)
    print(entry.get("timestep"), image.GetFieldData().GetArray("TimeValue").GetValue(0), image.GetBounds()[:4],
          [image.GetPointData().GetArray(name).GetTuple1(top_left) for name in ("n", "twice")])
)"});
        const Outcome outcome = outcomeOf(python);
        if (outcome.status < 0 || outcome.errors.contains("No module named")) {
            QSKIP("VTK for Python is not installed");
        }
        QCOMPARE(
            outcome.out + outcome.errors,
            "0 0.0 (0.25, 1.75, 1.0, 5.0) [1.0, 2.0]\n0.5 0.5 (0.25, 1.75, 1.0, 5.0) [1.0, 3.0]\n");
    }

    void itsOwnVtiGivesStartValues() {
        const QJsonObject first =
            cli("run a.stencil --size 5x7 --steps 3 --out a.vti --json").json();
        QCOMPARE(
            cli("run a.stencil --steps 0 --start u=a.vti --start n=a.vti --start f=a.vti --json")
                .json()["checksum"],
            first["checksum"]);
        QCOMPARE(cli("run a.stencil --steps 0 --start u=a.vti --json").json()["size"],
                 (QJsonArray{5, 7}));
        TESSERA_CONTAINS(cli("run heat --start t=a.vti").errors, "a.vti: there is no array \"t\"");
    }

    void aSmallArrayIsPlacedInALargerGrid() {
        writeFile(file("s.npy"), npyHeader("|u1", std::array<Index, 2>{1, 2}) + "ab");
        QCOMPARE(cellsAfter("run a.stencil --size 4x3 --start n=s.npy"),
                 "\1\2\3\4\13ab\16\25\26\27\30");
        QCOMPARE(cellsAfter("run a.stencil --start n=s.npy@2,0"), "\1\2ab\13\14\15\16\25\26\27\30");
    }

    void aFigureHasItsFieldAndItsColourBar() {
        succeed("run a.stencil --steps 2 --figure f.png --figure f.SVG --figure f-%d.pdf --range "
                "1.5,5.5 --colours inferno");
        QVERIFY(textOf("f.SVG").contains("<svg") && textOf("f-2.pdf").startsWith("%PDF"));
        const QImage figure(file("f.png").c_str());
        // The grid is 2 by 6, and so a third as wide as it is tall.
        const auto widthOf = [&](double share, int row) {
            const auto [red, green, blue] = colourOn(ColourMap::Inferno, share);
            int width = 0;
            for (int x = 0; x < figure.width(); ++x) {
                width += figure.pixel(x, row) == qRgb(red, green, blue) ? 1 : 0;
            }
            return width;
        };
        QVERIFY(std::abs(widthOf(0, 300) - 360) < 4 && std::abs(widthOf(1, 1000) - 360) < 4);
        const auto barAt = [&](int row) { return qGray(figure.pixel(518, row)); };
        QVERIFY(barAt(100) > 220 && barAt(630) < 150 && barAt(1160) < 20);
        succeed("run glider --figure g.png --record-size 400x300");
        QCOMPARE(QImage(file("g.png").c_str()).height(), 300);
    }

    void badOptions_data() {
        QTest::addColumn<QString>("options");
        QTest::newRow("must end in .png, .svg or .pdf") << "a.stencil --figure a.jpg";
        QTest::newRow("named twice") << "a.stencil --figure a.png --out ./a.png";
        QTest::newRow("a 2-D model cannot be shown as isosurface") << "a.stencil --look isosurface";
        QTest::newRow("a flow needs 2 fields") << "a.stencil --arrows u";
        QTest::newRow("did you mean twice?") << "a.stencil --streamlines u,twise";
        QTest::newRow("need a flat picture") << "a.stencil --look surface --arrows u,u";
        QTest::newRow("only to stencil models") << "glider --look contours";
        QTest::newRow("--level needs") << "a.stencil --level 1";
        QTest::newRow("--opacity needs") << "a.stencil --opacity 2";
        QTest::newRow("must rise") << "a.stencil --range 1,1";
        QTest::newRow("does not fit at that corner") << "a.stencil --start n=s.npy@3,0";
        QTest::newRow("2 coordinates after the @") << "a.stencil --start n=s.npy@1";
        QTest::newRow("is a view") << "a.stencil --start twice=s.npy";
        QTest::newRow("is an input") << "a.stencil --start u=s.npy@0,0 --out s.npy";
    }
    void badOptions() {
        QFETCH(const QString, options);
        writeFile(file("s.npy"), npyHeader("|u1", std::array<Index, 2>{1, 2}) + "ab");
        const Outcome outcome = cli("run " + options);
        QCOMPARE(outcome.status, 2);
        TESSERA_CONTAINS(outcome.errors, QTest::currentDataTag());
    }
};

TESSERA_SUITE(ResultsTest)

} // namespace tessera::test

#include "results_test.moc"
