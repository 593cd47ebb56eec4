#include "desktop/kinds/stencils/field_selector.h"

#include "desktop/view/overlay.h"
#include "desktop/widgets/controls.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMimeData>
#include <QPainter>

namespace tessera {
namespace {

/// Within this program, the clipboard has every field and not only the text.
struct FieldClipData final : QMimeData {
    std::shared_ptr<const FieldClip> clip;
};

Region placeOf(const FieldClip& clip, Point middle) {
    return Region::centred(clip.size).moved(middle);
}

} // namespace

FieldSelector::FieldSelector(Workspace& window)
    : QObject(&window), Tool(window.workbench().tools.context()), tools_(window.workbench().tools) {
}

void FieldSelector::copy(bool cut) {
    const auto job = [cut, view = document().view(),
                      region = document().selection()](Session& session, const Progress&) {
        const auto clip = std::make_shared<const FieldClip>(
            FieldClip::of(session.simulation().expect<FieldSimulation>(), view, region));
        if (cut) {
            session.alter().edit("Cut", clearEdit(view, region));
        }
        return std::pair(clip, qt(clip->text()));
    };
    document().ask(cut ? "cut" : "copy", job, [](const auto& copied) {
        auto* data = new FieldClipData;
        data->clip = copied.first;
        data->setText(copied.second);
        QGuiApplication::clipboard()->setMimeData(data);
    });
}

void FieldSelector::paste() {
    if (const auto* own =
            dynamic_cast<const FieldClipData*>(QGuiApplication::clipboard()->mimeData())) {
        return pickUp(own->clip);
    }
    beginPaste([text = QGuiApplication::clipboard()->text().toStdString()](const Model&) {
        return FieldClip::ofText(text);
    });
}

void FieldSelector::beginPaste(const std::function<FieldClip(const Model&)>& make) {
    const auto job = [make](Session& session, const Progress&) {
        return std::make_shared<const FieldClip>(make(*session.timeline().model()));
    };
    document().ask("paste", job,
                   [this](const std::shared_ptr<const FieldClip>& clip) { pickUp(clip); });
}

void FieldSelector::clear() {
    document().edit("Clear", clearEdit(document().view(), document().selection()));
}

void FieldSelector::move(Point offset) {
    const Region from = document().selection();
    document().editSelection("Move", moveEdit(document().view(), from, offset), from.moved(offset));
}

Selector::Preview FieldSelector::lift() {
    const auto lifted = std::make_shared<QImage>();
    const auto job = [view = document().view(), region = document().selection()](Session& session,
                                                                                 const Progress&) {
        return FieldClip::of(session.simulation().expect<FieldSimulation>(), view, region);
    };
    document().ask("move", job,
                   [this, lifted](const FieldClip& clip) { *lifted = pictureOf(clip); });
    return [this, lifted](QPainter& painter, Point offset) {
        paintAt(painter, *lifted, document().selection().origin() + offset);
    };
}

void FieldSelector::pickUp(std::shared_ptr<const FieldClip> clip) {
    carried_ = std::move(clip);
    shown_ = pictureOf(*carried_);
    tools_.carry(*this,
                 "Click or Return places; arrows nudge, Shift+click places more, Esc cancels");
}

QImage FieldSelector::pictureOf(const FieldClip& clip) const {
    const auto [least, most] = context().canvas.shownRange().value_or(ValueRange{0, 1});
    const CellArray cells = clip.arrayOf(clip.parts.front());
    QImage picture(static_cast<int>(clip.size.width), static_cast<int>(clip.size.height),
                   QImage::Format_Indexed8);
    picture.setColorTable(context().canvas.colouring().shaderTable(true).first(kStateLimit));
    for (int y = 0; y < picture.height(); ++y) {
        uchar* line = picture.scanLine(y);
        for (int x = 0; x < picture.width(); ++x) {
            const double share = (cells.value({x, y, 0}) - least) / (most - least);
            line[x] = static_cast<uchar>(share > 0 ? kTopLevel * std::min(share, 1.0) : 0);
        }
    }
    return picture;
}

void FieldSelector::paintAt(QPainter& painter, const QImage& picture, Point corner) const {
    const double zoom = shareOf(camera().pixelsPerCell(), camera().cellsPerPixel());
    const QPointF origin(static_cast<double>(corner.x), static_cast<double>(corner.y));
    painter.drawImage(QRectF((origin - camera().corner()) * zoom, QSizeF(picture.size()) * zoom),
                      picture);
}

void FieldSelector::release(const Pointer& pointer) {
    if (!pointer.secondary) {
        document().edit("Paste", pasteEdit(document().view(), *carried_,
                                           placeOf(*carried_, pointer.cell).origin()));
    }
    if (!pointer.constrained) {
        tools_.cancel();
    }
}

void FieldSelector::paintPreview(QPainter& painter, std::optional<Point> hover) const {
    const Region place = placeOf(*carried_, hover.value_or(camera().viewport().cells().centre()));
    paintAt(painter, shown_, place.origin());
    paintFrame(painter, camera(), place, context().accent());
}

} // namespace tessera
