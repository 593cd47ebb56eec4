#include "desktop/kinds/automata/state_list.h"

#include "desktop/widgets/icons.h"

#include <QBoxLayout>
#include <QColorDialog>
#include <QListWidget>
#include <QPushButton>

namespace tessera {

StateList::StateList(const Palette& theme)
    : theme_(theme), list_(new QListWidget), reset_(new QPushButton("Reset")) {
    list_->setObjectName("state-list");
    list_->setFixedHeight(7 * (fontMetrics().height() + 2) + 6);
    list_->setUniformItemSizes(true);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto* colour = new QPushButton("C&olour…");
    colour->setToolTip("Choose the colour of this state. It is remembered for the rule.");
    reset_->setToolTip("Give all states the colours of the rule or the theme again");

    auto* buttons = new QVBoxLayout;
    for (QPushButton* button : {colour, reset_}) {
        button->setAutoDefault(false);
        buttons->addWidget(button);
    }
    buttons->addStretch();
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->addWidget(list_, 1);
    row->addLayout(buttons);
    setFocusProxy(list_);

    connect(colour, &QPushButton::clicked, this, &StateList::chooseColour);
    connect(list_, &QListWidget::itemDoubleClicked, this, &StateList::chooseColour);
    connect(reset_, &QPushButton::clicked, this, [this] {
        chosen_[rule_].clear();
        refresh();
    });
}

void StateList::showRule(const std::string& rule, const std::vector<StateStyle>& states) {
    rule_ = rule;
    states_ = states;
    chosen_.try_emplace(rule, rememberedColours(rule));
    list_->clear();
    for (std::size_t state = 0; state < states.size(); ++state) {
        list_->addItem(QString());
    }
    refresh();
    list_->setCurrentRow(1);
}

void StateList::remember() const {
    rememberColours(rule_, chosen_.at(rule_));
}

void StateList::refresh() {
    const Colouring colouring(theme_, states_, chosen_[rule_]);
    for (int state = 0; state < list_->count(); ++state) {
        list_->item(state)->setIcon(swatchIcon(colouring.colourOf(state)));
        list_->item(state)->setText(colouring.titleOf(state));
    }
    reset_->setEnabled(!chosen_[rule_].empty());
}

void StateList::chooseColour() {
    const int state = std::max(0, list_->currentRow());
    const Colouring colouring(theme_, states_, chosen_[rule_]);
    const QColor colour = QColorDialog::getColor(colouring.colourOf(state), this,
                                                 "Colour of " + colouring.titleOf(state));
    if (colour.isValid()) {
        chosen_[rule_][state] = toColour(colour);
        refresh();
    }
}

} // namespace tessera
