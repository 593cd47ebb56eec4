#include "desktop/view/follower.h"

#include "picture/recording.h"

namespace tessera {

Follower::Follower(Document& document, Canvas& canvas)
    : QObject(&canvas), document_(document), canvas_(canvas) {
    connect(&document, &Document::opened, this, &Follower::stop);
    connect(&document, &Document::updated, this, &Follower::refit);
    connect(&canvas, &Canvas::cameraTaken, this, [this] {
        if (mode_ == Mode::Fit || (mode_ == Mode::Ride && lens_ != document_.lens())) {
            stop();
        }
    });
}

void Follower::setMode(Mode mode) {
    if (std::exchange(mode_, mode) == Mode::Ride && mode != Mode::Ride) {
        canvas_.setTrack(std::nullopt);
    }
    emit changed();
}

void Follower::keepFitted() {
    setMode(Mode::Fit);
    fitted_ = {};
    refit();
}

void Follower::refit() {
    const Summary& summary = document_.status().summary;
    const Region content = summary.content;
    if (mode_ != Mode::Fit || content.empty() || content == fitted_) {
        return;
    }
    // The room round the pattern lets the view stand still for a while, and hides a late census.
    const Index room = 4 + std::max(content.width(), content.height()) / 8;
    const Region seen = canvas_.camera().viewport().cells();
    const bool isSmall = 3 * content.grown(room).width() < seen.width() &&
                         3 * content.grown(room).height() < seen.height() &&
                         canvas_.camera().pixelsPerCell() < Canvas::kClosestFit;
    if (document_.lens() != Lens{} || !Region{}.grown(kCoordinateLimit / 32).contains(content)) {
        canvas_.fitContent();
    } else if (fitted_.empty() || isSmall ||
               !seen.contains(content.grown(room / 3).intersected(document_.bounds()))) {
        canvas_.fit(content.grown(room).intersected(document_.bounds()), Canvas::kClosestFit);
    }
    fitted_ = summary.content;
}

void Follower::ride() {
    emit changed();
    document_.identify("ride along", [this](const Identity& identity) { ride(identity); });
}

void Follower::ride(const Identity& identity) try {
    const Track track = trackOf(identity, document_.model(), 0);
    const Region target =
        document_.selection().empty() ? document_.status().summary.content : document_.selection();
    if (canvas_.camera().viewport().cells().intersected(target).empty()) {
        canvas_.moveCamera([&](Camera& camera) { camera.centreOn(target.centre()); });
    }
    document_.select({});
    ride(track);
} catch (const InputError& error) {
    document_.notify(Notice::Kind::Failure,
                     QString("Cannot ride along: %1. Select one ship.").arg(error.what()));
}

void Follower::ride(const Track& track) {
    lens_ = document_.lens();
    canvas_.setTrack(track);
    setMode(Mode::Ride);
}

} // namespace tessera
