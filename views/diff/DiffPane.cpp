#include "views/diff/DiffPane.h"

#include "core/Text.h"
#include "core/analysis/Explanation.h"

#include "core/engine/Replay.h"
#include "core/trace/StepNames.h"
#include "views/diff/DiffView.h"
#include "views/session/Debugger.h"
#include "views/session/LineFollower.h"
#include "views/session/Notice.h"

#include "views/text/FindBar.h"

#include <QToolBar>
#include <QVBoxLayout>

namespace irscope {

namespace {

/// A pass over a large module changes more than can be compared between two key presses. So the parts come in
/// helpings of this many instructions: at once, after a moment, and when asked for.
constexpr int kFirstHelping = 1'000;
constexpr int kSecondHelping = 25'000;
constexpr int kEverything = std::numeric_limits<int>::max();

/// Returns how many it has dropped. The first is always kept.
std::size_t dropBeyond(int instructions, const Timeline& timeline, std::vector<Subject>& subjects) {
    const auto end = std::ranges::find_if(subjects, [&](const Subject& subject) {
        const bool isBeyond = instructions < 0;
        int size = 1;
        for (const int step : {subject.from, subject.to})
            if (const Change* version = timeline.versionAt(subject.part, step))
                size = std::max(size, version->instructions + 1);
        instructions -= size;
        return isBeyond;
    });
    const std::size_t dropped = subjects.end() - end;
    subjects.erase(end, subjects.end());
    return dropped;
}

} // namespace

DiffPane::DiffPane(Session& session)
    : Pane(session), view_(new DiffView(tr("Before"), tr("After"))), findBar_(new FindBar(view_->editors())),
      unified_(addSwitch("diff/unified", tr("Unified"), tr("One column instead of two"), false)),
      folded_(addSwitch("diff/folded", tr("Fold"), tr("Fold unchanged stretches; a click opens one"), true)),
      debugInfo_(addSwitch("diff/debugInfo", tr("Debug info"), tr("Show debug locations and records"), true)),
      attachments_(addSwitch("diff/attachments", tr("Attachments"),
                             tr("Show metadata attachments, such as !tbaa"), true)),
      raw_(addSwitch("diff/raw", tr("Raw"), tr("Count new numbers of values, blocks and metadata as changes"),
                     false)),
      blame_(addSwitch("diff/blame", tr("Blame"), tr("Name, beside each line, the last pass that changed it"),
                       false)) {
    controls().insertSeparator(debugInfo_);
    column().addWidget(view_, 1);
    column().addWidget(findBar_);
    setFocusProxy(view_);
    addViewActions();

    connect(findBar_, &FindBar::aboutToSearch, this, &DiffPane::unfoldMatches);
    connect(view_, &DiffView::linePicked, this, &DiffPane::followCaret);
    connect(view_, &DiffView::marginClicked, this, &DiffPane::breakAtCaret);
    connect(&session, &Session::linePointedAt, this, [this, &session](const LinePointer& pointer) {
        if (presented_ == session.selection() &&
            view_->revealOrigin(pointer.function, pointer.side, pointer.line))
            return;
        const bool isOnItsWay = presented_ != session.selection() && session.selection().function.isEmpty();
        awaited_ = pointer;
        if (!isOnItsWay)
            session.selectFunction(pointer.function);
    });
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

void DiffPane::addViewActions() {
    QAction* definition = view_->addAction(tr("Go to &Definition"), view_, &DiffView::goToDefinition);
    definition->setShortcuts({Qt::Key_F12, Qt::Key_Return});
    definition->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    const auto add = [this](const QString& text, const QKeySequence& keys, const std::function<void()>& run) {
        view_->addAction(text, keys, this, run)->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    };
    add(tr("&History of This Line"), Qt::CTRL | Qt::Key_H, [this] {
        followCaret();
        Q_EMIT session().paneRequested("history");
    });
    add(tr("Stop &Following the Line"), Qt::SHIFT | Qt::Key_Escape, [this] { session().follower().clear(); });
    add(tr("&Break When This Text Comes or Goes"), Qt::SHIFT | Qt::Key_F9, [this] { breakAtCaret(); });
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
}

/// At the selected text, else at the whole line.
void DiffPane::breakAtCaret() {
    const DiffView::Caret caret = view_->caret();
    QString text = toQString(trimmed(caret.text));
    for (const CodeView* editor : view_->editors())
        if (editor->hasFocus() && editor->hasSelectedText())
            text = editor->selectedText().section(u'\n', 0, 0).trimmed();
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
    if (!session().trace()) {
        view_->setAnnotator({});
        view_->setSections(std::make_shared<std::vector<Section>>(), /*titles=*/false);
    }
}

void DiffPane::refresh(const Trace& trace, const Selection& selection) {
    view_->setLayoutOptions(unified_->isChecked(), folded_->isChecked());
    const Request request{.selection = selection,
                          .options = {.raw = raw_->isChecked(),
                                      .debugInfo = debugInfo_->isChecked(),
                                      .attachments = attachments_->isChecked()},
                          .runs = stepsOf(trace.timeline(), selection).size(),
                          .blames = blame_->isChecked()};
    if (std::exchange(shown_, request) == request)
        return;
    serve(trace, request, kFirstHelping);
}

void DiffPane::serve(const Trace& trace, const Request& request, int helping) {
    completing_.cancel();
    (helping == kSecondHelping ? completing_ : loading_)
        .start([=](const std::stop_token& stop) { return load(trace, request, helping, stop); },
               [=, this](Result<Content> content) {
                   const std::size_t left = content ? content->partsLeft : 0;
                   present(trace, request.selection,
                           content ? *std::move(content) : Content{.notice = toSentences(content.error())});
                   if (left > 0)
                       offerRest(trace, request, helping, left);
                   if (left == 0 || helping != kFirstHelping)
                       awaited_.reset();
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

Result<DiffPane::Content> DiffPane::load(const Trace& trace, const Request& request, int helping,
                                         const std::stop_token& stop) {
    const Timeline& timeline = trace.timeline();
    const auto& [step, wholePass, base, function] = request.selection;
    std::vector<Subject> subjects = subjectsOf(timeline, request.selection);

    Content content;
    const bool changed = !subjects.empty();
    if (!changed)
        subjects = unchangedAt(timeline, step, function);
    // What a failure points at may be anywhere.
    content.partsLeft =
        dropBeyond(timeline.steps()[step].failed() ? kEverything : helping, timeline, subjects);
    content.sections = TRY(compareParts(trace, subjects, request.options, stop));
    content.offence = offenceAt(trace, step).value_or(std::nullopt);
    const auto isEmpty = [](const Section& section) { return section.diff.empty(); };
    if (timeline.steps()[step].failed())
        content.notice =
            tr("%1 failed: %2")
                .arg(describeStep(timeline, step), toQString(TRY(trace.log(step)).failure).left(600));
    else if (content.sections.empty() && !function.isEmpty() && !changed)
        content.notice = tr("%1 does not exist at this step.").arg(function);
    else if (!changed && timeline.steps()[step].status == Status::Skipped && !base)
        content.notice = tr("This pass was skipped.");
    else if (!changed && (step > 0 || base))
        content.notice =
            !function.isEmpty() ? tr("Nothing changed in %1.").arg(function)
            : hasStaleMetadata(trace, step)
                ? tr("The IR did not change. IGC's own metadata may have: see the Metadata pane.")
                : tr("Nothing changed.");
    else if (changed && content.partsLeft == 0 && std::ranges::all_of(content.sections, isEmpty))
        content.notice = tr("Only numbering changed, or what the switches above hide.");
    if (changed && !std::ranges::all_of(content.sections, isEmpty))
        std::erase_if(content.sections, isEmpty);
    for (const Section& section : request.blames ? std::span(content.sections) : std::span<Section>()) {
        const Part& part = timeline.parts()[section.subject.part];
        std::array<std::vector<int>, 2>& steps = content.blame.emplace_back();
        for (const Side side : {Before, After})
            if (part.isCode())
                steps[side] = TRY(history::blame(
                    trace, part.name, side == Before ? section.subject.from : section.subject.to, stop));
    }
    return content;
}

void DiffPane::present(const Trace& trace, const Selection& selection, Content content) {
    const Timeline& timeline = trace.timeline();
    const auto caption = [&](int step) {
        return tr("After step %1: %2").arg(QString::number(step), describeStep(timeline, step));
    };
    const QString& pass = timeline.passOf(selection.step).key();
    if (selection.base)
        view_->setCaptions(caption(std::min(*selection.base, selection.step)),
                           caption(std::max(*selection.base, selection.step)));
    else if (selection.step == 0)
        view_->setCaptions({}, tr("The input"));
    else if (timeline.steps()[selection.step].failed() && !timeline.steps()[selection.step].changed())
        view_->setCaptions(tr("Before %1").arg(pass), tr("What %1 was given").arg(pass));
    else
        view_->setCaptions(tr("Before %1").arg(pass),
                           selection.wholePass ? tr("After %1").arg(pass) : caption(selection.step));

    if (timeline.steps()[selection.step].failed())
        notice().warn(content.notice);
    else
        notice().inform(content.notice);
    const bool titles = selection.function.isEmpty() || content.sections.size() > 1;
    const auto annotate = [trace, labels = passLabels(timeline),
                           blame = content.blame](int section, Side side, int origin) {
        const std::vector<int>& steps = blame[section][side];
        const int step = origin >= 0 && origin < std::ssize(steps) ? steps[origin] : -1;
        return step >= 0 ? labels[trace.timeline().steps()[step].pass] : QString();
    };
    view_->setAnnotator(content.blame.empty() ? DiffView::Annotator() : annotate);
    const std::optional<LinePointer> followed = followedLine(content.sections);
    view_->setSections(std::make_shared<const std::vector<Section>>(std::move(content.sections)), titles,
                       followed);
    presented_ = selection;
    unfoldMatches();
    if (content.offence)
        view_->showOffence(content.offence->place.function, content.offence->place.line,
                           content.offence->message);
    if (awaited_ && view_->revealOrigin(awaited_->function, awaited_->side, awaited_->line))
        awaited_.reset();
}

void DiffPane::unfoldMatches() {
    if (findBar_->isVisible())
        view_->unfold([this](std::string_view line) { return !findBar_->matchesIn(line).empty(); });
}

} // namespace irscope
