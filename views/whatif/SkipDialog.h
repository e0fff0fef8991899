// Unticks passes, for a new run without them.
#pragma once

#include "core/replay/Consent.h"
#include "core/replay/SkippablePasses.h"
#include "views/session/Session.h"

#include <QDialog>

class QCheckBox;
class QLineEdit;
class QTreeWidget;

namespace irscope {

class Notice;

class SkipDialog : public QDialog {
    Q_OBJECT

public:
    /// The selected step's pass starts unticked.
    SkipDialog(QWidget* parent, Session& session, const Trace& trace, const Permit& permit);

private:
    void list(const std::vector<PipelineEntry>& entries, const QString& selected);
    void filter();
    QStringList unticked() const;

    QLineEdit* filter_;
    QCheckBox* changedOnly_;
    QTreeWidget* passes_;
    Notice* notice_;
    LatestJob probing_{LatestJob::Pace::Long};
};

} // namespace irscope
