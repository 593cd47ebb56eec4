#include "desktop/kinds/automata/identity_dialog.h"

#include "desktop/dialogs/form_dialog.h"
#include "desktop/widgets/controls.h"
#include "picture/recording.h"

#include <QClipboard>
#include <QFormLayout>
#include <QGuiApplication>
#include <QPushButton>

namespace tessera {

void showIdentity(const Workbench& bench) {
    constexpr int kWidestFact = 460;
    const bool isSelection = !bench.document.selection().empty();
    bench.document.identify("identify it", [bench, isSelection](const Identity& identity) {
        auto* dialog = new QDialog(bench.window);
        dialog->setWindowTitle(isSelection ? "The Selection, on Its Own" : "The Pattern");
        auto* form = new QFormLayout(dialog);
        form->setHorizontalSpacing(18);
        for (const auto& [name, text] : factsOf(identity)) {
            QLabel* fact =
                plainLabel(qt("fact-" + name),
                           dialog->fontMetrics().elidedText(qt(text), Qt::ElideRight, kWidestFact));
            fact->setTextInteractionFlags(Qt::TextSelectableByMouse);
            form->addRow(faintLabel({}, name == "apgcode" ? qt(name) : sentence(name)), fact);
        }
        QDialogButtonBox* buttons = closingButtons(*dialog);
        if (!identity.apgcode.empty()) {
            QObject::connect(buttons->addButton("Copy &apgcode", QDialogButtonBox::RejectRole),
                             &QPushButton::clicked, dialog, [code = qt(identity.apgcode)] {
                                 QGuiApplication::clipboard()->setText(code);
                             });
        }
        if (identity.displacement != Point{}) {
            QObject::connect(buttons->addButton("&Ride Along", QDialogButtonBox::RejectRole),
                             &QPushButton::clicked, dialog,
                             [bench, identity] { bench.follower.ride(identity); });
        }
        form->addRow(buttons);
        buttons->button(QDialogButtonBox::Close)->setFocus();
        openDialog(dialog);
    });
}

} // namespace tessera
