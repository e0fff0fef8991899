// Why an input could not be used, with the place shown in its text.
#pragma once

#include "core/Result.h"

#include <QWidget>

class QListWidget;

namespace irscope {

class CodeView;
class Notice;

class ProblemPage : public QWidget {
    Q_OBJECT

public:
    ProblemPage();

    void setProblem(const Error& error, bool canRetry);

Q_SIGNALS:
    void retryRequested();
    void programChosen(const QString& program);
    void dismissed();

private:
    Notice* notice_;
    QListWidget* programs_;
    CodeView* text_;
};

} // namespace irscope
