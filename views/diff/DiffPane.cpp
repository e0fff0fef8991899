#include "views/diff/DiffPane.h"

#include "core/analysis/Explanation.h"
#include "core/support/Text.h"
#include "core/trace/StepNames.h"
#include "views/diff/DiffView.h"
#include "views/diff/StepHeader.h"
#include "views/pressure/KernelFollower.h"
#include "views/session/Debugger.h"
#include "views/session/LineFollower.h"
#include "views/session/Notice.h"
#include "views/session/OptionsMenu.h"
#include "views/session/Saving.h"
#include "views/text/FindBar.h"
#include "views/text/Readout.h"
#include "views/validate/Validations.h"

#include <QMenu>
#include <QSettings>
#include <QToolBar>
#include <QVBoxLayout>

namespace irscope {
namespace {

/// A pass over a large module changes more than can be compared between two key presses. So the parts come in
/// batches of this many instructions: at once, after a moment, and when asked for.
constexpr int kFirstBatch = 1'000;
constexpr int kSecondBatch = 25'000;
constexpr int kEverything = std::numeric_limits<int>::max();

constexpr qsizetype kMaxWarnings = 3;
constexpr qsizetype kMaxWarningLength = 300;

/// It is set only once the user has chosen.
constexpr const char* kUnifiedKey = "diff/unified";

} // namespace

DiffPane::DiffPane(Session& session)
    : Pane(session), kernel_(KernelFollower::of(session)), header_(new StepHeader),
      view_(new DiffView(tr("Before"), tr("After"))), findBar_(new FindBar(view_->editors())),
      hunk_(new Readout), unified_(controls().addAction(tr("Unified"))),
      folded_(addSwitch("diff/folded", tr("Fold"), tr("Fold unchanged stretches; a click opens one"), true)),
      brief_(addSwitch("diff/brief", tr("Brief"),
                       tr("Shorten names, and hide alignment, attributes, attachments and the like where "
                          "they have not changed"),
                       true)),
      debugInfo_(addSwitch("diff/debugInfo", tr("Compare Debug Info"),
                           tr("Compare debug locations and records"), true)),
      attachments_(addSwitch("diff/attachments", tr("Compare Attachments"),
                             tr("Compare metadata attachments, such as !tbaa"), true)),
      raw_(addSwitch("diff/raw", tr("Count Renumbering as a Change"),
                     tr("Count new numbers of values, blocks and metadata as changes"), false)),
      blame_(addSwitch("diff/blame", tr("Blame"), tr("Name, beside each line, the last pass that changed it"),
                       false)) {
    column().insertWidget(0, header_);
    column().addWidget(view_, 1);
    column().addWidget(findBar_);
    setFocusProxy(view_);
    addControls();
    addViewActions();
    followSession();

    connect(header_, &StepHeader::logRequested, this, [&session] { Q_EMIT session.paneRequested("log"); });
    connect(findBar_, &FindBar::aboutToSearch, this, &DiffPane::uncoverMatches);
    connect(findBar_, &FindBar::linesFound, view_, &DiffView::showHits);
    connect(view_, &DiffView::linePicked, this, &DiffPane::followCaret);
    connect(view_, &DiffView::hunkPicked, this,
            [this, &session] { session.setCurrentFunction(view_->caret().function); });
    connect(view_, &DiffView::marginClicked, this, &DiffPane::breakAtCaret);
    connect(view_, &DiffView::placeChanged, this, &DiffPane::showPlace);
    view_->setExplainer([&session](std::string_view line, std::size_t column, int step) {
        const std::optional<Trace>& trace = session.trace();
        if (!trace || step >= trace->timeline().stepCount())
            return QString();
        const Result<DefinitionLookup> definitions = trace->definitionsAt(step);
        return definitions ? explain(line, column, *definitions, trace->job()) : QString();
    });
    connect(view_, &DiffView::globalRequested, this, [&session](const QString& name) {
        if (session.trace() && session.trace()->timeline().findPart(PartKind::Function, name))
            session.selectFunction(name);
    });
}

void DiffPane::addControls() {
    unified_->setObjectName(kUnifiedKey);
    unified_->setCheckable(true);
    unified_->setToolTip(tr("One column instead of two. Until you choose, that goes by the pane's width."));
    connect(unified_, &QAction::triggered, this, [this](bool checked) {
        QSettings().setValue(kUnifiedKey, checked);
        invalidate();
    });

    auto* margins = new QMenu(tr("Margins"));
    margins->addActions({&kernel_.pressureSwitch(), &kernel_.divergenceSwitch(), blame_});
    controls().removeAction(blame_);
    addOptionsButton(controls(), margins);
    connect(&kernel_, &KernelFollower::changed, this, &DiffPane::invalidate);
    connect(&Validations::of(session()), &Validations::changed, this, &DiffPane::invalidate);

    hunk_->label().setObjectName("hunk");
    hunk_->label().setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    controls().addWidget(hunk_);
    controls().addActions({view_->hunkAction(-1), view_->hunkAction(1)});
    auto* menu = new QMenu;
    for (QAction* option : {debugInfo_, attachments_, raw_}) {
        controls().removeAction(option);
        menu->addAction(option);
    }
    addOptionsButton(controls(), menu);
}

void DiffPane::followSession() {
    const auto isUpToDate = [this] { return presented_ == session().selection(); };
    connect(&session(), &Session::linePointedAt, this, [this, isUpToDate](const LinePointer& pointer) {
        if (isUpToDate() && goTo(pointer)) {
            session().setCurrentFunction(pointer.function);
            return;
        }
        awaited_ = pointer;
        if (isUpToDate() || !session().selection().function.isEmpty())
            session().selectFunction(pointer.function);
    });
    connect(&session(), &Session::currentFunctionChanged, this, [this, isUpToDate] {
        if (isUpToDate())
            view_->revealFunction(session().currentFunction());
    });
    connect(&session(), &Session::litLinesChanged, this, [this, isUpToDate] {
        if (isUpToDate())
            view_->light(session().litLines());
    });
}

DiffMargins::Wanted DiffPane::wantedMargins(int step) const {
    return {.blame = blame_->isChecked(),
            .pressure = kernel_.pressureSwitch().isChecked(),
            .divergence = kernel_.divergenceSwitch().isChecked(),
            .values = Validations::of(session()).valuesAt(step)};
}

DiffLayout::Options DiffPane::layoutOptions() const {
    const QVariant unified = QSettings().value(kUnifiedKey);
    return {.room = view_->options().room,
            .unified = unified.isValid() ? std::optional(unified.toBool()) : std::nullopt,
            .folded = folded_->isChecked(),
            .brief = brief_->isChecked(),
            .noteWidth = wantedMargins(session().selection().step).width()};
}

void DiffPane::showPlace() {
    const std::size_t count = view_->hunks().size();
    const int current = view_->currentHunk();
    hunk_->label().setText(count == 0    ? QString()
                           : current < 0 ? (count == 1 ? tr("1 hunk") : tr("%1 hunks").arg(count))
                                         : tr("hunk %1 of %2").arg(current + 1).arg(count));
    for (const int direction : {-1, 1})
        view_->hunkAction(direction)->setEnabled(count > 0);
    unified_->setChecked(view_->diffLayout().isUnifiedByChoiceOrWidth());
}

void DiffPane::addViewActions() {
    const auto add = [this](const QString& text, const QKeySequence& keys, const std::function<void()>& run) {
        view_->addAction(text, keys, this, run)->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    };
    add(tr("&History of This Line"), Qt::CTRL | Qt::Key_H, [this] {
        followCaret();
        Q_EMIT session().paneRequested("history");
    });
    add(tr("What Is &Live Here?"), Qt::Key_L, [this] {
        Q_EMIT session().paneRequested("registers");
        followCaret();
    });
    add(tr("Go to the &Peak of the Pressure"), Qt::Key_P, [this] {
        kernel_.pressureSwitch().setChecked(true);
        if (const std::optional<int> line = margins_.peakLineOf(session().currentFunction()))
            view_->revealOrigin({.function = session().currentFunction(), .line = *line});
    });
    add(tr("Why Is This Di&vergent?"), Qt::Key_W, [this] {
        Q_EMIT session().paneRequested("divergence");
        followCaret();
    });
    add(tr("Stop &Following the Line"), Qt::SHIFT | Qt::Key_Escape, [this] { session().follower().clear(); });
    add(tr("&Break When This Text Comes or Goes"), Qt::SHIFT | Qt::Key_F9, [this] { breakAtCaret(); });
    add(tr("Copy the Function's S&ymbol"), {},
        [this] { copyToClipboard(this, session().currentFunction()); });
    add(tr("Choose Columns by &Width"), {}, [this] {
        QSettings().remove(kUnifiedKey);
        invalidate();
    });
    add(tr("Break When This Function &Changes"), {}, [this] {
        session().debugger().toggle({.kind = Breakpoint::Kind::Changed, .function = view_->caret().function});
    });
}

void DiffPane::followCaret() {
    const DiffView::Caret caret = view_->caret();
    session().setCurrentFunction(caret.function);
    if (caret.spot) {
        session().follower().follow(*caret.spot);
        Q_EMIT session().linePicked(*caret.spot);
    } else {
        session().follower().clear();
    }
    Q_EMIT session().textPicked(caret.text);
}

/// At the selected text, else at the whole line.
void DiffPane::breakAtCaret() {
    const DiffView::Caret caret = view_->caret();
    QString text = toQString(trimmed(caret.text));
    for (const CodeView* editor : view_->editors())
        if (const QString selected = editor->selectedText().section(u'\n', 0, 0).trimmed();
            editor->hasFocus() && !selected.isEmpty() && text.contains(selected))
            text = selected;
    if (!text.isEmpty())
        session().debugger().toggle(
            {.kind = Breakpoint::Kind::Text, .argument = text, .function = caret.function});
}

std::optional<LinePointer> DiffPane::followedLine(const std::vector<Section>& sections) const {
    for (const Side side : {After, Before}) {
        for (const Section& section : sections) {
            const std::optional<history::Spot> spot =
                session().follower().spotAt(side == After ? section.subject.to : section.subject.from);
            if (spot && section.title == u'@' + spot->function)
                return LinePointer{.function = spot->function, .side = side, .line = spot->line};
        }
    }
    return std::nullopt;
}

void DiffPane::startFind() {
    findBar_->open();
}

void DiffPane::reset() {
    shown_.reset();
    presented_.reset();
    loading_.cancel();
    completing_.cancel();
    annotating_.cancel();
    next_.drop();
    if (!session().trace()) {
        header_->clear();
        view_->show({}, /*titles=*/false);
    }
}

DiffRequest DiffPane::requestFor(const Trace& trace, const Selection& selection) const {
    return {.selection = selection,
            .options = {.raw = raw_->isChecked(),
                        .debugInfo = debugInfo_->isChecked(),
                        .attachments = attachments_->isChecked()},
            .runs = stepsOf(trace.timeline(), selection).size(),
            .margins = wantedMargins(selection.step),
            .isRecording = session().isRecording(),
            .changesIgcMetadata = trace.timeline().steps()[selection.step].changesIgcMetadata};
}

void DiffPane::refresh(const Trace& trace, const Selection& selection) {
    view_->setOptions(layoutOptions());
    if (const DiffRequest request = requestFor(trace, selection); std::exchange(shown_, request) != request)
        startLoading(trace, request, kFirstBatch);
    else if (presented_ == selection && revision_ != kernel_.revision())
        completeMargins(trace, request.margins);
}

DiffPane::NextDiff::Work DiffPane::workFor(const Trace& trace, const DiffRequest& request,
                                           int instructionLimit) const {
    return [=, functions = session().functions(), options = view_->options(),
            revision = kernel_.revision()](const std::stop_token& stop) {
        Result<DiffContent> loaded =
            DiffContent::load(trace, *functions, request, instructionLimit, options, stop);
        DiffContent content =
            loaded ? *std::move(loaded) : DiffContent{.diff = {.notice = toSentences(loaded.error())}};
        content.revision = revision;
        return content;
    };
}

void DiffPane::startLoading(const Trace& trace, const DiffRequest& request, int instructionLimit) {
    completing_.cancel();
    annotating_.cancel();
    const bool isFirst = instructionLimit == kFirstBatch;
    const NextDiff::Work work = workFor(trace, request, instructionLimit);
    (instructionLimit == kSecondBatch ? completing_ : loading_)
        .start(isFirst ? next_.claim(request, work) : work, [=, this](DiffContent content) {
            const std::size_t left = content.diff.partsLeft;
            present(trace, request.selection, std::move(content));
            if (left > 0)
                offerRest(trace, request, instructionLimit, left);
            completeMargins(trace, request.margins);
            if (isFirst)
                prefetch(trace);
            if (left == 0 || !isFirst)
                awaited_.reset();
        });
}

void DiffPane::prefetch(const Trace& trace) {
    if (const std::optional<Selection> selection = session().likelyNextIn(trace)) {
        const DiffRequest request = requestFor(trace, *selection);
        next_.start(request, workFor(trace, request, kFirstBatch));
    }
}

void DiffPane::completeMargins(const Trace& trace, const DiffMargins::Wanted& wanted) {
    if (std::exchange(revision_, kernel_.revision()) == kernel_.revision() && margins_.isComplete()) {
        annotating_.cancel();
        return;
    }
    annotating_.start(
        [trace, wanted, sections = view_->diffLayout().content().sections](const std::stop_token& stop) {
            return DiffMargins::of(trace, *sections, wanted, DiffMargins::Effort::Full, stop);
        },
        [this, trace](Result<DiffMargins> margins) {
            if (!margins) {
                notice().warn(margins.error());
                return;
            }
            margins_ = *std::move(margins);
            view_->setNotes(margins_.notes(trace));
        });
}

void DiffPane::offerRest(const Trace& trace, const DiffRequest& request, int instructionLimit,
                         std::size_t parts) {
    view_->setPatchSource([=](const std::stop_token& stop) {
        return compareParts(trace, subjectsOf(trace.timeline(), request.selection), request.options, stop);
    });
    if (instructionLimit == kFirstBatch) {
        startLoading(trace, request, kSecondBatch);
    } else {
        notice().inform(notice().text() + (notice().text().isEmpty() ? "" : " ") +
                        tr("%1 more functions or other parts follow below these.").arg(parts));
        notice().addButton(tr("Show all"), [=, this] {
            notice().inform(tr("Comparing…"));
            startLoading(trace, request, kEverything);
        });
    }
}

void DiffPane::showCaptions(const Timeline& timeline, const Selection& selection) {
    const auto caption = [&](int step) {
        return tr("After step %1: %2").arg(QString::number(step), timeline.passOf(step).key());
    };
    const QString& pass = timeline.passOf(selection.step).key();
    const Step& step = timeline.steps()[selection.step];
    if (selection.base)
        view_->setCaptions(caption(std::min(*selection.base, selection.step)),
                           caption(std::max(*selection.base, selection.step)), /*needed=*/false);
    else if (step.failed() && !step.changed())
        view_->setCaptions({}, tr("What %1 was given").arg(pass));
    else
        view_->setCaptions(tr("Before %1").arg(pass), tr("After %1").arg(pass), /*needed=*/false);
}

void DiffPane::present(const Trace& trace, const Selection& selection, DiffContent content) {
    const Timeline& timeline = trace.timeline();
    const StepDiff& diff = content.diff;
    header_->present(trace, *session().functions(), selection, diff);
    showCaptions(timeline, selection);
    QStringList warnings = diff.summary.warnings.mid(0, kMaxWarnings);
    for (QString& warning : warnings)
        warning = warning.size() > kMaxWarningLength ? warning.first(kMaxWarningLength) + u'…' : warning;
    if (timeline.steps()[selection.step].failed())
        notice().warn(diff.notice);
    else if (!warnings.empty())
        notice().warn(warnings.join(u'\n'));
    else
        notice().inform(diff.notice);

    margins_ = std::move(content.margins);
    revision_ = content.revision;
    const DiffView::Opening opening{.followed = followedLine(content.layout.sections()),
                                    .keepsPlace = presented_ == selection,
                                    .function = session().currentFunction()};
    view_->show(std::move(content.layout), opening, margins_.notes(trace));
    presented_ = selection;
    uncoverMatches();
    view_->light(session().litLines());
    if (diff.verifierError)
        view_->showVerifierError(diff.verifierError->place, diff.verifierError->message);
    const bool hasArrived = awaited_ && goTo(*awaited_);
    if (hasArrived)
        awaited_.reset();
    // The session could only guess where this diff would open.
    if (hasArrived || diff.verifierError || opening.followed ||
        diff.onlyRenumbered.contains(opening.function))
        session().setCurrentFunction(view_->caret().function);
}

/// False if no diff is of that function. A work-item's value is explained by those above it.
bool DiffPane::goTo(const LinePointer& line) {
    const bool isShown = view_->revealOrigin(line);
    if (isShown && wantedMargins(session().selection().step).values)
        view_->showLinesBeforeCaret();
    return isShown;
}

void DiffPane::uncoverMatches() {
    if (findBar_->isVisible())
        view_->uncover([this](std::string_view line) { return !findBar_->matchesIn(line).empty(); });
}

} // namespace irscope
