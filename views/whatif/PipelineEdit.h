// A line for a pipeline, which completes the name under the cursor from the engine's own list.
#pragma once

#include "views/session/LatestJob.h"

#include <QLineEdit>

class QStringListModel;

namespace irscope {

class Engine;

class PipelineEdit : public QLineEdit {
    Q_OBJECT

public:
    PipelineEdit();

    void setEngine(const Engine& engine);

private:
    qsizetype startOfName() const;

    QStringListModel* names_;
    QCompleter* completer_;
    LatestJob listing_{LatestJob::Pace::Long};
};

} // namespace irscope
