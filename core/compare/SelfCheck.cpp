#include "core/compare/SelfCheck.h"

#include "core/assembly/Listings.h"
#include "core/diff/Unified.h"
#include "core/engines/clang/Cc1.h"

namespace irscope {
namespace {

constexpr const char* kPlainArtifact = "plain";

/// The instructions, and the labels that they could name.
std::string codeOfListing(std::string_view listing) {
    std::string code;
    for (const std::string_view line : withoutComments(listing.substr(0, listing.find("\t.amdgpu_metadata"))))
        if (!line.starts_with('.') || line.starts_with(".LBB"))
            code.append(line.ends_with(':') ? "" : "  ").append(line).push_back('\n');
    return code;
}

} // namespace

bool PlainAssembly::isMissingFrom(const Trace& trace) const {
    const Job& job = trace.job();
    return job.isBuild() && job.options.skips.empty() && !job.options.passes && job.options.plugins.empty() &&
           job.options.launchBound == 0 && trace.run().outcome == Outcome::Succeeded && hasAssembly(trace) &&
           !trace.hasArtifact(kPlainArtifact);
}

Result<> PlainAssembly::replay(const Trace& trace, const ReplayOptions& options,
                               std::vector<Artifact>& fetched) const {
    TRY(options.permit.check(trace, "this needs a run of the command"));
    fetched.push_back({.kind = kPlainArtifact, .text = TRY(plainAssemblyOf(trace.job(), options.stop))});
    return {};
}

Result<std::optional<SelfCheck>> selfCheckOf(const Trace& trace) {
    const std::optional<Artifact> plain = TRY(trace.artifact(kPlainArtifact, {}));
    if (!plain)
        return std::nullopt;
    const Job& job = trace.job();
    const ListingKind kind = TRY(parseListingKind(job, {}));
    const std::string theirs = codeOfListing(plain->text);
    const std::string ours = codeOfListing(TRY(listingOf(trace, kind, {})).text);

    const QStringList added =
        job.plan.overrides.mid(job.plan.overrides.value(0) == "--no-offload-arch=all" ? 1 : 0) +
        preprocessorOptions(job.options) + job.options.compilerOptions;
    const QString whose = job.options.command.empty()
                              ? "clang"
                              : "your command" + (added.empty() ? QString() : " with " + added.join(u' '));
    if (ours == theirs)
        return SelfCheck{.verdict = "same instructions as " + whose};
    const Diff diff = compare(Excerpt::of(theirs, dialectOf(kind, job)),
                              Excerpt::of(ours, dialectOf(kind, job)), /*raw=*/true);
    return SelfCheck{.verdict = "other instructions than " + whose,
                     .difference = "--- " + toBytes(whose) + "\n+++ recorded\n" + toHunks(diff)};
}

} // namespace irscope
