// An outline as a tree: stages, their rows, and the steps of each group.
#pragma once

#include "core/breakpoints/Breakpoint.h"
#include "core/pressure/Peaks.h"
#include "core/validate/Validation.h"
#include "views/session/Session.h"

#include <QAbstractItemModel>

namespace irscope {

class PipelineModel : public QAbstractItemModel {
    Q_OBJECT

public:
    enum Column : std::uint8_t { Name, Delta, Time, Margin, Peak, Check, ColumnCount };

    using QAbstractItemModel::QAbstractItemModel;

    void setOverview(std::shared_ptr<const Session::Overview> overview);
    void setBase(std::optional<int> step);
    void setPeaks(std::shared_ptr<const Peaks> peaks) { peaks_ = std::move(peaks); }
    /// Returns whether it is another.
    bool setValidation(const std::shared_ptr<const validate::Validation>& validation) {
        return std::exchange(validation_, validation) != validation;
    }
    void setMarks(const Marks& marks) { marks_ = marks; }

    /// Invalid if the selected step is filtered out.
    QModelIndex indexOf(const Selection& selection) const;
    /// Nothing for a stage.
    std::optional<Selection> selectionAt(const QModelIndex& index, const Selection& current) const;

    QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
    QModelIndex parent(const QModelIndex& child) const override;
    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& /*parent*/ = {}) const override { return ColumnCount; }
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    enum class Level : std::uint8_t { Stage, Row, Step };

    /// An index's id holds its level, and the stage or row of its parent.
    static quintptr idOf(Level level, int parent) {
        return static_cast<quintptr>(parent) << 2 | static_cast<quintptr>(level);
    }
    static Level levelOf(const QModelIndex& index) { return static_cast<Level>(index.internalId() & 3); }
    static int parentOf(const QModelIndex& index) { return static_cast<int>(index.internalId() >> 2); }

    const Outline& outline() const { return overview_->outline; }
    const Timeline& timeline() const { return overview_->trace.timeline(); }
    int rowOf(const QModelIndex& index) const;
    QModelIndex indexOfRow(int row) const;

    /// Stages and steps are summed up in the form of a row too.
    Outline::Row summaryOf(const QModelIndex& index) const;
    QString nameOf(const QModelIndex& index, const Outline::Row& summary) const;
    QString toolTipOf(const QModelIndex& index, const Outline::Row& summary) const;

    int changeOfPeak(const Outline::Row& summary) const;
    QVariant checkOf(const Outline::Row& summary, int role) const;
    QVariant marginOf(const QModelIndex& index, const Outline::Row& summary, int role) const;

    std::shared_ptr<const Session::Overview> overview_;
    std::shared_ptr<const Peaks> peaks_;
    std::shared_ptr<const validate::Validation> validation_;
    Marks marks_;
    QStringList labels_;
    std::shared_ptr<const ShortNames> names_;
    std::optional<int> base_;
};

} // namespace irscope
