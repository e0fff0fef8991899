#include "core/assembly/Listings.h"

#include "core/engines/Registry.h"
#include "core/support/NearestName.h"
#include "core/support/Text.h"
#include "core/trace/StepNames.h"

#include <QRegularExpression>

namespace irscope {
namespace {

constexpr std::string_view kBeginFunction = "-- Begin function ";

/// LLVM writes one text for the module, and marks in a comment where each function begins.
std::vector<Artifact> splitByFunction(const Artifact& whole) {
    std::vector<Artifact> functions;
    bool ended = false;
    for (const std::string_view line : splitLines(whole.text)) {
        if (const std::size_t mark = line.find(kBeginFunction); mark != std::string_view::npos) {
            functions.push_back(
                {.kind = whole.kind, .name = toQString(trimmed(line.substr(mark + kBeginFunction.size())))});
            ended = false;
        }
        // After its end come a function's statistics, as comments and symbols.
        const std::string_view content = trimmed(line);
        const bool isStatistic =
            content.starts_with(';') || content.starts_with(".set ") || contains(content, ".AMDGPU.csdata");
        if (!functions.empty() && (!ended || isStatistic) && !content.starts_with(".set amdgpu.max_num_"))
            functions.back().text.append(line).push_back('\n');
        ended |= contains(line, "-- End function");
    }
    return functions;
}

/// For assembly without those comments, such as nvcc's PTX. There a declaration ends in a semicolon.
std::vector<Artifact> splitByDirectives(const Artifact& whole) {
    static const QRegularExpression start(
        R"(\A\s*(?:\.type\s+([^,]+),\s*@function|(?:\.\w+\s+)*\.(?:entry|func)\s+(?:\([^)]*\)\s*)?([\w$.]+)))");
    std::vector<Artifact> functions;
    std::string loose;
    for (const std::string_view line : splitLines(whole.text)) {
        if (contains(line, ".amdgpu_metadata") || (contains(line, ".section") && contains(line, ".debug_")))
            break;
        if (const QRegularExpressionMatch match = start.match(toQString(line)); match.hasMatch())
            functions.push_back({.kind = whole.kind, .name = match.captured(match.lastCapturedIndex())});
        (functions.empty() ? loose : functions.back().text).append(line).push_back('\n');
    }
    std::erase_if(functions, [&](const Artifact& each) {
        return whole.kind == "ptx" && each.text.find(';') < each.text.find('{');
    });
    if (functions.empty() && contains(loose, "s_endpgm"))
        functions.push_back({.kind = whole.kind, .name = "code", .text = loose});
    return functions;
}

} // namespace

std::vector<ListingKind> listingKindsOf(const Job& job) {
    std::vector<ListingKind> kinds;
    std::ranges::transform(job.listings(), std::back_inserter(kinds), &ListingFormat::kind);
    return kinds;
}

const Dialect& dialectOf(ListingKind kind, const Job& job) {
    for (const ListingFormat& format : job.listings())
        if (format.kind == kind)
            return dialectNamed(format.dialect);
    return plainText();
}

const Dialect& dialectOf(const Artifact& listing, const Job& job) {
    for (const ListingKind kind : listingKindsOf(job))
        if (toString(kind) == listing.kind)
            return dialectOf(kind, job).variantFor(listing.text);
    return plainText();
}

Result<ListingKind> parseListingKind(const Job& job, const QString& name) {
    QStringList names;
    for (const ListingKind kind : listingKindsOf(job)) {
        if (name.isEmpty() || name == toString(kind))
            return kind;
        names << toString(kind);
    }
    return fail(job.plan.target.toString() + " has no assembly of the kind '" + name + "'",
                "It has " + names.join(" and ") + ".");
}

bool hasAssembly(const Trace& trace) {
    const std::vector<ListingKind> kinds = listingKindsOf(trace.job());
    return !kinds.empty() && trace.hasArtifact(toString(kinds.front()));
}

Error explainMissingAssembly(const Trace& trace) {
    const Job& job = trace.job();
    if (const std::optional<int> failed = trace.timeline().failedStep())
        return {.cause = "there is no assembly: the compiler failed in " +
                         describeStep(trace.timeline(), *failed)};
    if (capabilitiesOf(job).imports)
        return {.cause = job.plan.dumps.isEmpty() ? "there is no assembly: a log has none"
                                                  : "there is no assembly: the dumps have no .asm file"};
    if (job.input.format == Format::Mir && !job.generatesCode())
        return {.cause = "there is no assembly: on MIR, only the passes that are named run",
                .remedy = "`irscope show` prints their result."};
    if (job.plan.target.vendor == nullptr)
        return {.cause = "there is no assembly: only the optimiser ran, because " +
                         job.plan.reason.section(u';', 0, 0),
                .remedy = "Choose a target, such as amdgpu:gfx1100, and run again."};
    if (!job.options.codegen)
        return {.cause = "there is no assembly: code generation was turned off",
                .remedy = "Run again without --no-codegen."};
    if (trace.run().outcome == Outcome::Succeeded)
        return {.cause = "there is no assembly: the compiler found no kernel",
                .remedy = "Mark at least one function as a kernel."};
    return {.cause = "there is no assembly: the run has not reached its end",
            .remedy = "Let it finish, or run it again."};
}

Result<std::vector<Artifact>> listingsByKernel(const Trace& trace, ListingKind kind) {
    std::vector<Artifact> listings = TRY(trace.artifacts(toString(kind)));
    if (listings.size() == 1 && listings.front().name.isEmpty())
        return contains(listings.front().text, kBeginFunction) ? splitByFunction(listings.front())
                                                               : splitByDirectives(listings.front());
    return listings;
}

Result<Artifact> listingOf(const Trace& trace, ListingKind kind, const QString& kernel) {
    if (!trace.hasArtifact(toString(kind)))
        return fail(explainMissingAssembly(trace));
    if (kernel.isEmpty()) {
        Artifact all{.kind = toString(kind)};
        for (const Artifact& listing : TRY(trace.artifacts(all.kind))) {
            all.text += listing.text;
            all.warning = all.warning.isEmpty() ? listing.warning : all.warning;
        }
        return all;
    }
    QStringList names;
    for (const Artifact& listing : TRY(listingsByKernel(trace, kind))) {
        if (listing.name == kernel)
            return listing;
        names << listing.name;
    }
    return fail("the assembly has no kernel '" + kernel + "'", didYouMean(kernel, names));
}

} // namespace irscope
