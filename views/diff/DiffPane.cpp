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
/// helpings of this many instructions: at once, after a moment, and when asked for.
constexpr int kFirstHelping = 1'000;
constexpr int kSecondHelping = 25'000;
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
    session().pointAtSourceOf(caret.text, caret.step);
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
    dropPrefetched();
    if (!session().trace()) {
        header_->clear();
        view_->show({}, /*titles=*/false);
    }
}

DiffPane::Request DiffPane::requestFor(const Trace& trace, const Selection& selection) const {
    return {.selection = selection,
            .options = {.raw = raw_->isChecked(),
                        .debugInfo = debugInfo_->isChecked(),
                        .attachments = attachments_->isChecked()},
            .runs = stepsOf(trace.timeline(), selection).size(),
            .margins = wantedMargins(selection.step),
            .revision = kernel_.revision(),
            .isRecording = session().isRecording(),
            .changesIgcMetadata = trace.timeline().steps()[selection.step].changesIgcMetadata};
}

void DiffPane::refresh(const Trace& trace, const Selection& selection) {
    view_->setOptions(layoutOptions());
    if (const Request request = requestFor(trace, selection); std::exchange(shown_, request) != request)
        serve(trace, request, kFirstHelping);
}

Result<DiffPane::Content>& DiffPane::Loading::result() {
    std::call_once(once, [this] { content = std::exchange(work, {})(); });
    return content;
}

/// The next key most likely goes on in the same direction.
void DiffPane::prefetch(const Trace& trace, Outline::Move direction) {
    dropPrefetched();
    const std::shared_ptr<const Session::Overview>& overview = session().overview();
    const std::optional<Selection> next =
        overview && !session().isRecording()
            ? overview->outline.move(trace.timeline(), session().selection(), direction)
            : std::nullopt;
    if (!next)
        return;
    prefetched_ = std::make_shared<Loading>();
    prefetched_->request = requestFor(trace, *next);
    prefetched_->work = [trace, functions = session().functions(), request = prefetched_->request,
                         options = view_->options(), stop = prefetched_->stop.get_token()] {
        return load(trace, *functions, request, kFirstHelping, options, stop);
    };
    prefetching_.start(
        [loading = prefetched_](const std::stop_token&) {
            loading->result();
            return true;
        },
        [](bool) {});
}

void DiffPane::dropPrefetched() {
    if (const std::shared_ptr<Loading> loading = std::exchange(prefetched_, nullptr))
        loading->stop.request_stop();
}

void DiffPane::serve(const Trace& trace, const Request& request, int helping) {
    completing_.cancel();
    annotating_.cancel();
    const std::shared_ptr<Loading> begun =
        prefetched_ && prefetched_->request == request && helping == kFirstHelping
            ? std::exchange(prefetched_, nullptr)
            : nullptr;
    if (helping == kFirstHelping)
        dropPrefetched();
    const bool goesBack = presented_ && request.selection.step < presented_->step;
    (helping == kSecondHelping ? completing_ : loading_)
        .start(
            [=, functions = session().functions(), options = view_->options()](const std::stop_token& stop) {
                return begun ? std::move(begun->result())
                             : load(trace, *functions, request, helping, options, stop);
            },
            [=, this](Result<Content> content) {
                const std::size_t left = content ? content->diff.partsLeft : 0;
                present(trace, request.selection,
                        content ? *std::move(content)
                                : Content{.diff = {.notice = toSentences(content.error())}});
                if (left > 0)
                    offerRest(trace, request, helping, left);
                completeMargins(trace, request.margins);
                if (helping == kFirstHelping)
                    prefetch(trace, goesBack ? Outline::Move::Previous : Outline::Move::Next);
                if (left == 0 || helping != kFirstHelping)
                    awaited_.reset();
            });
}

void DiffPane::completeMargins(const Trace& trace, const DiffMargins::Wanted& wanted) {
    if (margins_.isComplete()) {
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

void DiffPane::offerRest(const Trace& trace, const Request& request, int helping, std::size_t parts) {
    view_->setPatchSource([=](const std::stop_token& stop) {
        return compareParts(trace, subjectsOf(trace.timeline(), request.selection), request.options, stop);
    });
    if (helping == kFirstHelping) {
        serve(trace, request, kSecondHelping);
    } else {
        notice().inform(notice().text() + (notice().text().isEmpty() ? "" : " ") +
                        tr("%1 more functions or other parts follow below these.").arg(parts));
        notice().addButton(tr("Show all"), [=, this] {
            notice().inform(tr("Comparing…"));
            serve(trace, request, kEverything);
        });
    }
}

Result<DiffPane::Content> DiffPane::load(const Trace& trace, const Functions& functions,
                                         const Request& request, int helping,
                                         const DiffLayout::Options& options, const std::stop_token& stop) {
    Content content{.diff = TRY(diffOf(trace, functions, request.selection, request.options, helping, stop))};
    std::vector<Section>& sections = content.diff.sections;
    content.margins =
        TRY(DiffMargins::of(trace, sections, request.margins, DiffMargins::Effort::Quick, stop));
    const bool titles = request.selection.function.isEmpty() || sections.size() > 1;
    content.layout = {{.sections = std::make_shared<const std::vector<Section>>(std::exchange(sections, {})),
                       .names = functions.sharedNames(),
                       .titles = titles},
                      options};
    return content;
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

void DiffPane::present(const Trace& trace, const Selection& selection, Content content) {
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
