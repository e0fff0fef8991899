#include "views/start/ProblemPage.h"

#include "views/session/Notice.h"
#include "views/text/CodeView.h"

#include <QListWidget>
#include <QTimer>
#include <QVBoxLayout>

namespace irscope {
namespace {

Syntax syntaxOf(const QString& file) {
    if (file.endsWith(".spvasm"))
        return Syntax::SemicolonAssembly;
    return file.endsWith(".cl") || file.endsWith(".h") ? Syntax::OpenClC : Syntax::Ir;
}

} // namespace

ProblemPage::ProblemPage()
    : notice_(new Notice), programs_(new QListWidget), text_(new CodeView(tr("Input"))) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(notice_);
    layout->addWidget(programs_, 1);
    layout->addWidget(text_, 1);
    programs_->setAccessibleName(tr("Programs"));
    programs_->setFrameShape(QFrame::NoFrame);
    programs_->setSpacing(3);
    connect(programs_, &QListWidget::itemActivated, this,
            [this](const QListWidgetItem* item) { Q_EMIT programChosen(item->text().section("  ", 0, 0)); });
}

void ProblemPage::setProblem(const Error& error, bool canRetry) {
    const Place place = error.place.value_or(Place());
    notice_->warn((error.place ? toString(place) + u'\n' : QString()) + toSentences(error));
    programs_->clear();
    programs_->addItems(error.programs);
    programs_->setCurrentRow(0);
    programs_->setHidden(error.programs.empty());
    text_->setVisible(error.programs.empty());
    setFocusProxy(error.programs.empty() ? static_cast<QWidget*>(text_) : programs_);
    if (!error.programs.empty()) {
        notice_->inform(toSentences({.cause = error.cause}));
        notice_->addButton(tr("Open"), [this] { Q_EMIT programs_->itemActivated(programs_->currentItem()); });
    } else if (canRetry) {
        notice_->addButton(tr("Try again"), [this] { Q_EMIT retryRequested(); });
    }
    notice_->addButton(tr("Back"), [this] { Q_EMIT dismissed(); });

    text_->setContent(place.text, syntaxOf(place.file));
    if (place.text.empty())
        text_->hideMargin();
    if (place.line < 1 || place.text.empty())
        return;
    // An unexpected end of the file lies after its last line.
    const int line = std::min(place.line, text_->lines()) - 1;
    const std::string_view content = text_->lineText(line);
    const auto begin =
        static_cast<std::uint32_t>(std::min<std::size_t>(std::max(place.column - 1, 0), content.size()));
    const auto end =
        static_cast<std::uint32_t>(std::min(content.find_first_of(" ,;(", begin + 1), content.size()));
    text_->shade(line, CodeView::Shade::Removed);
    text_->mark(line, {.begin = begin, .end = end}, CodeView::Mark::Removed);
    // The view knows its height only once it is shown.
    QTimer::singleShot(0, this, [=, this] { text_->reveal(line, {.begin = begin, .end = begin}); });
}

} // namespace irscope
