// Why an input could not be used, with the place shown in its text, where the user can correct it.
#pragma once

#include "core/support/Result.h"

#include <QWidget>

class QListWidget;

namespace irscope {

class FileEditor;
class Notice;

class ProblemPage : public QWidget {
    Q_OBJECT

public:
    ProblemPage();

    /// The text can be edited if it is exactly that of the file at `inputPath`, or of a header beside it.
    void setProblem(const Error& error, bool canRetry, const QString& inputPath = {});

    /// See `Pane::mayDiscard`.
    bool mayDiscard();

Q_SIGNALS:
    void retryRequested();
    void programChosen(const QString& program);
    void dismissed();

private:
    void showText(const Place& place, const QString& file);
    void addButtons(bool canRetry);
    void saveAndRetry();

    Notice* notice_;
    QListWidget* programs_;
    FileEditor* text_;
};

} // namespace irscope
