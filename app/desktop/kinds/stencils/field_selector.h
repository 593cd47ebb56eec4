#pragma once

#include "desktop/window/workspace.h"
#include "kinds/stencils/field_clip.h"

namespace tessera {

/// Selection, the clipboard and the paste for a stencil model's fields. Other programs see the
/// clipboard as a table of the shown field's numbers.
class FieldSelector final : public QObject, public Selector, private Tool {
public:
    /// The tab owns it.
    explicit FieldSelector(Workspace& window);

    void copy(bool cut) override;
    void paste() override;
    void clear() override;
    void selectAll() override { document().select(document().bounds()); }
    void move(Point offset) override;
    Preview lift() override;

    /// Carries the clip that is made for the model, on the stepping thread, until a click places
    /// it.
    void beginPaste(const std::function<FieldClip(const Model&)>& make);

private:
    void pickUp(std::shared_ptr<const FieldClip> clip);
    QImage pictureOf(const FieldClip& clip) const;
    void paintAt(QPainter& painter, const QImage& picture, Point corner) const;

    void press(const Pointer& /*pointer*/) override {}
    void release(const Pointer& pointer) override;
    void paintPreview(QPainter& painter, std::optional<Point> hover) const override;

    Toolbox& tools_;
    std::shared_ptr<const FieldClip> carried_;
    QImage shown_;
};

} // namespace tessera
