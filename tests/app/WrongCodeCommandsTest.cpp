// The commands that find wrong code and hand it on: execute, validate and repro.
#include "core/support/Words.h"
#include "tests/support/Fixtures.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace irscope::test {
namespace {

using namespace std::string_literals;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class WrongCode : public WithFiles {
protected:
    void SetUp() override { REQUIRE_ENGINES(16, 22); }

    void recordScaling() const {
        write("scale.ll", R"(target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @scale(ptr %in, ptr %out, float %by) {
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %earlier = sub i32 %id, 1
  %from = getelementptr float, ptr %in, i32 %earlier
  %value = load float, ptr %from
  %scaled = fmul float %value, %by
  %to = getelementptr float, ptr %out, i32 %id
  store float %scaled, ptr %to
  ret void
})");
        ASSERT_EQ(run("irscope run scale.ll -o t").status, 0);
    }

    Finished scale(const QString& arguments) const {
        return run("irscope execute t last --group-size 3 --arg by=2 " + arguments);
    }
};

TEST_F(WrongCode, ExecuteTakesNumbersFillsFilesAndOffsets) {
    recordScaling();
    EXPECT_EQ(scale("--arg in=iota,offset=5").out, "out[0]: 8 10 12\n");
    EXPECT_EQ(scale("--arg 0=0.5,-1,offset=1").out, "out[0]: 1 -2 1\n");
    const std::string floats = "\0\0\x80\x3f\0\0\0\x40\0\0\x40\x40"s;
    const std::string header = "{'descr': '<f4', 'fortran_order': False, 'shape': (3,), }\n";
    write("a, b.raw", floats);
    write("a.npy", "\x93NUMPY\x01\0"s + static_cast<char>(header.size()) + '\0' + header + floats);
    EXPECT_EQ(scale("--arg 'in=a, b.raw,offset=1'").out, "out[0]: 2 4 6\n");
    EXPECT_EQ(scale("--arg in=a.npy,offset=1 --save-launch l.json --keep-launch").out, "out[0]: 2 4 6\n");
    EXPECT_EQ(run("rm a.npy; irscope execute t 0 --launch l.json").out, "out[0]: 2 4 6\n");
    EXPECT_EQ(run("irscope execute t 0").out, "out[0]: 2 4 6\n");

    const Finished before = scale("--arg in=iota,count=8");
    EXPECT_EQ(before.status, 1);
    EXPECT_THAT(before.err, HasSubstr("Work-item 0 reads 4 bytes out of bounds, at offset -4 of 'in'"));
}

TEST_F(WrongCode, AWrongLaunchIsRefusedWithItsRemedy) {
    recordScaling();
    write("cut.npy", "\x93NUMPY\x01\0\x20\0{'descr': '<f4', 'shape': (9,)}\nabcd"s);
    write("l.json", R"({"groupsize": 4})");
    for (const auto& [arguments, words] : {std::pair("--arg inn=1", "Did you mean 'in'"),
                                           {"--arg by=1,2", "room for 1"},
                                           {"--arg in=nothing", "no number, fill or file"},
                                           {"--arg in=cut.npy", "cut short"},
                                           {"--arg in=zero,count=999999999999", "larger than the limit"},
                                           {"--groups 99999,99999", "at most"},
                                           {"--groups 0", "no size"},
                                           {"--launch l.json", "groupSize"},
                                           {"--save-launch t", "is a trace"}}) {
        const Finished refused = scale(arguments);
        EXPECT_EQ(refused.status, 2) << arguments;
        EXPECT_THAT(refused.err, HasSubstr(words));
    }
}

