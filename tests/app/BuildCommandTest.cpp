// A build's command, or its database, as the input of `irscope run`.
#include "core/support/Toolkits.h"
#include "core/support/Words.h"
#include "tests/support/Fixtures.h"

#include <QDir>

namespace irscope::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

QString hipCompiler() {
    return "clang++-22 -x hip -nogpuinc -nogpulib -O3 -Iinclude";
}

QString buildCommand() {
    return hipCompiler() + " --offload-arch=gfx90a -c src/k.hip -o k.o";
}

class BuildCommand : public WithFiles {
protected:
    void SetUp() override {
        REQUIRE_ENGINES(22);
        write("project/include/n.h", "#ifndef N\n#define N 1234\n#endif\n");
        write("project/src/k.hip", "#include <n.h>\n"
                                   "extern \"C\" __attribute__((global)) void k(int* p) {\n"
                                   "    for (int i = 0; i < 4; ++i) p[i] = p[i] * N;\n"
                                   "}\n");
    }

    Finished inProject(const QString& command) const { return run("cd project && " + command); }

    void writeDatabase(const QString& entries) const {
        write("project/build/compile_commands.json", toBytes(u'[' + entries + u']'));
    }

    QString entry(const QString& command, const QString& file = "src/k.hip") const {
        return QString(R"({"directory": "%1", "file": "%2", "command": "%3"})")
            .arg(path("project"), file, command);
    }
};

TEST_F(BuildCommand, IsRecordedChecksItselfAndWritesNoneOfItsOutputs) {
    write("project/flags.rsp", "-DN=4660\r\n-MD -MF k.d -save-temps\r\n");
    const QString before = toQString(shell("find project | sort").out);
    const Finished recorded =
        inProject("irscope run -o ../t -- env A=1 ccache " + buildCommand() + " @flags.rsp");
    EXPECT_EQ(recorded.status, 0);
    EXPECT_THAT(recorded.err, HasSubstr("same instructions as your command"));
    EXPECT_THAT(run("irscope asm t").out, HasSubstr("0x1234"));
    EXPECT_EQ(toQString(shell("find project | sort").out), before);
}

TEST_F(BuildCommand, KeepsItsLevelForSizeUnlessAnotherIsGiven) {
    const auto levelOf = [&](const QString& arguments) {
        EXPECT_EQ(inProject("irscope run -o ../again " + arguments).status, 0);
        return must(Trace::open(path("again"))).job().level();
    };
    ASSERT_EQ(inProject("irscope run -o ../t -- " + buildCommand() + " -Os").status, 0);
    EXPECT_EQ(levelOf("../t --live"), "Os");
    EXPECT_EQ(levelOf("../t --live -O2"), "O2");
    EXPECT_EQ(levelOf("-O2 -- " + buildCommand() + " -Os"), "O2");
}

TEST_F(BuildCommand, ReplaysWithoutTheBuildTree) {
    ASSERT_EQ(inProject("irscope run -o ../t -- " + buildCommand()).status, 0);
    ASSERT_TRUE(QDir(path("project")).removeRecursively());
    EXPECT_THAT(run("irscope show t sroa").out, HasSubstr("1234"));
    EXPECT_THAT(run("irscope run t --live -D N=4660 -o u && irscope asm u").out, HasSubstr("0x1234"));
    EXPECT_THAT(run("irscope run t --live --skip loop-unroll-full -o u && irscope compare t u").out,
                HasSubstr("loop-unroll-full"));
    EXPECT_THAT(run("irscope run t --live --target amdgpu:gfx1100 -o u && irscope asm u").out,
                HasSubstr("gfx1100"));
}

TEST_F(BuildCommand, IsMadeUpForABareSourceWhateverTheCaseOfItsSuffix) {
    for (const auto& [file, instruction] :
         {std::pair<QString, const char*>("K.HIP", "s_endpgm"), {"K.CU", "st.global"}}) {
        write(file, "__attribute__((global)) void k(int* p) { *p = 1; }\n");
        EXPECT_THAT(run("irscope run -o t " + file + " && irscope asm t").out, HasSubstr(instruction));
    }
}

TEST_F(BuildCommand, CanBeBisected) {
    const Finished bisected = inProject("irscope bisect --lacks s_cbranch -o ../t -- " + buildCommand());
    EXPECT_EQ(bisected.status, 0) << bisected.err;
    EXPECT_THAT(bisected.out, HasSubstr("unroll"));
}

