// Watching changes nothing, and what is recorded is what the compiler had.
#include "core/assembly/Listings.h"
#include "core/diff/Footnotes.h"
#include "core/diff/Unified.h"
#include "core/engines/PlainCommand.h"
#include "core/protocol/Wire.h"
#include "core/replay/Replay.h"
#include "core/trace/StepNames.h"
#include "tests/support/Fixtures.h"

#include "core/engines/Registry.h"
#include "core/support/Words.h"
#include <QRegularExpression>

#include <set>

namespace irscope::test {
namespace {

struct Case {
    const char* name;
    QString input;
    int engine;
    JobOptions options;
    QString plain;     ///< written out here, so that it does not depend on irscope; $1 is the input
    QString addedLlvm; ///< the folder of an LLVM that is added, and used in place of `engine`
};

std::vector<Case> cases() {
    const QString ocloc = R"(ocloc compile -file "$1" -device )";
    return {
        {"Blur", example("blur.cl"), kIntel, {}, ocloc + "dg2"},
        {"BlurUnoptimised",
         example("blur.cl"),
         kIntel,
         {.target = "intel:tgllp", .optLevel = 0},
         ocloc + "tgllp -options -cl-opt-disable"},
        {"Histogram", example("histogram.cl"), kIntel, {.target = "intel:pvc"}, ocloc + "pvc"},
        {"Retry", testInput("spills.cl"), kIntel, {}, ocloc + "dg2"},
        {"VectorCompiler",
         testInput("vector_kernel.ll"),
         kIntel,
         {.target = "intel:skl"},
         R"(llvm-as-14 "$1" -o a.bc && IGC_ShaderDumpEnable=1 ocloc compile -file a.bc -llvm_input -device skl -options -vc-codegen)"},
        {"Amdgpu22",
         example("polynomial-amdgpu.ll"),
         22,
         {},
         R"(opt-22 -O3 "$1" | llc-22 -O3 -mcpu=gfx1100)"},
        {"Amdgpu16",
         example("polynomial-amdgpu.ll"),
         16,
         {.llvm = 16},
         R"(opt-16 -O3 "$1" | llc-16 -O3 -mcpu=gfx1100)"},
        {"AmdgpuO0",
         example("polynomial-amdgpu.ll"),
         22,
         {.optLevel = 0},
         R"(opt-22 -O0 "$1" | llc-22 -O0 -mcpu=gfx1100)"},
        {"OtherDevice",
         example("polynomial-amdgpu.ll"),
         22,
         {.target = "amdgpu:gfx90a"},
         R"(sed s/gfx1100/gfx90a/ "$1" | opt-22 -O3 | llc-22 -O3 -mcpu=gfx90a)"},
        {"DebugInfo", testInput("debug_info.ll"), 22, {}, R"(opt-22 -O3 "$1" | llc-22 -O3 -mcpu=gfx1100)"},
        {"AwkwardNames",
         testInput("awkward_names.ll"),
         22,
         {},
         R"(opt-22 -O3 "$1" | llc-22 -O3 -mcpu=gfx1100)"},
        {"Nvptx16",
         example("stencil-nvptx.ll"),
         16,
         {},
         R"(opt-16 -opaque-pointers=0 -O3 "$1" | llc-16 -opaque-pointers=0 -O3 -mcpu=sm_80)"},
        {"Nvptx22",
         example("stencil-nvptx.ll"),
         22,
         {.llvm = 22},
         R"(opt-22 -O3 "$1" | llc-22 -O3 -mcpu=sm_80)"},
        {"CodegenAlone",
         example("stencil-nvptx.ll"),
         22,
         {.llvm = 22, .passes = ""},
         R"(llc-22 -O3 -mcpu=sm_80 <"$1")"},
        {"CallsAndBundles",
         testInput("amdgpu_calls.ll"),
         22,
         {},
         R"(opt-22 -O3 "$1" | llc-22 -O3 -mcpu=gfx1100)"},
        {"Spirv", example("saturate-spirv.ll"), 22, {}, R"(opt-22 -O3 "$1" | llc-22 -O3)"},
    };
}

/// IRSCOPE_TEST_LLVMS lists further installations of LLVM, as the PATH lists folders.
std::vector<Case> casesOfAddedLlvms() {
    std::vector<Case> added;
    for (const QString& folder : qEnvironmentVariable("IRSCOPE_TEST_LLVMS").split(u':', Qt::SkipEmptyParts))
        for (Case each : cases())
            if (each.engine == 22 && !each.input.contains("spirv")) {
                each.plain.replace(QRegularExpression("(opt|llc)-22"), shellQuoted(folder) + "/bin/\\1");
                each.options.llvm.reset();
                each.options.engine = "llvm:" + folder;
                each.addedLlvm = folder;
                added.push_back(each);
            }
    return added;
}

using Lines = std::vector<std::string>;

Lines instructionsOf(const std::string& assembly) {
    const std::vector<std::string_view> lines = withoutComments(assembly);
    return {lines.begin(), lines.end()};
}

class Fidelity : public WithFiles, public testing::WithParamInterface<Case> {
protected:
    void SetUp() override {
        REQUIRE_ENGINES(GetParam().engine);
        if (!GetParam().addedLlvm.isEmpty()) {
            ASSERT_EQ(must(addEngine(GetParam().addedLlvm, {}, {})).note, "");
        }
    }

