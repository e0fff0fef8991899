// What the command line says to the passes.
#pragma once

#include "passes/schema/Platforms.h"

#include <llvm/ADT/StringMap.h>

namespace irscope::passes {

struct Settings {
    schema::Platform platform = schema::kPlatforms.front();
    bool preserveNan = false;
    bool trace = false;          ///< `-debug`
    unsigned maxByValueSize = 0; ///< of the structs that cmabi passes as values, in bytes
    llvm::StringMap<long long> registryKeys;

    long long key(llvm::StringRef name, long long otherwise = 0) const {
        const auto found = registryKeys.find(name);
        return found != registryKeys.end() ? found->second : otherwise;
    }
};

/// Adds the passes' options to LLVM's. Call it before the command line is parsed.
void registerOptions();

Settings settingsFromOptions();

} // namespace irscope::passes
