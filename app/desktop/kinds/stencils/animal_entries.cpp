#include "desktop/kinds/stencils/animal_entries.h"

#include "desktop/view/colouring.h"
#include "desktop/widgets/controls.h"
#include "kinds/stencils/lenia/animals.h"
#include "kinds/stencils/stencil_model.h"

#include <QFileInfo>

namespace tessera {
namespace {

constexpr Index kPortraitSide = 72;
constexpr std::size_t kMostListed = 5000;

/// The densest cell along z, with the first three channels as colours if there are several.
QImage portraitOf(const lenia::Body& body) {
    const auto [width, height, depth] = body.size;
    const Index side = std::max(width, height) + 2;
    QImage picture(kPortraitSide, kPortraitSide, QImage::Format_RGB32);
    for (int row = 0; row < picture.height(); ++row) {
        for (int column = 0; column < picture.width(); ++column) {
            const Index x = column * side / kPortraitSide - (side - width) / 2;
            const Index y = row * side / kPortraitSide - (side - height) / 2;
            std::array<float, 3> most{};
            for (Index z = 0; x >= 0 && x < width && y >= 0 && y < height && z < depth; ++z) {
                for (std::size_t channel = 0; channel < std::min(most.size(), body.channels.size());
                     ++channel) {
                    most.at(channel) = std::max(
                        most.at(channel), body.channels[channel][(z * height + y) * width + x]);
                }
            }
            picture.setPixelColor(column, row,
                                  body.channels.size() > 1
                                      ? QColor::fromRgbF(most[0], most[1], most[2])
                                      : toQColor(colourOn(ColourMap::Inferno, most[0])));
        }
    }
    return picture;
}

LibraryEntry entryOfAnimal(const lenia::Animal& animal, QStringList folders, std::size_t number) {
    for (const std::string& taxon : animal.taxa) {
        folders << qt(taxon).replace('/', ' ');
    }
    folders.removeAll(QString());
    LibraryEntry entry{.folder = folders.join('/'),
                       .title = animal.title().empty() ? QString("Animal %1").arg(number)
                                                       : qt(animal.title()),
                       .credit = qt(animal.code),
                       .description = QString("A Lenia animal of radius %1. Open gives it its own "
                                              "world. It may not live in another's.")
                                          .arg(animal.radius),
                       .isModel = true,
                       .choice = {{"--animal", std::to_string(number)}}};
    try {
        const lenia::Body body = animal.body();
        entry.thumbnail = portraitOf(body);
        entry.placesOn = body.size[2] == 1 ? &stencilsKind() : nullptr;
    } catch (const InputError& error) {
        entry.description = "No preview: " + qt(error.what());
    }
    return entry;
}

} // namespace

std::vector<LibraryEntry> entriesOfAnimals(const Source& source) {
    // Most JSON files are something else.
    if (!lenia::looksLikeAnimals(source.start())) {
        return {};
    }
    std::vector<LibraryEntry> entries;
    const std::vector<lenia::Animal> animals = lenia::readAnimals(source);
    for (const lenia::Animal& animal :
         std::span(animals).first(std::min(animals.size(), kMostListed))) {
        entries.push_back(entryOfAnimal(animal, {QFileInfo(qt(source.name())).completeBaseName()},
                                        entries.size() + 1));
    }
    return entries;
}

FieldClip clipOfAnimal(const ModelOptions& entry, const Model& model) {
    const auto* world = model.as<StencilModel>();
    if (world == nullptr) {
        throw InputError("an animal needs a field to live in: open one first");
    }
    const std::vector<lenia::Animal> animals =
        lenia::readAnimals(Source::ofFile(entry.source.value()));
    const lenia::Animal& animal = lenia::animalCalled(animals, entry.valueOf("--animal").value());
    const std::vector<Parameter>& parameters = world->schema().parameters;
    const auto radius = std::ranges::find(parameters, "radius", &Parameter::name);
    return animal.clip(radius != parameters.end()
                           ? world->settings().parameters[radius - parameters.begin()]
                           : animal.radius);
}

} // namespace tessera
