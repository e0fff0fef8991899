// A line for a pipeline, which completes the name under the cursor from the engine's own list.
#pragma once

#include "views/session/LatestJob.h"

#include <QLineEdit>

class QStringListModel;

namespace irscope {

class PipelineEdit : public QLineEdit {
    Q_OBJECT

public:
    PipelineEdit();

    /// 0 is Intel's.
    void setEngine(int llvm);

private:
    qsizetype startOfName() const;

    QStringListModel* names_;
    QCompleter* completer_;
    LatestJob listing_{LatestJob::Pace::Long};
};

} // namespace irscope