TEST_F(WrongCode, ValidateGivesItsFieldsAndOnlyAnAlarmFails) {
    ASSERT_EQ(run("irscope run -o t --llvm 22 " + shellQuoted(testInput("wrong/div24.ll"))).status, 0);
    const Finished alarm = run("irscope validate t --json");
    EXPECT_EQ(alarm.status, 1);
    const QJsonObject answer = QJsonDocument::fromJson(QByteArray::fromStdString(alarm.out))[0].toObject();
    EXPECT_EQ(answer["kernel"], "k");
    EXPECT_EQ(answer["verdict"], "wrong-value");
    EXPECT_EQ(answer["pass"], "amdgpu-codegenprepare");
    EXPECT_EQ(answer["checkedThrough"].toInt() + 1, answer["step"].toInt());
    EXPECT_THAT(answer["detail"].toString().toStdString(),
                HasSubstr("should be " + answer["expected"].toString().toStdString()));

    recordScaling();
    const Finished undefined = run("irscope validate t");
    EXPECT_EQ(undefined.status, 0);
    EXPECT_THAT(undefined.out, HasSubstr("scale: undefined-input"));
}

TEST_F(WrongCode, TheReducedReproducerNeedsOnlyStockTools) {
    REQUIRE_PROGRAM("lit-22");
    ASSERT_EQ(run("irscope run -o t --llvm 16 " + shellQuoted(testInput("wrong/amdgpu_udiv_high_bits.ll")) +
                  "; irscope validate t")
                  .status,
              1);
    const Finished exported = run("irscope repro t --reduce -o \"it's wrong\"");
    ASSERT_EQ(exported.status, 0) << exported.out << exported.err;
    EXPECT_THAT(exported.out, HasSubstr("needs only stock tools"));
    EXPECT_LT(readFile(path("it's wrong/reduced.ll")).size(), readFile(path("it's wrong/before.ll")).size());
    EXPECT_THAT(readFile(path("it's wrong/report.md")),
                AllOf(HasSubstr("# Wrong code after"), HasSubstr("1 group of 1."),
                      ContainsRegex("## Expected\n\n`[a-z]+.0.` is")));

    const Finished script = shell("mv it* moved && PATH=/usr/bin:/bin moved/run.sh");
    EXPECT_EQ(script.status, 0) << script.out << script.err;
    EXPECT_THAT(script.out, AllOf(ContainsRegex("expected: [a-z]+.0. = 0x"), Not(HasSubstr("irscope"))));
    EXPECT_EQ(shell("moved/compare.sh moved/reduced.ll moved/reduced.ll").status, 0);
    EXPECT_THAT(shell("lit-22 -v moved/test.ll").out,
                AllOf(HasSubstr("FAIL"), ContainsRegex("actual: [a-z]+.0. = 0x")));
}

TEST_F(WrongCode, AnOpenClKernelKeepsItsIdsOnceItsLibraryIsInlined) {
    write("bytes.cl", R"(kernel void bytes(global const char* a, global const char* b, global int* out) {
  size_t i = get_global_id(0);
  out[i] = a[i] / b[i];
})");
    const Finished alarm = run("irscope run bytes.cl --target amdgpu:gfx1100 -o t; irscope validate t");
    ASSERT_THAT(alarm.out, HasSubstr("should be 128, and is -128"));
    const Finished exported = run("irscope repro t -o bug");
    ASSERT_EQ(exported.status, 0) << exported.out << exported.err;
    EXPECT_THAT(readFile(path("bug/report.md")), HasSubstr("should be 128, and is -128"));
}

TEST_F(WrongCode, AReproducerOfARaceSaysThatItNeedsIrscope) {
    ASSERT_EQ(run("irscope run -o t --target nvptx:sm_80 --passes 'default<O2>,function(drop-barrier)' "
                  "--load-pass-plugin " IRSCOPE_TEST_PLUGIN " " +
                  shellQuoted(testInput("wrong/correct.cl")) + "; irscope validate t --kernel histogram")
                  .status,
              1);
    const Finished exported = run("irscope repro t -o bug");
    ASSERT_EQ(exported.status, 0) << exported.out << exported.err;
    EXPECT_THAT(exported.out, HasSubstr("needs irscope"));
    EXPECT_THAT(readFile(path("bug/report.md")), HasSubstr("data race"));
    EXPECT_EQ(shell("PATH=/usr/bin:/bin bug/run.sh").status, 2);
}

} // namespace
} // namespace irscope::test
