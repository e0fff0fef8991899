#include "views/assembly/AssemblyPane.h"

#include "core/assembly/Holder.h"
#include "core/engines/Registry.h"
#include "core/replay/Replay.h"
#include "views/assembly/FigureStrip.h"
#include "views/assembly/LinkedListings.h"
#include "views/session/Notice.h"
#include "views/session/OptionsMenu.h"
#include "views/session/Saving.h"
#include "views/theme/Theme.h"

#include <QAbstractItemView>
#include <QComboBox>
#include <QMenu>
#include <QToolBar>
#include <QVBoxLayout>

namespace irscope {

AssemblyPane::AssemblyPane(Session& session)
    : Pane(session), kinds_(new QComboBox), kernels_(new QComboBox), figures_(new FigureStrip),
      listings_(new LinkedListings(session)) {
    addControls();
    column().addWidget(figures_);
    column().addWidget(listings_, 1);
    setFocusProxy(listings_);

    connect(kinds_, &QComboBox::currentIndexChanged, this, [this] {
        if (kinds_->count() > 1)
            prefersSass_ = chosenKind() == ListingKind::Sass;
        invalidate();
    });
    connect(kernels_, &QComboBox::activated, this,
            [this] { chooseKernel(kernels_->currentData().toString()); });
    connect(helpers_, &QAction::toggled, this, [this] { listKernels(kernels_->currentData().toString()); });
    connect(listings_, &LinkedListings::linksWanted, this, &AssemblyPane::invalidate);
    connect(&session, &Session::currentFunctionChanged, this, &AssemblyPane::invalidate);
}

void AssemblyPane::addControls() {
    kinds_->setAccessibleName(tr("Kind of assembly"));
    kinds_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    kernels_->setAccessibleName(tr("Kernel"));
    kernels_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    kernels_->setMinimumContentsLength(5);
    kernels_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    kindsAction_ = controls().addWidget(kinds_);
    controls().addWidget(kernels_);

    nextSpill_ = controls().addAction(theme::icon("spill", &theme::Colors::changed), tr("Next Spills"), this,
                                      [this] { listings_->goToSpills(1); });
    nextSpill_->setObjectName("next-spill");
    connect(figures_, &FigureStrip::spillsClicked, nextSpill_, &QAction::trigger);
    nextSpill_->setShortcut(Qt::Key_F4);
    nextSpill_->setToolTip(tr("Go to the next group of spills and reloads, and show its source line (F4)"));
    nextSpill_->setVisible(false);
    addAction(tr("Previous Spills"), Qt::SHIFT | Qt::Key_F4, this, [this] { listings_->goToSpills(-1); });
    linked_ = addSwitch("assembly/links", tr("Links"),
                        tr("Show the vISA or PTX, and the final IR, that the lines were made from"), false);

    finalizer_ = controls().addAction(tr("Finalizer"), this, [this] {
        awaitsFinalizer_ = true;
        invalidate();
    });
    finalizer_->setObjectName("finalizer");
    finalizer_->setToolTip(tr(
        "Go to this kernel's steps inside the finalizer, which schedules, allocates registers and spills"));
    finalizer_->setVisible(false);

    compact_ = addSwitch("assembly/compact", tr("Compact"),
                         tr("Only instructions and labels, without padding"), true);
    helpers_ = addSwitch("assembly/helpers", tr("Twins and Library Helpers"),
                         tr("List clang's twins of kernels, and the functions of libraries, too"), false);
    auto* menu = new QMenu;
    for (QAction* option : {compact_, helpers_}) {
        controls().removeAction(option);
        menu->addAction(option);
    }
    menu->addSeparator();
    menu->addAction(tr("Copy the Symbol"), this,
                    [this] { copyToClipboard(this, kernels_->currentData().toString()); });
    addOptionsButton(controls(), menu);
}

void AssemblyPane::startFind() {
    listings_->startFind();
}

ListingKind AssemblyPane::chosenKind() const {
    return static_cast<ListingKind>(kinds_->currentData().toInt());
}

void AssemblyPane::reset() {
    kinds_->clear();
    chosen_.clear();
    dropContent();
}

void AssemblyPane::dropContent() {
    loading_.cancel();
    reading_.cancel();
    linking_.cancel();
    requested_ = false;
    awaitsFinalizer_ = false;
    finalizer_->setVisible(false);
    content_.reset();
    wanted_.reset();
    shown_.reset();
    linkWarning_.clear();
    kernels_->clear();
    kernels_->setEnabled(false);
    nextSpill_->setVisible(false);
    figures_->setPhrases({});
    listings_->setAssembly({}, nullptr);
    listings_->arrange(/*visaFirst=*/false, /*showsLevels=*/false);
}

void AssemblyPane::refresh(const Trace& trace, const Selection& /*selection*/) {
    if (kinds_->count() == 0) {
        const QSignalBlocker notTheUsers(kinds_);
        for (const ListingKind kind : listingKindsOf(trace.job()))
            kinds_->addItem(dialectOf(kind, trace.job()).title(), static_cast<int>(kind));
        if (const int sass = kinds_->findData(static_cast<int>(ListingKind::Sass)); prefersSass_ && sass >= 0)
            kinds_->setCurrentIndex(sass);
    }
    kindsAction_->setVisible(kinds_->count() > 1);
    if (const bool wantsSass = chosenKind() == ListingKind::Sass;
        std::exchange(showsSass_, wantsSass) != wantsSass)
        dropContent();
    if (!content_) {
        if (trace.run().outcome == Outcome::Unfinished && session().isRecording() &&
            (capabilitiesOf(trace.job()).replays || !hasAssembly(trace)))
            notice().inform(tr("The assembly comes when the compiler has finished."));
        else if (!hasAssembly(trace))
            explainAbsence(trace);
        else if ((!showsSass_ || facts().require(Sass())) && !std::exchange(requested_, true))
            load(trace);
        return;
    }

    const Functions& functions = *session().functions();
    const QString& function = session().currentFunction();
    const QString previous = wanted_ ? wanted_->first : functions.sorted(content_->symbols).front();
    const QString chosen = content_->symbols.contains(chosen_) ? chosen_ : QString();
    Holder holder = function.isEmpty() || function == chosen
                        ? Holder{.listing = chosen}
                        : holderOf(function, content_->symbols, content_->called, functions, previous);
    if (holder.listing.isEmpty() && !holder.reason.isEmpty())
        holder.reason += tr(" This is %1.").arg(functions.nameOf(previous));
    const Shown wanted(holder.listing.isEmpty() ? previous : holder.listing, compact_->isChecked());
    if (std::exchange(wanted_, wanted) != wanted)
        showListing(trace, wanted);

    if (!enterFinalizer(trace, wanted.first))
        return;

    const bool visaFirst = chosenKind() == ListingKind::Visa;
    listings_->arrange(visaFirst, linked_->isChecked());
    const bool wantsLinks =
        shown_ == wanted && (visaFirst || linked_->isChecked() || listings_->wantsLinks());
    if (wantsLinks && !facts().require(AssemblyLinks()))
        return;
    if (wantsLinks && !std::exchange(linksRequested_, true))
        loadLinks(trace, wanted);
    if (linkWarning_.isEmpty())
        notice().inform(holder.reason);
    else
        notice().warn((holder.reason + u' ' + linkWarning_).trimmed());
}

/// Returns false while the finalizer's steps are being fetched.
bool AssemblyPane::enterFinalizer(const Trace& trace, const QString& kernel) {
    const FinalizerSteps fact({kernel});
    const std::optional<int> first = firstLateStepOf(trace.timeline(), kernel);
    finalizer_->setVisible(first || capabilitiesOf(trace.job()).hasFinalizer);
    if (!awaitsFinalizer_)
        return true;
    if (!first)
        return facts().require(fact);
    awaitsFinalizer_ = false;
    session().select({.step = *first, .function = kernel});
    return true;
}

void AssemblyPane::explainAbsence(const Trace& trace) {
    notice().inform(toSentences(explainMissingAssembly(trace)));
    if (trace.job().plan.target.vendor != nullptr || trace.timeline().failedStep() ||
        trace.job().input.isImport())
        return;
    for (const Vendor& vendor : vendors().subspan(1)) {
        if (vendor.takesShaders)
            continue;
        JobOptions options = trace.job().options;
        options.target = vendor.name;
        options.codegen = true;
        notice().addButton(vendor.name, [this, options] {
            if (askForConsent(this, session()))
                session().rerun(options);
        });
    }
}

void AssemblyPane::load(const Trace& trace) {
    notice().clear();
    loading_.start(
        [trace, usePtxas = session().permit().has_value(),
         kind = showsSass_ ? ListingKind::Sass : listingKindsOf(trace.job()).front()](
            const std::stop_token& stop) -> Result<Content> {
            Content content;
            content.listings = TRY(listingsByKernel(trace, kind));
            content.statistics = TRY(statisticsOf(trace, usePtxas, stop, kind));
            content.called = TRY(finallyCalledFunctions(trace));
            for (const Artifact& listing : content.listings)
                content.symbols << listing.name;
            if (content.symbols.empty())
                return fail(
                    "the compiler left no function in the assembly",
                    "A kernel, or a function that is visible outside the module, would be shown here.");
            return content;
        },
        [this](Result<Content> content) {
            if (!content) {
                notice().warn(content.error());
                return;
            }
            content_ = std::make_shared<const Content>(*std::move(content));
            kernels_->setEnabled(true);
            invalidate();
        });
}

void AssemblyPane::listKernels(const QString& shown) {
    if (!content_)
        return;
    const Functions& functions = *session().functions();
    kernels_->clear();
    for (const QString& symbol : functions.sorted(content_->symbols)) {
        if (functions.isFolded(symbol) && symbol != shown && !helpers_->isChecked())
            continue;
        const bool spills = content_->statistics[content_->symbols.indexOf(symbol)].spills();
        kernels_->addItem(spills ? theme::icon("spill", &theme::Colors::changed) : QIcon(),
                          functions.nameOf(symbol), symbol);
        kernels_->setItemData(kernels_->count() - 1, theme::plainToolTip(fullNameOf(symbol)),
                              Qt::ToolTipRole);
    }
    kernels_->setCurrentIndex(kernels_->findData(shown));
    kernels_->view()->setMinimumWidth(std::min(kernels_->view()->sizeHintForColumn(0) + 30, 600));
}

/// The diff goes to the function if it shows it. If not, the function is selected, so that it does.
void AssemblyPane::chooseKernel(const QString& symbol) {
    const std::optional<Trace>& trace = session().trace();
    if (!trace)
        return;
    chosen_ = symbol;
    const Timeline& timeline = trace->timeline();
    const bool isInDiff =
        std::ranges::any_of(subjectsOf(timeline, session().selection()), [&](const Subject& subject) {
            return timeline.parts()[subject.part].name == symbol;
        });
    if (isInDiff || !timeline.findPart(PartKind::Function, symbol))
        session().setCurrentFunction(symbol);
    else
        session().selectFunction(symbol);
    invalidate();
}

void AssemblyPane::showListing(const Trace& trace, const Shown& wanted) {
    linking_.cancel();
    shown_.reset();
    const qsizetype index = content_->symbols.indexOf(wanted.first);
    reading_.start(
        [content = content_, index, trace, compact = wanted.second](const std::stop_token&) {
            const Artifact& listing = content->listings[index];
            return std::pair(std::make_shared<const ReadableListing>(
                                 ReadableListing::of(listing.text, dialectOf(listing, trace.job()), compact)),
                             Pressure::of(listing, trace.job()).value_or(nullptr));
        },
        [this, index, wanted](std::pair<std::shared_ptr<const ReadableListing>, Pressure::Ptr> read) {
            if (const int row = kernels_->findData(wanted.first); row >= 0)
                kernels_->setCurrentIndex(row);
            else
                listKernels(wanted.first);
            kernels_->setToolTip(theme::plainToolTip(fullNameOf(wanted.first)));
            const KernelStatistics& statistics = content_->statistics[index];
            QStringList phrases = statistics.phrases();
            if (const Pressure::Ptr& pressure = read.second;
                pressure && pressure->basis() == Pressure::Basis::Virtual)
                phrases << tr("%1 live").arg(pressure->describe(pressure->peak()));
            figures_->setPhrases(phrases);
            figures_->setToolTip(
                theme::plainToolTip((statistics.describeMix() + u'\n' + statistics.note).trimmed()));
            listings_->setAssembly(wanted.first, std::move(read.first), std::move(read.second), showsSass_);
            nextSpill_->setVisible(listings_->hasSpills());
            shown_ = wanted;
            linksRequested_ = false;
            linkWarning_.clear();
            invalidate();
        });
}

void AssemblyPane::loadLinks(const Trace& trace, const Shown& wanted) {
    using Linked = LinkedListings::Linked;
    linking_.start(
        [trace, content = content_, wanted](const std::stop_token&) -> Result<std::shared_ptr<const Linked>> {
            Linked linked{.links =
                              TRY(linksOf(trace, content->listings[content->symbols.indexOf(wanted.first)]))};
            linked.visa = std::make_shared<ReadableListing>(ReadableListing::of(
                linked.links.visa, dialectNamed(linked.links.isOfSass ? "ptx" : "visa"), wanted.second));
            linked.ir =
                std::make_shared<ReadableListing>(ReadableListing::of(linked.links.ir, llvmIr(), false));
            return std::make_shared<const Linked>(std::move(linked));
        },
        [this](const Result<std::shared_ptr<const Linked>>& linked) {
            const Error problem = linked ? Error{.cause = (*linked)->links.warning} : linked.error();
            linkWarning_ = problem.cause.isEmpty() ? QString() : toSentences(problem);
            if (linked)
                listings_->setLinks(*linked);
            invalidate();
        });
}

} // namespace irscope
