#include "base/files.h"
#include "kinds/stencils/lenia/animals.h"
#include "model/kind.h"
#include "plain_lenia.h"
#include "stencil_models.h"

#include <QJsonDocument>

namespace tessera::test {

/// Files of Lenia's animals.
class AnimalsTest : public QObject {
    Q_OBJECT

    static constexpr auto kBlob =
        R"({'code':'B1','name':'Blob \'one\'\n','cells':'2.pAyO$o2b3X2$qC!',
        'params':{'R':4,'T':2,'b':'1,2/3','m':0.1,'s':0.05,'kn':1,'gn':1}})";

    /// The texts here have single quotes, since moc miscounts double ones in raw strings.
    static std::string json(std::string text) {
        std::ranges::replace(text, '\'', '"');
        return text;
    }

    static std::unique_ptr<Simulation> opened(const std::string& text,
                                              const ModelOptions& options = {}) {
        return loadScenario(Source("a.json", json(text)), options).start({});
    }

    static std::vector<double> channelOf(const Simulation& simulation, Index channel) {
        const auto& fields = simulation.expect<FieldSimulation>();
        return numbersIn(fields.read(wholeLayer(fields, channel)), Storage::F32);
    }

    /// The largest difference from the definition after two steps.
    static double errorOfAnimal(const QJsonObject& animal) {
        const std::string text = QJsonDocument(animal).toJson().toStdString();
        const Triple patch = lenia::readAnimals(Source("a", text)).front().body().size;
        const QJsonArray kernels = listOf(animal["params"]);
        const Index side = std::ranges::max(patch) + 2 * Index{kernels[0]["R"].toInt()} + 1;
        const Triple size{side, side, patch[2] > 1 ? side : 1};
        const auto simulation = opened(text, {.size = std::to_string(side)});
        simulation->advance(2);

        LeniaWorld world;
        for (const auto& runs : listOf(animal["cells"])) {
            std::vector<double>& cells = world.emplace_back(leniaCells(size, runs.toString()));
            const Index shift = ((size[2] - patch[2]) / 2 * side + (side - patch[1]) / 2) * side +
                                (side - patch[0]) / 2;
            std::ranges::rotate(cells, cells.end() - shift);
        }
        world = leniaStep(size, leniaStep(size, world, kernels), kernels);
        double error = 0;
        for (Index channel = 0; channel < std::ssize(world); ++channel) {
            error =
                std::max(error, largestDifference(channelOf(*simulation, channel), world[channel]));
        }
        return error;
    }

private slots:
    void eachFormFollowsTheDefinition_data() {
        QTest::addColumn<QString>("text");
        QTest::newRow("two rings") << kBlob;
        QTest::newRow("bells") << QString(kBlob).replace("'kn':1,'gn':1", "'kn':2,'gn':2");
        QTest::newRow("bands") << QString(kBlob).replace("'kn':1,'gn':1", "'kn':3,'gn':3");
        QTest::newRow("stairs") << QString(kBlob).replace("'kn':1", "'kn':4");
        QTest::newRow("solid")
            << QString(kBlob).replace("qC!", "qC2%3o$3o!").replace("0.1", "0.02");
        QTest::newRow("channels") << R"({'cells':['3o$oXo!','$2.2tA!','o!'],'params':[
            {'R':5,'T':3,'b':'1','m':0.1,'s':0.05,'h':0.5,'r':0.8,'kn':1,'gn':2,'c':[0,1]},
            {'b':'1/2,0,1','m':0.02,'s':0.03,'h':0.2,'kn':2,'c':[1,1]},
            {'b':'1','m':0.01,'s':0.02,'kn':1,'c':[2,0]}]})";
    }
    void eachFormFollowsTheDefinition() {
        QFETCH(const QString, text);
        TESSERA_NEAR(
            errorOfAnimal(QJsonDocument::fromJson(json(text.toStdString()).c_str()).object()), 0,
            1e-5);
    }

    void chansAnimalsLoadAndFollowTheDefinition() {
        const std::optional<std::string> text = readFile(TESSERA_SAMPLES "/animals.json");
        if (!text) {
            QSKIP("animals.json is not in the folder that TESSERA_SAMPLES names");
        }
        const std::vector<lenia::Animal> animals = lenia::readAnimals(Source("a", *text));
        QCOMPARE(animals.size(), 548U);
        for (const lenia::Animal& animal : animals) {
            QCOMPARE(modelOf({animal.name, animal.model().text})->schema().dimensions, 2);
        }
        Index number = 0;
        for (const auto& entry : QJsonDocument::fromJson(text->c_str()).array()) {
            if (entry.toObject().contains("params") && number++ % 28 == 0) {
                TESSERA_NEAR(errorOfAnimal(entry.toObject()), 0, 1e-4);
            }
        }
    }

    void anAnimalIsChosenByNameCodeOrNumber() {
        const std::string text =
            "\xEF\xBB\xBF\r\n" + std::string(kBlob) + ",\r\n" +
            "{'code':'b1','name':'Dot','cells':'o','params':{'R':2,'T':1,'m':0.1,'s':0.1}},";
        const auto massOf = [&](const char* name) {
            return numberIn(opened(text, {.declared = {{"--animal", name}}})->values().at("mass"))
                .value();
        };
        for (const char* name : {"dot", "b1", "2"}) {
            QCOMPARE(massOf(name), 1.0);
        }
        TESSERA_NEAR(massOf("B1"), 2 + (25 + 3 * 24 + 51) / 255.0, 1e-6);
        TESSERA_CONTAINS(errorOf([&] { massOf("3"); }), "there is no animal");
        TESSERA_CONTAINS(errorOf([&] { opened(text, {.size = "5"}); }),
                         "too small for the saved cells, which are 6x4");
    }

    void aClipIsScaledToTheWorld() {
        const FieldClip clip = lenia::readAnimals(Source("a", json(kBlob))).front().clip(8);
        QCOMPARE(clip.size, (Size{12, 8}));
        QCOMPARE(clip.arrayOf(clip.parts.front()).value({7, 1, 0}), 1.0);
    }

    void badFiles_data() {
        QTest::addColumn<QString>("text");
        const auto row = [](const char* message, const char* old, const char* replacement) {
            QTest::newRow(message) << QString(kBlob).replace(old, replacement);
        };
        row("a.json: animal 1: R must be a number from 1 to 256", "'R':4", "'R':1e9");
        row("m is missing", "'m':0.1,", "");
        row("kn must be a whole number", "'kn':1", "'kn':1.5");
        row("c must be a number from 0 to 0", "'kn':1", "'c':[0,1]");
        row("b must be", "2/3", "2/0");
        row("which is no level", "yO", "yP");
        row("more than three dimensions", "$o", "#o");
        row("passes the limit of 2048", "2$", "99999999999999999999999$");
        row("end in a count", "qC!", "3");
        row("a.json: parse error at line 2", "}}", "}");
        QTest::newRow("none of Lenia's animals") << "{'backend': 'serial'}";
    }
    void badFiles() {
        QFETCH(const QString, text);
        TESSERA_CONTAINS(errorOf([&] { opened(text.toStdString()); }), QTest::currentDataTag());
    }
};

TESSERA_SUITE(AnimalsTest)

} // namespace tessera::test

#include "animals_test.moc"
