#include "views/assembly/AssemblyPane.h"

#include "core/assembly/Compact.h"
#include "views/session/Notice.h"
#include "views/text/FindBar.h"

#include <QComboBox>
#include <QToolBar>
#include <QVBoxLayout>

namespace irscope {

AssemblyPane::AssemblyPane(Session& session)
    : Pane(session), kinds_(new QComboBox), kernels_(new QComboBox), view_(new CodeView(tr("Assembly"))),
      findBar_(new FindBar({view_})) {
    kinds_->setAccessibleName(tr("Kind of assembly"));
    kinds_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    kernels_->setAccessibleName(tr("Kernel"));
    kernels_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    kernels_->setMinimumContentsLength(8);
    kernels_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    controls().addWidget(kinds_);
    controls().addWidget(kernels_);
    compact_ = addSwitch("assembly/compact", tr("Compact"),
                         tr("Only instructions and labels, without padding"), true);
    column().addWidget(view_, 1);
    column().addWidget(findBar_);
    setFocusProxy(view_);
    connect(kinds_, &QComboBox::currentIndexChanged, this, &AssemblyPane::invalidate);
    connect(kernels_, &QComboBox::currentIndexChanged, this, &AssemblyPane::invalidate);
}

void AssemblyPane::startFind() {
    findBar_->open();
}

void AssemblyPane::reset() {
    loading_.cancel();
    loaded_.reset();
    listings_.clear();
    followed_.clear();
    kinds_->clear();
    kernels_->clear();
    view_->setContent("", Syntax::None);
}

void AssemblyPane::refresh(const Trace& trace, const Selection& selection) {
    const std::vector<ListingKind> kinds = listingKindsOf(trace.job());
    if (kinds_->count() == 0)
        for (const ListingKind kind : kinds)
            kinds_->addItem(titleOf(kind, trace.job()));
    if (trace.run().outcome == Outcome::Unfinished && session().isRecording()) {
        notice().inform(tr("The assembly comes when the compiler has finished."));
        return;
    }
    if (!loaded_ && !hasAssembly(trace)) {
        explainAbsence(trace);
        return;
    }

    const ListingKind kind = kinds[kinds_->currentIndex()];
    if (loaded_ != kind) {
        load(trace, kind);
        return;
    }
    if (listings_.empty())
        return;
    const QString focus = focusOf(trace.timeline(), selection);
    if (const int index = kernels_->findText(focus); std::exchange(followed_, focus) != focus && index >= 0)
        kernels_->setCurrentIndex(index);
    showKernel(trace.job(), kind);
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

void AssemblyPane::load(const Trace& trace, ListingKind kind) {
    listings_.clear();
    loaded_.reset();
    loading_.cancel();
    view_->setContent("", Syntax::None);
    const bool needsReplay = kind == ListingKind::Visa && lacksVisa(trace);
    if (needsReplay && !session().mayReplay()) {
        offerReplay(tr("This trace has no vISA. Running the compiler again gives it."));
        return;
    }
    notice().inform(needsReplay ? tr("Running the compiler again for its vISA…") : QString());

    loaded_ = kind;
    loading_.start(
        [=](const std::stop_token& stop) -> Result<std::vector<Artifact>> {
            if (needsReplay)
                TRY(fetchVisa(trace, {.trusted = true, .stop = stop}));
            return listingsByKernel(trace, kind);
        },
        [this](Result<std::vector<Artifact>> listings) {
            if (!listings) {
                notice().warn(listings.error());
                return;
            }
            listings_ = *std::move(listings);
            const QString kernel = kernels_->currentText();
            kernels_->clear();
            for (const Artifact& listing : listings_)
                kernels_->addItem(listing.name);
            kernels_->setCurrentIndex(std::max(kernels_->findText(kernel), 0));
            notice().inform(listings_.empty() ? tr("The assembly has no function.") : QString());
            shown_.reset();
            invalidate();
        });
}

void AssemblyPane::showKernel(const Job& job, ListingKind kind) {
    const std::pair wanted(kernels_->currentIndex(), compact_->isChecked());
    if (std::exchange(shown_, wanted) == wanted)
        return;
    const Artifact& listing = listings_[wanted.first];
    notice().warn(listing.warning);
    ListingView shown = wanted.second ? compactView(listing.text) : fullView(listing.text);
    view_->setContent(shown.text, job.target.usesIgc() || kind == ListingKind::Ptx
                                      ? Syntax::SlashAssembly
                                      : Syntax::SemicolonAssembly);
    const int digits =
        static_cast<int>(std::to_string(shown.origins.empty() ? 0 : shown.origins.back() + 1).size());
    view_->setMarginLabels(
        [origins = std::move(shown.origins)](int line) {
            return line < std::ssize(origins) ? std::to_string(origins[line] + 1) : "";
        },
        digits);
}

} // namespace irscope
