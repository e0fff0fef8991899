#include "views/kernels/KernelsPane.h"

#include "core/budget/Trial.h"
#include "core/engines/Registry.h"
#include "views/session/Notice.h"
#include "views/table/Table.h"

#include <QToolBar>
#include <QVBoxLayout>

#include <ranges>

namespace irscope {
namespace {

Table::Cell outOf(const KernelReport& kernel, const char* used, const char* budget) {
    Table::Cell cell = numberCell(kernel.figure(used));
    if (const std::optional<qlonglong> most = kernel.figure(budget); most && cell.number)
        cell.text += KernelsPane::tr(" of %1").arg(*most);
    return cell;
}

Table::Cell unlessZero(const KernelReport& kernel, const char* figure, const char* unit = "") {
    Table::Cell cell =
        numberCell(kernel.figure(figure).value_or(0) > 0 ? kernel.figure(figure) : std::nullopt);
    cell.text += cell.number ? unit : "";
    return cell;
}

Table::Row rowOf(const KernelReport& kernel, const QString& name) {
    Table::Cell spills = numberCell(kernel.spillInstructions);
    spills.warns = kernel.spills();
    spills.tip = KernelsPane::tr("%L1 instructions that spill or reload, %L2 of them in loops")
                     .arg(kernel.spillInstructions)
                     .arg(kernel.figure("spillInstructionsInLoops").value_or(0));
    return {{.text = name, .tip = fullNameOf(kernel.kernel) + u'\n' + kernel.phrases().join(", ")},
            outOf(kernel, "registers", "registerBudget"),
            spills,
            outOf(kernel, "occupancy", "maxOccupancy"),
            {.text = kernel.describeLimiter()},
            numberCell(kernel.figure("peakLiveRegisters")),
            kernel.figure("accumulationRegisters").value_or(0) > 0
                ? outOf(kernel, "accumulationRegisters", "accumulationRegisterBudget")
                : Table::Cell(),
            outOf(kernel, "scalarRegisters", "scalarRegisterBudget"),
            unlessZero(kernel, "spillInstructionsInLoops"),
            unlessZero(kernel, "scratchBytes", " B"),
            unlessZero(kernel, "localMemoryBytes", " B")};
}

} // namespace

const KernelReport* KernelsPane::Content::before(const KernelReport& kernel) const {
    const auto found = std::ranges::find(earlier, kernel.kernel, &KernelReport::kernel);
    return found != earlier.end() ? &*found : nullptr;
}

KernelsPane::KernelsPane(Session& session)
    : Pane(session), table_(new Table(tr("Kernels and their budgets"),
                                      {tr("Kernel"), tr("Registers"), tr("Spills"), tr("Occupancy"),
                                       tr("Limited by"), tr("Live"), tr("AGPRs"), tr("Scalar"),
                                       tr("Loop spills"), tr("Scratch"), tr("Shared")},
                                      {{0, 1}}, /*leastShare=*/22)),
      explanation_(new Notice) {
    controls().hide();
    column().addWidget(table_, 1);
    column().addWidget(explanation_);
    setFocusProxy(table_);
    connect(&session, &Session::currentFunctionChanged, this, &KernelsPane::invalidate);
    connect(table_, &Table::rowChosen, this, [this, &session](int row) {
        if (row >= std::ssize(content_.kernels))
            return;
        explain(row);
        session.selectFunction(followed_ = content_.kernels[row].kernel);
    });
}

void KernelsPane::reset() {
    loading_.cancel();
    loadedWithTools_.reset();
    list({});
}

void KernelsPane::refresh(const Trace& trace, const Selection& /*selection*/) {
    if (session().isRecording() || !hasAssembly(trace)) {
        notice().inform(session().isRecording() ? tr("The figures come when the compiler has finished.")
                                                : toSentences(explainMissingAssembly(trace)));
        return;
    }
    if (const bool runsTools = session().permit().has_value();
        std::exchange(loadedWithTools_, runsTools) != runsTools) {
        auto earlier = session().runs() | std::views::take(session().currentRun());
        const auto found = std::ranges::find_if(earlier, [&](const OpenRun& run) {
            return hasAssembly(run.trace) && isExperimentOn(trace.job(), run.trace.job());
        });
        notice().inform(tr("Asking the compiler for the device's limits…"));
        loading_.start(
            [=, original = found != earlier.end() ? std::optional(found->trace) : std::nullopt](
                const std::stop_token& stop) { return load(trace, original, runsTools, stop); },
            [this, offers = !runsTools && !capabilitiesOf(trace.job()).imports](Result<Content> content) {
                list(content.value_or(Content()));
                if (!content)
                    notice().warn(content.error());
                else if (offers)
                    offerReplay(
                        notice(), session(),
                        tr("Budgets and limits come from the compiler, which has to be run for them."));
                else
                    notice().inform(content_.kernels.empty() ? tr("The assembly has no kernel.") : QString());
            });
    }
    const QStringList holders = session().functions()->kernelsHolding(session().currentFunction());
    const auto holder = std::ranges::find_if(
        content_.kernels, [&](const KernelReport& kernel) { return holders.contains(kernel.kernel); });
    if (std::exchange(followed_, session().currentFunction()) != session().currentFunction() &&
        holder != content_.kernels.end())
        explain(static_cast<int>(holder - content_.kernels.begin()));
}

Result<KernelsPane::Content> KernelsPane::load(const Trace& trace, const std::optional<Trace>& original,
                                               bool runsTools, const std::stop_token& stop) {
    Content content;
    content.kernels = TRY(reportsOf(trace, runsTools, stop));
    std::erase_if(content.kernels, [](const KernelReport& report) { return !report.isKernel; });
    if (original)
        content.earlier = TRY(reportsOf(*original, runsTools, stop));
    content.experiment = tr("this run's options");
    for (const KernelReport& kernel : content.earlier)
        for (const Experiment& experiment : kernel.experiments)
            if (haveSameBudget(experiment.options, trace.job().options))
                content.experiment = experiment.title;
    // Those that spill, or did so, come first.
    std::ranges::stable_sort(content.kernels, std::greater(), [&](const KernelReport& kernel) {
        const KernelReport* before = content.before(kernel);
        return std::max(kernel.spillInstructions, before != nullptr ? before->spillInstructions : 0);
    });
    return content;
}

void KernelsPane::list(Content content) {
    content_ = std::move(content);
    std::vector<Table::Row> rows;
    rows.reserve(content_.kernels.size());
    for (const KernelReport& kernel : content_.kernels)
        rows.push_back(rowOf(kernel, session().functions()->nameOf(kernel.kernel)));
    table_->setRows(rows);
    followed_ = session().currentFunction();
    explain(rows.empty() ? -1 : 0);
}

void KernelsPane::explain(int row) {
    table_->choose(row);
    if (row < 0) {
        explanation_->clear();
        return;
    }
    const KernelReport& kernel = content_.kernels[row];
    const KernelReport* before = content_.before(kernel);
    explanation_->inform(
        (session().functions()->nameOf(kernel.kernel) + " · " +
         (before != nullptr ? describeOutcome(content_.experiment, *before, kernel) + u'\n' : QString()) +
         kernel.explanation.join(u' ') + u' ' +
         (kernel.note.isEmpty() ? QString() : toSentences(Error{.cause = kernel.note})))
            .trimmed());
    for (const Experiment& experiment : kernel.experiments)
        explanation_->addButton(tr("Try %1").arg(experiment.title),
                                [this, options = experiment.options, symbol = kernel.kernel] {
                                    session().selectFunction(symbol);
                                    if (askForConsent(this, session()))
                                        session().rerun(options);
                                });
}

} // namespace irscope
