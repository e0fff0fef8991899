#include "views/assembly/LinkedListings.h"

#include "core/assembly/Origins.h"
#include "core/support/Text.h"
#include "views/assembly/ListingEditor.h"
#include "views/pressure/KernelFollower.h"
#include "views/session/LineFollower.h"
#include "views/source/SourceFollower.h"
#include "views/text/ElidedLabel.h"
#include "views/text/FindBar.h"

#include <QMenu>
#include <QSplitter>
#include <QTimer>
#include <QVBoxLayout>

namespace irscope {
namespace {

using PickedIn = SourceFollower::PickedIn;

constexpr std::array kLevels{Links::Assembly, Links::Visa, Links::Ir};

/// From this height on there is room for the vISA and the IR to open by themselves when a line is picked.
constexpr int kHeightForLevels = 520;

void showLine(ElidedLabel& label, const QString& text) {
    label.setLine(text);
    label.setVisible(!text.isEmpty());
}

} // namespace

LinkedListings::LinkedListings(Session& session)
    : session_(session), follower_(SourceFollower::of(session)),
      editors_{new ListingEditor(tr("Assembly")), new ListingEditor(tr("vISA")),
               new ListingEditor(tr("Final IR"))},
      middleTitle_(new QLabel), explanation_(new ElidedLabel(tr("Explanation"))),
      origin_(new ElidedLabel(tr("Origin"))), source_(new ElidedLabel(tr("Source of the instruction"))) {
    auto* splitter = new QSplitter(Qt::Vertical);
    for (const Links::Level level : kLevels) {
        panels_[level] = new QWidget;
        findBars_[level] = new FindBar({editors_[level]});
        auto* layout = new QVBoxLayout(panels_[level]);
        layout->setContentsMargins({});
        layout->setSpacing(0);
        if (level != Links::Assembly)
            layout->addWidget(level == Links::Visa ? middleTitle_
                                                   : new QLabel("  " + editors_[level]->accessibleName()));
        layout->addWidget(editors_[level], 1);
        layout->addWidget(findBars_[level]);
        splitter->addWidget(panels_[level]);
        connect(editors_[level], &ListingEditor::linePicked, this, [this, level](int line) {
            pick({.level = level, .lines = {line}});
            followHistory(level, line);
        });
        connect(editors_[level], &ListingEditor::explained, this,
                [this](const QString& text) { showLine(*explanation_, text); });
    }
    splitter->setSizes({5000, 2500, 2500});
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(splitter, 1);
    for (ElidedLabel* label : {explanation_, origin_, source_}) {
        column->addWidget(label);
        label->hide();
    }

    addActions();
    connect(&follower_, &SourceFollower::changed, this, &LinkedListings::followSource);
    showPanels();
}

void LinkedListings::addActions() {
    ListingEditor* assembly = editors_[Links::Assembly];
    KernelFollower& kernel = KernelFollower::of(session_);
    const auto listLive = [assembly, &kernel](int line) {
        Q_EMIT kernel.assemblyLinePicked(assembly->pressure(), line);
    };
    assembly->addAction(tr("&History of This Line"), Qt::CTRL | Qt::Key_H, this, [this, assembly] {
        followHistory(Links::Assembly, assembly->currentLine());
        Q_EMIT session_.paneRequested("history");
    });
    assembly->addAction(tr("What Is &Live Here?"), Qt::Key_L, this, [=, this] {
        Q_EMIT session_.paneRequested("registers");
        listLive(assembly->currentLine());
    });
    for (QAction* action : assembly->actions())
        action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    connect(assembly, &CodeView::menuRequested, this,
            [assembly](QMenu& menu) { menu.addActions(assembly->actions()); });
    connect(assembly, &ListingEditor::linePicked, this, listLive);
    connect(&kernel, &KernelFollower::assemblyLinePointedAt, this, [this, assembly](int line) {
        assembly->goTo(line);
        pick({.level = Links::Assembly, .lines = {line}});
        followHistory(Links::Assembly, line);
    });
}

void LinkedListings::setAssembly(const QString& kernel, std::shared_ptr<const ReadableListing> listing,
                                 Pressure::Ptr pressure, bool isSass) {
    isSass_ = isSass;
    if (std::exchange(kernel_, kernel) != kernel)
        picked_.reset();
    editors_[Links::Assembly]->setListing(std::move(listing), std::move(pressure));
    showLine(*explanation_, {});
    setLinks(nullptr);
}

void LinkedListings::setLinks(std::shared_ptr<const Linked> linked) {
    if (linked || linked_) {
        editors_[Links::Visa]->setListing(linked ? linked->visa : nullptr);
        editors_[Links::Ir]->setListing(linked ? linked->ir : nullptr);
    }
    middleTitle_->setText(linked && linked->links.isOfSass ? "  PTX" : "  vISA");
    linked_ = std::move(linked);
    showPanels();
    // The editors have their new heights only after the next turn of the event loop.
    QTimer::singleShot(0, this, [this] {
        follow(/*scrollOwn=*/true);
        followSource();
    });
}

void LinkedListings::setOrigin(const QString& text) {
    showLine(*origin_, text);
}

void LinkedListings::arrange(bool visaFirst, bool showsLevels) {
    visaFirst_ = visaFirst;
    showsLevels_ = showsLevels;
    showPanels();
}

void LinkedListings::resizeEvent(QResizeEvent* event) {
    QWidget::resizeEvent(event);
    showPanels();
}

void LinkedListings::showPanels() {
    const bool showsLevels = linked_ && (showsLevels_ || (picked_ && height() >= kHeightForLevels));
    panels_[Links::Assembly]->setVisible(!visaFirst_);
    panels_[Links::Visa]->setVisible(visaFirst_ || (showsLevels && !linked_->links.visa.empty()));
    panels_[Links::Ir]->setVisible(showsLevels && !linked_->links.ir.empty());
    setFocusProxy(editors_[visaFirst_ ? Links::Visa : Links::Assembly]);
}

bool LinkedListings::wantsLinks() const {
    return picked_ || (follower_.line() && follower_.map());
}

bool LinkedListings::hasSpills() const {
    return editors_[Links::Assembly]->hasSpills();
}

void LinkedListings::goToSpills(int direction) {
    editors_[Links::Assembly]->setFocus();
    if (std::vector<int> lines = editors_[Links::Assembly]->goToSpills(direction); !lines.empty())
        pick({.level = Links::Assembly, .lines = std::move(lines), .isSpills = true});
}

void LinkedListings::startFind() {
    Links::Level level = visaFirst_ ? Links::Visa : Links::Assembly;
    for (const Links::Level each : {Links::Visa, Links::Ir})
        level = editors_[each]->hasFocus() ? each : level;
    findBars_[level]->open();
}

void LinkedListings::pick(const Pick& picked) {
    picked_ = picked;
    showPanels();
    follow(/*scrollOwn=*/false);
    if (!linked_)
        Q_EMIT linksWanted();
}

void LinkedListings::followHistory(Links::Level level, int line) {
    // A history starts from the compiler's own listing, which for SASS is the PTX.
    if (isSass_ && level != Links::Ir) {
        if (const std::vector<int> ptx =
                linked_ ? linked_->links.relatedTo(level, line)[Links::Visa] : std::vector<int>();
            !ptx.empty())
            session_.follower().followAssembly(kernel_, ptx.front());
    } else if (level == Links::Assembly) {
        session_.follower().followAssembly(kernel_, line);
    } else if (level == Links::Ir && linked_) {
        session_.follower().follow({.function = kernel_, .step = linked_->links.irStep, .line = line});
    }
}

void LinkedListings::follow(bool scrollOwn) {
    if (!picked_ || !linked_) {
        setOrigin({});
        return;
    }
    lighting_.cancel();
    const Pick picked = *picked_;
    const Links& links = linked_->links;
    const auto related = links.relatedTo(picked.level, picked.lines.front());
    for (const Links::Level each : kLevels)
        editors_[each]->setLinked(picked.isSpills && each == Links::Assembly ? std::vector<int>()
                                                                             : related[each],
                                  /*scroll=*/each != picked.level);
    if (scrollOwn)
        editors_[picked.level]->reveal(editors_[picked.level]->caret().line);

    const Origins origins = originsOf(links, picked.level, picked.lines, /*looksNearby=*/picked.isSpills);
    isNearby_ = picked.isSpills;
    const QString ir = origins.irLines.empty()
                           ? QString()
                           : toQString(editors_[Links::Ir]->lineText(origins.irLines.front()));
    setOrigin(links.ir.empty() ? tr("This compiler does not say which IR its instructions were made from.")
              : picked.level == Links::Ir ? QString()
              : origins.irLines.empty()   ? tr("This line has no sure origin in the IR.")
              : origins.isNearby          ? tr("No sure origin; next to the code of %1").arg(ir)
              : origins.inferred          ? tr("Inferred to come from %1").arg(ir)
                                          : tr("From %1").arg(ir));
    std::vector<history::Spot> spots;
    spots.reserve(origins.irLines.size());
    for (const int line : origins.irLines)
        spots.push_back({.function = kernel_, .step = links.irStep, .line = line});
    if (spots.empty())
        follower_.clear(PickedIn::Assembly);
    else
        follower_.pickInstructions(PickedIn::Assembly, std::move(spots), origins.inferred);
}

/// Names the source line of what was picked here, or lights the code of a line that was picked elsewhere.
void LinkedListings::followSource() {
    const std::optional<SourceLine>& line = follower_.line();
    if (follower_.pickedIn() == PickedIn::Assembly) {
        showLine(*source_, !picked_ ? QString()
                           : !line  ? follower_.status()
                                    : (isNearby_ ? tr("Near ") : QString()) + line->describe() +
                                          (line->inferred && !isNearby_ ? tr(" (inferred): ") : ": ") +
                                          line->text());
        return;
    }
    lighting_.cancel();
    if (std::exchange(picked_, std::nullopt)) {
        setOrigin({});
        showPanels();
    }
    if (!line || !follower_.map() || !linked_) {
        showLine(*source_, {});
        for (ListingEditor* editor : editors_)
            editor->setLinked({}, /*scroll=*/false);
        if (wantsLinks())
            Q_EMIT linksWanted();
        return;
    }
    lighting_.start(
        [map = follower_.map(), linked = linked_, kernel = kernel_,
         location = line->locations.front()](const std::stop_token&) {
            return assemblyLinesOf(*map, linked->links, kernel, location).value_or(AssemblyLines());
        },
        [this, place = line->describe().section(u',', 0, 0)](const AssemblyLines& found) {
            for (const Links::Level level : kLevels)
                editors_[level]->setLinked(found.lines[level], /*scroll=*/true);
            const std::size_t count = found.lines[Links::Assembly].size();
            showLine(*source_, (count == 0   ? tr("No instruction here is known to come from %1").arg(place)
                                : count == 1 ? tr("1 instruction comes from %1").arg(place)
                                             : tr("%L1 instructions come from %2").arg(count).arg(place)) +
                                   (found.inferred && count > 0 ? tr(", some by inference.") : "."));
        });
}

} // namespace irscope
