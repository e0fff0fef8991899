// The module of a step in an editor, to change it and run passes on it.
#pragma once

#include "core/replay/Consent.h"
#include "views/session/Session.h"

#include <QDialog>

class QComboBox;

namespace irscope {

class Editor;
class Notice;
class PipelineEdit;

class ModuleDialog : public QDialog {
    Q_OBJECT

public:
    ModuleDialog(QWidget* parent, Session& session, const Trace& trace, int step, const Permit& permit);

    void reject() override;

private:
    void run();
    void showError(const Error& error);

    Session& session_;
    Job job_;
    QString name_;
    Editor* editor_;
    QComboBox* what_;
    PipelineEdit* passes_;
    Notice* notice_;
    bool awaitsRun_ = false;
    LatestJob loading_{LatestJob::Pace::Long};
};

} // namespace irscope
