#pragma once

#include <QDialog>

namespace tessera {

/// Pictures of everything that ships, grouped by kind. A click opens one.
class Gallery final : public QDialog {
public:
    Gallery(QWidget* parent, const std::function<void(const QString& name)>& open);
};

} // namespace tessera
