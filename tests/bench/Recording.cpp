// Recording against the plain compiler, and against other ways of seeing every pass.
#include "core/replay/Recording.h"
#include "core/analysis/Functions.h"
#include "core/diff/Diff.h"
#include "core/diff/Footnotes.h"
#include "core/engines/PlainCommand.h"
#include "core/support/Files.h"
#include "core/support/Text.h"
#include "core/trace/StepNames.h"
#include "tests/bench/Bench.h"

#include <QFileInfo>
#include <QRegularExpression>

#include <set>

namespace irscope::bench {
namespace {

constexpr int kRounds = 5;
constexpr double kLongRunSeconds = 15;

QString plainCommandFor(const Trace& trace, const QString& option = {}) {
    Job job = trace.job();
    job.options.compilerOptions = splitOptions(option);
    return plainCommand(job, trace.run());
}

std::array<Cost, 2> race(const QString& job, const QString& peer, int rounds) {
    const std::vector<Cost> costs = takeTurns({commandToRecord(job, "race.irscope"), peer}, rounds);
    return {costs[0], costs[1]};
}

QString describe(const std::array<Cost, 2>& costs) {
    return QString(" (%1 s against %2 s)").arg(costs[0].seconds, 0, 'f', 1).arg(costs[1].seconds, 0, 'f', 1);
}

void reportRatio(const QString& measure, const std::array<Cost, 2>& costs) {
    report(measure, times(costs[0].seconds / costs[1].seconds) + describe(costs));
}

/// By the size of its machine code.
QString middleKernelOf(const Trace& trace) {
    QStringList kernels = Functions(trace).kernels();
    std::ranges::sort(kernels, {}, [&](const QString& kernel) {
        return trace.timeline().instructionsAt(kernel, trace.timeline().lastRecordedStep());
    });
    return kernels[kernels.size() / 2];
}

void measureJob(const QString& subject, const QString& job, const Trace& trace, const QString& plain) {
    const std::vector<Cost> costs = takeTurns(
        {commandToRecord(job, "race.irscope"), plain,
         commandToRecord("--only " + shellQuoted(middleKernelOf(trace)) + u' ' + job, "only.irscope")},
        trace.run().seconds < kLongRunSeconds ? kRounds : 2);
    reportRatio("run ÷ plain compile, " + subject, {costs[0], costs[1]});
    reportRatio("the same with --only one kernel", {costs[2], costs[1]});
    report("trace of " + subject,
           QString::number(static_cast<double>(QFileInfo(trace.path()).size()) / 1e6, 'f', 1) + " MB");
}

/// Returns the command that compiles it: many instances of the tests' matrix product.
QString writeLargeHip() {
    for (const QString name : {"gemm.hip", "gpu.h"})
        must(saveFile(name, contentOf(IRSCOPE_SOURCE_DIR "/tests/inputs/" + name)));
    QString text = "#include \"gemm.hip\"\nnamespace blas::kernels {\n";
    for (const QString type : {"float", "double", "int", "long"})
        for (const int depth : {8, 16})
            for (const int rows : {1, 2, 4, 6})
                for (const int columns : {2, 4})
                    text += QString("template __global__ void tiled_gemm<%1, TileShape<16 * %2, 16 * %3, %4, "
                                    "%2, %3>>("
                                    "const %1*, const %1*, %1*, int, int, int, LinearCombination<%1>);\n")
                                .arg(type)
                                .arg(rows)
                                .arg(columns)
                                .arg(depth);
    must(saveFile("large.hip", (text + "}\n").toStdString()));
    return "clang++-22 -x hip -nogpuinc -nogpulib --offload-arch=gfx90a -O3 -DTILE=8 --cuda-device-only -S "
           "large.hip -o large.s";
}

void writeInliningKernels(const QString& name, int count) {
    QString text = R"(target triple = "amdgcn-amd-amdhsa"
define internal i32 @helper(i32 %a, i32 %b) {
  %product = mul i32 %a, %b
  %sum = add i32 %product, 7
  ret i32 %sum
}
)";
    for (int index = 0; index < count; ++index)
        text += QString(R"(define amdgpu_kernel void @k%1(ptr addrspace(1) %out, i32 %n) {
  %value = call i32 @helper(i32 %n, i32 %1)
  store i32 %value, ptr addrspace(1) %out
  ret void
}
)")
                    .arg(index + 3);
    must(saveFile(name, text.toStdString()));
}

void writeCopies(const QString& name, int count) {
    static const QRegularExpression definition(R"(^(?:define [^@]*)?(@[\w.]+))",
                                               QRegularExpression::MultilineOption);
    const QString original = toQString(contentOf("basic.ll"));
    QStringList defined;
    for (const QRegularExpressionMatch& match : definition.globalMatch(original))
        defined << QRegularExpression::escape(match.captured(1));
    const QRegularExpression use(u'(' + defined.join(u'|') + R"()(?![\w.]))");
    for (int copy = 0; copy < count; ++copy)
        must(saveFile(QString("copy-%1.txt").arg(copy),
                      QString(original).replace(use, QString(R"(\1_copy%1)").arg(copy)).toStdString()));
    costOf("llvm-link-22 -S copy-*.txt -o " + name + " && rm copy-*.txt");
}

void writeSmallFunctions(const QString& name, int count) {
    QString text = "target triple = \"amdgcn-amd-amdhsa\"\n";
    for (int index = 0; index < count; ++index)
        text += QString("define amdgpu_kernel void @k%1(ptr addrspace(1) %p, i32 %n) {\n  %slot = alloca "
                        "i32, addrspace(5)\n"
                        "  store i32 %n, ptr addrspace(5) %slot\n  %a = load i32, ptr addrspace(5) %slot\n  "
                        "%b = mul i32 %a, %1\n"
                        "  store i32 %b, ptr addrspace(1) %p\n  ret void\n}\n")
                    .arg(index + 3);
    must(saveFile(name, text.toStdString()));
}