TEST_F(BuildCommand, TheSelfCheckShowsARealDifference) {
    REQUIRE_PROGRAM("clang++-15");
    // The older clang's IR is optimised and compiled by the newer LLVM.
    const Finished recorded = run("irscope run --engine llvm-22 -o t -- clang++-15 -x hip -nogpuinc "
                                  "-nogpulib -O3 --offload-arch=gfx90a "
                                  "--cuda-device-only -c " +
                                  shellQuoted(example("transpose.hip")));
    EXPECT_EQ(recorded.status, 0);
    EXPECT_THAT(recorded.err, HasSubstr("other instructions than your command"));
    EXPECT_THAT(recorded.out + recorded.err, AllOf(HasSubstr("\n-  s_"), HasSubstr("\n+  s_")));
}

TEST_F(BuildCommand, ACompilerWithoutAnEngineIsRecordedThroughItsLog) {
    REQUIRE_PROGRAM("hipcc");
    const Finished recorded =
        inProject("irscope run -o ../t -- hipcc -Iinclude --offload-arch=gfx90a -c src/k.hip");
    EXPECT_EQ(recorded.status, 0);
    EXPECT_THAT(recorded.err, AllOf(HasSubstr("through the compiler's log"), HasSubstr("no times"),
                                    HasSubstr("same instructions as your command")));
    EXPECT_THAT(run("irscope diff t sroa#1").out, HasSubstr("alloca"));
}

TEST_F(BuildCommand, SeveralDevicesGiveAChoice) {
    const QString command = " -o ../t -- " + buildCommand() + " --offload-arch=gfx1100";
    const Finished refused = inProject("irscope run" + command);
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, AllOf(HasSubstr("gfx90a"), HasSubstr("gfx1100"), HasSubstr("--program")));
    EXPECT_THAT(inProject("irscope run --program gfx1100" + command + " && irscope asm ../t").out,
                HasSubstr("gfx1100"));
}

TEST_F(BuildCommand, SaysWhichPartOfARelocatableBuildIsRecorded) {
    const Finished recorded = inProject("irscope run -o ../t -- " + buildCommand() + " -fgpu-rdc");
    EXPECT_EQ(recorded.status, 0);
    EXPECT_THAT(recorded.err, HasSubstr("What the linker then does"));
    EXPECT_THAT(run("irscope steps t").out, AllOf(HasSubstr("sroa"), Not(HasSubstr("amdgpu-isel"))));
}

TEST_F(BuildCommand, NvccIsOfferedThroughClang) {
    const Finished refused =
        run("irscope run -o t -- nvcc -arch=sm_80 -DN=3 --std=c++20 --define-macro M=4 -c " +
            shellQuoted(example("dot.cu")));
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err,
                AllOf(HasSubstr("closed"), HasSubstr("--offload-arch=sm_80 -DN=3 --std=c++20 -DM=4"),
                      HasSubstr("--program clang")));
    if (findCuda().isEmpty())
        GTEST_SKIP() << "the rest needs the headers of NVIDIA's toolkit";
    EXPECT_THAT(run("irscope run -o t --program clang -- nvcc -c " + shellQuoted(example("dot.cu"))).err,
                HasSubstr("same instructions as clang"));
}

TEST_F(BuildCommand, IsMadeUpForCudaWithOrWithoutItsToolkit) {
    for (const QString device : {"sm_70", "sm_90a", "sm_120"})
        EXPECT_THAT(
            run("irscope run -o t --target nvptx:" + device + u' ' + shellQuoted(example("dot.cu"))).err,
            HasSubstr("same instructions as clang"));
}

TEST_F(BuildCommand, WhatCannotBeRecordedGetsItsCause) {
    write("project/host.cpp", "int main() {}\n");
    for (const auto& [command, cause] : std::vector<std::pair<QString, const char*>>{
             {"true src/k.hip", "is no compiler"},
             {"no-such-clang -c src/k.hip", "cannot find the program"},
             {"clang++-22 -c host.cpp", "no device code"},
             {buildCommand() + " --no-such-flag", "--no-such-flag"},
             {buildCommand() + " @gone.rsp", "gone.rsp is missing"},
             {buildCommand() + " -DN=oops", "undeclared identifier 'oops'"}}) {
        const Finished refused = inProject("irscope run -o ../t -- " + command);
        EXPECT_EQ(refused.status, 2) << refused.err;
        EXPECT_THAT(refused.err, HasSubstr(cause));
        EXPECT_FALSE(QFile::exists(path("t")));
    }
}

