#pragma once

#include "desktop/document/document.h"
#include "kinds/arrays/array_model.h"

#include <QWidget>

namespace tessera {

/// Which function of an array program runs, and its inputs. A change starts it again.
class ProgramControls final : public QWidget {
public:
    explicit ProgramControls(Document& document);

private:
    QWidget* makeFunctionChoice();
    QWidget* makeNumberInput(const array::Signature::Input& input);
    QWidget* makeArrayInput(const array::Signature::Input& input);

    Document& document_;
};

} // namespace tessera
