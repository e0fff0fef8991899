#include "views/pipeline/PipelineModel.h"

#include "core/analysis/PassDescriptions.h"
#include "core/analysis/StepReport.h"
#include "core/trace/StepNames.h"
#include "views/theme/Theme.h"

namespace irscope {
namespace {

QIcon markOf(const Outline::Row& row) {
    if (protocol::isFailure(row.status))
        return theme::icon("failed", &theme::Colors::removed);
    if (row.warns)
        return theme::icon("warning", &theme::Colors::changed);
    if (row.status == Status::Skipped)
        return theme::icon("skipped", &theme::Colors::faint);
    return row.changed ? theme::icon("changed", &theme::Colors::accent)
                       : theme::icon("unchanged", &theme::Colors::faint);
}

QString signedText(int change) {
    return change == 0 ? QString() : (change < 0 ? "−" : "+") + QString::number(std::abs(change));
}

QColor colorOf(const Outline::Row& row, int column) {
    const theme::Colors& colors = theme::colors();
    if (protocol::isFailure(row.status))
        return colors.removed;
    if (column == PipelineModel::Delta)
        return row.delta < 0 ? colors.removed : colors.added;
    if (column == PipelineModel::Peak)
        return colors.changed;
    return column == PipelineModel::Name && row.isNotable() ? colors.text : colors.faint;
}

} // namespace

void PipelineModel::setOverview(std::shared_ptr<const Session::Overview> overview) {
    beginResetModel();
    overview_ = std::move(overview);
    labels_ = overview_ ? passLabels(timeline()) : QStringList();
    names_ = overview_ ? shortNamesOf(timeline()) : nullptr;
    endResetModel();
}

void PipelineModel::setBase(std::optional<int> step) {
    for (const std::optional<int> affected : {std::exchange(base_, step), step})
        if (const QModelIndex index = affected ? indexOf({.step = *affected}) : QModelIndex();
            index.isValid())
            Q_EMIT dataChanged(index, index);
}

int PipelineModel::rowOf(const QModelIndex& index) const {
    return levelOf(index) == Level::Step ? parentOf(index)
                                         : outline().stages[parentOf(index)].firstRow + index.row();
}

QModelIndex PipelineModel::indexOfRow(int row) const {
    const auto stage =
        std::prev(std::ranges::upper_bound(outline().stages, row, {}, &Outline::Stage::firstRow));
    return createIndex(row - stage->firstRow, 0,
                       idOf(Level::Row, static_cast<int>(stage - outline().stages.begin())));
}

QModelIndex PipelineModel::indexOf(const Selection& selection) const {
    const int row = overview_ && selection.step < timeline().stepCount()
                        ? outline().rowAtOrBefore(timeline(), selection.step)
                        : -1;
    if (row < 0)
        return {};
    const std::vector<int>& steps = outline().rows[row].steps;
    const auto step = std::ranges::find(steps, selection.step);
    if (step == steps.end())
        return {};
    return selection.wholePass || steps.size() == 1
               ? indexOfRow(row)
               : index(static_cast<int>(step - steps.begin()), 0, indexOfRow(row));
}

std::optional<Selection> PipelineModel::selectionAt(const QModelIndex& index,
                                                    const Selection& current) const {
    if (!index.isValid() || levelOf(index) == Level::Stage)
        return std::nullopt;
    if (levelOf(index) == Level::Row)
        return outline().select(rowOf(index), current);
    return Selection{.step = summaryOf(index).step, .base = current.base, .function = current.function};
}

QModelIndex PipelineModel::index(int row, int column, const QModelIndex& parent) const {
    if (!hasIndex(row, column, parent))
        return {};
    if (!parent.isValid())
        return createIndex(row, column, idOf(Level::Stage, 0));
    return createIndex(row, column,
                       levelOf(parent) == Level::Stage ? idOf(Level::Row, parent.row())
                                                       : idOf(Level::Step, rowOf(parent)));
}

QModelIndex PipelineModel::parent(const QModelIndex& child) const {
    if (!child.isValid() || levelOf(child) == Level::Stage)
        return {};
    return levelOf(child) == Level::Row ? createIndex(parentOf(child), 0, idOf(Level::Stage, 0))
                                        : indexOfRow(parentOf(child));
}

int PipelineModel::rowCount(const QModelIndex& parent) const {
    if (!overview_ || parent.column() > 0)
        return 0;
    if (!parent.isValid())
        return static_cast<int>(outline().stages.size());
    if (levelOf(parent) == Level::Stage)
        return outline().stages[parent.row()].rowCount;
    const Outline::Row& row = outline().rows[rowOf(parent)];
    return levelOf(parent) == Level::Row && row.isGroup() ? static_cast<int>(row.steps.size()) : 0;
}

Outline::Row PipelineModel::summaryOf(const QModelIndex& index) const {
    if (levelOf(index) == Level::Row)
        return outline().rows[rowOf(index)];
    if (levelOf(index) == Level::Step) {
        const int number = outline().rows[rowOf(index)].steps[index.row()];
        const Step& step = timeline().steps()[number];
        return {.step = number,
                .delta = step.delta,
                .nanoseconds = step.nanoseconds,
                .changed = timeline().changes(number, {}),
                .warns = outline().warnsAt(number),
                .status = step.status};
    }
    const Outline::Stage& stage = outline().stages[index.row()];
    return {.step = -1, .delta = stage.delta, .nanoseconds = stage.nanoseconds, .changed = true};
}

QString PipelineModel::nameOf(const QModelIndex& index, const Outline::Row& summary) const {
    if (levelOf(index) == Level::Stage)
        return outline().stages[index.row()].name;
    const Unit& unit = timeline().unitOf(summary.step);
    const QString loop = unit.loop.isEmpty() ? "" : ", " + unit.loop;
    if (levelOf(index) == Level::Step)
        return (unit.functions.empty() ? unit.name() : names_->joined(unit.functions)) + loop;
    const QString label = labels_[timeline().steps()[summary.step].pass];
    if (summary.isGroup())
        return label + " ×" + QString::number(summary.steps.size());
    return outline().filter.function.isEmpty() ? label : label + loop;
}

QString PipelineModel::toolTipOf(const QModelIndex& index, const Outline::Row& summary) const {
    if (levelOf(index) == Level::Stage)
        return {};
    const QString what =
        summary.isGroup()
            ? tr("%1 runs").arg(summary.steps.size())
            : tr("Step %1: %2").arg(QString::number(summary.step), describeStep(timeline(), summary.step));
    const Pass& pass = timeline().passOf(summary.step);
    QStringList lines{labels_[timeline().steps()[summary.step].pass] +
                          (pass.name != pass.key() ? " · " + pass.name : QString()),
                      descriptionOf(pass),
                      what,
                      summary.isGroup() ? QString()
                                        : fullNameOf(timeline().unitOf(summary.step).functions.value(0)),
                      formatDuration(summary.nanoseconds),
                      summary.warns ? tr("The compiler printed a warning or an error.") : QString(),
                      summary.status != Status::Ok ? toString(summary.status) : QString()};
    lines.removeAll(QString());
    return theme::plainToolTip(lines.join(u'\n'));
}

int PipelineModel::changeOfPeak(const Outline::Row& summary) const {
    int change = 0;
    for (const int step : summary.steps.empty() ? std::span(&summary.step, 1) : std::span(summary.steps))
        change += peaks_ ? peaks_->changeAt(step) : 0;
    return change;
}

/// A pass with several runs is marked by the one that tells most.
QVariant PipelineModel::checkOf(const Outline::Row& summary, int role) const {
    if (!validation_ || summary.step < 0)
        return {};
    validate::Mark mark = validate::Mark::NotChecked;
    for (const int step : summary.steps.empty() ? std::span(&summary.step, 1) : std::span(summary.steps))
        mark = std::max(mark, validation_->markOf(step));
    const auto index = static_cast<qsizetype>(mark);
    const theme::Colors& colors = theme::colors();
    switch (role) {
    case Qt::DisplayRole: return QStringList{"?", "=", "≈", "≠"}.value(index);
    case Qt::ForegroundRole:
        return QList{colors.faint, colors.added, colors.changed, colors.removed}.value(index);
    case Qt::TextAlignmentRole: return static_cast<int>(Qt::AlignCenter);
    case Qt::ToolTipRole:
        return theme::plainToolTip(
            QStringList{tr("%1 was not checked here."), tr("%1 computes the same after this."),
                        tr("%1 has more poison after this."), tr("%1 computes something else after this.")}
                .value(index)
                .arg((*names_)(validation_->kernel())));
    default: return {};
    }
}

QVariant PipelineModel::marginOf(const QModelIndex& index, const Outline::Row& summary, int role) const {
    if (levelOf(index) == Level::Stage || (role != Qt::DecorationRole && role != Qt::ToolTipRole))
        return {};
    const Pass& pass = timeline().passOf(summary.step);
    const bool breaks = std::ranges::any_of(marks_.breakpoints, [&](const Breakpoint& each) {
        return each.kind == Breakpoint::Kind::Pass && each.enabled &&
               (each.argument == pass.key() || each.argument == pass.numberedKey());
    });
    const auto bookmark = std::ranges::find_if(marks_.bookmarks, [&](const auto& each) {
        return each.first == summary.step || std::ranges::binary_search(summary.steps, each.first);
    });
    const bool isMarked = bookmark != marks_.bookmarks.end();
    if (role == Qt::ToolTipRole)
        return theme::plainToolTip(isMarked && !bookmark->second.isEmpty()
                                       ? bookmark->second
                                       : tr("A click here sets a breakpoint (F9)"));
    return breaks     ? theme::icon("breakpoint", &theme::Colors::removed)
           : isMarked ? theme::icon("bookmark", &theme::Colors::accent)
                      : QVariant();
}

QVariant PipelineModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid() || role == Qt::BackgroundRole || role == Qt::CheckStateRole ||
        role == Qt::SizeHintRole)
        return {};
    // A row has a list of all its steps, which is too long to copy for each role of each cell.
    const bool isRow = levelOf(index) == Level::Row;
    const Outline::Row made = isRow ? Outline::Row() : summaryOf(index);
    const Outline::Row& summary = isRow ? outline().rows[rowOf(index)] : made;
    if (index.column() == Margin)
        return marginOf(index, summary, role);
    if (index.column() == Check)
        return checkOf(summary, role);
    const bool isStage = levelOf(index) == Level::Stage;
    switch (role) {
    case Qt::DisplayRole:
        if (index.column() == Name)
            return nameOf(index, summary);
        if (index.column() == Time)
            return formatDuration(summary.nanoseconds);
        return signedText(index.column() == Peak ? changeOfPeak(summary) : summary.delta);
    case Qt::DecorationRole:
        if (index.column() != Name || isStage)
            return {};
        return summary.step == base_ ? theme::icon("pin", &theme::Colors::changed) : markOf(summary);
    case Qt::ForegroundRole: return colorOf(summary, index.column());
    case Qt::TextAlignmentRole:
        return static_cast<int>(Qt::AlignVCenter | (index.column() == Name ? Qt::AlignLeft : Qt::AlignRight));
    case Qt::ToolTipRole: return toolTipOf(index, summary);
    case Qt::FontRole: {
        QFont bold;
        bold.setBold(true);
        return isStage && index.column() == Name ? bold : QVariant();
    }
    default: return {};
    }
}

QVariant PipelineModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal)
        return {};
    if (role == Qt::ToolTipRole && section == Delta)
        return tr("Change in the number of instructions");
    if (role == Qt::ToolTipRole && section == Peak)
        return tr("Change in the current kernel's peak of live registers; on IR, an estimate");
    if (role == Qt::TextAlignmentRole)
        return static_cast<int>(Qt::AlignVCenter | (section == Name ? Qt::AlignLeft : Qt::AlignRight));
    return role == Qt::DisplayRole
               ? QStringList{tr("Pass"), tr("Instr."), tr("Time"), QString(), tr("Regs")}.value(section)
               : QVariant();
}

} // namespace irscope
