#pragma once

#include "device/backend.h"

#include <QComboBox>

namespace tessera {

class Document;

/// Chooses the backend that speed-ups are over. All of a window's show the same one.
class BaselineBox final : public QComboBox {
public:
    explicit BaselineBox(Document& document);
};

} // namespace tessera
