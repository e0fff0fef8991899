// The run's stages, passes and steps, and plots of the instruction count and the pressure.
#pragma once

#include "views/session/Pane.h"

class QCheckBox;
class QLineEdit;
class QTreeView;

namespace irscope {

class PipelineModel;
class Plot;

class PipelinePane : public Pane {
    Q_OBJECT

public:
    explicit PipelinePane(Session& session);

    void startFind() override;

protected:
    void refresh(const Trace& trace, const Selection& selection) override;

    void reset() override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void fitColumns();
    void showChecks();
    void setUpTree();
    void showOverview();
    void showPlots();
    void showMenu(const QPoint& position);

    PipelineModel* model_;
    QTreeView* tree_;
    QLineEdit* filter_;
    QCheckBox* changedOnly_;
    Plot* instructions_;
    Plot* pressure_;
    std::shared_ptr<const Session::Overview> overview_;
    std::optional<Selection> revealed_;
    bool following_ = false; ///< the tree is being made to follow the session, not the other way round
};

} // namespace irscope
