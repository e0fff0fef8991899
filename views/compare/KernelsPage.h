// The figures of each kernel in two runs, and the diff of its assembly.
#pragma once

#include "core/compare/Kernels.h"
#include "views/session/LatestJob.h"

#include <QWidget>

class QCheckBox;
class QTreeWidget;

namespace irscope {

class DiffView;
class Notice;

class KernelsPage : public QWidget {
    Q_OBJECT

public:
    KernelsPage();

    void setRuns(const Trace& first, const Trace& second);

private:
    void load();
    void list(std::vector<comparison::KernelPair> kernels);

    QCheckBox* renames_;
    Notice* notice_;
    QTreeWidget* table_;
    DiffView* diff_;
    std::vector<Trace> runs_;
    std::vector<comparison::KernelPair> kernels_;
    LatestJob loading_{LatestJob::Pace::Long};
};

} // namespace irscope
