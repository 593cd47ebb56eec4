#include "desktop/dialogs/manual.h"

#include "desktop/dialogs/form_dialog.h"

#include <QDir>
#include <QHBoxLayout>
#include <QLineEdit>
#include <QListWidget>
#include <QRegularExpression>
#include <QTextBlock>
#include <QTextBrowser>

namespace tessera {
namespace {

constexpr int kWidestPicture = 660;

QString pageText(const QString& path) {
    QFile file(':' + path);
    return file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
}

/// As a link to a heading spells it.
QString anchorOf(const QString& heading) {
    static const QRegularExpression kDropped(R"([^\w\- ])");
    return heading.toLower().remove(kDropped).replace(' ', '-');
}

class ManualPage final : public QTextBrowser {
public:
    ManualPage() {
        setObjectName("manual-page");
        setOpenLinks(false);
        document()->setDocumentMargin(14);
    }

    const QString& path() const { return path_; }

    /// Links that lead out of the manual are left alone.
    void follow(const QUrl& link) {
        const QUrl target = QUrl(path_).resolved(link);
        if (!target.isRelative() || !QFile::exists(':' + target.path())) {
            return;
        }
        path_ = target.path();
        const QString text = pageText(path_);
        path_.endsWith(".md") ? setMarkdown(text) : setPlainText(text);
        for (QTextBlock block = document()->begin(); block.isValid() && target.hasFragment();
             block = block.next()) {
            if (block.blockFormat().headingLevel() > 0 &&
                anchorOf(block.text()) == target.fragment()) {
                // Coming from below leaves the heading at the top.
                moveCursor(QTextCursor::End);
                return setTextCursor(QTextCursor(block));
            }
        }
    }

    QVariant loadResource(int /*type*/, const QUrl& name) override {
        QImage picture(':' + QUrl(path_).resolved(name).path());
        if (picture.isNull()) {
            return {};
        }
        picture = picture.scaledToWidth(
            qRound(std::min(picture.width(), kWidestPicture) * devicePixelRatioF()),
            Qt::SmoothTransformation);
        picture.setDevicePixelRatio(devicePixelRatioF());
        return picture;
    }

private:
    QString path_ = "/docs/";
};

class Manual final : public QDialog {
public:
    explicit Manual(QWidget* window) : QDialog(window) {
        setObjectName("manual");
        setWindowTitle("Tessera Manual");
        setAttribute(Qt::WA_DeleteOnClose);
        search_->setObjectName("manual-search");
        search_->setPlaceholderText("Search the manual");
        search_->setClearButtonEnabled(true);
        topics_->setObjectName("manual-topics");
        topics_->setWordWrap(true);
        topics_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        // The README's table has the pages in their order.
        for (const QRegularExpressionMatch& row :
             QRegularExpression(R"(\n\| \[(.+?)\]\((docs/.+?)\))")
                 .globalMatch(pageText("/README.md"))) {
            (new QListWidgetItem(row.captured(1), topics_))
                ->setData(Qt::UserRole, '/' + row.captured(2));
        }
        auto* side = new QVBoxLayout;
        for (QWidget* widget : std::initializer_list<QWidget*>{search_, topics_}) {
            widget->setFixedWidth(220);
            side->addWidget(widget);
        }
        auto* row = new QHBoxLayout(this);
        row->addLayout(side);
        row->addWidget(page_, 1);
        resizeWithin(*this, {980, 720});

        connect(topics_, &QListWidget::currentItemChanged, this,
                [this](const QListWidgetItem* item) {
                    if (item != nullptr && pathOf(*item) != page_->path()) {
                        page_->follow(QUrl(pathOf(*item)));
                        findNext();
                    }
                });
        connect(page_, &QTextBrowser::anchorClicked, this, &Manual::follow);
        connect(search_, &QLineEdit::textChanged, this, &Manual::filter);
        connect(search_, &QLineEdit::returnPressed, this, &Manual::findNext);
        topics_->setCurrentRow(0);
    }

private:
    static QString pathOf(const QListWidgetItem& item) {
        return item.data(Qt::UserRole).toString();
    }

    void follow(const QUrl& link) {
        page_->follow(link);
        for (int row = 0; row < topics_->count(); ++row) {
            if (pathOf(*topics_->item(row)) == page_->path()) {
                topics_->setCurrentRow(row);
            }
        }
    }

    void filter(const QString& sought) {
        int first = -1;
        for (int row = topics_->count() - 1; row >= 0; --row) {
            topics_->setRowHidden(
                row, !pageText(pathOf(*topics_->item(row))).contains(sought, Qt::CaseInsensitive));
            first = topics_->isRowHidden(row) ? first : row;
        }
        if (first >= 0 && topics_->isRowHidden(topics_->currentRow())) {
            topics_->setCurrentRow(first);
        }
        page_->moveCursor(QTextCursor::Start);
        findNext();
    }

    void findNext() {
        if (!search_->text().isEmpty() && !page_->find(search_->text())) {
            page_->moveCursor(QTextCursor::Start);
            page_->find(search_->text());
        }
    }

    QLineEdit* search_ = new QLineEdit;
    QListWidget* topics_ = new QListWidget;
    ManualPage* page_ = new ManualPage;
};

} // namespace

void showManual(QWidget* window) {
    auto* open = window->findChild<QDialog*>("manual");
    QDialog* manual = open != nullptr ? open : new Manual(window);
    manual->show();
    manual->activateWindow();
}

} // namespace tessera
