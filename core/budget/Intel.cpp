// The budget and the occupancy of a kernel for Intel, whose threads each get a whole register file.
#include "core/budget/Vendors.h"

#include <QRegularExpression>

namespace irscope::budget {
namespace {

constexpr int kUsualFile = 128;
constexpr const char* kWidthVariable = "IGC_ForceOCLSIMDWidth=";

Experiment withWidth(const Job& job, qlonglong width) {
    const QString variable = kWidthVariable + QString::number(width);
    Experiment experiment{
        .title = "SIMD" + QString::number(width), .flags = "--env " + variable, .options = job.options};
    experiment.options.environment.removeIf(
        [](const QString& each) { return each.startsWith(kWidthVariable); });
    experiment.options.environment << variable;
    return experiment;
}

Experiment withLargeFile(const Job& job) {
    const QString option = "-cl-intel-256-GRF-per-thread";
    Experiment experiment{.title = "large GRF", .flags = "--options=" + option, .options = job.options};
    experiment.options.compilerOptions << option;
    return experiment;
}

/// `!igc.functions` has a node for each function, with a list of its properties.
Result<bool> requiresWidth(const Trace& trace, const QString& kernel) {
    const int step = trace.timeline().lastRecordedStep();
    const Change* functions = trace.timeline().versionAt(PartKind::NamedMetadata, "igc.functions", step);
    const DefinitionLookup definitionOf = TRY(trace.definitionsAt(step));
    const auto childrenOf = [&](std::string_view node) {
        std::vector<std::string_view> children;
        std::ranges::transform(referencesIn(textAfter(node, " = ")), std::back_inserter(children),
                               definitionOf);
        return children;
    };
    for (const std::string_view entry : childrenOf(functions != nullptr ? TRY(trace.text(*functions)) : ""))
        for (const std::string_view list :
             firstGlobalIn(entry) == kernel ? childrenOf(entry) : childrenOf({}))
            if (std::ranges::any_of(childrenOf(list),
                                    [](std::string_view each) { return contains(each, "sub_group_size"); }))
                return true;
    return false;
}

} // namespace

Result<> explainForIntel(const Trace& trace, const Subject& kernel) {
    static const QRegularExpression hasSevenThreads(
        R"(//\.platform (BDW|CHV|SKL|BXT|KBL|CFL|CNL|ICL|TGL|DG1|RKL|ADL|GEN))");
    const Job& job = trace.job();
    KernelReport& report = kernel.report;
    const qlonglong file = report.figure("registers").value_or(0);
    const qlonglong width = report.figure("simdWidth").value_or(0);
    if (file == 0)
        return {};
    const int registerBytes = dialectOf(listingKindsOf(job).front(), job)
                                  .variantFor(toBytes(kernel.listing.left(1000)))
                                  .registerBytes();
    const bool isOld = kernel.listing.contains(hasSevenThreads);
    const bool isRequired = TRY(requiresWidth(trace, report.kernel));

    report.figures["registerBudget"] = file;
    report.explanation = {QString("A thread has %1 registers of %2 B.").arg(file).arg(registerBytes)};
    if (width > 1)
        report.explanation << QString("At SIMD%1, which %2, that is %3 values of 32 bits for each work-item.")
                                  .arg(width)
                                  .arg(isRequired ? "the kernel requires"
                                       : job.options.environment.filter(kWidthVariable).empty()
                                           ? "IGC chose"
                                           : "was forced")
                                  .arg(file * registerBytes / width / 4);
    if (const std::optional<Artifact> attempts =
            TRY(trace.artifact(toString(ListingKind::Attempts), report.kernel)))
        report.explanation << toQString(attempts->text).simplified();

    // From Xe3 on, a file may have other sizes than these two, and more threads.
    if (!kernel.listing.contains(QRegularExpression(R"(//\.platform (XE3|PTL))")) &&
        (file == kUsualFile || file == 2 * kUsualFile)) {
        const qlonglong most = report.figures["maxOccupancy"] = isOld ? 7 : 8;
        const qlonglong threads = report.figures["occupancy"] = most * kUsualFile / file;
        report.limiter = threads < most ? "registers" : "none";
        report.explanation
            << QString("A vector engine holds %1 of its threads, of at most %2").arg(threads).arg(most) +
                   (report.figure("localMemoryBytes").value_or(0) > 0
                        ? ", or fewer if small work-groups run out of local memory."
                        : ".");
    }

    const qlonglong narrowest = registerBytes / 4;
    if (width > 1 && !isRequired && report.spills() && width > narrowest)
        report.experiments.push_back(withWidth(job, width / 2));
    else if (width > 1 && !isRequired && !report.spills() && width < 32)
        report.experiments.push_back(withWidth(job, width * 2));
    if (report.spills() && !isOld && file == kUsualFile)
        report.experiments.push_back(withLargeFile(job));
    return {};
}

} // namespace irscope::budget
