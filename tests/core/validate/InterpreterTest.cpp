// The interpreter against others that run the same code: LLVM's JIT, LLVM's constant folder, and Oclgrind.
#include "core/validate/Explanation.h"
#include "tests/core/validate/RandomKernel.h"
#include "tests/support/Fixtures.h"

#include <QRegularExpression>
#include <QtEndian>

namespace irscope::test {
namespace {

class Interpreter : public WithFiles {
protected:
    void SetUp() override { REQUIRE_ENGINES(22); }

    static protocol::KernelExecuted executeAt(const Trace& trace, int step, validate::Launch launch) {
        protocol::KernelExecuted executed =
            must(validate::executeKernel(trace, step, {.launch = std::move(launch)}));
        EXPECT_EQ(validate::describeFault(trace, step, executed, {}), "");
        return executed;
    }

    /// The elements of the last buffer, after Oclgrind has run the kernel on the interpreter's launch.
    std::vector<double> resultsOfOclgrind(const QString& source,
                                          const protocol::KernelExecuted& executed) const {
        const validate::Launch& launch = executed.launch;
        QString script = source + u'\n' + toQString(launch.kernel) + u'\n';
        for (const bool isGlobal : {true, false})
            for (std::size_t axis = 0; axis < 3; ++axis)
                script += QString::number(launch.groupSize[axis] * (isGlobal ? launch.groups[axis] : 1)) +
                          (axis == 2 ? '\n' : ' ');
        for (const protocol::Argument& argument : launch.arguments) {
            const auto buffer =
                std::ranges::find(executed.buffers, argument.name, &protocol::BufferContents::name);
            if (buffer == executed.buffers.end()) {
                script += "<size=4 int> " + toQString(argument.numbers.front()) + u'\n';
                continue;
            }
            // Floats go in and out as their bits.
            script += QString("<size=%1 int%2>")
                          .arg(buffer->before.size())
                          .arg(buffer + 1 == executed.buffers.end() ? " dump" : "");
            for (std::size_t at = 0; at < buffer->before.size(); at += 4)
                script += u' ' + QString::number(qFromUnaligned<qint32>(&buffer->before[at]));
            script += u'\n';
        }
        const Finished finished = execute("oclgrind-kernel", {write("kernel.sim", script.toStdString())});
        EXPECT_EQ(finished.err, "");
        std::vector<double> results;
        for (const QRegularExpressionMatch& match :
             QRegularExpression(R"(\] = (-?\d+))").globalMatch(toQString(finished.out)))
            results.push_back(numberOf(match.captured(1).toInt(), executed.buffers.back().type));
        return results;
    }

    static double numberOf(qint32 bits, protocol::ElementType type) {
        return type == protocol::ElementType::F32 ? static_cast<double>(std::bit_cast<float>(bits)) : bits;
    }

