#include "core/engines/llvm/StockCalls.h"

#include "core/engines/StockTools.h"
#include "core/engines/clang/Cc1Line.h"
#include "core/support/LlvmTools.h"

#include <QFileInfo>

namespace irscope {
namespace {

QStringList featureOptions(const Job& job) {
    return job.plan.features.isEmpty() ? QStringList() : QStringList{"-mattr=" + job.plan.features};
}

ToolCall callOfOpt(const Job& job, bool optimizes, const QStringList& more) {
    const JobOptions& options = job.options;
    QStringList arguments = deviceOptionsOfOptimizer(job) + more;
    if (optimizes)
        arguments.prepend(options.passes ? "-passes=" + *options.passes : u'-' + job.level());
    for (const QString& plugin : options.plugins)
        arguments.prepend("-load-pass-plugin=" + plugin);
    if (options.verifyEach)
        arguments << "-verify-each";
    if (!job.generatesCode())
        arguments << "-S";
    return {.tool = "opt", .arguments = arguments};
}

} // namespace

QStringList deviceOptionsOfOptimizer(const Job& job) {
    return (job.plan.optimizerKnowsDevice ? QStringList{"-mcpu=" + job.plan.target.processor()}
                                          : QStringList()) +
           featureOptions(job);
}

QStringList optionsOfLlvm(const Job& job) {
    // The options that the user gives to a build are for its driver.
    return job.plan.impliedOptions + (job.isBuild() ? QStringList() : job.options.compilerOptions);
}

ToolCall callOfClang(const Job& job) {
    const Cc1Line line =
        Cc1Line(job.plan.cc1).withoutHeaders().with({job.generatesCode() ? "-S" : "-emit-llvm"});
    return {.tool = "clang",
            .arguments = line.arguments().mid(0, line.arguments().size() - 1),
            .path = QFileInfo(line.program()).path() + "/clang"};
}

std::vector<ToolCall> callsOfLlvm(const Job& job, int llvm) {
    const JobOptions& options = job.options;
    const QString level = "-O" + QString::number(options.optLevel);
    QStringList common;
    if (job.plan.typedPointers)
        common << "-opaque-pointers=0";
    if (job.plan.overridesTriple)
        common << "-mtriple=" + job.plan.triple;
    const QStringList own = needsIgcOpt(job) ? QStringList() : optionsOfLlvm(job);

    if (job.input.format == Format::Mir) {
        const QString passes = options.passes.value_or(QString()).remove(u' ');
        return {{.tool = "llc",
                 .arguments = QStringList{level, "-mcpu=" + job.plan.target.processor()} +
                              featureOptions(job) + common + own +
                              (job.generatesCode() || (passes.isEmpty() && !own.filter("-run-pass").empty())
                                   ? QStringList()
                                   : QStringList{"-run-pass=" + (passes.isEmpty() ? "none" : passes)})}};
    }

    std::vector<ToolCall> calls;
    if (job.plan.retargets && !job.input.isText())
        calls.push_back({.tool = "llvm-dis", .arguments = common.filter("opaque")});
    if (job.plan.retargets)
        calls.push_back(
            {.tool = "sed",
             .arguments = {"-E", R"(s/"target-cpu"="[^"]*"/"target-cpu"=")" + job.plan.target.processor() +
                                     R"("/; s/ "target-features"="[^"]*"//)"}});
    if (options.debugify)
        calls.push_back({.tool = "opt", .arguments = QStringList{"-passes=debugify"} + common});

    const bool optimizes = !options.passes || !options.passes->trimmed().isEmpty();
    if (needsIgcOpt(job)) {
        const char* pointers = job.plan.typedPointers ? "--typed-pointers" : "--opaque-pointers";
        calls.push_back(igcOptCall(job, llvm <= kTypedPointerLlvm ? QStringList{pointers} : QStringList()));
    } else if (optimizes || !job.generatesCode()) {
        calls.push_back(callOfOpt(job, optimizes, common + own));
    }
    if (job.generatesCode()) {
        QStringList& arguments =
            calls
                .emplace_back(ToolCall{.tool = "llc",
                                       .arguments = QStringList{level} + featureOptions(job) + common + own})
                .arguments;
        if (!job.plan.target.device.isEmpty())
            arguments.insert(1, "-mcpu=" + job.plan.target.processor());
        if (options.verifyEach)
            arguments << "-verify-machineinstrs";
    }
    return calls;
}

} // namespace irscope
