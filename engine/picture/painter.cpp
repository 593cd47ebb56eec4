#include "picture/painter.h"

#include <cmath>

namespace tessera {

Painter::Painter(const Shot& shot)
    : size_(pictureSize(shot)), framing_(Framing::fitted(shot.region, size_)),
      field_(shot.field.value_or(FieldView{})), lens_(shot.lens), caption_(shot.caption) {
    const std::vector<StateStyle> states =
        shot.field ? levelStyles(field_.colours, shot.palette) : shot.states;
    const Palette palette = adapted(shot.palette, states);
    // The states come first, so that all of even 256 colours are exact.
    const bool showsStates = shot.field || (states.size() > 2 && framing_.viewport.stride == 1);
    if (showsStates) {
        std::ranges::transform(stateColours(shot.palette, states), inkOfSample_.begin(),
                               [this](Colour colour) { return addColour(colour); });
    }
    outside_ = addColour(palette.outside);
    lettering_ = addColour(shot.palette.alive);
    if (showsStates) {
        return;
    }
    addColour(palette.alive);
    for (std::size_t sample = 0; sample < inkOfSample_.size(); ++sample) {
        inkOfSample_[sample] = addColour(shade(palette, static_cast<std::uint8_t>(sample)));
    }
}

Ink Painter::addColour(Colour colour) {
    if (colours_.size() < kInkLimit && std::ranges::find(colours_, colour) == colours_.end()) {
        colours_.push_back(colour);
    }
    const auto nearest = std::ranges::min_element(colours_, {}, [&](Colour other) {
        return std::hypot(other.red - colour.red, other.green - colour.green,
                          other.blue - colour.blue);
    });
    return static_cast<Ink>(nearest - colours_.begin());
}

Exposure Painter::expose(const Simulation& simulation, const Region& bounds) const {
    Framing framing = framing_.clipped(bounds);
    framing.viewport.field = field_;
    Samples samples;
    if (framing.viewport.sampleCount() > 0) {
        sampleThrough(lens_, simulation, framing.viewport, Residence::Host, samples);
    }
    return {framing, std::move(samples.host), simulation.generation()};
}

Image Painter::paint(const Exposure& exposure) const {
    Image image{size_, colours_, std::vector<Ink>(size_.width * size_.height, outside_)};
    const Index magnification = exposure.framing.magnification;
    const Region area = exposure.framing.pixels();
    const std::uint8_t* sample = exposure.samples.data();
    for (Index y = area.top; y < area.bottom; y += magnification) {
        Ink* const row = image.at({area.left, y});
        if (magnification == 1) {
            // Avoids a call to memset for every pixel.
            std::transform(sample, sample + area.width(), row,
                           [&](std::uint8_t value) { return inkOfSample_[value]; });
            sample += area.width();
            continue;
        }
        for (Index x = 0; x < area.width(); x += magnification) {
            std::fill_n(row + x, magnification, inkOfSample_[*sample++]);
        }
        for (Index copy = 1; copy < magnification; ++copy) {
            std::copy_n(row, area.width(), image.at({area.left, y + copy}));
        }
    }
    if (caption_) {
        drawCaption(image, exposure.generation, lettering_, outside_);
    }
    return image;
}

} // namespace tessera