/// A part after a step, with all that it refers to, is the same in both runs but for the numbers of nodes.
bool agree(const std::array<Trace, 2>& runs, const Part& part, int step) {
    static const QRegularExpression number(R"([!#]\K\d+)");
    std::array<Excerpt, 2> sides;
    std::array<QString, 2> exact;
    for (const Side side : {Before, After}) {
        if (const Change* version = runs[side].timeline().versionAt(part.kind, part.name, step)) {
            const std::string text = must(runs[side].text(*version));
            exact[side] = toQString(text).remove(number);
            sides[side] = Excerpt::of(text, *part.dialect);
        }
    }
    addFootnotes(sides, {must(runs[0].definitionsAt(step)), must(runs[1].definitionsAt(step))},
                 Order::AsReached);
    return exact[Before] == exact[After] && compare(std::move(sides[0]), std::move(sides[1])).empty();
}

} // namespace

void measureRecording() {
    for (const QString input : {"basic.spv", "basic.ll", "all.ll"}) {
        const Trace trace = recorded(input);
        measureJob(input + " on " + trace.job().plan.target.toString(), input, trace, plainCommandFor(trace));
    }
    const QString build = writeLargeHip();
    const QString job = "--no-self-check -- " + build;
    costOf(commandToRecord(job, "large.irscope"));
    measureJob("large.hip on amdgpu:gfx90a", job, must(Trace::open("large.irscope")), build);
}

void measureCompleting() {
    reportRatio("run --complete --no-finalizer ÷ run, basic.spv",
                race("basic.spv --complete --no-finalizer", commandToRecord("basic.spv", "peer.irscope"), 3));
}

void measureInlining() {
    constexpr int kRoundsOfShortRuns = 7;
    std::vector<std::array<Cost, 2>> costs;
    for (const int count : {500, 5000}) {
        const QString input = QString("inlining-%1.ll").arg(count);
        writeInliningKernels(input, count);
        costs.push_back(
            race(input + " --no-codegen", "opt-22 -O3 -mcpu=gfx1100 -S " + input, kRoundsOfShortRuns));
        reportRatio(QString("run ÷ opt, %1 kernels that inline a helper").arg(count), costs.back());
    }
    report("growth of time from the one to the other", times(costs[1][0].seconds / costs[0][0].seconds) +
                                                           ", the compiler's own " +
                                                           times(costs[1][1].seconds / costs[0][1].seconds));
}

void measurePeers() {
    const QString dumping = "mkdir -p dumps && IGC_ShaderDumpEnableAll=1 IGC_DumpToCustomDir=\"$PWD/dumps\" ";
    const std::array<Cost, 2> dumps = race("basic.spv", dumping + plainCommandFor(recorded("basic.spv")), 1);
    costOf("rm -r dumps");
    report("IGC_ShaderDumpEnableAll ÷ run, basic.spv",
           times(dumps[1].seconds / dumps[0].seconds) + describe(dumps));
    const std::array<Cost, 2> printing =
        race("basic.ll",
             "{ " + plainCommandFor(recorded("basic.ll"), "-print-changed=quiet") + "; } 2>&1 | cat", 1);
    report("-print-changed=quiet ÷ run, basic.ll",
           times(printing[1].seconds / printing[0].seconds) + describe(printing));
}

void measureScaling() {
    writeCopies("basic-10.ll", 10);
    writeSmallFunctions("small-1000.ll", 1000);
    writeSmallFunctions("small-10000.ll", 10'000);
    for (const auto& [small, large] :
         {std::pair<QString, QString>("basic.ll", "basic-10.ll"), {"small-1000.ll", "small-10000.ll"}}) {
        const QString plain = plainCommandFor(recorded(small));
        const std::array<Cost, 2> before = race(small, plain, kRounds);
        const std::array<Cost, 2> after = race(large, QString(plain).replace(small, large), 1);
        for (const auto& [what, field] : {std::pair("time", &Cost::seconds), {"memory", &Cost::megabytes}})
            report(QString("growth of %1 from %2 to %3").arg(what, small, large),
                   times(after[0].*field / before[0].*field) + ", the compiler's own " +
                       times(after[1].*field / before[1].*field));
    }
}

void checkFidelity() {
    for (const QString input : {"demosaic_rcd.spv", "demosaic_rcd.ll"}) {
        const Trace fast = recorded(input);
        must(record(fast.job(), "exhaustive.irscope", {.exhaustive = true}));
        const std::array runs{fast, must(Trace::open("exhaustive.irscope"))};
        if (runs[0].timeline().stepCount() != runs[1].timeline().stepCount())
            throw std::runtime_error("printing everything gives another number of steps for " +
                                     input.toStdString());
        for (int step = 0; step < fast.timeline().stepCount(); ++step)
            for (const Trace& run : runs)
                for (const Change& change : run.timeline().changesOf(step))
                    if (const Part& part = run.timeline().parts()[change.part]; !agree(runs, part, step))
                        throw std::runtime_error(("the recordings differ in " + part.name + " at " +
                                                  describeStep(fast.timeline(), step))
                                                     .toStdString());
        report("the same text as when printing everything, " + input,
               QString("at all %1 steps").arg(fast.timeline().stepCount()));
    }
}

} // namespace irscope::bench
