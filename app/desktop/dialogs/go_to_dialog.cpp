#include "desktop/dialogs/go_to_dialog.h"

#include "desktop/widgets/controls.h"
#include "options/command_line.h"

#include <QLineEdit>
#include <QRegularExpression>

namespace tessera {

GoToDialog::GoToDialog(QWidget* parent, Document& document)
    : FormDialog(parent, "Go to Generation", "Go"), document_(document),
      generation_(new QLineEdit(qt(document.status().generation.digits()))) {
    addRow("&Generation", "generation", generation_);
    generation_->selectAll();
    setNote("A generation such as 10,000, 1e9 or 2^100, or +500 or -20 from this one.");
}

void GoToDialog::apply() {
    const QRegularExpression form(R"(^\s*([+-]?)\s*(\d+|\d+[eE^]\d+|\d{1,3}([, ]\d{3})+)\s*$)");
    const QRegularExpressionMatch match = form.match(generation_->text());
    const Status& status = document_.status();
    if (!match.hasMatch()) {
        throw InputError("expected a whole number, such as 10,000, 2^40 or +500");
    }
    const BigCount number =
        parseGeneration(match.captured(2).remove(',').remove(' ').toStdString());
    const BigCount base = match.captured(1).isEmpty() ? 0 : status.generation;
    const BigCount target = match.captured(1) == "-" ? base - number : base + number;
    if (target < status.firstGeneration) {
        throw InputError("history begins at generation " + formatCount(status.firstGeneration));
    }
    document_.runner().goTo(target);
}

} // namespace tessera
