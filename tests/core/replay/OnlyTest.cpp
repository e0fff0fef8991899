// --only compiles everything, and keeps the steps of some functions.
#include "core/ir/assembly/Assembly.h"
#include "core/replay/ExactModule.h"
#include "core/trace/StepNames.h"
#include "tests/support/Fixtures.h"

#include <QRegularExpression>

namespace irscope::test {
namespace {

using testing::HasSubstr;

class Only : public WithFiles {
protected:
    /// Each text that the function has had, with the pass that made it. The numbers of nodes follow from the
    /// order in which they were met.
    static QStringList historyOf(const Trace& trace, const QString& function) {
        static const QRegularExpression number(R"([!#]\K\d+)");
        const Timeline& timeline = trace.timeline();
        QStringList history;
        for (const int part : timeline.formsOf(function))
            for (const int index : timeline.parts()[part].changes)
                history << timeline.passOf(timeline.change(index).step).key() + u'\n' +
                               toQString(must(trace.text(timeline.change(index)))).remove(number);
        return history;
    }

    static std::vector<std::string> assemblyOf(const Trace& trace) {
        std::vector<std::string> texts;
        for (const Artifact& listing : must(trace.artifacts("isa")))
            for (const std::string_view line : withoutComments(listing.text))
                texts.emplace_back(line);
        return texts;
    }

    /// Returns the functions that were kept.
    QStringList expectTheSameAsInAWholeRun(const QString& input, const QString& name) {
        const Trace whole = record(input);
        const Trace part = record(input, {.only = {name}});
        const Timeline& timeline = part.timeline();
        const QStringList kept = timeline.definedFunctions();
        EXPECT_EQ(assemblyOf(part), assemblyOf(whole));
        EXPECT_GT(assemblyOf(part).size(), 50U);
        for (const QString& function : kept)
            EXPECT_EQ(historyOf(part, function), historyOf(whole, function));
        for (int step = 0; step < timeline.stepCount(); ++step) {
            const QStringList& unit = timeline.unitOf(step).functions;
            EXPECT_TRUE(unit.empty() || kept.contains(unit.front()))
                << describeStep(timeline, step).toStdString();
        }
        for (const int step : {timeline.stepCount() / 4, timeline.stepCount() / 2})
            EXPECT_EQ(must(moduleAt(part, step)).warning, "");
        return kept;
    }
};

TEST_F(Only, KeepsOneKernelOfIntelsCompiler) {
    REQUIRE_ENGINES(kIntel);
    EXPECT_EQ(expectTheSameAsInAWholeRun(example("blur.cl"), "edges"), QStringList{"edges"});
}

TEST_F(Only, KeepsOneInstanceOfATemplateOrAllOfThem) {
    REQUIRE_ENGINES(22);
    EXPECT_EQ(expectTheSameAsInAWholeRun(example("transpose.hip"), "transpose<double>").size(), 1);
    EXPECT_EQ(record(example("transpose.hip"), {.only = {"transpose"}}).timeline().definedFunctions().size(),
              2);
}

TEST_F(Only, KeepsTheBodyThatClangSplitsOffAnOpenClKernel) {
    REQUIRE_ENGINES(22);
    EXPECT_THAT(
        record(example("blur.cl"), {.target = "amdgpu", .only = {"edges"}}).timeline().definedFunctions(),
        testing::UnorderedElementsAre("edges", "__clang_ocl_kern_imp_edges"));
}

TEST_F(Only, StillNamesAPassThatFailsOnAnotherFunction) {
    REQUIRE_ENGINES(kIntel, 22);
    const std::string bystander = "\ndefine void @bystander() {\n  ret void\n}\n";
    for (const char* name : {"amdgpu_divergent_inreg.ll", "amdgpu_generic_alloca.ll", "igc_shift_i96.ll"}) {
        const QString input = write(name, readFile(testInput(name)) + bystander);
        const auto failureWith = [&](const QStringList& only) {
            const Trace trace = record(input, {.only = only});
            const int step = trace.timeline().failedStep().value();
            return std::tuple(trace.timeline().passOf(step).key(), trace.timeline().unitOf(step).name(),
                              trace.timeline().steps()[step].status);
        };
        EXPECT_EQ(failureWith({"bystander"}), failureWith({})) << name;
    }
}

TEST_F(Only, SaysWhatItCannotDo) {
    REQUIRE_ENGINES(22);
    const QString input = example("polynomial-amdgpu.ll");
    EXPECT_THAT(errorOf(tryRecord(input, {.only = {"polinomial"}})),
                testing::AllOf(HasSubstr("no function 'polinomial'"), HasSubstr("polynomial")));
    EXPECT_THAT(errorOf(tryRecord(input, {.only = {"polynomial"}, .throughLog = true})),
                HasSubstr("--only needs"));

    EXPECT_THAT(run("irscope run " + input + " --only polynomial -o t.irscope").err,
                HasSubstr("Only the steps of polynomial"));
    EXPECT_THAT(run("irscope validate t.irscope").err, HasSubstr("without --only"));
}

} // namespace
} // namespace irscope::test
