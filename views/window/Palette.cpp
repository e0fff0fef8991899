#include "views/window/Palette.h"

#include "views/theme/Theme.h"

#include <QCoreApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QMenuBar>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace irscope {
namespace {

constexpr std::size_t kMaxRows = 200;

} // namespace

Palette::Palette(QWidget* parent, const QMenuBar& menus, Session& session)
    : QDialog(parent), input_(new QLineEdit), list_(new QTreeWidget) {
    setWindowTitle(tr("Command palette"));
    setAttribute(Qt::WA_DeleteOnClose);
    setModal(true);
    input_->setAccessibleName(tr("Command"));
    input_->setPlaceholderText(tr("An action, a pass or a function"));
    list_->setAccessibleName(tr("Commands"));
    list_->setColumnCount(2);
    list_->setHeaderHidden(true);
    list_->setRootIsDecorated(false);
    list_->setFocusPolicy(Qt::NoFocus);
    list_->header()->setStretchLastSection(false);
    list_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    list_->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(input_);
    layout->addWidget(list_);
    resize(fontMetrics().averageCharWidth() * 90, fontMetrics().height() * 26);

    addActions(menus.actions(), {});
    addRun(session);
    connect(input_, &QLineEdit::textChanged, this, &Palette::list);
    connect(input_, &QLineEdit::returnPressed, this, &Palette::runCurrent);
    connect(list_, &QTreeWidget::itemClicked, this, &Palette::runCurrent);
    list();
}

void Palette::addActions(const QList<QAction*>& actions, const QString& menu) {
    for (QAction* action : actions) {
        const QString text = action->text().remove(u'&');
        const auto listed = std::ranges::find(entries_, text, &Entry::text);
        if (const auto* inner = QMenu::menuInAction(action))
            addActions(inner->actions(), text);
        else if (listed != entries_.end())
            listed->hint += ", " + menu;
        else if (action->isEnabled() && !action->isSeparator())
            entries_.push_back({.text = text,
                                .hint = (action->shortcut().toString() + "  " + menu).trimmed(),
                                .run = [action] { action->trigger(); }});
    }
}

void Palette::addRun(Session& session) {
    const std::optional<Trace>& trace = session.trace();
    if (!trace)
        return;
    const Timeline& timeline = trace->timeline();
    const Functions& functions = *session.functions();
    for (const QString& symbol : functions.all())
        entries_.push_back(
            {.text = functions.nameOf(symbol),
             .hint = functions.roleOf(symbol) == Functions::Role::Kernel ? tr("kernel") : tr("function"),
             .run = [&session, symbol] { session.selectFunction(symbol); },
             .fullName = fullNameOf(symbol),
             .isListedUnasked = !functions.isFolded(symbol)});
    const QStringList labels = passLabels(timeline);
    const Outline outline(timeline, {.function = session.selection().function, .changedOnly = false});
    for (int row = 0; row < std::ssize(outline.rows); ++row)
        entries_.push_back({.text = labels[timeline.steps()[outline.rows[row].step].pass],
                            .hint = outline.rows[row].changed ? tr("pass") : tr("pass, no change"),
                            .run = [&session, selection = outline.select(row, session.selection())] {
                                session.select(selection);
                            }});
}

/// Every word has to occur. What is just these words comes first, and then what starts with the first.
void Palette::list() {
    const QStringList words = input_->text().split(u' ', Qt::SkipEmptyParts);
    std::vector<int> found;
    for (int index = 0; index < std::ssize(entries_); ++index)
        if ((entries_[index].isListedUnasked || !words.empty()) &&
            std::ranges::all_of(words, [&](const QString& word) {
                return (entries_[index].text + u' ' + entries_[index].hint + u' ' + entries_[index].fullName)
                    .contains(word, Qt::CaseInsensitive);
            }))
            found.push_back(index);
    std::ranges::stable_partition(found, [&](int index) {
        return entries_[index].text.startsWith(words.value(0), Qt::CaseInsensitive);
    });
    std::ranges::stable_partition(found, [&](int index) { return entries_[index].text == words.join(u' '); });
    found.resize(std::min(found.size(), kMaxRows));

    list_->clear();
    for (const int index : found) {
        auto* item = new QTreeWidgetItem(list_, {entries_[index].text, entries_[index].hint});
        item->setData(0, Qt::UserRole, index);
        item->setToolTip(0, theme::plainToolTip(entries_[index].fullName));
        item->setForeground(1, theme::colors().faint);
    }
    list_->setCurrentItem(list_->topLevelItem(0));
}

void Palette::runCurrent() {
    if (list_->currentItem() == nullptr)
        return;
    const std::function<void()> run = entries_[list_->currentItem()->data(0, Qt::UserRole).toInt()].run;
    QMetaObject::invokeMethod(parentWidget(), run, Qt::QueuedConnection); // once this dialog is gone
    accept();
}

void Palette::keyPressEvent(QKeyEvent* event) {
    const int step = event->key() == Qt::Key_Down ? 1 : event->key() == Qt::Key_Up ? -1 : 0;
    if (step == 0)
        QDialog::keyPressEvent(event);
    else if (QTreeWidgetItem* next =
                 list_->topLevelItem(list_->indexOfTopLevelItem(list_->currentItem()) + step))
        list_->setCurrentItem(next);
}

} // namespace irscope
