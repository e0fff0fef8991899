// The names of the built-in passes.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace irscope::schema {

struct BuiltInPass {
    std::string_view name;                     ///< for people
    std::array<std::string_view, 3> spellings; ///< on command lines; the first is the usual one

    constexpr bool isSpelled(std::string_view argument) const {
        return !argument.empty() && std::ranges::find(spellings, argument) != spellings.end();
    }
};

inline constexpr BuiltInPass kBuiltinMetadata{"Process Builtin Metadata", {"igc-process-builtin-metaData"}};
inline constexpr BuiltInPass kSerialize{"Serialize IGC Metadata",
                                        {"igc-serialize-metadata", "serialize-igc-metadata"}};
inline constexpr BuiltInPass kImageAnalysis{"Image Function Analysis", {"igc-image-func-analysis"}};
inline constexpr BuiltInPass kLegalization{"Legalization", {"igc-legalization"}};
inline constexpr BuiltInPass kCmabi{"CM ABI", {"cmabi", "CMABI", "CMABILegacy"}};
inline constexpr BuiltInPass kJointMatrix{"Joint Matrix Resolution", {"igc-joint-matrix-resolution"}};

inline constexpr std::array kBuiltInPasses{kBuiltinMetadata, kSerialize, kImageAnalysis,
                                           kLegalization,    kCmabi,     kJointMatrix};

constexpr bool isBuiltInPass(std::string_view argument) {
    return std::ranges::any_of(kBuiltInPasses,
                               [&](const BuiltInPass& pass) { return pass.isSpelled(argument); });
}

/// The names of the remarks in which the joint-matrix pass tells of its search for an entry function. Each is
/// about the function whose entry is sought, and names a callee and a caller.
namespace search {
inline constexpr const char* kCached = "EntryCached";        ///< the function and its entry
inline constexpr const char* kIsEntry = "EntryItself";       ///< the function, twice
inline constexpr const char* kParent = "EntryCheckParent";   ///< a function on the way, and a caller of it
inline constexpr const char* kFound = "EntryFound";          ///< the function that gets cached, and its entry
inline constexpr const char* kFoundCached = "EntryOfParent"; ///< likewise, where the caller was in the cache
inline constexpr const char* kNotFound = "EntryNotFound";    ///< the function, twice
} // namespace search

} // namespace irscope::schema
