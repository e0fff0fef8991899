#include "views/window/StepBar.h"

#include "core/trace/StepNames.h"
#include "views/session/Saving.h"
#include "views/theme/Theme.h"

#include <QComboBox>
#include <QCompleter>
#include <QInputDialog>
#include <QLabel>
#include <QLineEdit>

namespace irscope {

StepBar::StepBar(Session& session) : QToolBar(tr("Steps")), session_(session), functions_(new QComboBox) {
    using enum Outline::Move;
    moves_ = {
        {addCommand("first", tr("&First Change"), {Qt::SHIFT | Qt::Key_F7, Qt::ALT | Qt::Key_Home}), First},
        {addCommand("previous", tr("&Previous Change"), {Qt::Key_F7, Qt::ALT | Qt::Key_Up}), Previous},
        {addCommand("next", tr("&Next Change"), {Qt::Key_F8, Qt::ALT | Qt::Key_Down}), Next},
        {addCommand("last", tr("&Last Change"), {Qt::SHIFT | Qt::Key_F8, Qt::ALT | Qt::Key_End}), Last}};
    for (const auto& [action, where] : moves_) {
        connect(action, &QAction::triggered, this, [&session, move = where] { session.move(move); });
        addAction(action);
    }

    pin_ = addCommand("pin", tr("&Compare Other Steps with This One"), {Qt::CTRL | Qt::Key_B});
    pin_->setCheckable(true);
    connect(pin_, &QAction::triggered, this, [&session](bool pinned) {
        Selection selection = session.selection();
        selection.base = pinned ? std::optional(selection.step) : std::nullopt;
        session.select(selection);
    });
    addAction(pin_);
    connect(addCommand({}, tr("&Go to Step…"), {Qt::CTRL | Qt::Key_G}), &QAction::triggered, this,
            &StepBar::askForStep);
    addSeparator();
    addFunctionPicker();

    connect(&session, &Session::traceChanged, this, &StepBar::listFunctions);
    connect(&session, &Session::overviewChanged, this, &StepBar::follow);
    connect(&session, &Session::selectionChanged, this, &StepBar::follow);
    follow();
}

QAction* StepBar::addCommand(const QString& name, const QString& text, const QList<QKeySequence>& keys) {
    auto* action = new QAction(name.isEmpty() ? QIcon() : theme::icon(name), text, this);
    action->setObjectName(name);
    action->setShortcuts(keys);
    action->setToolTip(action->iconText() + " (" + keys.front().toString() + ")");
    commands_ << action;
    return action;
}

void StepBar::addFunctionPicker() {
    functions_->setAccessibleName(tr("Function"));
    functions_->setEditable(true);
    functions_->setInsertPolicy(QComboBox::NoInsert);
    functions_->setMinimumContentsLength(28);
    functions_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    functions_->completer()->setCompletionMode(QCompleter::PopupCompletion);
    functions_->completer()->setFilterMode(Qt::MatchContains);
    functions_->addItem(tr("(whole module)"));
    connect(functions_, &QComboBox::activated, this,
            [this](int index) { session_.selectFunction(functions_->itemData(index).toString()); });

    connect(functions_->lineEdit(), &QLineEdit::returnPressed, this, &StepBar::pickTypedFunction);
    functions_->setContextMenuPolicy(Qt::ActionsContextMenu);
    functions_->addAction(tr("Copy the &Symbol"), this,
                          [this] { copyToClipboard(this, session_.currentFunction()); });

    auto* label = new QLabel(tr("F&unction"));
    label->setBuddy(functions_);
    label->setContentsMargins(6, 0, 4, 0);
    addWidget(label);
    addWidget(functions_);
}

/// It takes any unambiguous part of a name or a symbol, also of a function that is not listed.
void StepBar::pickTypedFunction() {
    const QString typed = functions_->currentText();
    const std::optional<Trace>& trace = session_.trace();
    if (!trace || functions_->findText(typed) >= 0)
        return;
    functions_->lineEdit()->setModified(false);
    if (const Result<QString> function = findFunction(trace->timeline(), typed.trimmed()))
        session_.selectFunction(*function);
    else
        Q_EMIT session_.announced(toSentences(function.error()).simplified());
    follow();
}

void StepBar::askForStep() {
    QString problem;
    for (QString name; session_.trace();) {
        bool accepted = false;
        name = QInputDialog::getText(this, tr("Go to Step"),
                                     "<p>" + problem.toHtmlEscaped() + "</p>" +
                                         tr("A number, last, or PASS[#N]:"),
                                     QLineEdit::Normal, name, &accepted);
        if (!accepted)
            return;
        const Result<Selection> selection = session_.selectionNamed(name.trimmed());
        if (selection) {
            session_.select(*selection);
            return;
        }
        problem = toSentences(selection.error());
    }
}

void StepBar::listFunctions() {
    const Functions& functions = *session_.functions();
    QStringList symbols = functions.all();
    symbols.removeIf([&](const QString& symbol) { return functions.isFolded(symbol); });
    if (symbols != listed_) {
        listed_ = symbols;
        functions_->model()->removeRows(1, functions_->count() - 1);
        for (const QString& symbol : symbols) {
            functions_->addItem(functions.nameOf(symbol), symbol);
            functions_->setItemData(functions_->count() - 1, theme::plainToolTip(fullNameOf(symbol)),
                                    Qt::ToolTipRole);
        }
    }
    follow();
}

void StepBar::follow() {
    const Selection& selection = session_.selection();
    const std::optional<Trace>& trace = session_.trace();
    const auto& overview = session_.overview();
    const auto leadsOn = [&](Outline::Move where) {
        return trace && overview &&
               overview->outline.move(trace->timeline(), selection, where).value_or(selection) != selection;
    };
    for (QAction* command : commands_) {
        const auto move =
            std::ranges::find_if(moves_, [&](const auto& each) { return each.first == command; });
        command->setEnabled(move != moves_.end() ? leadsOn(move->second) : trace.has_value());
    }
    pin_->setChecked(selection.base.has_value());

    functions_->setEnabled(trace.has_value());
    const int index = selection.function.isEmpty() ? 0 : functions_->findData(selection.function);
    if (index != functions_->currentIndex())
        functions_->setCurrentIndex(index);
    // While a run is recorded this is called often, and must not disturb someone who is typing.
    if (functions_->lineEdit()->isModified() && functions_->hasFocus())
        return;
    const QString name =
        index >= 0 ? functions_->itemText(index) : session_.functions()->nameOf(selection.function);
    if (name != functions_->currentText() || functions_->lineEdit()->isModified())
        functions_->setEditText(name);
    functions_->lineEdit()->setCursorPosition(0);
    functions_->setToolTip(theme::plainToolTip(index == 0 ? tr("Pick a function to see only its steps")
                                                          : fullNameOf(selection.function)));
}

} // namespace irscope
