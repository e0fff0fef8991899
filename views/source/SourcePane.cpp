#include "views/source/SourcePane.h"

#include "core/assembly/MovedFigures.h"
#include "core/engines/Registry.h"
#include "core/ir/names/Generated.h"
#include "core/replay/AssemblyLinks.h"
#include "core/source/Edits.h"
#include "core/source/SourceFile.h"
#include "views/session/Notice.h"
#include "views/source/SourceFollower.h"
#include "views/text/ElidedLabel.h"
#include "views/text/FileEditor.h"
#include "views/text/FindBar.h"
#include "views/theme/Theme.h"

#include <QFileInfo>
#include <QStackedWidget>
#include <QToolBar>
#include <QVBoxLayout>

#include <ranges>

namespace irscope {
namespace {

using PickedIn = SourceFollower::PickedIn;

QString explainAbsence(const Job& job) {
    const QString name = job.input.fileName();
    if (job.input.format == Format::Mlir)
        return SourcePane::tr("Click a line of the diff that has a loc(…), to see its source. "
                              "-mlir-print-debuginfo prints those.");
    if (job.plan.isShader)
        return SourcePane::tr(
            "The drivers' dumps have no source lines, so nothing links a shader's code to its source.");
    if (job.input.format == Format::Listing)
        return SourcePane::tr("A listing that comes alone leads to no source.");
    if (capabilitiesOf(job).imports)
        return SourcePane::tr(
            "These dumps were made without debug info, so nothing leads to their source. Open the "
            "OpenCL C file itself, or make the dumps again with -g.");
    return SourcePane::tr(
               "%1 has no debug info, so nothing leads to the source that it was made from. Make it again "
               "with -gline-tables-only, or open its source.")
        .arg(name);
}

} // namespace

SourcePane::SourcePane(Session& session)
    : Pane(session), follower_(SourceFollower::of(session)), editor_(new FileEditor(tr("Source"))),
      viewer_(new CodeView(tr("Other source"))), texts_(new QStackedWidget),
      findBars_{new FindBar({editor_}), new FindBar({viewer_})}, status_(new ElidedLabel(tr("Source line"))),
      back_(new QAction(this)), save_(new QAction(tr("Save and Compile"), this)) {
    status_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    status_->setMinimumWidth(1);
    controls().addWidget(status_);
    cost_ = addSwitch("source/cost", tr("Cost"),
                      tr("Beside each line: its instructions in the kernel's assembly, its spills (!), and "
                         "its peak of live registers"),
                      false);
    controls().addActions({back_, save_});
    back_->setToolTip(tr("Go back to the input's own text"));
    save_->setObjectName("save-source");
    save_->setToolTip(tr("Save the source, and compile it as a new run (Ctrl+S in the editor)"));
    save_->setEnabled(false);
    texts_->addWidget(editor_);
    texts_->addWidget(viewer_);
    column().addWidget(texts_, 1);
    for (FindBar* bar : findBars_)
        column().addWidget(bar);
    setFocusProxy(editor_);

    connect(back_, &QAction::triggered, this, &SourcePane::showInput);
    connect(save_, &QAction::triggered, this, &SourcePane::saveAndCompile);
    connect(editor_, &Editor::saveRequested, this, &SourcePane::saveAndCompile);
    connect(editor_, &Editor::modificationChanged, this, &SourcePane::invalidate);
    for (CodeView* view : {static_cast<CodeView*>(editor_), viewer_}) {
        // Someone who is typing moves the caret all the time, and wants no compiler to start for that.
        connect(view, &CodeView::caretMoved, this, [this, view](int line) {
            if (view == viewer_ || !editor_->isModified())
                pick(*view, line, /*byClick=*/false);
        });
        connect(view, &CodeView::clicked, this,
                [this, view](CodeView::Position position) { pick(*view, position.line, /*byClick=*/true); });
    }
    connect(&session, &Session::currentFunctionChanged, this, &SourcePane::invalidate);
    connect(&session, &Session::linePicked, this, [this](const history::Spot& spot) {
        // A map that costs a compilation is made only for someone who can see its result.
        if (isInSight(*this) || follower_.map())
            follower_.pickInstructions(PickedIn::Diff, {spot});
    });
    connect(&follower_, &SourceFollower::changed, this, [this] {
        followerChanged_ = true;
        invalidate();
    });
}

void SourcePane::startFind() {
    findBars_.at(texts_->currentIndex())->open();
}

bool SourcePane::mayDiscard() {
    return editor_->mayDiscard(QFileInfo(editedInput_).fileName());
}

void SourcePane::reset() {
    defining_.cancel();
    measuring_.cancel();
    costs_.clear();
    isLoaded_ = false;
    wantsFigures_ = true;
    figures_.reset();
    problem_.reset();
    definedFunction_.clear();
    viewed_ = {};
    viewer_->setContent({}, sourceCode());
}

void SourcePane::refresh(const Trace& trace, const Selection& /*selection*/) {
    if (!std::exchange(isLoaded_, true))
        loadInput(trace.job());
    if (hasInput_ && trace.run().outcome != Outcome::Unfinished && std::exchange(wantsFigures_, false))
        loadFigures(trace);
    if (!trace.job().input.isSource() && SourceMap::basisOf(trace) == SourceMap::Basis::DebugInfo &&
        std::exchange(definedFunction_, session().currentFunction()) != session().currentFunction())
        loadDefinition(trace);
    if (hasInput_ &&
        std::exchange(definedFunction_, session().currentFunction()) != session().currentFunction())
        scrollToFunction();
    if (std::exchange(followerChanged_, false))
        showPickedLine();
    const bool isWaiting = !showCosts(trace);
    updateStatus();
    if (!isWaiting)
        updateNotice(trace);
}

/// Returns false while the costs wait for a replay, which the notice then explains.
bool SourcePane::showCosts(const Trace& trace) {
    const bool isWanted =
        cost_->isChecked() && SourceMap::basisOf(trace) != SourceMap::Basis::None && !session().isRecording();
    const bool hasLinks = !isWanted || facts().require(AssemblyLinks());
    if (!isWanted)
        costs_.clear();
    else if (!follower_.map())
        follower_.wantMap();
    else if (const QString& function = session().currentFunction(); hasLinks)
        costs_.load(follower_.map(), session().functions()->kernelsHolding(function) << function);
    costs_.showIn(*editor_, hasInput_ && !editor_->isModified() ? trace.job().input.fileName() : QString());
    costs_.showIn(*viewer_, viewed_.locations.empty() ? QString() : viewed_.locations.front().file);
    return hasLinks;
}

/// Edits that are not saved stay in the editor, whichever run is shown.
void SourcePane::loadInput(const Job& job) {
    const bool isSource = job.input.isSource();
    hasInput_ = isSource && (!editor_->isModified() || editedInput_ == job.input.path);
    if (!editor_->isModified()) {
        // A trace does not say whether its input was the whole of a file, so the file itself is asked.
        const Place whole{.text = isSource ? job.input.bytes : ""};
        const QString& path = session().inputPath();
        const bool isOlderText = path == editor_->path() && editedInput_ == job.input.path && isSource &&
                                 (job.input.notes.empty() || job.isBuild());
        editor_->open(isOlderText ? path : editableFileAt(whole, path), whole.text, sourceCode());
        editor_->setReadOnly(!isSource || job.test.has_value());
        editedInput_ = job.input.path;
    }
    editor_->clear(CodeView::Shade::Linked);
    if (isSource || editor_->isModified())
        showInput();
    else
        texts_->setCurrentWidget(viewer_);
    setFocusProxy(texts_->currentWidget());
}

/// It leaves the text where it is while the user works in it.
void SourcePane::scrollToFunction() {
    const QString kernel = kernelOfTwin(definedFunction_);
    const std::optional<int> line =
        lineThatDefines(kernel.isEmpty() ? definedFunction_ : kernel, editor_->content());
    if (line && !editor_->hasFocus() && !follower_.line())
        editor_->setFirstVisibleLine(*line);
}

void SourcePane::loadDefinition(const Trace& trace) {
    defining_.start([trace, function = definedFunction_](
                        const std::stop_token&) { return definitionOf(trace, function); },
                    [this](const Result<SourceLine>& line) {
                        if (follower_.line() || editor_->isModified())
                            return;
                        problem_ = line ? std::nullopt : std::optional(line.error());
                        if (line) {
                            showFile(*line);
                            viewer_->setFirstVisibleLine(line->locations.front().line - 1);
                        }
                        invalidate();
                    });
}

void SourcePane::loadFigures(const Trace& trace) {
    auto earlier = session().runs() | std::views::take(session().currentRun()) | std::views::reverse;
    const auto original = std::ranges::find_if(
        earlier, [&](const OpenRun& run) { return isEditOf(trace.job(), run.trace.job()); });
    if (original == earlier.end() || !hasAssembly(trace) || !hasAssembly(original->trace))
        return;
    measuring_.start(
        [before = original->trace, trace,
         usePtxas = session().permit().has_value()](const std::stop_token& stop) -> Result<Figures> {
            Figures figures;
            figures[Before] = TRY(statisticsOf(before, usePtxas, stop));
            figures[After] = TRY(statisticsOf(trace, usePtxas, stop));
            return figures;
        },
        [this](Result<Figures> figures) {
            if (figures)
                figures_ = *std::move(figures);
            invalidate();
        });
}

void SourcePane::showInput() {
    texts_->setCurrentWidget(editor_);
    setFocusProxy(editor_);
    updateStatus();
}

void SourcePane::showFile(const SourceLine& line) {
    if (viewed_.file != line.file)
        viewer_->setContent(line.file, sourceCode());
    viewed_ = line;
    problem_.reset();
    texts_->setCurrentWidget(viewer_);
    setFocusProxy(viewer_);
}

void SourcePane::showPickedLine() {
    editor_->clear(CodeView::Shade::Linked);
    viewer_->clear(CodeView::Shade::Linked);
    const std::optional<SourceLine>& line = follower_.line();
    const std::optional<Trace>& trace = session().trace();
    if (!line || !trace)
        return;
    const SourceLocation& location = line->locations.front();
    const bool isOfInput = hasInput_ && location.file == trace->job().input.fileName();
    if (isOfInput)
        showInput();
    else
        showFile(*line);
    CodeView& view = isOfInput ? *editor_ : *viewer_;
    const std::optional<int> shown =
        isOfInput ? sameLineIn(editor_->content(), line->file, location.line - 1) : location.line - 1;
    if (!shown || *shown >= view.lines())
        return;
    view.shade(*shown, CodeView::Shade::Linked);
    if (follower_.pickedIn() != PickedIn::Source)
        view.reveal(*shown);
}

void SourcePane::pick(CodeView& view, int line, bool byClick) {
    const std::optional<Trace>& trace = session().trace();
    if (!trace || (&view == editor_ ? !hasInput_ : viewed_.locations.empty()))
        return;
    const Input& input = trace->job().input;
    SourceLine picked = &view == viewer_
                            ? viewed_
                            : SourceLine{.locations = {{.file = input.fileName()}}, .file = input.bytes};
    const std::optional<int> compiled =
        &view == viewer_ ? line : sameLineIn(input.bytes, editor_->content(), line);
    if (!compiled) {
        follower_.clear();
        return;
    }
    picked.locations.resize(1);
    picked.locations.front().line = *compiled + 1;
    picked.inferred = false;
    follower_.pickLine(std::move(picked), byClick);
}

void SourcePane::updateStatus() {
    const bool showsEditor = texts_->currentWidget() == editor_;
    const QString inputName = QFileInfo(editedInput_).fileName();
    const std::optional<SourceLine>& line = follower_.line();
    const std::optional<CodeLines>& code = follower_.code();
    QStringList parts{line                        ? line->describe()
                      : showsEditor               ? inputName
                      : viewed_.locations.empty() ? QString()
                                                  : QFileInfo(viewed_.locations.front().file).fileName()};
    if (showsEditor && editor_->isModified())
        parts << tr("edited");
    if (line && (line->inferred || (code && code->inferred)))
        parts << tr("this link is inferred");
    if (code) {
        const auto count = std::ranges::count(code->lines, After, &LinePointer::side);
        const QString function = session().functions()->nameOf(code->function);
        parts << (code->lines.empty() ? tr("no code at this step")
                  : count == 0        ? tr("this step removed its code from %1").arg(function)
                  : count == 1        ? tr("1 instruction in %1").arg(function)
                                      : tr("%L1 instructions in %2").arg(count).arg(function));
    }
    if (!follower_.status().isEmpty() && !follower_.needsReplay())
        parts << follower_.status();
    else if (!costs_.kernel().isEmpty() && !editor_->isModified())
        parts << tr("instructions, !spills and live registers in %1")
                     .arg(session().functions()->nameOf(costs_.kernel()));
    else if (const std::optional<Trace>& shown = session().trace(); shown && shown->job().plan.isShader)
        parts << tr("the driver keeps no source lines");
    else if (!line && !editor_->isModified())
        parts << tr("click a line to light its IR and its assembly");
    controls().setVisible(!parts.front().isEmpty());
    status_->setLine(parts.join(" · "));
    back_->setText(tr("Back to %1").arg(theme::plainCaption(inputName)));
    back_->setVisible(!showsEditor && hasInput_);
    save_->setVisible(showsEditor && !editor_->isReadOnly());
    save_->setEnabled(editor_->isModified());
}

void SourcePane::updateNotice(const Trace& trace) {
    if (const std::optional<Error>& problem = problem_ ? problem_ : costs_.failure()) {
        notice().warn(*problem);
    } else if (!hasInput_ && editor_->isModified()) {
        notice().warn(tr("This is %1, whose changes are not saved, and not the source of this run.")
                          .arg(QFileInfo(editedInput_).fileName()));
        notice().addButton(tr("Save or Discard…"), [this] {
            isLoaded_ = !mayDiscard();
            invalidate();
        });
    } else if (follower_.needsReplay()) {
        offerReplay(notice(), session(), follower_.status());
    } else if (!hasInput_ && SourceMap::basisOf(trace) == SourceMap::Basis::None) {
        notice().inform(explainAbsence(trace.job()));
    } else {
        notice().inform(describeFigures());
    }
}

/// Of the kernel that holds the current function, and else of the first whose figures moved.
QString SourcePane::describeFigures() const {
    if (!figures_)
        return {};
    const Functions& functions = *session().functions();
    const QStringList current =
        QStringList{session().currentFunction()} + functions.kernelsHolding(session().currentFunction());
    QStringList sentences;
    for (const KernelStatistics& after : (*figures_)[After]) {
        const auto before = std::ranges::find((*figures_)[Before], after.kernel, &KernelStatistics::kernel);
        const QStringList moved =
            before != (*figures_)[Before].end() ? movedFigures(*before, after) : QStringList{tr("new")};
        if (!moved.empty() && functions.roleOf(after.kernel) != Functions::Role::Twin)
            sentences.insert(current.contains(after.kernel) ? 0 : sentences.size(),
                             functions.nameOf(after.kernel) + ": " + moved.join(", "));
    }
    return sentences.empty()       ? tr("The edit moved no figure of any kernel.")
           : sentences.size() <= 2 ? tr("After the edit, %1.").arg(sentences.join("; "))
                                   : tr("After the edit, %1. The figures of %2 other functions moved too.")
                                         .arg(sentences.front())
                                         .arg(sentences.size() - 1);
}

/// A text that has no file of its own to go to is saved as a copy, and that copy is opened.
void SourcePane::saveAndCompile() {
    const std::optional<Trace>& trace = session().trace();
    if (!trace || editor_->isReadOnly())
        return;
    const JobOptions options = trace->job().givenOptions();
    const Result<bool> saved = editor_->saveOrAskForPath(QFileInfo(editedInput_).fileName());
    problem_ = saved ? std::nullopt : std::optional(saved.error());
    isLoaded_ = isLoaded_ && hasInput_;
    invalidate();
    if (!saved || !*saved || !hasInput_ || !askForConsent(this, session()))
        return;
    if (editor_->path() != session().inputPath())
        session().open(editor_->path(), options);
    else
        session().rerunInPlace();
}

} // namespace irscope
