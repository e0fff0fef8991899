// The built-in passes as a plugin, for `opt -load-pass-plugin`.
#include "passes/Compat.h"
#include "passes/Registration.h"
#include "passes/Settings.h"

extern "C" llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
    irscope::passes::registerOptions();
    return {.APIVersion = LLVM_PLUGIN_API_VERSION,
            .PluginName = "irscope-passes",
            .PluginVersion = IRSCOPE_VERSION,
            .RegisterPassBuilderCallbacks = irscope::passes::registerWith};
}
