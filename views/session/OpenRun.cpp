#include "views/session/OpenRun.h"

#include "core/runs/Labels.h"
#include "core/support/Words.h"

#include <QObject>

namespace irscope {

QString OpenRun::title() const {
    const Job& job = trace.job();
    const JobOptions& options = job.options;
    QStringList words{inputNameOf(job), job.plan.target.toString()};
    if (options.llvm)
        words << "LLVM " + QString::number(*options.llvm);
    if (options.optLevel != JobOptions().optLevel && (!options.passes || job.generatesCode()))
        words << u'-' + job.level();
    words << options.passes.value_or(QString()) << joinOptions(options.compilerOptions);
    if (!options.skips.empty())
        words << QObject::tr("without %1").arg(options.skips.join(", "));
    words.removeAll(QString());
    return QString::number(number) + ": " + words.join(", ").left(70);
}

} // namespace irscope
