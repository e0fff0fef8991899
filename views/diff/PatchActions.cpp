#include "views/diff/PatchActions.h"

#include "core/diff/Unified.h"
#include "core/support/Text.h"
#include "views/session/Saving.h"
#include "views/text/PlainMessageBox.h"

#include <QAction>

namespace irscope {

PatchActions::PatchActions(QWidget* owner) : owner_(owner) {
    const auto add = [this](const QString& text, Qt::Key key,
                            const std::function<Result<>(const std::string&)>& use) {
        owner_->addAction(text, Qt::CTRL | Qt::ALT | key, owner_, [this, use] { withPatch(use); })
            ->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    };
    add(QWidget::tr("Copy as &Patch"), Qt::Key_C, [this](const std::string& patch) {
        copyToClipboard(owner_, toQString(patch));
        return Result<>();
    });
    add(QWidget::tr("&Save as Patch…"), Qt::Key_S, [this](const std::string& patch) {
        return askAndSave(owner_, "change.patch", QByteArray::fromStdString(patch));
    });
}

void PatchActions::withPatch(const std::function<Result<>(const std::string&)>& use) {
    if (!source_)
        return;
    writing_.start(
        [source = source_](const std::stop_token& stop) -> Result<std::string> {
            std::string patch = toUnified(TRY(source(stop)));
            if (patch.empty())
                return fail("nothing differs here, so there is no patch");
            return patch;
        },
        [this, use](const Result<std::string>& patch) {
            if (const Result<> used = patch.and_then(use); !used)
                PlainMessageBox(QMessageBox::Warning, QWidget::tr("Patch"), toSentences(used.error()),
                                QMessageBox::Ok, owner_)
                    .exec();
        });
}

} // namespace irscope
