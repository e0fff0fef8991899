// How quickly register pressure comes, and how well it and the budgets agree with the compiler.
#include "core/analysis/Functions.h"
#include "core/budget/KernelReport.h"
#include "core/engines/PlainCommand.h"
#include "core/pressure/Peaks.h"
#include "core/replay/Uniformity.h"
#include "tests/bench/Bench.h"

#include <QCoreApplication>
#include <QDir>
#include <QTemporaryDir>

namespace irscope::bench {
namespace {

Trace recordedFor(const QString& input, const QString& target, const QTemporaryDir& folder) {
    const QString path = folder.filePath("run.irscope");
    costOf(commandToRecord(input, path) + " --target " + target);
    return must(Trace::open(path));
}

QString largestKernelOf(const Trace& trace) {
    const std::vector<KernelStatistics> all = must(statisticsOf(trace, /*usePtxas=*/false));
    const Functions functions(trace);
    return std::ranges::max(all, {},
                            [&](const KernelStatistics& each) {
                                return functions.roleOf(each.kernel) == Functions::Role::Kernel
                                           ? each.instructions
                                           : 0;
                            })
        .kernel;
}

} // namespace

void measurePressure() {
    const QTemporaryDir folder;
    for (const auto& [input, target] : {std::pair<QString, QString>("linked/basic.ll", "amdgpu:gfx1100"),
                                        {"linked/demosaic_rcd.ll", "amdgpu:gfx1100"},
                                        {"linked/sharpen.ll", "amdgpu:gfx1100"},
                                        {"basic.spv", "intel:dg2"},
                                        {"demosaic_rcd.spv", "intel:dg2"},
                                        {"sharpen.spv", "intel:dg2"}}) {
        const Trace trace = recordedFor(QFileInfo(input).absoluteFilePath(), target, folder);
        const QString kernel = largestKernelOf(trace);
        const double plain =
            costOf("cd " + shellQuoted(folder.path()) + " && " + plainCommand(trace.job(), trace.run()))
                .seconds;
        QElapsedTimer clock;
        clock.start();
        must(Uniformity(kernel).fetch(trace));
        const Peaks peaks = must(Peaks::of(trace, kernel));
        report(input + ": its largest kernel's pipeline, against the compile",
               times(millisecondsOf(clock) / 1000 / plain));

        double slowest = 0;
        for (const Peaks::Point& point : peaks.points) {
            clock.start();
            if (const Pressure::Ptr pressure =
                    Pressure::of(trace, *trace.timeline().codeAt(kernel, point.step)).value_or(nullptr))
                pressure->liveAt(pressure->peakLine());
            slowest = std::max(slowest, millisecondsOf(clock));
        }
        report(input + ": its slowest step, with what is live at the peak",
               QString::number(slowest, 'f', 0) + " ms");
    }
}

void checkBudgets() {
    const QTemporaryDir folder;
    for (const QString target : {"amdgpu:gfx90a", "amdgpu:gfx1100"}) {
        int kernels = 0;
        int explained = 0;
        int withoutCalls = 0;
        int near = 0;
        for (const QFileInfo& input : QDir("linked").entryInfoList({"*.ll"})) {
            const Trace trace = recordedFor(input.filePath(), target, folder);
            for (const KernelReport& kernel : must(reportsOf(trace, /*runsTools=*/true))) {
                kernels += kernel.isKernel ? 1 : 0;
                explained += kernel.limiter.isEmpty() ? 0 : 1;
                if (!kernel.isKernel ||
                    contains(must(listingOf(trace, ListingKind::Isa, kernel.kernel)).text, "s_swappc"))
                    continue;
                const qlonglong peak = kernel.figure("peakLiveRegisters").value_or(0);
                const qlonglong registers = kernel.figure("registers").value_or(0);
                ++withoutCalls;
                near += peak <= registers && 4 * peak >= 3 * registers ? 1 : 0;
            }
        }
        report(target + ": the limits give the compiler's occupancy",
               QString("%1 of %2 kernels").arg(explained).arg(kernels));
        report(target + ": peak is 0.75 to 1 of the registers",
               QString("%1 of %2 without calls").arg(near).arg(withoutCalls));
    }
}

} // namespace irscope::bench
