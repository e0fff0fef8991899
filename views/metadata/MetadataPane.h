// All named metadata after the selected step, decoded, with what the step changed.
#pragma once

#include "core/analysis/metadata/Tree.h"
#include "views/session/Pane.h"
#include "views/session/Prefetch.h"

class QComboBox;
class QLineEdit;
class QTreeView;

namespace irscope {

class MetadataModel;

class MetadataPane : public Pane {
    Q_OBJECT

public:
    explicit MetadataPane(Session& session);

    void startFind() override;

protected:
    void refresh(const Trace& trace, const Selection& selection) override;
    void reset() override;
    void onFactFetched() override;
    void resizeEvent(QResizeEvent* event) override;

private:
    using NextTree =
        Prefetch<std::pair<StepRange, metadata::TreeOptions>, Result<std::shared_ptr<metadata::Tree>>>;

    void setUpTree();
    NextTree::Work workFor(const Trace& trace, StepRange steps, const metadata::TreeOptions& options) const;
    void present(const Trace& trace, StepRange steps, const std::shared_ptr<metadata::Tree>& tree);
    void expand(const QModelIndex& parent, int& budget);
    QModelIndex firstChange() const;
    QModelIndex rowOfFocus() const;
    void scrollToNews(StepRange steps);
    QString summary(const Trace& trace, StepRange steps) const;
    void showMenu(const QPoint& position);

    MetadataModel* model_;
    QTreeView* tree_;
    QLineEdit* search_;
    QComboBox* ids_;
    QAction* idsAction_ = nullptr;
    QAction* changedOnly_ = nullptr;
    QAction* hideEmpty_ = nullptr;

    std::optional<std::tuple<StepRange, QString, metadata::TreeOptions, bool>> shown_;
    QString focus_; ///< the current function, or the kernel that stands for it, whose entries are opened
    QString scrolledTo_;
    std::optional<StepRange> scrolledFor_;
    QHash<QString, bool> expandedByUser_;
    bool restoring_ = false;
    std::shared_ptr<metadata::TreeMemo> memo_ = std::make_shared<metadata::TreeMemo>();
    NextTree next_;
    LatestJob building_;
};

} // namespace irscope
