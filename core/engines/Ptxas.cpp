#include "core/engines/Ptxas.h"

#include "core/support/Files.h"
#include "core/support/ScratchFolder.h"
#include "core/support/Text.h"
#include "core/support/Toolkits.h"

#include <QRegularExpression>

namespace irscope {
namespace {

/// A trace may come from anyone, so no option gets through that could name a file.
QStringList steeringOptions(const QStringList& given) {
    static const QRegularExpression steers(
        R"((?<= )(-O\d|-c|--dont-merge-basicblocks|--return-at-end|--?(maxrregcount|maxntid|minnctapersm|fmad|dlcm|dscm|)"
        R"(def-load-cache|def-store-cache|opt-level|register-usage-level|allow-expensive-optimizations)[= ][\w,]+)(?= ))");
    QStringList options;
    for (const QRegularExpressionMatch& match : steers.globalMatch(u' ' + given.join(u' ') + u' '))
        options << match.captured().split(u' ');
    return options;
}

} // namespace

Result<Assembled> assemblePtx(const std::string& ptx, const Job& job, const std::stop_token& stop) {
    const ScratchFolder folder;
    TRY(folder.check());
    TRY(saveFile(folder.filePath("module.ptx"), ptx));
    Invocation invocation{.program = TRY(findCudaTool("ptxas")),
                          .arguments = steeringOptions(job.plan.ptxasOptions) +
                                       QStringList{"-v", "-lineinfo", "-arch=" + job.plan.target.device,
                                                   "module.ptx", "-o", "module.cubin"},
                          .directory = folder.path(),
                          .limits = limitsOf(job.options, stop)};
    Captured run = TRY(captureProgram(invocation));
    // PTX with full debug info is assembled only without optimisation, and then has its lines anyway.
    if (contains(run.errors, "Optimized debugging not supported")) {
        invocation.arguments << "-O0";
        run = TRY(captureProgram(invocation));
    }
    const bool isUnlinked = contains(run.errors, "Unresolved extern");
    if (isUnlinked) {
        invocation.arguments << "-c";
        run = TRY(captureProgram(invocation));
    }
    const QString text = toQString(run.errors + run.output);
    if (!run.exit.succeeded())
        return fail("ptxas gave no figures: " +
                    (run.exit.wasStopped() ? run.exit.describe() : text.section(u'\n', 0, 0).simplified()));
    return Assembled{
        .report = text, .cubin = contentOf(folder.filePath("module.cubin")), .isUnlinked = isUnlinked};
}

} // namespace irscope
