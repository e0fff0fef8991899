#include "core/budget/KernelReport.h"

#include "core/assembly/Branches.h"
#include "core/budget/Vendors.h"
#include "core/pressure/Pressure.h"
#include "core/replay/Sass.h"

#include <QRegularExpression>

namespace irscope {
namespace {

/// `isJoint` says that the accumulation registers are a part of the vector registers' file.
int peakOf(const Pressure& pressure, bool isJoint) {
    int peak = 0;
    for (int line = 0; line < pressure.lineCount(); ++line) {
        const auto [vector, scalar, accumulation] = pressure.at(line).value_or(PerClass());
        peak = std::max(peak, isJoint ? vector + accumulation : std::max(vector, accumulation));
    }
    return peak;
}

/// Adds what is worked out from the code itself.
void measureCode(KernelReport& report, const Artifact& listing, const Job& job) {
    static const QRegularExpression withJointFile("^gfx9(0a|4|5|-4)");
    if (const Pressure::Ptr pressure = listing.kind == toString(ListingKind::Visa)
                                           ? nullptr
                                           : Pressure::of(listing, job).value_or(nullptr))
        report.figures[pressure->basis() == Pressure::Basis::Virtual ? "peakVirtualRegisters"
                                                                     : "peakLiveRegisters"] =
            peakOf(*pressure, job.plan.target.processor().contains(withJointFile));
    const std::vector<bool> spills = spillLinesOf(listing.text);
    if (std::ranges::count(spills, true) == 0)
        return;
    const Branches branches(listing.text, dialectOf(listing, job));
    report.spillInstructions = static_cast<int>(std::ranges::count(spills, true));
    qlonglong& inLoops = report.figures["spillInstructionsInLoops"];
    for (int line = 0; line < std::ssize(spills); ++line)
        inLoops += spills[line] && branches.isInLoop(line) ? 1 : 0;
}

void quoteDriver(KernelReport& report) {
    QStringList figures;
    for (const auto& [name, value] : report.ofDriver)
        figures << name + u' ' + QString::number(value);
    if (figures.empty())
        return;
    report.isKernel = true;
    report.explanation = {"The driver reports: " + figures.join(", ") + u'.'};
}

} // namespace

Experiment budget::withLaunchBound(const Job& job, int bound) {
    Experiment experiment{.title = QString("a launch bound of %1").arg(bound),
                          .flags = QString("--launch-bound %1").arg(bound),
                          .options = job.options};
    experiment.options.launchBound = bound;
    return experiment;
}

std::optional<qlonglong> KernelReport::figure(const char* name) const {
    const auto found = figures.find(name);
    return found != figures.end() ? std::optional(found->second) : std::nullopt;
}

QString KernelReport::describeLimiter() const {
    return limiter == "none"                              ? "nothing"
           : limiter == "local-memory" && hasSharedMemory ? "shared memory"
           : limiter == "work-group-size"                 ? "work-group size"
                                                          : QString(limiter).replace(u'-', u' ');
}

QString KernelReport::advice() const {
    QStringList tries;
    for (const Experiment& experiment : experiments)
        tries << experiment.title + " (" + experiment.flags + u')';
    return tries.empty() ? QString() : "It may help to try " + tries.join(", or ") + u'.';
}

Result<std::vector<KernelReport>> reportsOf(const Trace& trace, bool runsTools, const std::stop_token& stop,
                                            std::optional<ListingKind> counted) {
    const Job& job = trace.job();
    std::vector<KernelReport> reports;
    for (KernelStatistics& statistics : TRY(statisticsOf(trace, runsTools, stop, counted)))
        reports.push_back({std::move(statistics)});
    if (!Pressure::check(job))
        return reports;
    if (runsTools)
        std::ignore = Sass().fetch(trace, {.stop = stop}); // NVIDIA's tools are optional

    QHash<QString, KernelReport*> byName;
    for (KernelReport& report : reports)
        byName[report.kernel] = &report;
    std::vector<budget::Subject> kernels;
    for (const ListingKind kind : {listingKindsOf(job).front(), ListingKind::Sass}) {
        for (const Artifact& listing : TRY(listingsByKernel(trace, kind))) {
            KernelReport* report = byName.value(listing.name);
            if (report == nullptr || stop.stop_requested())
                continue;
            measureCode(*report, listing, job);
            quoteDriver(*report);
            if (kind != ListingKind::Sass &&
                (contains(listing.text, "; Kernel info:") || contains(listing.text, ".entry ") ||
                 job.plan.target.isOf("intel"))) {
                report->isKernel = true;
                kernels.push_back({.report = *report, .listing = toQString(listing.text)});
            }
        }
    }

    if (const Result<> asked = job.plan.target.isOf("amdgpu") && runsTools
                                   ? budget::explainForAmd(trace, kernels, stop)
                                   : Result<>();
        !asked)
        for (const budget::Subject& kernel : kernels)
            kernel.report.explanation = {"The device's limits are not known. " + toSentences(asked.error())};
    for (const budget::Subject& kernel : kernels) {
        if (job.plan.target.isOf("nvptx"))
            budget::explainForNvidia(job, kernel);
        else if (job.plan.target.isOf("intel"))
            TRY(budget::explainForIntel(trace, kernel));
    }
    return reports;
}

bool haveSameBudget(const JobOptions& one, const JobOptions& other) {
    return one.launchBound == other.launchBound && one.environment == other.environment &&
           one.compilerOptions == other.compilerOptions;
}

bool isExperimentOn(const Job& later, const Job& earlier) {
    const auto restOf = [](const Job& job) {
        return std::tie(job.input.bytes, job.plan.target.device, job.plan.engine, job.options.optLevel,
                        job.options.macros, job.options.skips, job.options.passes, job.options.command,
                        job.options.plugins, job.options.includeFolders, job.options.debugify,
                        job.options.constants, job.options.entry);
    };
    return !haveSameBudget(later.options, earlier.options) && restOf(later) == restOf(earlier);
}

} // namespace irscope
