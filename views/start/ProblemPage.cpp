#include "views/start/ProblemPage.h"

#include "core/source/SourceFile.h"
#include "views/session/Notice.h"
#include "views/text/FileEditor.h"

#include <QFileInfo>
#include <QListWidget>
#include <QTimer>
#include <QVBoxLayout>

namespace irscope {

ProblemPage::ProblemPage()
    : notice_(new Notice), programs_(new QListWidget), text_(new FileEditor(tr("Input"))) {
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
    connect(text_, &Editor::saveRequested, this, &ProblemPage::saveAndRetry);
}

bool ProblemPage::mayDiscard() {
    return text_->mayDiscard(QFileInfo(text_->path()).fileName());
}

void ProblemPage::setProblem(const Error& error, bool canRetry, const QString& inputPath) {
    const Place place = error.place.value_or(Place());
    // Running again without saving meets the same mistake, which must not cost the user their edits.
    if (!text_->isModified())
        showText(place, canRetry ? editableFileAt(place, inputPath) : QString());
    notice_->warn(
        (error.place ? toString(place) + u'\n' : QString()) + toSentences(error) +
        (text_->isReadOnly() ? "" : u'\n' + tr("You can edit the file here. Ctrl+S saves and compiles it.")));
    programs_->clear();
    programs_->addItems(error.programs);
    programs_->setCurrentRow(0);
    programs_->setHidden(error.programs.empty());
    text_->setVisible(error.programs.empty());
    setFocusProxy(error.programs.empty() ? static_cast<QWidget*>(text_) : programs_);
    if (!error.programs.empty())
        notice_->inform(toSentences({.cause = error.cause}));
    addButtons(canRetry);
}

void ProblemPage::addButtons(bool canRetry) {
    if (programs_->count() > 0)
        notice_->addButton(tr("Open"), [this] { Q_EMIT programs_->itemActivated(programs_->currentItem()); });
    else if (canRetry)
        notice_->addButton(tr("Try again"), [this] { saveAndRetry(); });
    notice_->addButton(tr("Back"), [this] {
        if (mayDiscard())
            Q_EMIT dismissed();
    });
}

void ProblemPage::saveAndRetry() {
    const Result<bool> saved = text_->isModified() ? text_->save() : true;
    if (!saved) {
        notice_->warn(saved.error());
        addButtons(/*canRetry=*/true);
    } else if (*saved) {
        Q_EMIT retryRequested();
    }
}

void ProblemPage::showText(const Place& place, const QString& file) {
    text_->open(file, place.text, dialectOfFile(place.file));
    text_->setReadOnly(file.isEmpty());
    text_->clearFindings();
    text_->clear(CodeView::Mark::Removed);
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
