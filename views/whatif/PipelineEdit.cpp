#include "views/whatif/PipelineEdit.h"

#include "core/engines/Engine.h"

#include <QAbstractItemView>
#include <QCompleter>
#include <QRegularExpression>
#include <QStringListModel>

namespace irscope {

PipelineEdit::PipelineEdit() : names_(new QStringListModel(this)), completer_(new QCompleter(names_, this)) {
    setAccessibleName(tr("Passes"));
    completer_->setWidget(this);
    completer_->setFilterMode(Qt::MatchContains);
    connect(this, &QLineEdit::textEdited, this, [this] {
        completer_->setCompletionPrefix(text().first(cursorPosition()).sliced(startOfName()));
        if (completer_->completionPrefix().isEmpty())
            completer_->popup()->hide();
        else
            completer_->complete();
    });
    connect(completer_, qOverload<const QString&>(&QCompleter::activated), this, [this](const QString& name) {
        const auto start = static_cast<int>(startOfName());
        setSelection(start, cursorPosition() - start);
        insert(name);
    });
}

qsizetype PipelineEdit::startOfName() const {
    static const QRegularExpression separator(R"([,()\s])");
    return text().first(cursorPosition()).lastIndexOf(separator) + 1;
}

void PipelineEdit::setEngine(const Engine& engine) {
    listing_.start([&engine](const std::stop_token&) { return engine.passNames().value_or(QStringList()); },
                   [this](const QStringList& names) { names_->setStringList(names); });
}

} // namespace irscope
