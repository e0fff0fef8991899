// A source is compiled with the headers that the plain compiler would read, also once they are gone.
#include "core/engines/HeaderScan.h"
#include "core/engines/PlainCommand.h"
#include "core/engines/Planner.h"
#include "core/replay/Replay.h"
#include "core/repro/Export.h"
#include "tests/support/Fixtures.h"

#include <QStringEncoder>

namespace irscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const char* const kStore = "\nkernel void k(global int* o) { *o = VALUE; }\n";

class Includes : public WithFiles, public testing::WithParamInterface<const char*> {
protected:
    void SetUp() override { REQUIRE_ENGINES(kIntel, 22); }

    Trace compile(const std::string& directives, const QStringList& folders = {}) {
        JobOptions options{.target = GetParam(), .codegen = false};
        for (const QString& folder : folders)
            options.includeFolders << path(folder);
        return record(write("project/src/k.cl", directives + kStore), options);
    }

    /// It comes from a replay, for which the project is gone.
    std::string moduleOf(const Trace& trace) const {
        QDir(path("project")).removeRecursively();
        const Artifact module = must(moduleAt(trace, trace.timeline().stepCount() - 1));
        EXPECT_EQ(module.warning, "");
        return module.text;
    }
};

TEST_P(Includes, OfOneNameInTwoFoldersStayTwo) {
    for (const char* folder : {"fast", "slow"})
        write(QString("project/src/%1/a.h").arg(folder), std::string("#include \"config.h\" // ") + folder);
    write("project/src/fast/config.h", "#define A 100");
    write("project/src/slow/config.h", "#define B 22");
    const Trace trace = compile("#include \"fast/a.h\"\n#include \"slow/a.h\"\n#define VALUE (A + B)");
    EXPECT_EQ(trace.job().input.headers.files.size(), 4);
    EXPECT_THAT(moduleOf(trace), HasSubstr("store i32 122"));
}

TEST_P(Includes, MayBeComputedOrConditional) {
    write("project/src/x #1 $.h", "#define VALUE 5");
    write("project/src/probed.h", "");
    write("project/src/unused.h", "#error not read");
    const Trace trace = compile("#define H \"x #1 $.h\"\n#if __has_include(\"probed.h\")\n#include H\n#else\n"
                                "#include \"unused.h\"\n#endif");
    EXPECT_EQ(trace.job().input.headers.find("unused.h"), nullptr);
    EXPECT_THAT(moduleOf(trace), HasSubstr("store i32 5"));
}

TEST_P(Includes, FromFoldersOfIComeBeforeThoseBesideTheSource) {
    write("project/lib/lib.h", "#include \"config.h\"");
    write("project/my config/config.h", "#define VALUE 7");
    write("project/src/config.h", "#define VALUE 8");
    const Trace trace = compile("#include <lib.h>", {"project/lib", "project/my config"});
    EXPECT_THAT(moduleOf(trace), HasSubstr("store i32 7"));
}

TEST_P(Includes, MayLeadThroughLinksAndUpwards) {
    write("project/real/deep/once.h", "#pragma once\nconstant int value = 9;\n#include \"../value.h\"");
    write("project/real/value.h", "#define VALUE value");
    write("project/src/value.h", "#define VALUE 1");
    QFile::link(path("project/real/deep"), path("project/src/link"));
    QDir(path("project")).mkdir("empty");
    const Trace trace = compile("#include \"link/once.h\"\n#include \"../empty/../real/deep/once.h\"");
    EXPECT_EQ(trace.job().input.headers.files.size(), 2);
    EXPECT_THAT(moduleOf(trace), HasSubstr("store i32 9"));
}

TEST_P(Includes, MayBeInUtf16) {
    const QByteArray wide =
        QStringEncoder(QStringEncoder::Utf16, QStringEncoder::Flag::WriteBom)(u"#include \"inner.h\"\n");
    write("project/src/wide.h", wide.toStdString());
    write("project/src/inner.h", "#define VALUE 16");
    EXPECT_THAT(moduleOf(compile("#include \"wide.h\"")), HasSubstr("store i32 16"));
}

TEST_P(Includes, ShowTheirOwnMistakes) {
    write("project/src/a/bad.h", "// fine\n");
    write("project/src/b/bad.h", "\nint wrong = ;\n");
    const QString source = write("project/src/k.cl", "#include \"a/bad.h\"\n#include \"b/bad.h\"\n");
    EXPECT_THAT(errorOf(tryRecord(source, {.target = GetParam()})),
                testing::AllOf(HasSubstr("b/bad.h:2:"), HasSubstr("int wrong = ;")));
}

INSTANTIATE_TEST_SUITE_P(BothFrontEnds, Includes, testing::Values("intel:dg2", "amdgpu:gfx1100"),
                         [](const auto& test) {
                             return QString(test.param).section(u':', 0, 0).toStdString();
                         });

using IncludesOfOcloc = WithFiles;

TEST_F(IncludesOfOcloc, ReachItsCommandItsDumpsAndAReproducer) {
    REQUIRE_ENGINES(kIntel);
    write("project/real/value.h", "#define VALUE 0x1234");
    QFile::link(path("project/real"), path("project/link"));
    const QString source = write("project/src/k.cl", std::string("#include \"../link/value.h\"") + kStore);
    const Trace trace = record(source);
    EXPECT_EQ(shell(plainCommand(trace.job(), trace.run())).status, 0);
    EXPECT_EQ(record(source, {.ocloc = "ocloc"}).run().outcome, Outcome::Succeeded);

    QDir(path("project")).removeRecursively();
    must(repro::exportReproducer(trace, stepOf(trace, "igc-legalization"), {.destination = path("bug.tar")}));
    EXPECT_THAT(shell("tar xf bug.tar && bug/run.sh").out, HasSubstr("run.sh: reproduced"));
}

TEST(Dependencies, AreReadAsMakeWouldReadThem) {
    EXPECT_THAT(dependenciesIn("warning: x\nk: a.h my\\ file.h \\\n  b\\#$$.h\nBuild failed", "k"),
                testing::Optional(ElementsAre("a.h", "my file.h", "b#$.h")));
    EXPECT_EQ(dependenciesIn("Build failed", "k"), std::nullopt);
}

TEST_F(IncludesOfOcloc, FromSomeoneElsesTraceStayInsideTheirCopy) {
    const Headers headers{.files = {{.name = "/a/../../../escaped.h"}, {.name = "/a/link/through.h"}},
                          .search = HeaderSearch{.sourceFolder = "/a"},
                          .waypoints = {{"/a/link", "/../.."}}};
    must(writeHeaders(headers, path("outer/inner")));
    EXPECT_EQ(shell("find . -type f | sort").out,
              "./outer/inner/include/a/link/through.h\n./outer/inner/include/escaped.h\n");
}

} // namespace
} // namespace irscope::test
