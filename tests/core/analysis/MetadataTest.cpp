#include "core/analysis/Explanation.h"
#include "core/analysis/metadata/Tree.h"
#include "core/replay/Replay.h"
#include "core/trace/StepNames.h"
#include "passes/schema/ImplicitArguments.h"
#include "tests/support/Fixtures.h"

namespace irscope::test {
namespace {

using metadata::Item;
using metadata::Tree;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// A line for each item: "added !a/b = value".
void flatten(Tree& tree, Item& parent, std::string& lines) {
    for (const std::unique_ptr<Item>& item : tree.childrenOf(parent)) {
        lines += (toString(item->mark) + u' ' + item->path() + " = " + item->value() +
                  (item->isCycle ? " (cycle)\n" : "\n"))
                     .toStdString();
        flatten(tree, *item, lines);
    }
}

std::string treeAt(const Trace& trace, int step, const metadata::TreeOptions& options = {}) {
    const std::shared_ptr<Tree> tree = must(Tree::build(trace, std::max(step - 1, 0), step, options));
    std::string lines =
        (tree->caveat() + u'\n' + (tree->ids() ? tree->ids()->describe() : QString()) + u'\n').toStdString();
    flatten(*tree, tree->root(), lines);
    return lines;
}

class Metadata : public WithFiles {
protected:
    void SetUp() override { REQUIRE_ENGINES(kIntel, 16, 22); }

    Trace read(std::string_view ir, const QString& passes = "") {
        return record(write("a.ll", ir), {.llvm = 16, .passes = passes, .codegen = false});
    }

