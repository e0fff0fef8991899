// Why an input could not be used, with the place shown in its text.
#pragma once

#include "core/Result.h"

#include <QWidget>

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
    void dismissed();

private:
    Notice* notice_;
    CodeView* text_;
};

} // namespace irscope
