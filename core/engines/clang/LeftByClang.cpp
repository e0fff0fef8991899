#include "core/engines/clang/LeftByClang.h"

#include "core/engines/StockTools.h"

namespace irscope {

void goOnAsClangWould(Job& job, const IrFacts& facts) {
    QStringList& implied = job.plan.impliedOptions;
    if (!job.input.isLlvm() || needsIgcOpt(job))
        return;
    if (facts.language == "HIP" && job.plan.target.isOf("amdgpu"))
        implied = {"-amdgpu-internalize-symbols", "-relocation-model=pic"};
    else if (facts.language == "CUDA" && job.plan.target.isOf("nvptx"))
        implied = QStringList{"-enable-memcpyopt-without-libcalls", "-fp-contract=fast"}.first(
            facts.contractsFloats ? 2 : 1);
    else
        return;
    implied.removeIf([&](const QString& option) {
        return !job.options.compilerOptions.filter(option.section(u'=', 0, 0)).empty();
    });
    if (job.options.passes)
        return;

    const bool knowsLevel = job.options.givesLevel() || !facts.levelOfKernels.isEmpty();
    job.options.keepsSizeLevel = !job.options.givesLevel() && knowsLevel && facts.levelOfKernels != "O0";
    if (!job.options.givesLevel() && knowsLevel)
        job.options.optLevel = job.options.keepsSizeLevel ? 2 : 0;
    job.plan.sizeLevel = job.options.keepsSizeLevel ? facts.levelOfKernels : QString();
    job.input.notes << "clang made this IR of " + facts.language + ", so it goes on as clang would, at -" +
                           job.level() + ". The IR does not tell " +
                           (knowsLevel ? "" : "-O1 or -O2 from -O3, nor ") +
                           "-mllvm options, -fgpu-rdc, -fno-vectorize or -fno-slp-vectorize. For those, give "
                           "the command: irscope -- clang++ …";
}

} // namespace irscope
