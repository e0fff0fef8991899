// `irscope run` destroys nothing, and `--live` compiles what was recorded.
#include "core/breakpoints/Breakpoint.h"
#include "core/replay/Replay.h"
#include "tests/support/Fixtures.h"

#include <QProcess>
#include <QTest>

namespace irscope::test {
namespace {

using testing::HasSubstr;

const char* const kSource = "#include \"n.h\"\nkernel void k(global int* o) { *o = N + M; }\n";

class RunCommand : public WithFiles {
protected:
    void SetUp() override {
        REQUIRE_ENGINES(kIntel, 22);
        write("k.cl", kSource);
        write("n.h", "#ifndef N\n#define N 1\n#endif\n#ifndef M\n#define M 0\n#endif\n");
    }

    Trace open(const QString& name) const { return must(Trace::open(path(name))); }

    /// Returns once the pass that never ends is running, and `file` has the steps before it.
    void startHanging(QProcess& process, const QString& file) const {
        process.start(irscopeProgram(), {"run", testInput("amdgpu_vectorizer_hang.ll"), "--passes",
                                         "dce,load-store-vectorizer", "-o", path("t")});
        ASSERT_TRUE(QTest::qWaitFor(
            [&] {
                const Result<Trace> trace = Trace::open(path(file));
                return trace && trace->timeline().passOf(trace->timeline().stepCount() - 1).key() == "dce";
            },
            60'000));
    }
};

TEST_F(RunCommand, ReplacesOnlyATraceOrAnEmptyFileUnlessForced) {
    write("empty", "");
    EXPECT_EQ(
        run("irscope run k.cl --target amdgpu -o empty && irscope run k.cl --target nvptx -o empty").status,
        0);
    EXPECT_EQ(open("empty").job().plan.target.device, "sm_80");

    Database(path("other.db"), Database::Mode::Create).runScript("CREATE TABLE mine(x)");
    for (const QString& file : {write("notes.md", "two hours of work"), path("other.db")}) {
        const std::string before = readFile(file);
        for (const QString command : {"run", "bisect"}) {
            const Finished refused = run("irscope " + command + " k.cl --target amdgpu -o " + file);
            EXPECT_EQ(refused.status, 2);
            EXPECT_THAT(refused.err, HasSubstr("--force"));
            EXPECT_EQ(readFile(file), before);
        }
        EXPECT_EQ(run("irscope run k.cl --target amdgpu --force -o " + file).status, 0);
        EXPECT_TRUE(Trace::isTraceFile(file));
    }
}

TEST_F(RunCommand, NeverReplacesAnInput) {
    const std::string header = readFile(path("n.h"));
    write("empty.h", "");
    write("uses-empty.cl", "#include \"empty.h\"\nkernel void k() {}");
    for (const QString arguments : {"k.cl -o k.cl", "k.cl -o n.h", "k.cl --target amdgpu -o ./link",
                                    "- -o k.cl < k.cl", "uses-empty.cl -o empty.h"}) {
        const Finished refused = run("ln -f n.h link; irscope run --force " + arguments);
        EXPECT_EQ(refused.status, 2) << arguments.toStdString();
        EXPECT_THAT(refused.err, HasSubstr("this is the input"));
    }
    EXPECT_EQ(readFile(path("k.cl")), kSource);
    EXPECT_EQ(readFile(path("n.h")), header);
}

TEST_F(RunCommand, ThatIsInterruptedLeavesTheOldTraceAndItsNotes) {
    ASSERT_EQ(run("irscope run k.cl --target amdgpu -o t && irscope marks t --bookmark 3 --note mine").status,
              0);
    write("t.partial", "the user's own");
    QProcess process;
    startHanging(process, "t.partial2");
    process.terminate();
    ASSERT_TRUE(process.waitForFinished());
    EXPECT_EQ(process.exitCode(), 130);
    EXPECT_THAT(process.readAllStandardError().toStdString(),
                HasSubstr("partial trace is " + path("t.partial2").toStdString()));
    EXPECT_EQ(Marks::of(open("t")).bookmarks.at(3), "mine");
    EXPECT_EQ(open("t.partial2").run().outcome, Outcome::Cancelled);
    EXPECT_EQ(readFile(path("t.partial")), "the user's own");
}

TEST_F(RunCommand, TellsASecondRunThatAnotherIsWritingAndAKilledOneTakesMarks) {
    for (const QString file : {"t", "t.partial"}) {
        QProcess process;
        startHanging(process, file);
        for (const QString& command :
             {QString("run k.cl --target amdgpu -o t"), "marks " + file + " --bookmark 0"}) {
            const Finished second = run("irscope " + command);
            EXPECT_EQ(second.status, 2);
            EXPECT_THAT(second.err, HasSubstr("nother irscope is writing"));
        }
        EXPECT_EQ(process.state(), QProcess::Running);
        process.kill();
        process.waitForFinished();
        EXPECT_EQ(run("irscope marks " + file + " --bookmark 1 --note here").status, 0);
        EXPECT_EQ(Marks::of(open(file)).bookmarks.at(1), "here");
    }
}

TEST_F(RunCommand, KeepsFileNamesThatAreNotUtf8Apart) {
    const Finished made = run(R"(e9=$(printf 'caf\351') e8=$(printf 'caf\350'); mkdir $e9 && mv n.h $e9 &&
        sed s/M/9/ k.cl > $e9/$e9.cl && sed s/M/80/ k.cl > $e9/$e8.cl &&
        for name in $e9 $e8; do irscope run $e9/$name.cl --target amdgpu --no-codegen -o $name.trace || exit; done
        irscope show $e9.trace last --function k; irscope show $e8.trace last --function k; rm -r $e9 $e9.trace $e8.trace)");
    EXPECT_EQ(made.status, 0) << made.err;
    EXPECT_THAT(made.out, testing::ContainsRegex("store i32 10,.*store i32 81,"));
}

TEST_F(RunCommand, NamesATemporaryFolderThatCannotBeWritten) {
    write("input.cl", "not irscope's");
    const Finished refused = run("TMPDIR=$PWD/input.cl irscope run k.cl --target amdgpu -o t");
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, HasSubstr("temporary folder"));
    EXPECT_EQ(readFile(path("input.cl")), "not irscope's");
}

TEST_F(RunCommand, NamesATemporaryFolderThatIsFull) {
    write("big.ll", "; RUN: opt -S %s -o %t\n@g = global [1000000 x i8] [" +
                        QString("i8 1, i8 2, ").repeated(499'999).toStdString() + "i8 1, i8 2]\n");
    write("big.cl", "constant int g[2000000] = {[0 ... 1999999] = 0x12345678}; kernel void k(global int* o) "
                    "{ *o = g[*o]; }");
    const auto withRoom = [&](const QString& size, const QString& command) {
        return execute("unshare", {"--map-root-user", "--mount", "sh", "-c",
                                   "mkdir -p small && mount -t tmpfs -o size=" + size +
                                       R"( none small && TMPDIR=$PWD/small "$0" )" + command,
                                   irscopeProgram()});
    };
    if (withRoom("4k", "--version").status != 0)
        GTEST_SKIP() << "this kernel does not let the tests mount a small disk";
    for (const auto& [size, command] : {std::pair("4k", "run k.cl --target amdgpu -o t"),
                                        {"1m", "run big.cl --target amdgpu -o t"},
                                        {"7m", "test big.ll"}}) {
        const Finished refused = withRoom(size, command);
        EXPECT_EQ(refused.status, 2) << command;
        EXPECT_THAT(refused.err, HasSubstr("small is full")) << command;
    }
}

TEST_F(RunCommand, LiveKeepsEachOptionThatIsNotGivenAnew) {
    ASSERT_EQ(
        run("irscope run k.cl --target amdgpu:gfx90a -D N=70 -D M=7 -O1 --no-codegen --skip adce --env A=1 "
            "--timeout 77 -o t && rm k.cl n.h")
            .status,
        0);
    const auto live = [&](const QString& options) {
        const Finished again = run("irscope run t --live -o again " + options);
        EXPECT_EQ(again.status, 0) << again.err;
        return open("again");
    };
    const auto moduleOf = [](const Trace& trace) {
        return must(moduleAt(trace, trace.timeline().stepCount() - 1)).text;
    };
    const Trace same = live("");
    EXPECT_EQ(toJson(same.job()), toJson(open("t").job()));
    EXPECT_THAT(moduleOf(same), HasSubstr("store i32 77"));

    const Trace other = live("-D N=20 -O3 --timeout 600");
    EXPECT_THAT(moduleOf(other), HasSubstr("store i32 27"));
    EXPECT_EQ(other.job().options.optLevel, 3);
    EXPECT_EQ(other.job().options.timeoutSeconds, 600);
    EXPECT_FALSE(other.job().options.codegen);
    EXPECT_THAT(moduleOf(live("--target intel:dg2")), HasSubstr("store i32 77"));

    const Finished foreign = run("XDG_DATA_HOME=$PWD/other irscope run t --live -o again");
    EXPECT_EQ(foreign.status, 2);
    EXPECT_THAT(foreign.err, testing::AllOf(HasSubstr("A=1"), HasSubstr("--trust")));
}

TEST_F(RunCommand, AChainOfThirtyThousandNodesIsCutAtAStatedDepth) {
    constexpr int kLength = 30'000;
    std::string module = "!chain = !{!" + std::to_string(kLength) + "}\n!0 = !{}\n";
    for (int node = 1; node <= kLength; ++node)
        module += '!' + std::to_string(node) + " = !{i32 " + std::to_string(node) + ", !" +
                  std::to_string(node - 1) + "}\n";
    write("chain.ll", module);
    const Finished shown = run("irscope run chain.ll --passes dce -o t >&2 && irscope metadata t 0 --json");
    EXPECT_EQ(shown.status, 0) << shown.err;
    EXPECT_THAT(shown.err, HasSubstr("cut at a depth of 100"));
    EXPECT_THAT(shown.out, HasSubstr(R"("cut": true)"));
    EXPECT_LT(shown.out.size(), 2'000'000);
}

TEST_F(RunCommand, StepsThatWarnAreListedAmongTheChangedOnes) {
    write("loop.cl", "kernel void k(global int* p) {\n#pragma clang loop unroll(full)\n"
                     "for (int i = 0; i < p[0]; ++i) p[i + 1] *= 3; }\n");
    const Finished steps = run("irscope run loop.cl --target amdgpu -o t >&2 && irscope steps t --changed");
    EXPECT_THAT(steps.out, testing::AllOf(HasSubstr("transform-warning"), HasSubstr("loop not unrolled")));
}

} // namespace
} // namespace irscope::test
