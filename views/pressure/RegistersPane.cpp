#include "views/pressure/RegistersPane.h"

#include "core/analysis/graph/StepGraphs.h"
#include "views/pressure/KernelFollower.h"
#include "views/session/Notice.h"
#include "views/source/SourceFollower.h"
#include "views/table/Table.h"
#include "views/text/ElidedLabel.h"

#include <QScopedValueRollback>
#include <QSplitter>
#include <QToolBar>
#include <QVBoxLayout>

namespace irscope {
namespace {

/// A line of IR starts with the value's name, but one of assembly does not.
QString describeDefinition(const Pressure& pressure, const LiveValue& value) {
    const QString line =
        value.definition < 0 ? RegistersPane::tr("given to the function") : pressure.textAt(value.definition);
    return line.startsWith(value.name) ? line : value.name + ": " + line;
}

} // namespace

RegistersPane::RegistersPane(Session& session)
    : Pane(session), kernel_(KernelFollower::of(session)), heading_(new ElidedLabel(tr("Live registers"))),
      passes_(new Table(tr("Passes that moved the peak"), {tr("Pass"), tr("Moved"), tr("Peak")}, {{0, 1}})),
      values_(new Table(tr("Live values"), {tr("Size"), tr("Lines"), tr("Value"), tr("Source")},
                        {{2, 5}, {3, 4}})) {
    heading_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    heading_->setMinimumWidth(1);
    controls().addWidget(heading_);
    controls()
        .addAction(tr("Last Use"), this, [this] { goTo(&LiveValue::lastUse); })
        ->setToolTip(
            tr("Go to the last use of the selected value. A click on a value goes to its definition."));
    controls()
        .addAction(tr("History"), this,
                   [this, &session] {
                       goTo(&LiveValue::definition);
                       Q_EMIT session.paneRequested("history");
                   })
        ->setToolTip(tr("Show which passes made the selected value"));
    auto* splitter = new QSplitter;
    splitter->addWidget(passes_);
    splitter->addWidget(values_);
    splitter->setSizes({2900, 7100});
    column().addWidget(splitter, 1);
    setFocusProxy(values_);

    connect(passes_, &Table::rowChosen, this, [this, &session](int row) {
        session.select({.step = steps_[row], .function = kernel_.kernel()});
    });
    connect(values_, &Table::rowChosen, this, [this] { goTo(&LiveValue::definition); });
    connect(&kernel_, &KernelFollower::changed, this, &RegistersPane::invalidate);
    connect(&SourceFollower::of(session), &SourceFollower::changed, this, &RegistersPane::invalidate);
    connect(&session, &Session::selectionChanged, this,
            [this] { picked_ = isGoing_ ? picked_ : std::nullopt; });
    const auto pick = [this](const Place& place) {
        picked_ = place;
        invalidate();
    };
    connect(&session, &Session::linePicked, this,
            [pick](const history::Spot& spot) { pick({.spot = spot}); });
    connect(&kernel_, &KernelFollower::assemblyLinePicked, this,
            [pick](const Pressure::Ptr& listing, int line) {
                if (listing)
                    pick({.spot = {.line = line}, .listing = listing});
            });
}

void RegistersPane::reset() {
    loading_.cancel();
    picked_.reset();
    requested_.reset();
    listValues(Content());
}

void RegistersPane::refresh(const Trace& trace, const Selection& selection) {
    if (!std::exchange(isOpen_, true))
        kernel_.pressureSwitch().setChecked(true);
    if (std::exchange(peaks_, kernel_.peaks()) != kernel_.peaks())
        listPasses(trace);
    const int step = stepOnFunction(trace.timeline(), selection, kernel_.kernel());
    const auto row = std::ranges::find(steps_, step);
    passes_->choose(row != steps_.end() ? static_cast<int>(row - steps_.begin()) : -1);

    const Peaks::Point* rise = peaks_ ? peaks_->largestRise() : nullptr;
    if (!kernel_.pressureSwitch().isChecked()) {
        notice().inform(tr("Turn on Margins › Pressure, above the diff, to see the passes that moved it."));
    } else if (!kernel_.explainIn(notice())) {
        notice().inform(rise == nullptr || rise->step == step
                            ? QString()
                            : tr("In %1, the peak rises most at %2: by %3, to %4 %5%6.")
                                  .arg(session().functions()->nameOf(peaks_->function),
                                       passLabelOf(trace.timeline(), rise->step),
                                       QString::number(peaks_->changeAt(rise->step)),
                                       QString::number(rise->peak.value_or(0)), peaks_->registers,
                                       rise->isEstimate ? tr(" (an estimate)") : QString()));
        if (rise != nullptr && rise->step != step)
            notice().addButton(tr("Go There"), [this, step = rise->step] {
                session().select({.step = step, .function = kernel_.kernel()});
            });
    }

    const Change* version = trace.timeline().codeAt(kernel_.kernel(), step);
    const Place place = picked_.value_or(
        Place{.spot = {.function = kernel_.kernel(),
                       .step = version != nullptr ? version->step : step,
                       .line = -1,
                       .dialect = version != nullptr ? &trace.timeline().dialectOf(*version) : &llvmIr()}});
    SourceFollower& source = SourceFollower::of(session());
    if (peaks_)
        source.wantMap();
    if (const std::tuple wanted(place, kernel_.revision(), source.map() != nullptr);
        std::exchange(requested_, wanted) != wanted)
        loading_.start([trace, place,
                        map = source.map()](const std::stop_token&) { return load(trace, place, map.get()); },
                       [this](const Result<Content>& content) { listValues(content); });
}

void RegistersPane::listPasses(const Trace& trace) {
    const QStringList labels = passLabels(trace.timeline());
    std::vector<Table::Row> rows;
    steps_.clear();
    for (const Peaks::Point& point : peaks_ ? std::span(peaks_->points) : std::span<const Peaks::Point>()) {
        const int change = peaks_->changeAt(point.step);
        if (!point.peak || (change == 0 && point.change && !point.changesBasis))
            continue;
        steps_.push_back(point.step);
        rows.push_back({{.text = labels[trace.timeline().steps()[point.step].pass]},
                        {.text = change == 0 ? QString() : QString::asprintf("%+d", change),
                         .number = change,
                         .warns = &point == peaks_->largestRise()},
                        {.text = (point.isEstimate ? "~" : "") + QString::number(*point.peak),
                         .number = *point.peak,
                         .tip = point.isEstimate ? tr("An estimate, from the IR") : QString()}});
    }
    passes_->setRows(rows);
}

Result<RegistersPane::Content> RegistersPane::load(const Trace& trace, Place place, const SourceMap* map) {
    history::Spot& spot = place.spot;
    const Change* version = trace.timeline().versionAt(spot.function, *spot.dialect, spot.step);
    if (!place.listing && version == nullptr)
        return fail("the kernel has no code yet at this step", "Select a later one.");
    const Pressure::Ptr pressure = place.listing ? place.listing : TRY(Pressure::of(trace, *version));
    const int line = spot.line < 0 ? pressure->peakLine() : spot.line;
    const std::optional<PerClass> counts = pressure->at(line);
    if (!counts)
        return fail("this line is no instruction", "Click another.");

    Content content{.place = place,
                    .heading = (line == pressure->peakLine() ? tr("Live at the peak, line %1%2: %3")
                                                             : tr("Live at line %1%2: %3"))
                                   .arg(QString::number(line + 1),
                                        place.listing ? tr(" of the assembly") : QString(),
                                        pressure->describe(*counts)),
                    .values = pressure->liveAt(line)};
    for (const LiveValue& value : content.values) {
        spot.line = value.definition;
        const QString& unit = pressure->nameOf(value.registerClass);
        content.texts.push_back(
            {QString::number(value.registers, 'g', 3) + u' ' +
                 (value.registers == 1 ? unit.chopped(1) : unit),
             describeDefinition(*pressure, value),
             place.listing || value.definition < 0 ? QString() : quoteSourceOf(map, spot)});
    }
    return content;
}

void RegistersPane::listValues(const Result<Content>& content) {
    content_ = content.value_or(Content());
    heading_->setLine(content ? content_.heading : toSentences(content.error()));
    std::vector<Table::Row> rows;
    for (std::size_t index = 0; const LiveValue& value : content_.values) {
        const auto& [size, definition, source] = content_.texts[index++];
        const auto numberOf = [](int line) { return line < 0 ? QString() : QString::number(line + 1); };
        rows.push_back({{.text = size, .number = value.registers},
                        {.text = numberOf(value.definition) + u'–' + numberOf(value.lastUse),
                         .number = std::abs(value.lastUse - value.definition),
                         .tip = tr("From its definition to its last use")},
                        {.text = definition, .isCode = true},
                        {.text = source}});
    }
    values_->setRows(rows);
}

void RegistersPane::goTo(int LiveValue::* line) {
    const int row = std::max(values_->chosenRow(), 0);
    if (row >= std::ssize(content_.values) || content_.values[row].*line < 0)
        return;
    const QScopedValueRollback going(isGoing_, true);
    history::Spot spot = content_.place.spot;
    spot.line = content_.values[row].*line;
    picked_ = content_.place;
    if (content_.place.listing) {
        Q_EMIT kernel_.assemblyLinePointedAt(spot.line);
        return;
    }
    session().select({.step = spot.step, .function = spot.function});
    SourceFollower::of(session()).visit(spot);
}

} // namespace irscope
