#include "picture/image.h"

namespace tessera {

Ink Image::inkFor(Colour colour) {
    auto found = std::ranges::find(colours, colour);
    if (found == colours.end() && colours.size() < kInkLimit) {
        found = colours.insert(found, colour);
    } else if (found == colours.end()) {
        found = std::ranges::min_element(colours, {}, [&](Colour other) {
            const auto squared = [](int difference) { return difference * difference; };
            return squared(other.red - colour.red) + squared(other.green - colour.green) +
                   squared(other.blue - colour.blue);
        });
    }
    return static_cast<Ink>(found - colours.begin());
}

} // namespace tessera