TEST_F(BuildCommand, ACrashOfTheFrontEndIsAFailedStepWithAReproducer) {
    write("project/include/n.h", "#define N 7\n#pragma clang __debug crash\n");
    EXPECT_EQ(inProject("irscope run -o ../t -- " + buildCommand()).status, 1);
    EXPECT_THAT(run("irscope steps t --json").out, HasSubstr("\"crashed\""));
    const Finished exported = run("irscope repro t -o bug");
    ASSERT_EQ(exported.status, 0) << exported.err;
    ASSERT_TRUE(QDir(path("project")).removeRecursively());
    EXPECT_EQ(shell("bug/run.sh").status, 0);
}

TEST_F(BuildCommand, AReproducerCarriesThePreprocessedSourceAndTheLine) {
    ASSERT_EQ(inProject("irscope run -o ../t -- " + buildCommand()).status, 0);
    const Finished exported = run("irscope repro t instcombine#1 -o bug");
    ASSERT_EQ(exported.status, 0) << exported.err;
    ASSERT_TRUE(QDir(path("project")).removeRecursively());
    EXPECT_THAT(readFile(path("bug/input.hip")), HasSubstr("#define N 1234"));
    EXPECT_THAT(readFile(path("bug/input.sh")), HasSubstr("-cc1"));
    const Finished compiled = shell("cd bug && sh input.sh");
    EXPECT_EQ(compiled.status, 0) << compiled.err;
}

TEST_F(BuildCommand, ThatOfADatabaseRunsOnlyWithConsent) {
    writeDatabase(entry("c++ -c main.cpp", "main.cpp") + u',' + entry(buildCommand() + " -DN=4660"));
    for (const QString input : {"src/k.hip", "src/k.hip -p build", "build/compile_commands.json"}) {
        const Finished refused = inProject("irscope run -o ../t " + input);
        EXPECT_EQ(refused.status, 2);
        EXPECT_THAT(refused.err, AllOf(HasSubstr("-DN=4660"), HasSubstr("--trust")));
        EXPECT_THAT(inProject("irscope run --trust -o ../t " + input + " && irscope asm ../t").out,
                    HasSubstr("0x1234"));
    }
    EXPECT_THAT(inProject("irscope run -o ../t src/k.hip -p none -I include").err,
                HasSubstr("same instructions as clang"));
}

TEST_F(BuildCommand, ADatabaseListsItsGpuFilesOrNamesItsDamagedEntry) {
    const QString open = "irscope run -o ../t build/compile_commands.json";
    writeDatabase(entry("c++ -c main.cpp", "main.cpp") + u',' + entry(buildCommand()) + u',' +
                  entry("nvcc -c b.cu", "b.cu"));
    EXPECT_THAT(inProject(open).err,
                AllOf(HasSubstr("k.hip"), HasSubstr("b.cu"), Not(HasSubstr("main.cpp"))));
    writeDatabase(entry(buildCommand()) + R"(, {"directory": "/", "file": "b.cu"})");
    EXPECT_THAT(inProject(open).err, HasSubstr("entry 2, for b.cu"));
    writeDatabase(entry(buildCommand()) + R"(, {"directory" "/"})");
    EXPECT_THAT(inProject(open).err, HasSubstr("damaged at its entry 2"));
}

TEST_F(BuildCommand, SomeoneElsesTraceRunsItsCommandOnlyWithConsent) {
    ASSERT_EQ(inProject("irscope run -o ../t -- " + buildCommand()).status, 0);
    const QString stranger = "export XDG_DATA_HOME=\"$PWD/stranger\"; ";
    EXPECT_THAT(run(stranger + "irscope show t sroa").err,
                AllOf(HasSubstr("clang++-22"), HasSubstr("--trust")));
    EXPECT_THAT(run(stranger + "irscope run t --live -o u").err, HasSubstr("--trust"));
    EXPECT_EQ(run(stranger + "irscope show t sroa --trust").status, 0);
}

} // namespace
} // namespace irscope::test
