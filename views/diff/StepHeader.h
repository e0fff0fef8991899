// Above the diff: which pass this is, what it is for, and what it came to here.
#pragma once

#include "core/analysis/StepDiff.h"

#include <QWidget>

class QLabel;

namespace irscope {

class StepHeader : public QWidget {
    Q_OBJECT

public:
    StepHeader();

    void present(const Trace& trace, const Functions& functions, const Selection& selection,
                 const StepDiff& diff);
    void clear();

Q_SIGNALS:
    /// The user has clicked on the number of remarks or of warnings.
    void logRequested();

protected:
    void changeEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void showSummary();
    void showRemark();
    void arrange();

    QLabel* title_;
    QLabel* summaryLine_;
    QLabel* remarkLine_;
    StepSummary summary_;
    bool isPartial_ = false;
    QString remark_;
};

} // namespace irscope
