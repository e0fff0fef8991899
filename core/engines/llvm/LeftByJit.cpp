#include "core/engines/llvm/LeftByJit.h"

namespace irscope {

void goOnAsJitWould(Job& job, const IrFacts& facts) {
    const Provenance& provenance = job.input.provenance;
    const auto imply = [&](const QString& option) {
        if ((job.options.compilerOptions + job.plan.impliedOptions)
                .filter(option.section(u'=', 0, 0))
                .empty())
            job.plan.impliedOptions << option;
    };
    if (job.plan.target.isOf("nvptx") && facts.hasShortPointers && facts.vendor() == job.plan.target.vendor &&
        facts.language.isEmpty())
        imply("-nvptx-short-ptr");
    if (provenance.contractsFloats)
        imply("-fp-contract=fast");
    if (provenance.isOptimized && !job.options.passes && job.options.codegen) {
        job.options.passes = "";
        job.input.notes << provenance.maker + " has optimised this LLVM IR already, so only the code "
                                              "generator runs. --passes 'default<O3>' optimises it again.";
    }
}

} // namespace irscope
