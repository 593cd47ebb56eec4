#pragma once

#include "device/backend.h"

#include <QComboBox>

namespace tessera {

class Document;

/// Chooses the backend that speed-ups are measured against. All such boxes in a window agree.
class BaselineBox final : public QComboBox {
public:
    explicit BaselineBox(Document& document);
};

} // namespace tessera