    /// By kernel; LLVM's whole output goes under the empty name.
    std::map<QString, Lines> compileWithoutIrscope(const QString& command) {
        QDir dumps(path("dumps"));
        dumps.removeRecursively();
        dumps.mkpath(".");
        const Finished run =
            execute("sh", {"-c", "export IGC_EnableVISAOutput=1 IGC_DumpToCustomDir=$PWD/dumps\n" + command,
                           "sh", GetParam().input});
        EXPECT_EQ(run.status, 0) << run.out << run.err;
        if (GetParam().engine != kIntel)
            return {{"", instructionsOf(run.out)}};
        std::map<QString, Lines> kernels;
        for (const QString& name :
             dumps.entryList({"*.asm"}) + dumps.entryList({"*_1_simd*.asm"})) { // retries last
            const std::string assembly = readFile(dumps.filePath(name));
            kernels[toQString(splitLines(assembly).front()).section(u' ', 1)] = instructionsOf(assembly);
        }
        return kernels;
    }

    /// Without the numbers of nodes and attribute groups, which follow from the order in which they were met.
    static std::string exactStateAt(const Trace& trace, int step) {
        static const QRegularExpression number(R"([!#]\K\d+)");
        return toQString(stateAt(trace, step)).remove(number).toStdString();
    }

    /// Of the parts that the step changed: their blocks, and which lines have an id.
    static std::set<std::string> structuresAt(const Trace& trace, int step) {
        std::set<std::string> structures;
        for (const Change& change : trace.timeline().changesOf(step)) {
            protocol::Layout layout = must(trace.layout(change));
            for (std::uint32_t& id : layout.lineIds)
                id = std::min(id, 1U);
            structures.insert(protocol::encode(layout));
        }
        return structures;
    }

    static std::string stateAt(const Trace& trace, int step) {
        const Timeline& timeline = trace.timeline();
        std::vector<int> parts = timeline.partsAt(step);
        std::ranges::stable_sort(parts, {}, [&](int part) { return timeline.parts()[part].name; });
        std::string state;
        for (const int part : parts)
            state += must(trace.text(*timeline.versionAt(part, step)));
        return state;
    }
};

TEST_P(Fidelity, TheAssemblyIsThatOfThePlainCompiler) {
    const Trace trace = record(GetParam().input, GetParam().options);
    ASSERT_EQ(trace.run().outcome, Outcome::Succeeded);
    std::map<QString, Lines> recorded;
    for (const Artifact& listing : must(trace.artifacts(toString(listingKindsOf(trace.job()).front()))))
        recorded[listing.name] = instructionsOf(listing.text);
    ASSERT_FALSE(recorded.empty());
    ASSERT_GT(recorded.begin()->second.size(), 5U);

    EXPECT_EQ(recorded, compileWithoutIrscope(GetParam().plain));
    const QString dumping = trace.job().plan.vectorCompiler ? "export IGC_ShaderDumpEnable=1\n" : "";
    EXPECT_EQ(recorded, compileWithoutIrscope(dumping + plainCommand(trace.job(), trace.run())));
}

TEST_P(Fidelity, FingerprintsMissNoChange) {
    const Trace fast = record(GetParam().input, GetParam().options);
    const Trace thorough = record(GetParam().input, GetParam().options, {.exhaustive = true});
    for (int step = 0; step < std::min(fast.timeline().stepCount(), thorough.timeline().stepCount());
         ++step) {
        if (!fast.timeline().steps()[step].changed() && !thorough.timeline().steps()[step].changed())
            continue;
        std::array states{Excerpt::of(stateAt(fast, step)), Excerpt::of(stateAt(thorough, step))};
        addFootnotes(states, {must(fast.definitionsAt(step)), must(thorough.definitionsAt(step))},
                     Order::AsReached);
        const std::vector<Section> missed{{.diff = compare(states[0], states[1])}};
        ASSERT_TRUE(missed.front().diff.empty())
            << describeStep(thorough.timeline(), step).toStdString() << '\n'
            << toUnified(missed);
        // A diff sees through renumbered values and comments. Those have to be LLVM's own too.
        ASSERT_EQ(exactStateAt(fast, step), exactStateAt(thorough, step)) << "at step " << step;
        ASSERT_EQ(structuresAt(fast, step), structuresAt(thorough, step)) << "at step " << step;
    }
    EXPECT_EQ(fast.timeline().stepCount(), thorough.timeline().stepCount());
}

TEST_P(Fidelity, AReplayGivesAModuleThatAgreesWithTheRecordingAndParses) {
    const Trace trace = record(GetParam().input, GetParam().options);
    const int step = trace.timeline().stepCount() / 6;
    const Artifact module = must(moduleAt(trace, step));
    EXPECT_EQ(module.warning, "");
    const QString assembler = QString("llvm-as-%1").arg(GetParam().engine == kIntel ? 14 : GetParam().engine);
    const Finished parsed = execute(assembler, {write("step.ll", module.text)});
    EXPECT_EQ(parsed.status, 0) << parsed.err;
    EXPECT_EQ(must(moduleAt(trace, trace.timeline().stepCount() - 1)).warning, "");
}

INSTANTIATE_TEST_SUITE_P(Examples, Fidelity, testing::ValuesIn(cases()),
                         [](const auto& test) { return test.param.name; });
INSTANTIATE_TEST_SUITE_P(AddedLlvms, Fidelity, testing::ValuesIn(casesOfAddedLlvms()), [](const auto& test) {
    return test.param.name + ("_" + std::to_string(test.index));
});

} // namespace
} // namespace irscope::test
