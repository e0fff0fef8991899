#include "passes/Passes.h"

namespace irscope::passes {

bool processBuiltinMetadata(llvm::Module& module, Context& context) {
    constexpr int kInlineEverything = 1;
    const Settings& settings = context.settings();
    if (settings.key("FunctionControl") == kInlineEverything && settings.key("SelectiveFunctionControl") == 0)
        return false;

    ModuleMetadata& metadata = context.metadata();
    metadata.functions().dropDeletedFunctions();
    for (llvm::Function& function : module) {
        if (function.isDeclaration())
            continue;
        if (!function.isConvergent()) {
            function.setConvergent();
            context.remark(function, "made convergent");
        }
        if (!metadata.functions().contains(function)) {
            metadata.registerUserFunction(function);
            context.remark(function, "registered as a user function");
        }
    }
    return true;
}

bool serializeMetadata(llvm::Module& module, Context& context) {
    context.metadata().serialize();
    if (!module.empty()) // LLVM has no remarks about a module
        context.remark(*module.begin(), "wrote the metadata of the whole module to !IGCMetadata");
    return true;
}

} // namespace irscope::passes
