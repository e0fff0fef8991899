// What a trace holds beside its steps: assembly, and whatever replays have fetched.
#pragma once

#include "core/protocol/Events.h"
#include "core/support/Text.h"

#include <QString>

namespace irscope {

struct Artifact {
    QString kind; ///< a listing's kind, or `kModuleArtifact`
    QString name; ///< the kernel, or the step
    std::string text;
    QString warning; ///< set if the replay that fetched it differed from the recording
};

inline constexpr const char* kModuleArtifact = "module";
inline constexpr const char* kLastModule = "last";           ///< the name of a trial's one module
inline constexpr const char* kMetadataArtifact = "metadata"; ///< IGC's true !IGCMetadata after a step

/// The words of `asm --kind`.
inline QString toString(protocol::ListingKind kind) {
    switch (kind) {
    case protocol::ListingKind::Isa: return "isa";
    case protocol::ListingKind::Visa: return "visa";
    case protocol::ListingKind::Ptx: return "ptx";
    case protocol::ListingKind::Sass: return "sass";
    case protocol::ListingKind::Spirv: return "spirv";
    case protocol::ListingKind::VisaIr: return "visa-ir";
    case protocol::ListingKind::Located: return "located";
    case protocol::ListingKind::Figures: return "figures";
    case protocol::ListingKind::Attempts: return "attempts";
    case protocol::ListingKind::LateSteps: return "late-steps";
    case protocol::ListingKind::LateContent: return "late-content";
    }
    return {};
}

inline Artifact toArtifact(protocol::Listing listing) {
    return {
        .kind = toString(listing.kind), .name = toQString(listing.kernel), .text = std::move(listing.text)};
}

} // namespace irscope
