// Programs as people save them, and as compilers wrap them.
#include "core/job/Input.h"
#include "tests/support/Fixtures.h"

#include <QCoreApplication>
#include <QStringEncoder>

namespace irscope::test {
namespace {

using testing::HasSubstr;

QString clean() {
    return "; größer als\ndefine i32 @\"ß\"(i1 %0) {\n  br i1 %0, label %2, label %3\n2:\n  ret "
           "i32 1\n3:\n  ret i32 2\n}\n";
}

using Wrappings = WithFiles;

QString numbered(const QString& format) {
    QString text;
    int number = 8;
    for (const QString& line : clean().trimmed().split(u'\n'))
        text += format.arg(++number, 2).replace("LINE", line);
    return text;
}

TEST_F(Wrappings, EachGivesTheCleanTextAndANote) {
    const QString above = "1\n2\n3\n4\n5\n6\n7\n8\n";
    const std::vector<std::pair<QByteArray, const char*>> variants{
        {QString(clean()).replace("\n", "\r\n").toUtf8(), "Carriage"},
        {"\xef\xbb\xbf" + clean().toUtf8(), "byte order mark"},
        {QStringEncoder(QStringEncoder::Utf16LE,
                        QStringEncoder::Flag::WriteBom)(QString(clean()).replace("\n", "\r\n")),
         "UTF-16"},
        {QStringEncoder(QStringEncoder::Utf16BE)(clean()), "UTF-16"},
        {QString(clean()).replace("  ", "\u00a0\u00a0").toUtf8(), "Non-breaking"},
        {("It fails on this:\n\n```llvm\n" + clean() + "```\nwith\n```\nopt\n```\n").toUtf8(), "fence"},
        {QString(clean()).replace("define", "\033[1;32mdefine\033[0m").toUtf8(), "colour codes"},
        {numbered("%1 LINE\n").toUtf8(), "Line numbers"},
        {numbered("%1\tLINE\n").toUtf8(), "Line numbers"},
        {numbered("  %1 | LINE\n").toUtf8(), "Line numbers"},
        {("```\n" + numbered("%1: LINE\n") + "```").toUtf8(), "Line numbers"},
        {(above + clean()).toUtf8(), "Line numbers"},
        {("|\n" + above + "|\n" + clean() + "|\n").toUtf8(), "Line numbers"},
        {("| 1 2 3 4 5 6 7 8 |\n" + clean()).toUtf8(), "Line numbers"}};
    for (const auto& [bytes, note] : variants) {
        const Input input = must(loadInput(write("it's a \"COPY\".LL", bytes.toStdString())));
        EXPECT_EQ(toQString(input.bytes), clean()) << bytes.toStdString();
        EXPECT_THAT(input.notes.join(u' ').toStdString(), HasSubstr(note));
    }
    EXPECT_THAT(must(loadInput(write("no extension", clean().trimmed().toStdString()))).notes,
                testing::IsEmpty());
    const std::string documented = "/* Use:\n```\nk(p);\n```\n*/\nkernel void k(global int* p) {}\n";
    EXPECT_EQ(must(loadInput(write("k.cl", documented))).bytes, documented);
}

TEST_F(Wrappings, CompressedFilesAndStandardInputWork) {
    REQUIRE_ENGINES(22);
    write("f.ll", clean().toStdString());
    ASSERT_EQ(shell("gzip < f.ll > packed && head -c 40 packed > cut && tar -cf two f.ll packed").status, 0);
    EXPECT_EQ(toQString(must(loadInput(path("packed"))).bytes), clean());
    EXPECT_THAT(errorOf(loadInput(path("cut"))), HasSubstr("damaged"));
    EXPECT_THAT(errorOf(loadInput(path("two"))), HasSubstr("has 2 files"));
    const Finished run =
        shell("'" + QCoreApplication::applicationDirPath() + "/irscope' run - -o t < packed");
    EXPECT_THAT(run.err, HasSubstr("note: The file was unpacked."));
    EXPECT_THAT(must(Trace::open(path("t"))).timeline().definedFunctions(), testing::ElementsAre("ß"));
}

TEST_F(Wrappings, HipAndCudaOpenAsClangLeavesThem) {
    REQUIRE_ENGINES(22);
    write("k.hip", R"(struct dim3 { unsigned x, y, z; };
extern "C" int hipLaunchKernel(const void*, dim3, dim3, void**, unsigned long, void*);
extern "C" __attribute__((global)) void k(int* p) { *p = 1; })");
    const QString hip = "clang-22 -x hip k.hip -nogpulib -nogpuinc --offload-arch=gfx90a:xnack+ "
                        "--offload-arch=gfx1100 -fgpu-rdc -O1 ";
    for (const char* how : {"-c --no-offload-new-driver", "-c --offload-new-driver",
                            "-c --offload-device-only --gpu-bundle-output",
                            "-c --offload-device-only --gpu-bundle-output --offload-compress",
                            "-S -emit-llvm --offload-device-only --gpu-bundle-output"}) {
        const Finished made = shell(hip + how + " -o bundle");
        ASSERT_EQ(made.status, 0) << made.err;
        EXPECT_EQ(tryRecord(path("bundle")).error().programs.size(), 2) << how;
        EXPECT_EQ(record(path("bundle"), {.program = "gfx90a"}).job().plan.target.toString(), "amdgpu:gfx90a")
            << how;
        EXPECT_FALSE(record(path("bundle"), {.target = "amdgpu:gfx1100"}).job().plan.retargets) << how;
    }
    ASSERT_EQ(shell("clang-22 -x cuda k.hip --cuda-feature=+ptx78 -nogpulib -nogpuinc --cuda-gpu-arch=sm_70 "
                    "--cuda-device-only -S "
                    "--cuda-feature=+ptx60 --save-temps -O1")
                  .status,
              0);
    EXPECT_EQ(record(path("k-cuda-nvptx64-nvidia-cuda-sm_70.bc")).job().plan.target.toString(),
              "nvptx:sm_70");
}

TEST_F(Wrappings, AnIntelProgramBinaryGivesItsSpirv) {
    REQUIRE_ENGINES(kIntel);
    for (const char* devices : {"dg2", "skl,dg1"}) {
        ASSERT_EQ(execute("ocloc", {"compile", "-file", example("histogram.cl"), "-device", devices,
                                    "-output", "program", "-output_no_suffix"})
                      .status,
                  0);
        const QString binary = path(QFile::exists(path("program.ar")) ? "program.ar" : "program");
        const Result<Input> input = loadInput(binary);
        EXPECT_EQ(
            (input ? *input : must(loadInput(binary, {.program = input.error().programs.value(0)}))).format,
            Format::SpirvBinary)
            << devices;
    }
    EXPECT_THAT(errorOf(loadInput("/bin/sh")), HasSubstr("no LLVM IR or SPIR-V"));
}

TEST_F(Wrappings, AnElfFileWhoseSectionsAreAllItselfIsRefused) {
    std::string elf = std::string("\177ELF\2") + std::string(4091, '\0');
    elf[33] = '\x10';           // as a section's header, it spans the file
    elf[60] = elf[61] = '\xff'; // and with no distance between them, all the sections are that one
    EXPECT_THAT(errorOf(loadInput(write("loop", elf))), HasSubstr("no LLVM IR or SPIR-V"));
}

} // namespace
} // namespace irscope::test