    Trace withImplicitArguments(const std::string& nodes) {
        return read("define void @k(i8* %img) { ret void }\n!igc.functions = !{!0}\n!0 = !{void (i8*)* @k, "
                    "!{!{!\"function_type\", i32 0}, !1}}\n"
                    "!2 = !{!\"explicit_arg_num\", i32 0}\n!1 = !{!\"implicit_arg_desc\", " +
                    nodes + "}\n");
    }
};

TEST(IdTables, HaveTheKnownLandmarks) {
    EXPECT_EQ(schema::implicitArgumentName('A', 21), "IMAGE_WIDTH");
    EXPECT_EQ(schema::implicitArgumentName('C', 22), "IMAGE_WIDTH");
    EXPECT_EQ(schema::implicitArgumentName('A', 58), "IMPLICIT_ARG_BUFFER_PTR");
    EXPECT_EQ(schema::implicitArgumentName('A', 59), "");
    for (const auto& [table, id] : {std::pair('B', 61), {'C', 62}, {'D', 67}, {'E', 63}, {'F', 62}})
        EXPECT_EQ(schema::implicitArgumentName(table, id), "BUFFER_SIZE") << table;
}

TEST_F(Metadata, GuessesTheIdTableAndSaysWhenItOnlyAssumes) {
    const Trace undecided = withImplicitArguments("!{i32 22, !2}");
    EXPECT_THAT(treeAt(undecided, 0),
                AllOf(HasSubstr("assumed"), HasSubstr("@k/implicit_arg_desc/IMAGE_WIDTH of %img")));
    EXPECT_THAT(treeAt(undecided, 0, {.idTable = 'A'}),
                AllOf(HasSubstr("as picked"), HasSubstr("IMAGE_DEPTH of %img")));
    EXPECT_THAT(treeAt(withImplicitArguments("!{i32 7}, !{i32 8}, !{i32 9}"), 0),
                AllOf(HasSubstr("table A"), HasSubstr("LOCAL_ID_Z")));
    EXPECT_THAT(treeAt(withImplicitArguments("!{i32 15, !2}"), 0),
                AllOf(HasSubstr("2.11 or later"), HasSubstr("BUFFER_OFFSET of %img")));
}

TEST_F(Metadata, ShowsWhatIgcsPassesDoAtTheirOwnStep) {
    const Trace trace = record(example("blur.cl"));
    const int analysis = must(findStep(trace.timeline(), "igc-image-func-analysis"));
    const int allocator = must(findStep(trace.timeline(), "igc-resource-allocator"));
    EXPECT_THAT(treeAt(trace, analysis, {.changedOnly = true}),
                AllOf(HasSubstr("is stale"), HasSubstr("table A"),
                      HasSubstr("added !igc.functions/@blur/implicit_arg_desc/IMAGE_WIDTH of %source")));

    must(TrueMetadata({allocator - 1, allocator, allocator + 1}).fetch(trace));
    EXPECT_THAT(
        treeAt(trace, allocator, {.changedOnly = true}),
        AllOf(testing::StartsWith("\n"),
              HasSubstr("added !IGCMetadata/FuncMD/@blur/resAllocMD/argAllocMDList[0] = %source: SRV")));
    EXPECT_THAT(treeAt(trace, allocator + 1, {.changedOnly = true}), Not(HasSubstr("argAllocMDList")));
    EXPECT_THAT(treeAt(trace, allocator), HasSubstr("FuncMD/@edges/arguments[1] = %slopes: float*, global"));
    EXPECT_THAT(must(moduleAt(trace, allocator)).text, HasSubstr("argAllocMDListVec[0]"));
    EXPECT_THAT(must(moduleAt(trace, allocator - 1)).text, Not(HasSubstr("argAllocMDListVec[0]")));
}

TEST_F(Metadata, DecodesTheOtherSchemas) {
    EXPECT_THAT(treeAt(read(readFile(testInput("vector_kernel.ll"))), 0),
                HasSubstr("!genx.kernels/@accumulate/arguments[0] = %buffer: surface, buffer_t read_write"));
    EXPECT_THAT(treeAt(read(readFile(example("stencil-nvptx.ll"))), 0),
                HasSubstr("!nvvm.annotations/@stencil/kernel = 1"));
    EXPECT_THAT(treeAt(read(readFile(testInput("debug_info.ll"))), 0),
                AllOf(HasSubstr("!llvm.module.flags/Dwarf Version = 5"),
                      HasSubstr("!llvm.dbg.cu[0]/file/filename = debug_info.cl")));
    EXPECT_THAT(treeAt(read("define void @k(i8* %p) !kernel_arg_addr_space !{i32 3} !kernel_arg_type "
                            "!{!\"char*\"} { ret void }"),
                       0),
                HasSubstr("function attachments/@k/arguments[0] = %p: char*, local"));
}

TEST_F(Metadata, SurvivesCyclesAndNodesThatFitNoSchema) {
    const Trace trace = read("!loop = !{!0}\n!0 = distinct !{!1}\n!1 = !{!0, !\"needle\"}\n!IGCMetadata = "
                             "!{!2}\n!2 = !{!\"ModuleMD\", !2, !2, !3}\n"
                             "!3 = !{}\n!igc.functions = !{!3, !0}\n!genx.kernels = !{!3, !1}\n");
    EXPECT_THAT(treeAt(trace, 0, {.search = "needle"}), HasSubstr("= needle"));
    const std::shared_ptr<Tree> tree = must(Tree::build(trace, 0, 0, {}));
    std::string loop;
    flatten(*tree, *tree->childrenOf(tree->root()).back(), loop);
    EXPECT_THAT(loop, HasSubstr("!loop[0][0][0] =  (cycle)"));
}

TEST_F(Metadata, MatchesByKeyAndFilters) {
    const Trace trace =
        read("define internal void @gone() { ret void }\ndefine void @kept() { ret void }\n!nvvm.annotations "
             "= !{!0, !1}\n"
             "!0 = !{ptr @gone, !\"maxnreg\", i32 8}\n!1 = !{ptr @kept, !\"minctasm\", i32 0}\n",
             "globaldce");
    EXPECT_THAT(treeAt(trace, 1), AllOf(HasSubstr("removed !nvvm.annotations/@gone"),
                                        HasSubstr("same !nvvm.annotations/@kept/minctasm")));
    EXPECT_THAT(treeAt(trace, 1, {.changedOnly = true}), Not(HasSubstr("@kept")));
    EXPECT_THAT(treeAt(trace, 1, {.hideEmpty = true}), Not(HasSubstr("@kept/minctasm")));
    EXPECT_THAT(treeAt(trace, 0, {.search = "MAXNREG"}), AllOf(HasSubstr("@gone"), Not(HasSubstr("@kept"))));
}

TEST(Explanation, SaysWhatIsUnderTheMouse) {
    const auto at = [](std::string_view line, std::string_view word, const QString& triple = "spir64") {
        return explain(line, line.find(word) + 1,
                       definitionsIn("!1 = !{!2}\n!2 = !{i32 7}\nattributes #1 = { nounwind }\n"),
                       Job{.plan = {.triple = triple}});
    };
    EXPECT_EQ(at("  call void @f() #1, !x !1", "!1"), "!1 = !{!2}\n!2 = !{i32 7}");
    EXPECT_EQ(at("  call void @f() #1, !x !1", "#1"), "attributes #1 = { nounwind }");
    EXPECT_EQ(at("  call i64 @_Z13get_global_idj(i32 0)", "get"),
              "get_global_id(unsigned int)\n_Z13get_global_idj");
    EXPECT_EQ(at("ptr addrspace(4) %p", "addrspace"), "address space 4: generic");
    EXPECT_EQ(at("ptr addrspace(4) %p", "addrspace", "amdgcn-amd-amdhsa"), "address space 4: constant");
    EXPECT_EQ(at("(%spirv.Image._void_1_0_1_0_0_0_1 addrspace(1)* %i)", "Image"),
              "write-only 2D image array");
    EXPECT_EQ(at(R"(target("spirv.JointMatrixINTEL", float, 8, 16, 3, 3, 2) %m)", "float"),
              "8×16 float accumulator, sub-group scope");
    EXPECT_EQ(at("%spirv.CooperativeMatrixKHR._half_3_8_32_0* %m", "half"),
              "8×32 half matrix A, sub-group scope");
    EXPECT_EQ(at("  ret void", "ret"), "");
}

} // namespace
} // namespace irscope::test
