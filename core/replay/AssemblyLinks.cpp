#include "core/replay/AssemblyLinks.h"

#include "core/ir/assembly/Assembly.h"
#include "core/replay/Rerun.h"

#include <map>

namespace irscope {
namespace {

using protocol::ListingKind;

Result<std::vector<Artifact>> replayForVisa(const Trace& trace, const ReplayOptions& options) {
    std::map<QString, std::string> replayedIsa;
    std::vector<Artifact> fetched;
    TRY(rerun(trace, {.task = protocol::Task::DumpVisa}, options, [&](protocol::Event&& event) {
        auto* listing = std::get_if<protocol::Listing>(&event);
        if (listing != nullptr && listing->kind == ListingKind::Isa)
            replayedIsa[toQString(listing->kernel)] = std::move(listing->text);
        else if (listing != nullptr)
            fetched.push_back(toArtifact(std::move(*listing)));
    }));
    if (fetched.empty())
        return fail("the replay gave no vISA", "Record the job again.");

    for (Artifact& artifact : fetched) {
        const std::optional<Artifact> recorded =
            TRY(trace.artifact(toString(ListingKind::Isa), artifact.name));
        if (!recorded || withoutComments(recorded->text) != withoutComments(replayedIsa[artifact.name]))
            artifact.warning = "the replay that gave this vISA made other instructions for '" +
                               artifact.name + "' than the recording";
    }
    return fetched;
}

Result<std::vector<Artifact>> replayWithLineNumbers(const Trace& trace, const ReplayOptions& options) {
    std::vector<Artifact> fetched;
    TRY(rerun(trace, {.task = protocol::Task::LinkAssembly}, options, [&](protocol::Event&& event) {
        if (auto* listing = std::get_if<protocol::Listing>(&event))
            fetched.push_back(toArtifact(std::move(*listing)));
    }));
    if (fetched.empty())
        return fail("the replay with line numbers gave no assembly");
    return fetched;
}

} // namespace

bool hasVisa(const Job& job) {
    return std::ranges::count(job.listings(), ListingKind::Visa, &ListingFormat::kind) > 0;
}

QString AssemblyLinks::offer() const {
    return "This trace has nothing that links its assembly to the IR. Running the compiler again gives that.";
}

QString AssemblyLinks::activity() const {
    return "Running the compiler again, for the links between the assembly and the IR…";
}

/// SPIR-V has no links.
bool AssemblyLinks::isMissingFrom(const Trace& trace) const {
    const std::vector<ListingFormat> listings = trace.job().listings();
    return !listings.empty() && listings.front().kind != ListingKind::Spirv &&
           trace.hasArtifact(toString(listings.front().kind)) &&
           !trace.hasArtifact(toString(hasVisa(trace.job()) ? ListingKind::Visa : ListingKind::Located));
}

Result<> AssemblyLinks::replay(const Trace& trace, const ReplayOptions& options,
                               std::vector<Artifact>& fetched) const {
    fetched =
        TRY(hasVisa(trace.job()) ? replayForVisa(trace, options) : replayWithLineNumbers(trace, options));
    return {};
}

} // namespace irscope
