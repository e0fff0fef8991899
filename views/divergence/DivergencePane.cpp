#include "views/divergence/DivergencePane.h"

#include "core/analysis/graph/StepGraphs.h"
#include "views/pressure/KernelFollower.h"
#include "views/session/Notice.h"
#include "views/source/SourceFollower.h"
#include "views/table/Table.h"

#include <QSplitter>
#include <QToolBar>
#include <QVBoxLayout>

namespace irscope {

DivergencePane::DivergencePane(Session& session)
    : Pane(session), kernel_(KernelFollower::of(session)),
      findings_(new Table(tr("Loops and divergent branches"),
                          {tr("Loops and divergent branches"), tr("Where")}, {{0, 1}, {1, 1}})),
      causes_(
          new Table(tr("Causes of divergence"), {tr("This is divergent"), tr("Because")}, {{0, 1}, {1, 1}})) {
    controls().hide();
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->addWidget(findings_);
    splitter->addWidget(causes_);
    column().addWidget(splitter, 1);
    causes_->hide();
    setFocusProxy(findings_);

    connect(findings_, &Table::rowChosen, this, [this](int row) {
        const int line = content_.findings[row].line;
        picked_ = content_.spot;
        picked_->line = line;
        explain(line);
        goTo(line);
    });
    connect(causes_, &Table::rowChosen, this, [this](int row) { goTo(chain_[row].line); });
    connect(&kernel_, &KernelFollower::changed, this, &DivergencePane::invalidate);
    connect(&SourceFollower::of(session), &SourceFollower::changed, this, &DivergencePane::invalidate);
    connect(&session, &Session::linePicked, this, [this](const history::Spot& spot) {
        picked_ = spot;
        requested_.reset();
        invalidate();
    });
}

void DivergencePane::reset() {
    loading_.cancel();
    picked_.reset();
    requested_.reset();
    present(Content());
}

void DivergencePane::refresh(const Trace& trace, const Selection& selection) {
    if (!std::exchange(isOpen_, true))
        kernel_.divergenceSwitch().setChecked(true);
    if (!kernel_.divergenceSwitch().isChecked())
        notice().inform(tr("Turn on Margins › Divergence, above the diff, to fill this."));
    if (!kernel_.divergenceSwitch().isChecked() || kernel_.explainIn(notice()))
        return;
    notice().inform(remark_);

    const QString& kernel = kernel_.kernel();
    const int step = stepOnFunction(trace.timeline(), selection, kernel);
    const Change* version = trace.timeline().codeAt(kernel, step);
    SourceFollower& source = SourceFollower::of(session());
    source.wantMap();
    if (const std::tuple wanted(kernel, version != nullptr ? version->step : -1, kernel_.revision(),
                                source.map() != nullptr);
        std::exchange(requested_, wanted) != wanted)
        loading_.start([trace, kernel, step, map = source.map()](
                           const std::stop_token&) { return load(trace, kernel, step, map.get()); },
                       [this](const Result<Content>& content) {
                           present(content);
                           invalidate();
                       });
}

/// Where the compiler says nothing of the selected step, the first later version that it does speak of is
/// shown.
Result<DivergencePane::Content> DivergencePane::load(const Trace& trace, const QString& kernel, int step,
                                                     const SourceMap* map) {
    const Timeline& timeline = trace.timeline();
    const Result<std::shared_ptr<const Divergence>> own = Divergence::at(trace, kernel, step);
    Content content{.divergence = own.value_or(nullptr)};
    for (int later = step + 1; !content.divergence && later <= timeline.lastRecordedStep(); ++later)
        if (timeline.changes(later, kernel))
            content.divergence = Divergence::at(trace, kernel, later).value_or(nullptr);
    if (!content.divergence)
        return fail(own.error());

    const Divergence& divergence = *content.divergence;
    content.spot = {.function = kernel, .step = divergence.version().step};
    const auto add = [&](int line, const QString& what) {
        const QString source =
            quoteSourceOf(map, {.function = kernel, .step = content.spot.step, .line = line});
        content.findings.push_back(
            {.line = line,
             .what = what,
             .source = source.isEmpty() ? toQString(trimmed(divergence.lines()[line])) : source});
    };
    for (const Divergence::Loop& loop : divergence.loops())
        add(loop.divergentExits.empty() ? loop.latch : loop.divergentExits.front(),
            tr("Loop at depth %1: %2").arg(loop.facts.depth).arg(loop.describeTrips()));
    for (const int line : divergence.divergentBranches())
        add(line, divergence.depthAt(line) > 0 ? tr("Divergent branch, in a loop") : tr("Divergent branch"));
    std::ranges::stable_sort(content.findings, {}, &Finding::line);
    return content;
}

void DivergencePane::present(const Result<Content>& content) {
    content_ = content.value_or(Content());
    std::vector<Table::Row> rows;
    rows.reserve(content_.findings.size());
    for (const Finding& finding : content_.findings)
        rows.push_back({{.text = finding.what, .warns = content_.divergence->isDivergent(finding.line)},
                        {.text = finding.source}});
    findings_->setRows(rows);

    const std::optional<Trace>& trace = session().trace();
    const Change* version =
        picked_ && trace ? trace->timeline().versionAt(picked_->function, *picked_->dialect, picked_->step)
                         : nullptr;
    const bool isHere = picked_ && version != nullptr && content_.divergence &&
                        version->part == content_.divergence->version().part &&
                        version->step == content_.spot.step;
    const int line = isHere ? picked_->line : -1;
    explain(line);
    if (const auto own = std::ranges::find(content_.findings, line, &Finding::line);
        own != content_.findings.end())
        findings_->choose(static_cast<int>(own - content_.findings.begin()));
    remark_ =
        !content                         ? toSentences(content.error())
        : !content_.divergence || !trace ? QString()
        : isHere && chain_.empty()
            ? tr("The line at the caret is uniform: it is the same for all lanes of a wave.")
        : isHere
            ? QString()
            : (rows.empty() ? tr("After %1, there is no loop and no divergent branch.")
                            : tr("After %1. Click a row, or a line of the diff, to see why it is divergent."))
                  .arg(describeStep(trace->timeline(), content_.spot.step));
}

void DivergencePane::explain(int line) {
    chain_ = content_.divergence ? content_.divergence->explain(line) : std::vector<Divergence::Cause>();
    std::vector<Table::Row> rows;
    rows.reserve(chain_.size());
    for (const Divergence::Cause& cause : chain_)
        rows.push_back({{.text = cause.text, .isCode = true}, {.text = cause.reason}});
    causes_->setVisible(!rows.empty());
    causes_->setRows(rows);
}

void DivergencePane::goTo(int line) {
    history::Spot spot = content_.spot;
    spot.line = line;
    session().select({.step = spot.step, .function = spot.function});
    SourceFollower::of(session()).visit(spot);
}

} // namespace irscope
