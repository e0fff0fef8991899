#include "views/window/HelpMenu.h"

#include "core/engines/Registry.h"
#include "core/support/Result.h"
#include "views/session/LatestJob.h"

#include <QCoreApplication>
#include <QDialog>
#include <QDialogButtonBox>
#include <QDir>
#include <QMenu>
#include <QMessageBox>
#include <QPushButton>
#include <QTextBrowser>
#include <QVBoxLayout>

namespace irscope {
namespace {

class Reader : public QDialog {
public:
    Reader(QWidget* window, const QString& title) : QDialog(window) {
        setAttribute(Qt::WA_DeleteOnClose);
        setWindowTitle(title);
        resize(
            QSize(fontMetrics().averageCharWidth() * 150, window->height()).boundedTo(window->size() * 0.9));
        browser_->setAccessibleName(title);
        browser_->setOpenExternalLinks(true);
        browser_->document()->setDocumentMargin(14);
        connect(buttons_, &QDialogButtonBox::rejected, this, &QDialog::reject);
        auto* column = new QVBoxLayout(this);
        column->addWidget(browser_);
        column->addWidget(buttons_);
        show();
    }

    void showManual(const QString& page) {
        const QDir manual(QCoreApplication::applicationDirPath() + "/../share/doc/irscope");
        if (!manual.exists(page)) {
            browser_->setPlainText(tr("The manual is not installed: %1 is missing.")
                                       .arg(QDir::cleanPath(manual.filePath(page))));
            return;
        }
        browser_->setSource(QUrl::fromLocalFile(QDir::cleanPath(manual.filePath(page))));
        QPushButton* back = buttons_->addButton(tr("&Back"), QDialogButtonBox::ResetRole);
        back->setEnabled(false);
        connect(back, &QPushButton::clicked, browser_, &QTextBrowser::backward);
        connect(browser_, &QTextBrowser::backwardAvailable, back, &QPushButton::setEnabled);
    }

    void showInstallation() {
        browser_->setPlainText(tr("Starting each engine…"));
        checking_.start([](const std::stop_token&) { return checkInstallation(); },
                        [this](const std::vector<Finding>& findings) {
                            browser_->clear();
                            for (const Finding& finding : findings)
                                browser_->append(describe(finding));
                        });
    }

private:
    static QString describe(const Finding& finding) {
        QStringList lines{"<b>" + finding.name.toHtmlEscaped() +
                          "</b>: " + (finding.available ? finding.versions.toHtmlEscaped() : tr("missing"))};
        lines << (finding.available ? tr("Allows %1.") : tr("Would add %1."))
                     .arg(finding.allows.toHtmlEscaped());
        if (!finding.available)
            lines << toSentences({.cause = finding.problem, .remedy = finding.remedy}).toHtmlEscaped();
        return "<p>" + lines.join("<br>") + "<br></p>";
    }

    QTextBrowser* browser_ = new QTextBrowser;
    QDialogButtonBox* buttons_ = new QDialogButtonBox(QDialogButtonBox::Close);
    LatestJob checking_{LatestJob::Pace::Long};
};

} // namespace

void fillHelpMenu(QMenu& menu, QWidget* window) {
    menu.addAction(QMenu::tr("&Tour"), QKeySequence::HelpContents, window,
                   [=] { (new Reader(window, QMenu::tr("Manual")))->showManual("docs/tour.md"); })
        ->setObjectName("tour");
    menu.addAction(QMenu::tr("The Window and Its &Keys"), window,
                   [=] { (new Reader(window, QMenu::tr("Manual")))->showManual("docs/window.md"); });
    menu.addAction(QMenu::tr("What Is &Installed"), window,
                   [=] { (new Reader(window, QMenu::tr("What is installed")))->showInstallation(); });
    menu.addAction(QMenu::tr("&About irscope"), window, [=] {
        QMessageBox::about(
            window, QMenu::tr("About irscope"),
            QMenu::tr("irscope %1\n\nA debugger for GPU compiler pipelines.\nFree software under the "
                      "GNU General Public License, version 3.")
                .arg(IRSCOPE_VERSION));
    });
}

} // namespace irscope
