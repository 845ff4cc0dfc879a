#include "gui/frame/manual.h"

#include "gui/widgets/controls.h"

#include <QApplication>
#include <QBoxLayout>
#include <QDir>
#include <QLineEdit>
#include <QRegularExpression>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTextTable>
#include <QToolButton>

namespace kerma::gui {
namespace {

constexpr int widest_picture = 820;

QString manual_file(const QString& page) {
    return QDir::cleanPath(QApplication::applicationDirPath() + "/../share/kerma/" + page);
}

/// As links to a heading spell it: "#meshes-in-a-scene".
QString anchor_of(const QString& heading) {
    static const QRegularExpression punctuation("[^\\w\\- ]",
                                                QRegularExpression::UseUnicodePropertiesOption);
    return heading.toLower().remove(punctuation).replace(' ', '-');
}

/// Qt reads the Markdown; this gives it anchors, air, and pictures that fit.
class ManualPages : public QTextBrowser {
protected:
    QVariant loadResource(int type, const QUrl& name) override {
        if (type != QTextDocument::ImageResource) {
            return QTextBrowser::loadResource(type, name);
        }
        QImage picture(source().resolved(name).toLocalFile());
        if (picture.width() > widest_picture) {
            picture = picture.scaledToWidth(qRound(widest_picture * devicePixelRatio()),
                                            Qt::SmoothTransformation);
            picture.setDevicePixelRatio(devicePixelRatio());
        }
        return picture;
    }

    void doSetSource(const QUrl& name, QTextDocument::ResourceType type) override {
        QTextBrowser::doSetSource(name, type);
        document()->setDocumentMargin(24);
        for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
            dress(block);
        }
        if (name.hasFragment()) {
            scrollToAnchor(name.fragment());
        }
    }

private:
    void dress(const QTextBlock& block) const {
        QTextCursor cursor(block);
        QTextBlockFormat format = block.blockFormat();
        if (QTextTable* table = cursor.currentTable()) {
            QTextTableFormat plain = table->format();
            plain.setBorderBrush(palette().mid());
            plain.setCellPadding(4);
            table->setFormat(plain);
        } else if (format.headingLevel() > 0) {
            format.setTopMargin(20);
            QTextCharFormat anchor;
            anchor.setAnchor(true);
            anchor.setAnchorNames({anchor_of(block.text())});
            cursor.movePosition(QTextCursor::NextCharacter, QTextCursor::KeepAnchor);
            cursor.mergeCharFormat(anchor);
        } else if (format.hasProperty(QTextFormat::BlockCodeFence)) {
            format.setBackground(palette().window());
        }
        cursor.setBlockFormat(format);
    }
};

QWidget* make_manual(QWidget* window) {
    auto* manual = new QWidget(window, Qt::Window);
    manual->setObjectName("manual");
    manual->setWindowTitle("Kerma's Manual");
    auto* pages = new ManualPages;
    pages->setOpenExternalLinks(true);
    pages->setFrameShape(QFrame::NoFrame);

    auto* search = new QLineEdit;
    search->setPlaceholderText("Find on this page");
    QObject::connect(search, &QLineEdit::returnPressed, pages, [pages, search] {
        if (!pages->find(search->text())) {
            pages->moveCursor(QTextCursor::Start);
            pages->find(search->text());
        }
    });
    add_command(manual, {"Find", "", QKeySequence::Find}, [search] { search->setFocus(); });
    auto* head = new QHBoxLayout;
    head->setContentsMargins(6, 4, 6, 4);
    head->addWidget(button_for(
        add_command(manual, {"Back", "back", QKeySequence::Back}, [pages] { pages->backward(); })));
    head->addWidget(button_for(add_command(manual, {"Contents"}, [pages] {
        pages->setSource(QUrl::fromLocalFile(manual_file("README.md")).resolved({"#manual"}));
    })));
    head->addStretch(1);
    head->addWidget(search, 1);

    auto* column = new QVBoxLayout(manual);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addLayout(head);
    column->addWidget(pages);
    manual->resize(widest_picture + 80, window->height() - 40);
    return manual;
}

} // namespace

void show_manual(QWidget* window, const QString& page) {
    auto* manual = window->findChild<QWidget*>("manual");
    manual = manual != nullptr ? manual : make_manual(window);
    auto* pages = manual->findChild<QTextBrowser*>();
    if (QFile::exists(manual_file(page))) {
        pages->setSource(QUrl::fromLocalFile(manual_file(page)));
    } else {
        pages->setPlainText("The manual is missing: there is no " + manual_file(page));
    }
    manual->show();
    manual->raise();
}

} // namespace kerma::gui
