#include "base/files.h"
#include "fields/field_files.h"
#include "kinds/stencils/field_writers.h"
#include "stencil_models.h"

#include <QBuffer>
#include <QImage>
#include <fmt/format.h>

namespace tessera::test {

class FieldFilesTest : public QObject {
    Q_OBJECT

    using Numbers = std::vector<double>;
    using Shape = std::vector<Index>;

    static FieldArray readBytes(const std::string& bytes) {
        const TemporaryFolder folder;
        writeFile(folder.path() / "a.data", bytes);
        return readFieldFile(folder.path() / "a.data");
    }

    static Numbers numbersOf(const FieldArray& array) {
        return numbersIn(array.cells, array.storage);
    }

    static std::string npy(const char* type, const char* shape, const char* hex,
                           const char* fortran = "False", char version = 1) {
        const std::string header = fmt::format(
            "{{'descr': {}, 'fortran_order': {}, 'shape': {}, }}\n", type, fortran, shape);
        return std::string("\x93NUMPY") + version + '\0' + static_cast<char>(header.size()) +
               std::string(version == 1 ? 1 : 3, '\0') + header +
               QByteArray::fromHex(hex).toStdString();
    }

    static std::string png(const QImage& image) {
        QBuffer buffer;
        image.save(&buffer, "PNG");
        return buffer.data().toStdString();
    }

private slots:
    void numbersKeepTheirValues() {
        for (const auto& [type, hex, storage, value] :
             std::initializer_list<std::tuple<const char*, const char*, Storage, double>>{
                 {"'|b1'", "02", Storage::U8, 1},
                 {"'|u1'", "ff", Storage::U8, 255},
                 {"'|i1'", "fe", Storage::I32, -2},
                 {"'<u2'", "feff", Storage::I32, 65534},
                 {"'>i2'", "fffe", Storage::I32, -2},
                 {"'<i4'", "feffffff", Storage::I32, -2},
                 {"'>u4'", "fffffffe", Storage::I64, 4294967294},
                 {"'<i8'", "feffffffffffffff", Storage::I64, -2},
                 {"'>u8'", "4000000000000000", Storage::I64, 0x1p62},
                 {"'<f2'", "55b5", Storage::F32, -0.333251953125},
                 {"'>f4'", "3fc00000", Storage::F32, 1.5},
                 {"'<f8'", "000000000000f8bf", Storage::F64, -1.5}}) {
            const FieldArray array = readBytes(npy(type, "(1,)", hex));
            QCOMPARE(array.storage, storage);
            QCOMPARE(numbersOf(array), Numbers{value});
        }
    }

    void everyVersionAndOrderGivesCOrder() {
        for (char version = 1; version <= 3; ++version) {
            const FieldArray array =
                readBytes(npy("'|u1'", "(2, 3, 2)", "00060208040a01070309050b", "True", version));
            QCOMPARE(array.shape, Shape({2, 3, 2}));
            QCOMPARE(numbersOf(array), Numbers({0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}));
        }
        QCOMPARE(readBytes(npy("'|u1'", "()", "07")).shape, Shape{});
    }

    void aSavedFieldComesBack() {
        const Fields simulation =
            started({"a.stencil", "grid 5, 3 field u: f32 = random() step { u = u }"},
                    {Backend::Reference});
        const TemporaryFolder folder;
        saveNpy(folder.path() / "u.npy", *simulation,
                simulation->schema().layersNamed(simulation->program().fields.front().name));
        const FieldArray array = readFieldFile(folder.path() / "u.npy");
        QCOMPARE(array.shape, Shape({3, 5}));
        QCOMPARE(array.cells, simulation->read(wholeLayer(*simulation, 0)));
        QVERIFY(!array.isImage);
    }

    void greysAreExactInEveryColourType() {
        QImage ramp(128, 2, QImage::Format_Grayscale8);
        Numbers expected;
        for (int grey = 0; grey < 256; ++grey) {
            ramp.scanLine(grey / 128)[grey % 128] = static_cast<uchar>(grey);
            expected.push_back(static_cast<float>(grey) / 255);
        }
        for (const QImage::Format format :
             {QImage::Format_Grayscale8, QImage::Format_Grayscale16, QImage::Format_Indexed8,
              QImage::Format_RGB32, QImage::Format_ARGB32, QImage::Format_RGBA64}) {
            const FieldArray array = readBytes(png(ramp.convertToFormat(format)));
            QVERIFY(array.isImage);
            QCOMPARE(array.shape, Shape({2, 128}));
            QCOMPARE(numbersOf(array), expected);
        }
    }

    void coloursAreWeighedAndClearIsBlack() {
        QImage image(3, 1, QImage::Format_RGBA64);
        image.setPixelColor(0, 0, Qt::green);
        image.setPixelColor(1, 0, QColor(255, 255, 255, 0));
        image.setPixelColor(2, 0, QColor::fromRgba64(1, 1, 1));
        QCOMPARE(numbersOf(readBytes(png(image))), Numbers({0.7152F, 0, 1.0F / 65535}));
    }

    void refusalsNameTheFileAndTheCause() {
        QImage image(9, 9, QImage::Format_Mono);
        image.fill(0);
        for (const auto& [bytes, cause] :
             std::initializer_list<std::pair<std::string, const char*>>{
                 {npy("'|O'", "(1,)", ""), "a.data: it holds Python objects"},
                 {npy("'<c8'", "(1,)", ""), "complex numbers"},
                 {npy("'<f16'", "(1,)", "0000"), R"(the type "f16")"},
                 {npy("[('a', '<f4')]", "(1,)", ""), "structured"},
                 {npy("'<u8'", "(1,)", "ffffffffffffffff"), "does not fit"},
                 {npy("'<f4'", "(2,)", "00000000"), "cut short"},
                 {npy("'<f4'", "(0, 3)", ""), "empty"},
                 {npy("'<f4'", "(-1,)", ""), "damaged"},
                 {npy("'<f4'", "(4294967296, 4294967296)", ""), "is available"},
                 {npy("'<f4'", "(1,)", "", "False", 4), "version 4"},
                 {"\x93NUMPY", "cut short"},
                 {png(image).substr(0, 50), "cut short"},
                 {"PK\x03\x04", ".npz"},
                 {"\xFF\xD8\xFF\xE0", "JPEG image: convert it to PNG"},
                 {"GIF89a", "GIF image: convert it to PNG"},
                 {"1, 2, 3", "neither"},
                 {"", "it is empty"}}) {
            TESSERA_CONTAINS(errorOf([&file = bytes] { readBytes(file); }), cause);
        }
    }
};

TESSERA_SUITE(FieldFilesTest)

} // namespace tessera::test

#include "field_files_test.moc"
