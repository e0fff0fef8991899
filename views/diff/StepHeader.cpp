#include "views/diff/StepHeader.h"

#include "core/analysis/PassDescriptions.h"
#include "core/analysis/StepReport.h"
#include "core/support/Text.h"
#include "core/trace/StepNames.h"
#include "views/theme/Theme.h"

#include <QLabel>
#include <QRegularExpression>
#include <QResizeEvent>

#include <ranges>

namespace irscope {
namespace {

constexpr int kMaxFunctions = 3;
constexpr std::size_t kMaxInToolTip = 20;
constexpr std::size_t kMaxOpcodes = 5;

QString colored(const QString& text, const QColor& color) {
    return "<font color=" + color.name() + '>' + text.toHtmlEscaped() + "</font>";
}

QString withSign(int number) {
    return (number < 0 ? "−" : "+") + QString::number(std::abs(number));
}

/// "on blur, loop %for.cond", "in 14 runs"
QString placeOf(const Timeline& timeline, const Functions& functions, const Selection& selection) {
    if (selection.wholePass)
        return StepHeader::tr("in %1 runs").arg(stepsOf(timeline, selection).size());
    const Unit& unit = timeline.unitOf(selection.step);
    if (unit.functions.empty())
        return {};
    const qsizetype rest = unit.functions.size() - kMaxFunctions;
    return StepHeader::tr("on %1").arg(functions.names().joined(unit.functions.mid(0, kMaxFunctions))) +
           (rest > 0 ? StepHeader::tr(" and %1 more").arg(rest) : QString()) +
           (unit.loop.isEmpty() ? QString() : StepHeader::tr(", loop %1").arg(unit.loop));
}

QString titleOf(const Timeline& timeline, const Functions& functions, const Selection& selection) {
    if (selection.base) {
        const StepRange range = rangeOf(timeline, selection);
        return StepHeader::tr("<b>Steps %1 to %2</b><br>All that happened after %3, up to and including %4.")
            .arg(QString::number(range.from), QString::number(range.to),
                 describeStep(timeline, range.from).toHtmlEscaped(),
                 describeStep(timeline, range.to).toHtmlEscaped());
    }
    const Pass& pass = timeline.passOf(selection.step);
    const QString reference = passLabelOf(timeline, selection.step);
    const QString name = pass.name != pass.key() ? " · " + pass.name : QString();
    const QString description = descriptionOf(pass);
    return "<b>" + reference.toHtmlEscaped() + "</b> " +
           (placeOf(timeline, functions, selection) + name).toHtmlEscaped() + "<br>" +
           (description.isEmpty() ? "&nbsp;" : description.toHtmlEscaped());
}

} // namespace

StepHeader::StepHeader()
    : title_(new QLabel(this)), summaryLine_(new QLabel(this)), remarkLine_(new QLabel(this)) {
    setContentsMargins(8, 4, 8, 0);
    title_->setObjectName("step-title");
    summaryLine_->setObjectName("step-summary");
    remarkLine_->setObjectName("step-remark");
    title_->setWordWrap(true);
    for (QLabel* label : {title_, summaryLine_, remarkLine_})
        label->setTextFormat(label == remarkLine_ ? Qt::PlainText : Qt::RichText);
    remarkLine_->setForegroundRole(QPalette::PlaceholderText);
    connect(summaryLine_, &QLabel::linkActivated, this, &StepHeader::logRequested);
    clear();
}

void StepHeader::clear() {
    summary_ = {};
    remark_.clear();
    title_->clear();
    arrange();
    showSummary();
    showRemark();
}

void StepHeader::present(const Trace& trace, const Functions& functions, const Selection& selection,
                         const StepDiff& diff) {
    const Timeline& timeline = trace.timeline();
    title_->setText(titleOf(timeline, functions, selection));
    QStringList names;
    for (const QString& function : selection.wholePass
                                       ? QStringList()
                                       : timeline.unitOf(selection.step).functions.mid(0, kMaxFunctions))
        names << fullNameOf(function);
    title_->setToolTip(theme::plainToolTip(names.join(u'\n')));

    summary_ = diff.summary;
    isPartial_ = diff.partsLeft > 0;
    QStringList remarks;
    for (const protocol::Remark& remark : summary_.remarks | std::views::take(kMaxInToolTip))
        remarks << describeRemark(remark, functions.names());
    remark_ = remarks.value(0).simplified();
    remarkLine_->setToolTip(theme::plainToolTip(remarks.join(u'\n')));
    arrange();
    showSummary();
    showRemark();
}

/// A `QLayout` would lay each label's text out several times at each step, and then the whole window.
void StepHeader::arrange() {
    constexpr int kSpacing = 2;
    const QRect room = contentsRect();
    const int line = fontMetrics().height();
    title_->setGeometry(room.left(), room.top(), room.width(),
                        std::max(title_->heightForWidth(room.width()), line));
    summaryLine_->setGeometry(room.left(), title_->geometry().bottom() + 1 + kSpacing, room.width(), line);
    remarkLine_->setGeometry(summaryLine_->geometry().translated(0, line + kSpacing));
    setFixedHeight((remark_.isEmpty() ? summaryLine_ : remarkLine_)->geometry().bottom() + 1);
}

/// As many opcodes follow the counts as there is room for.
void StepHeader::showSummary() {
    const theme::Colors& colors = theme::colors();
    const LineCounts& lines = summary_.lines;
    QStringList phrases;
    if (lines.added > 0 || lines.removed > 0)
        phrases << colored(QString("+%1").arg(lines.added), colors.added) + ' ' +
                       colored(QString("−%1").arg(lines.removed), colors.removed) + tr(" lines");
    if (lines.moved > 0)
        phrases << colored(tr("%1 moved").arg(lines.moved), colors.moved);
    if (phrases.empty())
        phrases << tr("no line changed");
    phrases.back() += isPartial_ ? tr(" in what is shown") : QString();

    QStringList links;
    const auto addLink = [&](qsizetype count, const QString& one, const QString& many, const QColor& color) {
        if (count > 0)
            links << "<a href=log style='color:" + color.name() + "'>" + QString::number(count) +
                         (summary_.hasAllRemarks ? " " : "+ ") + (count == 1 ? one : many) + "</a>";
    };
    addLink(summary_.warnings.size(), tr("warning"), tr("warnings"), colors.changed);
    addLink(std::ssize(summary_.remarks), tr("remark"), tr("remarks"), colors.accent);

    static const QRegularExpression tag("<[^>]*>");
    int room = summaryLine_->width() -
               fontMetrics().horizontalAdvance((phrases + links).join("  ·  ").remove(tag) + "  ·  ");
    QStringList opcodes;
    QStringList all;
    for (const auto& [opcode, delta] : summary_.opcodes | std::views::take(kMaxInToolTip)) {
        all << opcode + ' ' + withSign(delta);
        room -= fontMetrics().horizontalAdvance(all.back() + ", ");
        if (room >= 0 && std::cmp_less(opcodes.size(), kMaxOpcodes))
            opcodes << opcode.toHtmlEscaped() + ' ' +
                           colored(withSign(delta), delta < 0 ? colors.removed : colors.added);
    }
    if (!opcodes.empty())
        phrases << opcodes.join(", ");
    summaryLine_->setText(title_->text().isEmpty() ? QString() : (phrases + links).join(" &nbsp;·&nbsp; "));
    summaryLine_->setToolTip(theme::plainToolTip(all.join(u'\n')));
}

void StepHeader::showRemark() {
    remarkLine_->setHidden(remark_.isEmpty());
    remarkLine_->setText(fontMetrics().elidedText(remark_, Qt::ElideRight, summaryLine_->width()));
}

void StepHeader::changeEvent(QEvent* event) {
    QWidget::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        showSummary();
}

void StepHeader::resizeEvent(QResizeEvent* event) {
    QWidget::resizeEvent(event);
    if (event->size().width() == event->oldSize().width())
        return;
    arrange();
    showSummary();
    showRemark();
}

} // namespace irscope
