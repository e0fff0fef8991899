#include "views/assembly/AssemblyPane.h"

#include "core/engine/Replay.h"
#include "views/assembly/ListingEditor.h"
#include "views/session/LineFollower.h"
#include "views/session/Notice.h"
#include "views/text/FindBar.h"
#include "views/theme/Theme.h"

#include <QAbstractItemView>
#include <QComboBox>
#include <QLabel>
#include <QMenu>
#include <QSplitter>
#include <QTimer>
#include <QToolBar>
#include <QVBoxLayout>

namespace irscope {

AssemblyPane::AssemblyPane(Session& session)
    : Pane(session), kinds_(new QComboBox), kernels_(new QComboBox), figures_(new QLabel),
      editors_{new ListingEditor(tr("Assembly")), new ListingEditor(tr("vISA")),
               new ListingEditor(tr("Final IR"))} {
    kinds_->setAccessibleName(tr("Kind of assembly"));
    kinds_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    kernels_->setAccessibleName(tr("Kernel"));
    kernels_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    kernels_->setMinimumContentsLength(5);
    kernels_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    kindsAction_ = controls().addWidget(kinds_);
    controls().addWidget(kernels_);
    compact_ = addSwitch("assembly/compact", tr("Compact"),
                         tr("Only instructions and labels, without padding"), true);
    linked_ = addSwitch("assembly/links", tr("Links"),
                        tr("Show what each line was made from; a click on a line does that too"), false);
    figures_->setAccessibleName(tr("Kernel figures"));
    figures_->setTextFormat(Qt::PlainText);
    figures_->setWordWrap(true);
    figures_->setContentsMargins(6, 1, 6, 3);
    column().addWidget(figures_);

    auto* splitter = new QSplitter(Qt::Vertical);
    for (const Links::Level level : {Links::Assembly, Links::Visa, Links::Ir}) {
        panels_[level] = new QWidget;
        findBars_[level] = new FindBar({editors_[level]});
        auto* layout = new QVBoxLayout(panels_[level]);
        layout->setContentsMargins({});
        layout->setSpacing(0);
        if (level != Links::Assembly)
            layout->addWidget(new QLabel("  " + editors_[level]->accessibleName()));
        layout->addWidget(editors_[level], 1);
        layout->addWidget(findBars_[level]);
        splitter->addWidget(panels_[level]);
        connect(editors_[level], &ListingEditor::linePicked, this, [this, level](int line) {
            follow(level, line);
            followHistory(level, line);
        });
    }
    splitter->setSizes({5000, 2500, 2500});
    column().addWidget(splitter, 1);
    setFocusProxy(editors_[Links::Assembly]);

    connect(kinds_, &QComboBox::currentIndexChanged, this, &AssemblyPane::invalidate);
    connect(kernels_, &QComboBox::currentIndexChanged, this, [this] {
        picked_.reset();
        invalidate();
    });
    connect(editors_[Links::Assembly], &CodeView::clicked, this, [this] { linked_->setChecked(true); });
    QAction* history = editors_[Links::Assembly]->addAction(
        tr("&History of This Line"), Qt::CTRL | Qt::Key_H, this, [this, &session] {
            followHistory(Links::Assembly, editors_[Links::Assembly]->currentLine());
            Q_EMIT session.paneRequested("history");
        });
    history->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    connect(editors_[Links::Assembly], &CodeView::menuRequested, this,
            [history](QMenu& menu) { menu.addAction(history); });

    nextSpill_ =
        controls().addAction(theme::icon("spill", &theme::Colors::changed), tr("Next Spill"), this, [this] {
            linked_->setChecked(true);
            editors_[Links::Assembly]->setFocus();
            editors_[Links::Assembly]->pickNextSpill();
        });
    nextSpill_->setObjectName("next-spill");
    nextSpill_->setShortcut(Qt::Key_F4);
    nextSpill_->setToolTip(tr("Go to the next spill or reload, and show what it belongs to (F4)"));
    nextSpill_->setVisible(false);
    controls().insertAction(compact_, nextSpill_);
}

void AssemblyPane::followHistory(Links::Level level, int line) {
    if (level == Links::Assembly)
        session().follower().followAssembly(kernels_->currentText(), line);
    else if (level == Links::Ir && links_)
        session().follower().follow(
            {.function = kernels_->currentText(), .step = links_->irStep, .line = line});
}

void AssemblyPane::startFind() {
    Links::Level level = kinds_->currentIndex() == 1 ? Links::Visa : Links::Assembly;
    for (const Links::Level each : {Links::Visa, Links::Ir})
        level = editors_[each]->hasFocus() ? each : level;
    findBars_[level]->open();
}

void AssemblyPane::reset() {
    loading_.cancel();
    linking_.cancel();
    requested_ = false;
    content_ = {};
    links_.reset();
    shown_.reset();
    followed_.clear();
    kinds_->clear();
    kernels_->clear();
    kernels_->setEnabled(false);
    nextSpill_->setVisible(false);
    figures_->hide();
    for (const Links::Level level : {Links::Assembly, Links::Visa, Links::Ir}) {
        editors_[level]->setListing("", Syntax::None, false);
        panels_[level]->setVisible(level == Links::Assembly);
    }
}

void AssemblyPane::refresh(const Trace& trace, const Selection& selection) {
    if (kinds_->count() == 0)
        for (const ListingKind kind : listingKindsOf(trace.job()))
            kinds_->addItem(titleOf(kind, trace.job()));
    kindsAction_->setVisible(kinds_->count() > 1);
    if (content_.listings.empty()) {
        if (trace.run().outcome == Outcome::Unfinished && session().isRecording() &&
            (trace.job().origin == Origin::Worker || !hasAssembly(trace)))
            notice().inform(tr("The assembly comes when the compiler has finished."));
        else if (!hasAssembly(trace))
            explainAbsence(trace);
        else if (!std::exchange(requested_, true))
            load(trace);
        return;
    }
    const QString focus = focusOf(trace.timeline(), selection);
    if (const int index = kernels_->findText(focus); std::exchange(followed_, focus) != focus && index >= 0)
        kernels_->setCurrentIndex(index);
    const Shown wanted{.kernel = kernels_->currentIndex(),
                       .visa = kinds_->currentIndex() == 1,
                       .compact = compact_->isChecked(),
                       .linked = linked_->isChecked(),
                       .mayReplay = session().mayReplay()};
    if (shown_ != wanted)
        showKernel(trace, wanted);
}

void AssemblyPane::explainAbsence(const Trace& trace) {
    notice().inform(toSentences(explainMissingAssembly(trace)));
    if (trace.job().target.vendor != nullptr || trace.timeline().failedStep())
        return;
    for (const Vendor& vendor : vendors().subspan(1)) {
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
        [trace, usePtxas = session().mayReplay()](const std::stop_token& stop) -> Result<Content> {
            Content content;
            content.listings = TRY(listingsByKernel(trace, listingKindsOf(trace.job()).front()));
            content.statistics = TRY(statisticsOf(trace, usePtxas, stop));
            return content;
        },
        [this](Result<Content> content) {
            if (!content || content->listings.empty()) {
                notice().warn(content ? Error{.cause = tr("the assembly has no function")} : content.error());
                return;
            }
            content_ = *std::move(content);
            kernels_->setEnabled(true);
            for (const KernelStatistics& kernel : content_.statistics)
                kernels_->addItem(kernel.spills() ? theme::icon("spill", &theme::Colors::changed) : QIcon(),
                                  kernel.kernel);
            kernels_->view()->setMinimumWidth(std::min(kernels_->view()->sizeHintForColumn(0) + 30, 600));
        });
}

void AssemblyPane::showKernel(const Trace& trace, const Shown& wanted) {
    const Artifact& listing = content_.listings[wanted.kernel];
    const KernelStatistics& statistics = content_.statistics[wanted.kernel];
    // Lines break between the phrases, not in them.
    figures_->setText(statistics.phrases().replaceInStrings(" ", "\u00a0").join(" · "));
    figures_->setToolTip(theme::plainToolTip((statistics.describeMix() + u'\n' + statistics.note).trimmed()));
    figures_->show();
    nextSpill_->setVisible(statistics.spillInstructions > 0);
    const bool slashes = trace.job().target.usesIgc() || listing.kind == toString(ListingKind::Ptx);
    if (!shown_ || shown_->kernel != wanted.kernel || shown_->compact != wanted.compact)
        editors_[Links::Assembly]->setListing(
            listing.text, slashes ? Syntax::SlashAssembly : Syntax::SemicolonAssembly, wanted.compact);
    shown_ = wanted;

    linking_.cancel();
    showLinks(wanted, {});
    links_.reset();
    if (!wanted.linked && !wanted.visa)
        return;
    if (lacksLinks(trace) && !wanted.mayReplay) {
        offerReplay(tr("This trace has nothing that links its assembly to the IR. Running the compiler again "
                       "gives that."));
        return;
    }
    if (lacksLinks(trace))
        notice().inform(tr("Running the compiler again, for the links…"));
    linking_.start(
        [trace, listing](const std::stop_token& stop) -> Result<Links> {
            TRY(fetchLinks(trace, {.trusted = true, .stop = stop}));
            return linksOf(trace, listing);
        },
        [this, wanted](Result<Links> links) {
            if (!links) {
                notice().warn(links.error());
                return;
            }
            const bool linksToIr = !links->ir.empty();
            showLinks(wanted, *std::move(links));
            if (wanted.linked && !linksToIr)
                notice().inform(tr("This compiler does not say which IR its instructions were made from."));
        });
}

void AssemblyPane::showLinks(const Shown& wanted, Links links) {
    notice().warn(links.warning);
    editors_[Links::Visa]->setListing(links.visa, Syntax::SlashAssembly, wanted.compact);
    editors_[Links::Ir]->setListing(links.ir, Syntax::Ir, false);
    panels_[Links::Assembly]->setVisible(!wanted.visa);
    panels_[Links::Visa]->setVisible(wanted.visa || (wanted.linked && !links.visa.empty()));
    panels_[Links::Ir]->setVisible(wanted.linked && !links.ir.empty());
    links_ = std::move(links);
    // The editors have their new heights only after the next turn of the event loop.
    QTimer::singleShot(0, this, [this] {
        if (const auto picked = picked_)
            follow(picked->first, picked->second, /*scrollOwn=*/true);
    });
}

void AssemblyPane::follow(Links::Level level, int line, bool scrollOwn) {
    picked_ = {level, line};
    const std::optional<Trace>& trace = session().trace();
    if (!links_ || !trace)
        return;
    const auto related = links_->relatedTo(level, line);
    for (const Links::Level each : {Links::Assembly, Links::Visa, Links::Ir})
        editors_[each]->setLinked(related[each], /*scroll=*/each != level || scrollOwn);
    const int irLine = level == Links::Ir           ? line
                       : related[Links::Ir].empty() ? -1
                                                    : related[Links::Ir].front();
    session().pointAtSourceOf(irLine < 0 ? "" : editors_[Links::Ir]->lineText(irLine), links_->irStep);
}

} // namespace irscope
