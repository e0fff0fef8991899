// The aligned passes of two runs, and the diff of the pair that is selected.
#pragma once

#include "core/analysis/Outline.h"
#include "core/compare/FirstDifference.h"
#include "core/ir/names/ShortNames.h"
#include "views/session/LatestJob.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QTreeWidget;

namespace irscope {

class DiffView;
class Notice;

class PipelinesPage : public QWidget {
    Q_OBJECT

public:
    PipelinesPage();

    void setRuns(const Trace& first, const Trace& second);

Q_SIGNALS:
    /// To be shown in the main window.
    void stepChosen(const irscope::Trace& trace, const irscope::Selection& selection);

private:
    struct Findings {
        comparison::Alignment alignment;
        comparison::FirstDifferences differences;
        QStringList functions; ///< of both runs, kernels first
        std::shared_ptr<const ShortNames> names;
    };

    QString function() const;
    std::optional<comparison::FirstDifference> firstDifference() const;
    void listRows();
    void goToDifference();
    void showRow(int row);
    void chooseStep(Side side);

    QComboBox* functions_;
    QCheckBox* changedOnly_;
    Notice* notice_;
    QTreeWidget* rows_;
    DiffView* diff_;
    std::shared_ptr<const Findings> findings_;
    LatestJob aligning_{LatestJob::Pace::Long};
    LatestJob diffing_;
};

} // namespace irscope
