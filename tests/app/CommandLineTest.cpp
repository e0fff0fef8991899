// The real program, as a script would use it.
#include "tests/support/Fixtures.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QTest>

namespace irscope::test {
namespace {

using testing::HasSubstr;

/// The input, the attributes that name the device, and dce.
constexpr int kStepsBeforeTheHang = 3;

class CommandLine : public WithFiles {
protected:
    void SetUp() override { REQUIRE_ENGINES(kIntel, 16, 22); }

    Finished irscope(const QStringList& arguments) const { return execute(irscopeProgram(), arguments); }

    std::string output(const QStringList& arguments) const {
        const Finished run = irscope(arguments);
        EXPECT_EQ(run.status, 0) << run.err;
        return run.out;
    }

    QJsonArray json(const QStringList& arguments) const {
        return QJsonDocument::fromJson(QByteArray::fromStdString(output(arguments + QStringList{"--json"})))
            .array();
    }

    /// Returns once the pass that never ends is running.
    void startHanging(QProcess& process) const {
        process.start(irscopeProgram(), {"run", testInput("amdgpu_vectorizer_hang.ll"), "--llvm", "22",
                                         "--passes", "dce,load-store-vectorizer", "-o", path("t")});
        ASSERT_TRUE(QTest::qWaitFor(
            [&] {
                const Result<Trace> trace = Trace::open(path("t"));
                return trace && trace->timeline().stepCount() == kStepsBeforeTheHang;
            },
            60'000));
    }
};

TEST_F(CommandLine, RecordsAndReadsBack) {
    output({"run", example("stencil-nvptx.ll"), "-o", "t"});
    const QJsonArray steps = json({"steps", "t"});
    ASSERT_GT(steps.size(), 100);
    for (const char* key : {"index", "stage", "pass", "name", "unit", "changed", "status"})
        EXPECT_TRUE(steps.last().toObject().contains(key)) << key;
    const QJsonArray changed = json({"steps", "t", "--changed", "--function", "tile_at"});
    ASSERT_GT(changed.size(), 1);
    EXPECT_EQ(changed.last()["pass"].toString(), "inline");

    EXPECT_THAT(output({"steps", "t", "--changed"}), HasSubstr("loop-unroll-full"));
    EXPECT_THAT(output({"show", "t", "0"}), HasSubstr("float* noalias %in"));
    EXPECT_THAT(output({"show", "t", "0", "--function", "tile_at"}),
                testing::EndsWith("ret float %value\n}\n"));
    EXPECT_THAT(output({"diff", "t", "inline", "--function", "stencil"}), HasSubstr("-  %neighbour = "));
    EXPECT_EQ(output({"diff", "t", "5", "5"}), "");
    EXPECT_THAT(output({"diff", "t", "0", "last"}), HasSubstr("+bb.0.entry:"));
    EXPECT_THAT(output({"asm", "t"}), HasSubstr(".target sm_80"));
    EXPECT_EQ(json({"asm", "t"}).first()["kernel"].toString(), "stencil");
}

TEST_F(CommandLine, TakesEveryJobOption) {
    output({"run",
            "--options",
            "-enable-misched=false",
            "--env",
            "A=1",
            "--env",
            "B=2",
            "--skip",
            "machine-cse",
            example("polynomial-amdgpu.ll"),
            "--passes=",
            "-O1",
            "--llvm",
            "16",
            "--target",
            "amdgpu:gfx900",
            "--timeout",
            "99",
            "--memory-limit",
            "4000",
            "-o",
            "t"});
    const Trace trace = must(Trace::open(path("t")));
    const JobOptions& options = trace.job().options;
    EXPECT_EQ(std::tie(options.compilerOptions, options.passes, options.optLevel, options.llvm,
                       options.timeoutSeconds, options.memoryLimitMb),
              std::tuple(QStringList{"-enable-misched=false"}, "", 1, 16, 99, 4000));
    EXPECT_EQ(options.environment + options.skips, (QStringList{"A=1", "B=2", "machine-cse"}));
    EXPECT_THAT(output({"asm", "t"}), HasSubstr("amdhsa--gfx900"));
}

TEST_F(CommandLine, AFailingCompilerIsStatusOneAndLeavesATrace) {
    const Finished run = irscope({"run", testInput("igc_shift_i96.ll"), "-o", "t"});
    EXPECT_EQ(run.status, 1);
    EXPECT_THAT(run.err,
                testing::AllOf(HasSubstr("igc-int-type-legalizer on shift_triple"), HasSubstr("Backtrace")));
    EXPECT_EQ(json({"steps", "t"}).last()["status"].toString(), "crashed");
    EXPECT_EQ(irscope({"asm", "t"}).status, 1);
}

TEST_F(CommandLine, WrongUseIsStatusTwo) {
    const QString input = write("in.ll", "define void @f() { ret void }");
    output({"run", input, "-o", "t"});
    const std::vector<std::pair<QStringList, const char*>> mistakes{
        {{"run", "absent.ll", "-o", "u"}, "cannot read"},
        {{"run", input}, "--output is required"},
        {{"run", input, "-o", input}, "this is the input"},
        {{"run", input, "-o", "no/u"}, "folder does not exist"},
        {{"run", input, "-O7", "-o", "u"}, "-O"},
        {{"--llvm", "16", "run", input, "-o", "u"}, "after the command"},
        {{"stpes", "t"}, "Did you mean 'steps'?"},
        {{"steps", input}, "not an irscope trace"},
        {{"show", "t", "9999"}, "no step 9999"},
        {{"asm", "t"}, "Choose a target"}};
    for (const auto& [arguments, message] : mistakes) {
        const Finished run = irscope(arguments);
        EXPECT_EQ(run.status, 2) << message;
        EXPECT_THAT(run.err, HasSubstr(message));
    }
}

TEST_F(CommandLine, ACompleteTraceIsReadWithoutWorkers) {
    output({"run", example("histogram.cl"), "--complete", "-o", "t"});
    ASSERT_TRUE(QFile::copy(irscopeProgram(), path("irscope")));
    EXPECT_THAT(execute(path("irscope"), {"asm", "t", "--kind", "visa"}).out,
                HasSubstr(".kernel \"histogram\""));
    EXPECT_THAT(execute(path("irscope"), {"diff", "t", "instcombine#1"}).out, HasSubstr("@@"));
    const Finished metadata =
        execute(path("irscope"), {"metadata", "t", "igc-resource-allocator", "--changed"});
    EXPECT_THAT(metadata.out, HasSubstr("argAllocMDList"));
    EXPECT_EQ(metadata.err, "");
    EXPECT_THAT(execute(path("irscope"), {"entries", "t", "1"}).out, HasSubstr("bin_of ← histogram"));
    EXPECT_THAT(execute(path("irscope"), {"asm", "t", "--stats"}).out, HasSubstr("SIMD"));
    EXPECT_THAT(execute(path("irscope"), {"show", "t", "5"}).err, HasSubstr("needs a replay with IGC"));
    EXPECT_THAT(execute(path("irscope"), {"doctor"}).out, HasSubstr("intel-opencl-icd"));
}

TEST_F(CommandLine, EntriesAsJsonMapEachDefinedFunctionToItsEntries) {
    output({"run", testInput("calls.ll"), "--passes", "", "-o", "t"});
    const QJsonObject entries =
        QJsonDocument::fromJson(QByteArray::fromStdString(output({"entries", "t", "0", "--json"}))).object();
    EXPECT_EQ(entries["a\"b<i>c"].toArray(), (QJsonArray{"wide", "narrow"}));
    EXPECT_EQ(entries["wide"].toArray(), QJsonArray{"wide"});
    EXPECT_TRUE(entries["unused"].isArray() && entries["unused"].toArray().empty());
    EXPECT_FALSE(entries.contains("external"));
}

TEST_F(CommandLine, DescribesItself) {
    EXPECT_EQ(output({"--version"}), "irscope " IRSCOPE_VERSION "\n");
    EXPECT_THAT(output({"run", "--help"}), HasSubstr("--memory-limit"));
    EXPECT_THAT(json({"doctor"}).first()["targets"].toVariant().toStringList(),
                testing::Contains("intel:dg2"));
}

TEST_F(CommandLine, NoWorkerOutlivesAKilledIrscope) {
    QProcess process;
    startHanging(process);
    const std::vector<qint64> workers = childrenOf(process.processId());
    ASSERT_EQ(workers.size(), 1U);
    process.kill();
    process.waitForFinished();
    // A process that has ended has no command line, even before it is reaped.
    EXPECT_TRUE(QTest::qWaitFor(
        [&] { return readFile(QString("/proc/%1/cmdline").arg(workers.front())).empty(); }, 20'000));
    EXPECT_EQ(json({"steps", "t"}).size(), kStepsBeforeTheHang);
}

TEST_F(CommandLine, AnInterruptedRunClosesItsTrace) {
    QProcess process;
    startHanging(process);
    process.terminate();
    ASSERT_TRUE(process.waitForFinished());
    EXPECT_EQ(process.exitCode(), 130);
    EXPECT_EQ(must(Trace::open(path("t"))).run().outcome, Outcome::Cancelled);
}

TEST_F(CommandLine, AnUnknownOptionIsNamedThoughItHasAValue) {
    EXPECT_THAT(irscope({"run", example("blur.cl"), "--width", "3", "-o", "t"}).err,
                HasSubstr("there is no option --width"));
}

} // namespace
} // namespace irscope::test