    void expectOclgrindToAgree(const Trace& trace, const QString& source,
                               const validate::Launch& launch) const {
        const validate::StepRange steps = must(validate::runnableSteps(trace, toQString(launch.kernel)));
        for (const int step : {steps.first, steps.last}) {
            const protocol::KernelExecuted executed = executeAt(trace, step, launch);
            const protocol::BufferContents& out = executed.buffers.back();
            const std::vector<double> expected = resultsOfOclgrind(source, executed);
            ASSERT_EQ(4 * expected.size(), out.after.size()) << launch.kernel;
            EXPECT_NE(out.after, out.before);
            for (std::size_t index = 0; index < expected.size(); ++index)
                ASSERT_NEAR(
                    numberOf(qFromUnaligned<qint32>(&out.after[4 * index]), out.type), expected[index],
                    out.type == protocol::ElementType::F32 ? 1e-5 * (1 + std::abs(expected[index])) : 0)
                    << launch.kernel << ", element " << index << " after step " << step;
        }
    }
};

TEST_F(Interpreter, AgreesWithLliOnRandomPrograms) {
    REQUIRE_PROGRAM("lli-22");
    constexpr int kLanes = 40;
    constexpr int kInputBytes = kLanes * RandomKernel::kInputs * RandomKernel::kBytesOfValue;
    constexpr int kOutputBytes = kLanes * RandomKernel::kResults * RandomKernel::kBytesOfValue;
    for (unsigned seed = 1; seed <= 12; ++seed) {
        const QString body = RandomKernel(seed).text();
        const Trace trace =
            record(write("kernel.ll",
                         toBytes("target triple = \"nvptx64-nvidia-cuda\"\ndefine ptx_kernel void @k(ptr "
                                 "%in, ptr %out) {\n"
                                 "  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()\n  br label %entry\n" +
                                 body + "}\n")),
                   {.llvm = 22, .passes = "verify", .codegen = false});
        const QString type = QStringList{"i8", "i32", "f32", "f16", "i64", "f64"}[seed % 6];
        const protocol::Argument in = must(validate::parseArgument("in", "random,type=" + type));
        const protocol::KernelExecuted executed =
            executeAt(trace, 0,
                      {.kernel = "k",
                       .groups = {1, 1, 1},
                       .groupSize = {kLanes, 1, 1},
                       .seed = seed,
                       .arguments = {in, must(validate::parseArgument(
                                             "out", QString("zero,type=i8,count=%1").arg(kOutputBytes)))}});
        ASSERT_EQ(executed.buffers.size(), 2);

        const QByteArray input =
            QByteArray::fromStdString(executed.buffers[0].before).leftJustified(kInputBytes, '\0');
        QString host =
            QString("@in = global [%1 x i8] c\"").arg(kInputBytes) + input.toPercentEncoding({}, {}, '\\') +
            QString("\"\n@out = global [%1 x i8] zeroinitializer\ndeclare i64 @write(i32, ptr, i64)\n")
                .arg(kOutputBytes) +
            "define void @k(ptr %in, ptr %out, i32 %id) {\n" + body + "}\ndefine i32 @main() {\n";
        for (int lane = 0; lane < kLanes; ++lane)
            host += QString("  call void @k(ptr @in, ptr @out, i32 %1)\n").arg(lane);
        write("host.ll",
              toBytes(
                  host +
                  QString("  call i64 @write(i32 1, ptr @out, i64 %1)\n  ret i32 0\n}\n").arg(kOutputBytes)));
        ASSERT_EQ(shell("lli-22 -O1 host.ll >results").err, "");
        const std::string expected = readFile(path("results"));
        ASSERT_EQ(expected.size(), kOutputBytes);
        const auto at = std::ranges::mismatch(expected, executed.buffers[1].after).in1 - expected.begin();
        EXPECT_EQ(at, kOutputBytes) << "seed " << seed << ", result "
                                    << at / RandomKernel::kBytesOfValue % RandomKernel::kResults;
    }
}

TEST_F(Interpreter, RoundsBfloatAsLlvmFoldsIt) {
    std::mt19937 random(1); // NOLINT(*-random-generator-seed): the test has to be repeatable
    const auto number = [&] { return QString("0xR%1").arg(random() % 0x10000, 4, 16, QChar(u'0')); };
    QString text = "target triple = \"nvptx64-nvidia-cuda\"\ndefine ptx_kernel void @k(ptr %out) {\n";
    for (int index = 0; index < 400; ++index)
        text += QString("  %v%1 = %2 bfloat %3, %4\n  %p%1 = getelementptr bfloat, ptr %out, i32 %1\n  store "
                        "bfloat %v%1, ptr %p%1\n")
                    .arg(QString::number(index), QStringList{"fadd", "fsub", "fmul", "fdiv"}[index % 4],
                         number(), number());
    const Trace trace = record(write("folded.ll", toBytes(text + "  ret void\n}\n")),
                               {.llvm = 22, .passes = "instsimplify", .codegen = false});
    ASSERT_LE(trace.timeline().steps()[stepOf(trace, "instsimplify")].delta, -400);
    const validate::Validation validation = must(validate::validateKernel(
        trace, {.launch = {.kernel = "k", .seeds = 1}, .strictness = {.isExact = true}}));
    EXPECT_EQ(validation.verdict(), validate::Verdict::Same)
        << validate::explain(trace, validation).toString().toStdString();
    EXPECT_EQ(validation.checked.elements, 400);
}

TEST_F(Interpreter, AgreesWithOclgrindOnKernelsOfEachVendor) {
    REQUIRE_ENGINES(kIntel);
    REQUIRE_PROGRAM("oclgrind-kernel");
    const QString source = testInput("wrong/correct.cl");
    for (const char* target : {"intel:dg2", "amdgpu:gfx1100", "nvptx:sm_80"}) {
        SCOPED_TRACE(target);
        const Trace trace = record(source, {.target = target});
        for (const char* kernel : {"gemm", "histogram", "collatz", "maths"})
            expectOclgrindToAgree(trace, source,
                                  {.kernel = kernel, .groups = {2, 2, 1}, .groupSize = {8, 8, 1}});
    }
}

TEST_F(Interpreter, AgreesWithOclgrindOnOpenClsBuiltIns) {
    REQUIRE_PROGRAM("oclgrind-kernel");
    const QString source = testInput("wrong/builtins.cl");
    ASSERT_EQ(execute("clang-22", {"-target", "amdgcn-amd-amdhsa", "-nogpulib", "-fno-discard-value-names",
                                   "-S", "-emit-llvm", source, "-o", "calls.ll"})
                  .err,
              "");
    const Trace trace = record(path("calls.ll"), {.llvm = 22, .codegen = false});
    for (const auto& [kernel, fill] :
         {std::pair("integers", "random"), {"integers", "edges"}, {"floats", "small"}})
        expectOclgrindToAgree(trace, source,
                              {.kernel = kernel,
                               .groups = {2, 1, 1},
                               .groupSize = {32, 1, 1},
                               .arguments = {must(validate::parseArgument("in", fill))}});
}

TEST_F(Interpreter, AddsFloatsAtomicallyAndFreesCopiedArguments) {
    const Trace trace = record(write("k.ll", R"(target triple = "amdgcn-amd-amdhsa"
declare float @_Z16atomic_fetch_addPU3AS1VU7_Atomicff(ptr addrspace(1), float)
define float @first(ptr addrspace(5) byval({ float }) %copy) {
  %value = load float, ptr addrspace(5) %copy
  ret float %value
}
define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %half = alloca { float }, addrspace(5)
  store float 0.5, ptr addrspace(5) %half
  store float 0.0, ptr addrspace(1) %out
  br label %loop
loop:
  %count = phi i32 [ 0, %entry ], [ %next, %loop ]
  %step = call float @first(ptr addrspace(5) byval({ float }) %half)
  call float @_Z16atomic_fetch_addPU3AS1VU7_Atomicff(ptr addrspace(1) %out, float %step)
  %next = add i32 %count, 1
  %done = icmp eq i32 %next, 10000
  br i1 %done, label %end, label %loop
end:
  ret void
}
)"),
                               {.llvm = 22, .passes = "verify", .codegen = false});
    const protocol::KernelExecuted executed =
        executeAt(trace, 0, {.kernel = "k", .groups = {1, 1, 1}, .groupSize = {1, 1, 1}});
    EXPECT_EQ(qFromUnaligned<float>(executed.buffers.at(0).after.data()), 5000.0F);
}

} // namespace
} // namespace irscope::test
