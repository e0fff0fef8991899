#include "core/compare/SelfCheck.h"

#include "core/assembly/Listings.h"
#include "core/diff/Unified.h"
#include "core/engines/clang/Cc1.h"
#include "core/engines/clang/Driver.h"

namespace irscope {
namespace {

constexpr const char* kPlainArtifact = "plain";

/// The instructions, and the labels that they could name.
std::string codeOfListing(std::string_view listing) {
    std::string code;
    for (const std::string_view line : withoutComments(listing.substr(
             0, std::min(listing.find("\t.amdgpu_metadata"), listing.find("\t.section\t.debug_")))))
        if ((!line.starts_with('.') || line.starts_with(".LBB")) && !line.starts_with("$L__tmp") &&
            !line.starts_with("$L__func_"))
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
    std::string assembly = TRY(plainAssemblyOf(trace.job(), options.stop));
    fetched.push_back({.kind = kPlainArtifact, .text = std::move(assembly)});
    return {};
}

Result<std::optional<std::string>> originalAssemblyOf(const Trace& trace) {
    if (const Provenance& jit = trace.job().input.provenance;
        !jit.assembly.empty() && jit.device == trace.job().plan.target.device)
        return jit.assembly;
    const std::optional<Artifact> plain = TRY(trace.artifact(kPlainArtifact, {}));
    return plain ? std::optional(plain->text) : std::nullopt;
}

Result<std::optional<SelfCheck>> selfCheckOf(const Trace& trace) {
    const std::optional<std::string> plain = TRY(originalAssemblyOf(trace));
    if (!plain || !hasAssembly(trace))
        return std::nullopt;
    const Job& job = trace.job();
    const ListingKind kind = TRY(parseListingKind(job, {}));
    const std::string theirs = codeOfListing(*plain);
    const std::string ours = codeOfListing(TRY(listingOf(trace, kind, {})).text);

    const QStringList added =
        job.plan.overrides.mid(job.plan.overrides.value(0) == "--no-offload-arch=all" ? 1 : 0) +
        preprocessorOptions(job.options) + job.options.compilerOptions;
    const QString whose = !job.isBuild() ? job.input.provenance.maker
                          : job.options.command.empty() || standsInForNvcc(job.options.command)
                              ? "clang"
                              : "your command" + (added.empty() ? QString() : " with " + added.join(u' '));
    const Diff diff = compare(Excerpt::of(theirs, dialectOf(kind, job)),
                              Excerpt::of(ours, dialectOf(kind, job)), /*raw=*/true);
    return SelfCheck{
        .verdict = (ours == theirs ? "same instructions as " : "other instructions than ") + whose,
        .whose = whose,
        .diff = diff,
        .difference = ours == theirs ? "" : "--- " + toBytes(whose) + "\n+++ recorded\n" + toHunks(diff)};
}

} // namespace irscope
