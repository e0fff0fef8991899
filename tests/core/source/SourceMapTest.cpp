#include "core/assembly/MovedFigures.h"
#include "core/job/Examples.h"
#include "core/source/Edits.h"
#include "core/source/InstructionPairs.h"
#include "core/source/SourceFile.h"
#include "core/source/SourceLinks.h"
#include "tests/support/Fixtures.h"

namespace irscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class SourceLines : public WithFiles {
protected:
    void SetUp() override { REQUIRE_ENGINES(kIntel, 22); }

    /// Of the first instruction of the function, after that step, that has `text`.
    static SourceLine sourceOf(const SourceMap& map, const QString& function, int step,
                               std::string_view text) {
        const Timeline& timeline = map.trace().timeline();
        const Change& version = *timeline.codeAt(function, step);
        const history::Spot spot{.function = function,
                                 .step = step,
                                 .line = lineWith(must(map.trace().text(version)), text),
                                 .dialect = timeline.parts()[version.part].dialect};
        return must(sourceLineOf(map, {&spot, 1}));
    }
};

TEST_F(SourceLines, EveryVersionOfAKernelGetsThemWithoutDebugInfoInTheRun) {
    for (const char* target : {"intel", "amdgpu", "nvptx"}) {
        const Trace trace = record(example("histogram.cl"), {.target = target});
        const Timeline& timeline = trace.timeline();
        ASSERT_EQ(SourceMap::basisOf(trace), SourceMap::Basis::LineTables) << target;
        const std::shared_ptr<const SourceMap> map = must(SourceMap::of(trace));
        int versions = 0;
        for (int step = 1; step < timeline.stepCount(); ++step) {
            const Change* version = timeline.codeAt("histogram", step);
            if (version == nullptr || version->step != step)
                continue;
            ++versions;
            const std::shared_ptr<const FunctionSources> sources = must(map->sourcesOf(*version));
            EXPECT_FALSE(sources->inferred) << target << ", step " << step;
            EXPECT_TRUE(std::ranges::any_of(sources->lines, [](const auto& line) { return !line.empty(); }))
                << target << ", step " << step;
        }
        EXPECT_GT(versions, 5) << target;
    }
}

TEST_F(SourceLines, LeadIntoHeadersAndThroughInlinedCalls) {
    write("scale.h", "// A header.\nstatic float scale(float x) {\n    return x * 41.0f;\n}\n");
    const QString source = write("main.cl", "#include \"scale.h\"\nkernel void run(global float* p) {\n"
                                            "    p[1] = scale(p[0]);\n    p[2] = p[3] + 7.0f;\n}\n");
    for (const char* target : {"intel", "amdgpu"}) {
        const Trace trace = record(source, {.target = target});
        const std::shared_ptr<const SourceMap> map = must(SourceMap::of(trace));
        const int last = trace.timeline().stepCount() - 1;
        const bool isIr = trace.job().plan.target.isOf("intel");
        const SourceLine product = sourceOf(*map, "run", last, isIr ? "fmul" : "MUL_F32");
        EXPECT_EQ(product.describe(), "scale.h:3, inlined at main.cl:3") << target;
        EXPECT_EQ(product.text(), "return x * 41.0f;") << target;

        const CodeLines code =
            must(codeLinesOf(*map, Functions(trace),
                             {.locations = {{.file = "main.cl", .line = 4}},
                              .selection = {.step = stepOf(trace, "instcombine", "run"), .function = "run"},
                              .function = "run"}));
        const std::string ir =
            must(trace.text(*trace.timeline().codeAt("run", stepOf(trace, "instcombine", "run"))));
        std::string lit;
        for (const LinePointer& line : code.lines)
            lit += line.side == After ? splitLines(ir).at(line.line) : "";
        EXPECT_THAT(lit, testing::AllOf(HasSubstr("fadd"), testing::Not(HasSubstr("fmul")))) << target;
    }
}

TEST(InstructionPairs, AreSureOnlyWhereOperandsAgreeToo) {
    const auto pair = [](std::string_view plain, std::string_view located) {
        return pairInstructions(Excerpt::of(plain, llvmIr(), {1, 2, 3}),
                                Excerpt::of(located, llvmIr(), {1, 2, 3}));
    };
    const std::string_view plain = "  %1 = add i32 %a, 1\n  %2 = sub i32 %1, %a\n";
    EXPECT_TRUE(pair(plain, "  %5 = add i32 %a, 1, !dbg !7\n  %6 = sub i32 %5, %a, !dbg !8\n").identical);
    const InstructionPairs swapped =
        pair(plain, "  %1 = add i32 %a, 1, !dbg !7\n  %2 = sub i32 %a, %1, !dbg !8\n");
    EXPECT_FALSE(swapped.identical);
    EXPECT_EQ(swapped.lines.size(), 1U);
}

TEST(Edits, MovedFiguresNameWhatCameAndWent) {
    const KernelStatistics before{.instructions = 1, .spillInstructions = 4, .figures = {{"simdWidth", 32}}};
    const KernelStatistics after{.instructions = 20, .figures = {{"simdWidth", 16}}};
    EXPECT_THAT(movedFigures(before, after),
                ElementsAre("1 → 20 instructions", "SIMD32 → SIMD16", "4 → 0 spill instructions"));
    EXPECT_THAT(movedFigures(after, after), testing::IsEmpty());
}

using SourceFiles = WithFiles;

TEST_F(SourceFiles, AreEditableOnlyWhereTheyHoldExactlyTheText) {
    const QString input = write("a.cl", "\xEF\xBB\xBFkernel");
    const QString header = write("a.h", "int");
    EXPECT_EQ(editableFileAt({.file = "a.cl", .text = "kernel"}, input), "");
    EXPECT_EQ(editableFileAt({.file = "a.cl", .text = readFile(input)}, input), input);
    EXPECT_EQ(editableFileAt({.file = "a.h", .text = "int"}, input), header);
    EXPECT_EQ(
        editableFileAt({.text = readFile(bundledExamples().front().path)}, bundledExamples().front().path),
        "");
}

} // namespace
} // namespace irscope::test
